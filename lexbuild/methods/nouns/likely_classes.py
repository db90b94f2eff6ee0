"""What a language's list of frequent nouns says of a noun before its context is read."""

from functools import cache
from pathlib import Path

import numpy as np

from lexbuild import languages
from lexbuild.methods.nouns.arrays import Matrix
from lexbuild.model.supersenses import FINE

_WEIGHT_OF_NEXT_CLASS = 0.6
_WEIGHT_OF_UNLISTED_CLASS = 0.02


@cache
def likely_classes(language: str) -> dict[str, list[str]]:
    """Each listed noun's classes among the 24, the most frequent first."""
    path = Path(languages.__file__).parent / language / "noun_classes.txt"
    if not path.exists():
        return {}
    classes_of = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            classes, _, lemmas = line.partition(":")
            classes_of.update(dict.fromkeys(lemmas.split(), classes.split()))
    return classes_of


def class_weights(listed: list[str]) -> Matrix:
    """A weight for each of the 24. A class that is not listed is unlikely, but not impossible."""
    weights = np.full(len(FINE), _WEIGHT_OF_UNLISTED_CLASS, np.float32)
    for rank, name in enumerate(listed):
        weights[FINE.index(name)] = _WEIGHT_OF_NEXT_CLASS**rank
    return weights
