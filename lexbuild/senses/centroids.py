"""Assign occurrences to the senses that were induced from others."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from lexbuild.encoding.vectors import Vectors
from lexbuild.senses.space import unit
from lexbuild.valency import Use

_CONSTRUCTION_DIMENSIONS = 64


class Centroids(NamedTuple):
    means: Vectors
    sizes: NDArray[np.intp]

    @classmethod
    def of(cls, points: Vectors, clusters: NDArray[np.intp]) -> "Centroids":
        means = [points[clusters == cluster].mean(0) for cluster in range(clusters.max() + 1)]
        return cls(np.stack(means), np.bincount(clusters))

    def similarities(self, points: Vectors) -> Vectors:
        return points @ unit(self.means).T

    def assign(self, points: Vectors) -> NDArray[np.intp]:
        return np.asarray(self.similarities(points).argmax(1))

    def fit(self, points: Vectors, clusters: NDArray[np.intp]) -> tuple[Vectors, Vectors]:
        """How close each point is to its sense, and how much closer than to any other."""
        similarities = self.similarities(points)
        rows = np.arange(len(points))
        own = similarities[rows, clusters]
        similarities[rows, clusters] = 0 if len(self.means) == 1 else -1
        return own, own - similarities.max(1)


def with_valency(points: Vectors, uses: Sequence[Use]) -> Vectors:
    return points
