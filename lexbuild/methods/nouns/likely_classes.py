"""What a language's list of frequent nouns says of a noun before its context is read."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from lexbuild import languages
from lexbuild.methods.nouns.arrays import Matrix
from lexbuild.model.supersenses import FINE

_WEIGHT_OF_NEXT_CLASS = 0.6
_WEIGHT_OF_UNLISTED_CLASS = 0.02

LikelyClasses = dict[str, list[str]]
"""Each listed noun's classes among the 24, the most frequent first."""


@cache
def likely_classes(language: str) -> LikelyClasses:
    """Empty for a language that has no list."""
    classes_of = {}
    for line in _read_list(language, "noun_classes.txt"):
        classes, _, lemmas = line.partition(":")
        classes_of.update(dict.fromkeys(lemmas.split(), classes.split()))
    return classes_of


@cache
def nouns_without_facets(language: str) -> frozenset[str]:
    """Listed nouns whose classes are separate senses, though in other nouns they are facets."""
    return frozenset(" ".join(_read_list(language, "nouns_without_facets.txt")).split())


def _read_list(language: str, name: str) -> list[str]:
    """The lines of a language's file, without its comments. A language need not have it."""
    path = Path(languages.__file__).parent / language / name
    if not path.exists():
        return []
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def class_weights(listed: list[str]) -> Matrix:
    """A weight for each of the 24. A class that is not listed is unlikely, but not impossible."""
    weights = np.full(len(FINE), _WEIGHT_OF_UNLISTED_CLASS, np.float32)
    for rank, name in enumerate(listed):
        weights[FINE.index(name)] = _WEIGHT_OF_NEXT_CLASS**rank
    return weights


def with_likely_classes(
    vectors: Matrix, lemmas: Sequence[str], likely: LikelyClasses | None
) -> Matrix:
    """Lengthen each noun's vector by the weights of its classes, unless `likely` is None.

    A model that reads them learns how far to trust the list against the context.
    """
    if likely is None:
        return vectors
    weights_of = {lemma: class_weights(likely.get(lemma.lower(), [])) for lemma in set(lemmas)}
    weights = np.array([weights_of[lemma] for lemma in lemmas], np.float32)
    return np.hstack([vectors, weights.reshape(len(lemmas), len(FINE))])


def hide_likely_classes(inputs: Matrix, rows: slice) -> None:
    """Make some rows of `with_likely_classes` those of nouns that are not listed."""
    inputs[rows, -len(FINE) :] = class_weights([])
