"""Find the classes that a noun's occurrences fall in, and how two of them relate."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lexbuild.nouns.arrays import Matrix
from lexbuild.nouns.inventory import are_akin
from lexbuild.nouns.signatures import STRONG

_LEAST_SHARE = 0.1
_FEWEST_OCCURRENCES = 3
_MOST_READINGS = 3
_FACETS_TOGETHER = 0.35


class Pair(NamedTuple):
    first: str
    second: str
    kind: str
    """`facets` hold of the same occurrences (*livre*); `senses` exclude each other (*avocat*)."""
    share: float
    """Of the noun's occurrences, those strong in the second class, which is the rarer."""
    together: float
    """Of the occurrences strong in the second class, those strong in the first as well."""


def find_readings(scores: Matrix, classes: Sequence[str]) -> list[int]:
    """The noun's best class, then unrelated ones that enough of its occurrences are strong in."""
    counts = (scores >= STRONG).sum(axis=0)
    least = max(_FEWEST_OCCURRENCES, _LEAST_SHARE * len(scores))
    best, *others = np.argsort(-scores.mean(axis=0)).tolist()
    readings = [best]
    for column in others:
        if counts[column] >= least and not any(
            are_akin(column, reading, classes) for reading in readings
        ):
            readings.append(column)
    return readings[:_MOST_READINGS]


def relate(scores: Matrix, readings: Sequence[int], classes: Sequence[str]) -> list[Pair]:
    strong = scores >= STRONG
    pairs = []
    for first, second in combinations(readings, 2):
        together = float(strong[strong[:, second], first].mean())
        kind = "facets" if together >= _FACETS_TOGETHER else "senses"
        share = float(strong[:, second].mean())
        pairs.append(Pair(classes[first], classes[second], kind, share, together))
    return pairs


def clearest(scores: Matrix, reading: int, count: int) -> list[int]:
    """The occurrences that best show one class and no other."""
    own = scores[:, reading]
    margins = own - np.delete(scores, reading, axis=1).max(axis=1) / 2
    fitting = np.flatnonzero(own >= min(STRONG, own.max()))
    return [int(row) for row in fitting[np.argsort(-margins[fitting], kind="stable")[:count]]]
