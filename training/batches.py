"""Draw the words of each step of training."""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from lexbuild.methods.tuning.drawing import DrawnVerb, SenseInventory, SenseRows, VerbSampler
from lexbuild.methods.tuning.recipe import TuningRecipe
from lexbuild.methods.tuning.words import Rows
from training.words import Words

DEV_VERBS = ("frenchsemeval_dev", "semcor_dev", "modern_dev")
CORPUS_NOUNS = ("corpus", "english_nouns")


class Batch(NamedTuple):
    verbs: list[DrawnVerb]
    nouns: Rows


def training_verbs(words: Words, *sources: str) -> pd.DataFrame:
    """The verbs of some sources, except those that a development set has."""
    verbs = words.of(*sources)
    held_out = words.of(*DEV_VERBS)["lemma"].unique()
    return verbs[(verbs["pos"] == "VERB") & ~verbs["lemma"].isin(held_out)]


def _entries(
    uses: pd.DataFrame, own: pd.DataFrame, synonyms: pd.DataFrame
) -> list[list[SenseRows]]:
    """Each verb's senses, with their uses, their own definitions and those under synonyms."""
    entries: dict[str, dict[str, SenseRows]] = defaultdict(lambda: defaultdict(SenseRows))
    for row, lemma, label in uses[["lemma", "label"]].itertuples():
        entries[lemma][label].uses.append(row)
    for row, lemma, label in own[["lemma", "label"]].itertuples():
        entries[lemma][label].definitions.append(row)
    for row, lemma, label in synonyms[["lemma", "label"]].itertuples():
        entries[lemma][label].synonym_definitions.append(row)
    return [list(senses.values()) for senses in entries.values()]


class Sampler:
    def __init__(self, words: Words, recipe: TuningRecipe, taught_nouns: Rows) -> None:
        self.recipe = recipe
        self.numbers = np.random.default_rng(recipe.seed)

        verbs = partial(training_verbs, words)
        littre = _entries(verbs("littre"), verbs("littre_definitions"), synonyms=verbs())
        english = _entries(
            verbs("semcor", "wordnet_examples"),
            verbs("wordnet_definitions"),
            verbs("wordnet_synonyms"),
        )
        modern = _entries(verbs("modern"), verbs("modern_definitions"), verbs("modern_synonyms"))
        inventories = [
            SenseInventory(littre, recipe.littre_verbs),
            SenseInventory(english, recipe.english_verbs),
            SenseInventory(modern, recipe.modern_verbs, is_complete=True),
        ]
        self.verbs = VerbSampler(inventories, recipe)

        corpus = words.of(*CORPUS_NOUNS)
        self.gold_nouns = NounSentences(words.of("frsemcor"))
        self.corpus_nouns = NounSentences(corpus[corpus.index.isin(taught_nouns)])

    def draw(self) -> Batch:
        gold = self.gold_nouns.draw(self.recipe.gold_noun_sentences, self.numbers)
        corpus = self.corpus_nouns.draw(self.recipe.corpus_noun_sentences, self.numbers)
        return Batch(
            verbs=self.verbs.draw(), nouns=np.concatenate([np.empty(0, int), *gold, *corpus])
        )


class NounSentences:
    """Sentences with rare nouns are drawn more often, so that those nouns are learnt too."""

    def __init__(self, nouns: pd.DataFrame) -> None:
        nouns = nouns.sort_values("begin")
        rarity = nouns.groupby("lemma")["lemma"].transform("size") ** -0.5
        self.chances = rarity.cumsum().to_numpy()
        self.rows = nouns.index.to_numpy()
        self.sentences = nouns["begin"].to_numpy()

    def draw(self, count: int, numbers: np.random.Generator) -> list[Rows]:
        chosen = self.sentences[self.chances.searchsorted(numbers.random(count) * self.chances[-1])]
        firsts = self.sentences.searchsorted(chosen, "left")
        lasts = self.sentences.searchsorted(chosen, "right")
        return [self.rows[first:last] for first, last in zip(firsts, lasts, strict=True)]
