"""Choose a sense's links from the fits of its lines. Decisions do this, so it needs no NumPy."""

from collections.abc import Mapping, Sequence
from math import exp
from statistics import fmean
from typing import NamedTuple

_MOST_LINKS = 3
_LEAST_LATER_CHANCE = 0.15
_NONE_FITS = 2 / 3


class Chances(NamedTuple):
    """How likely a sense is to be each of a dictionary's. With `of_none`, they add up to 1."""

    by_id: dict[str, float]
    """The likeliest first."""
    of_none: float

    @property
    def links(self) -> list[str]:
        """The ids worth proposing. There are none if the sense is very likely missing."""
        if self.of_none >= _NONE_FITS:
            return []
        best, *others = list(self.by_id)[:_MOST_LINKS]
        return [best, *(one for one in others if self.by_id[one] >= _LEAST_LATER_CHANCE)]


def mean_fits(outside_ids: Sequence[str], lines: Sequence[Sequence[float]]) -> dict[str, float]:
    """A sense fits as its lines do on average. Each line has a fit for each of the ids."""
    columns = zip(*lines, strict=True)
    return {one: fmean(column) for one, column in zip(outside_ids, columns, strict=True)}


def chances_of(fits: Mapping[str, float]) -> Chances:
    odds = {one: exp(fits[one]) for one in sorted(fits, key=lambda one: (-fits[one], one))}
    total = 1 + sum(odds.values())
    return Chances({one: value / total for one, value in odds.items()}, of_none=1 / total)
