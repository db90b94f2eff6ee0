"""Draw the words of each step of training."""

import random
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pandas as pd

from training.recipe import Recipe
from training.words import Rows, Words

DEV_VERBS = ("frenchsemeval_dev", "semcor_dev", "modern_dev")
CORPUS_NOUNS = ("corpus", "english_nouns")

_SENSES_PER_VERB = 4
_DEFINITIONS_PER_VERB = 6
_USES_PER_VERB = 12
_FREQUENT = 100
"""A verb is drawn as the square root of its number of uses, counted up to this many."""


@dataclass(eq=False)
class Sense:
    uses: list[int] = field(default_factory=list)
    definitions: list[int] = field(default_factory=list)
    synonym_definitions: list[int] = field(default_factory=list)


class DrawnVerb(NamedTuple):
    row: int
    entry: int
    """The same number for the uses and definitions that were drawn together for one verb."""
    inventory: int
    sense: int
    is_definition: bool = False


@dataclass(frozen=True)
class Batch:
    verbs: pd.DataFrame
    """With the columns of `DrawnVerb`."""
    nouns: Rows


def training_verbs(words: Words, *sources: str) -> pd.DataFrame:
    """The verbs of some sources, except those that a development set has."""
    verbs = words.of(*sources)
    held_out = words.of(*DEV_VERBS)["lemma"].unique()
    return verbs[(verbs["pos"] == "VERB") & ~verbs["lemma"].isin(held_out)]


class Inventory:
    """One source's verbs, each with its senses.

    It `is_complete` if a verb whose uses are all of one sense really has one meaning.
    """

    def __init__(
        self,
        uses: pd.DataFrame,
        own: pd.DataFrame,
        synonyms: pd.DataFrame,
        is_complete: bool = False,
    ) -> None:
        entries: dict[str, dict[str, Sense]] = defaultdict(lambda: defaultdict(Sense))
        for row, lemma, label in uses[["lemma", "label"]].itertuples():
            entries[lemma][label].uses.append(row)
        for row, lemma, label in own[["lemma", "label"]].itertuples():
            entries[lemma][label].definitions.append(row)
        for row, lemma, label in synonyms[["lemma", "label"]].itertuples():
            entries[lemma][label].synonym_definitions.append(row)
        self.entries = [list(senses.values()) for senses in entries.values()]
        self.chances = _chances([_telling_uses(senses, is_complete) for senses in self.entries])


def _telling_uses(senses: list[Sense], is_complete: bool) -> int:
    """How many of a verb's uses show where its senses part, or that they do not."""
    sizes = [len(sense.uses) for sense in senses]
    if is_complete:
        return sum(sizes)
    return sum(sizes) - max(sizes) if max(sizes) > 1 else 0


class Sampler:
    def __init__(self, words: Words, recipe: Recipe, taught_nouns: Rows) -> None:
        self.recipe = recipe
        self.random = random.Random(recipe.seed)
        self.numbers = np.random.default_rng(recipe.seed)

        verbs = partial(training_verbs, words)
        littre = Inventory(verbs("littre"), verbs("littre_definitions"), synonyms=verbs())
        english = Inventory(
            verbs("semcor", "wordnet_examples"),
            verbs("wordnet_definitions"),
            verbs("wordnet_synonyms"),
        )
        modern = Inventory(
            verbs("modern"), verbs("modern_definitions"), verbs("modern_synonyms"), is_complete=True
        )
        self.inventories = [
            (littre, recipe.littre_verbs),
            (english, recipe.english_verbs),
            (modern, recipe.modern_verbs),
        ]

        corpus = words.of(*CORPUS_NOUNS)
        self.gold_nouns = NounSentences(words.of("frsemcor"))
        self.corpus_nouns = NounSentences(corpus[corpus.index.isin(taught_nouns)])

    def draw(self) -> Batch:
        verbs: list[DrawnVerb] = []
        for number, (inventory, count) in enumerate(self.inventories):
            for index in self._choose(inventory.chances, count):
                senses = inventory.entries[index]
                verbs += self._labelled(senses, inventory=number, entry=len(verbs))

        gold = self.gold_nouns.draw(self.recipe.gold_noun_sentences, self.numbers)
        corpus = self.corpus_nouns.draw(self.recipe.corpus_noun_sentences, self.numbers)
        return Batch(
            verbs=pd.DataFrame(verbs), nouns=np.concatenate([np.empty(0, int), *gold, *corpus])
        )

    def _labelled(self, senses: list[Sense], inventory: int, entry: int) -> list[DrawnVerb]:
        """Uses of a few senses, with their definitions and those of some other senses."""
        shuffled = self.random.sample(senses, len(senses))
        used = [sense for sense in shuffled if sense.uses][:_SENSES_PER_VERB]
        unused = [sense for sense in shuffled if sense not in used]
        uses_per_sense = _USES_PER_VERB // max(len(used), 2)
        under_synonyms = self.random.random() < self.recipe.synonym_share

        drawn = []
        for number, sense in enumerate((used + unused)[:_DEFINITIONS_PER_VERB]):
            of_sense = partial(DrawnVerb, entry=entry, inventory=inventory, sense=number)
            if sense in used:
                drawn += [of_sense(row) for row in self._some(sense.uses, uses_per_sense)]
            definitions = sense.definitions
            if under_synonyms and sense.synonym_definitions:
                definitions = sense.synonym_definitions
            drawn += [of_sense(row, is_definition=True) for row in self._some(definitions, 1)]
        return drawn

    def _choose(self, chances: list[float], count: int) -> set[int]:
        return set(self.random.choices(range(len(chances)), cum_weights=chances, k=count))

    def _some(self, rows: list[int], count: int) -> list[int]:
        return self.random.sample(rows, min(count, len(rows)))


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


def _chances(sizes: list[int]) -> list[float]:
    return list(accumulate(min(size, _FREQUENT) ** 0.5 for size in sizes))
