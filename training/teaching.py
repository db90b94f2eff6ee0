"""The classes of corpus nouns, for the encoder to learn.

They are what XLM-R says of a noun's context, weighed by the likely classes of its lemma.
"""

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from lexbuild.methods.nouns.likely_classes import class_weights, likely_classes
from lexbuild.methods.tuning.pretrained import XLMR
from lexbuild.methods.tuning.recipe import TuningRecipe
from lexbuild.methods.tuning.words import Rows
from lexbuild.model.supersenses import FINE
from training.batches import NounSentences
from training.fitting import Chances, start_network
from training.words import Words

_TEACHER = TuningRecipe(pretrained=XLMR, verb_layers=range(1), noun_layers=range(9))
_LANGUAGES = {"corpus": "fr", "english_nouns": "en"}
_SENTENCES = {"corpus": 14_000, "english_nouns": 5_000}
_LONGEST_SENTENCE = 40
_LISTED_EXAMPLES = 6_000
_KERNEL_SHARPNESS = 2
_KERNEL_RIDGE = 0.05
_LEAST_CHANCE = 0.002
_ROWS_AT_ONCE = 5_000


def gold_classes(words: Words) -> Chances:
    gold = words.of("frsemcor")
    chances = np.zeros((len(words.table), len(FINE)), np.float16)
    chances[gold.index, gold["label"].map(FINE.index)] = 1
    return chances


def teach_nouns(words: Words, device: torch.device) -> Chances:
    """FrSemCor's nouns keep their gold classes."""
    chances = gold_classes(words)
    teacher = start_network(_TEACHER, words, device)
    gold = words.of("frsemcor").index.to_numpy()
    gold_states = teacher.read(words.located, gold)[:, 1]
    nouns = pd.concat([_choose_nouns(words, source) for source in _SENTENCES])
    states = teacher.read(words.located, nouns.index.to_numpy())[:, 1]

    listed = [
        likely_classes(_LANGUAGES[source]).get(lemma, [])
        for source, lemma in zip(nouns["source"], nouns["lemma"], strict=True)
    ]
    sure = _with_one_class(nouns, listed)
    labels = [*chances[gold].argmax(axis=1), *(FINE.index(listed[place][0]) for place in sure)]
    by_context = _regress(torch.cat([gold_states, states[sure]]), torch.tensor(labels), states)

    weighed = (by_context + _LEAST_CHANCE) * np.array([class_weights(names) for names in listed])
    chances[nouns.index] = weighed / weighed.sum(axis=1, keepdims=True)
    return chances


def _choose_nouns(words: Words, source: str) -> pd.DataFrame:
    """All the nouns of some short sentences."""
    nouns = words.of(source)
    nouns = nouns[(nouns["pos"] == "NOUN") & (nouns["length"] <= _LONGEST_SENTENCE)]
    drawn = NounSentences(nouns).draw(_SENTENCES[source], np.random.default_rng(0))
    return nouns.loc[np.unique(np.concatenate(drawn))]


def _with_one_class(nouns: pd.DataFrame, listed: list[list[str]]) -> Rows:
    """Places in `nouns`, one for each of some lemmas that are listed with a single class."""
    has_one_class = np.array([len(names) == 1 for names in listed])
    places = np.flatnonzero(has_one_class & ~nouns["lemma"].duplicated().to_numpy())
    return np.random.default_rng(0).permutation(places)[:_LISTED_EXAMPLES]


def _regress(examples: Tensor, labels: Tensor, states: Tensor) -> NDArray[np.float32]:
    """Each state's chances of the classes, by kernel ridge regression."""
    examples = functional.normalize(examples)
    system = _resemblance(examples, examples)
    system.diagonal().add_(_KERNEL_RIDGE)
    weights = torch.linalg.solve(system, functional.one_hot(labels, len(FINE)).to(system))
    parts = torch.split(functional.normalize(states), _ROWS_AT_ONCE)
    fitted = torch.cat([_resemblance(part, examples) @ weights for part in parts])
    # Squaring removes the regression's noise near 0, which would blur every noun's class.
    return functional.normalize(fitted.clamp(0, 1).square(), p=1).numpy(force=True)


def _resemblance(points: Tensor, examples: Tensor) -> Tensor:
    return 1 + torch.exp(_KERNEL_SHARPNESS * (points @ examples.T - 1))
