"""Assign occurrences to the senses that were induced from others."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexbuild.methods.senses.space import unit
from lexbuild.model.vectors import Vectors


class Centroids(NamedTuple):
    """The mean of each cluster's points, and how many points it has."""

    means: Vectors
    sizes: NDArray[np.intp]

    @classmethod
    def of(cls, points: Vectors, clusters: NDArray[np.intp]) -> "Centroids":
        sizes = np.bincount(clusters)
        members = (clusters == np.arange(len(sizes))[:, None]).astype(points.dtype)
        return cls(members @ points / sizes[:, None].astype(points.dtype), sizes)

    def distances(self) -> Vectors:
        """The cosine distance between each two centroids. From one to itself, it is infinite."""
        directions = unit(self.means)
        distances = 1 - directions @ directions.T
        np.fill_diagonal(distances, np.inf)
        return np.asarray(distances)

    def similarities(self, points: Vectors) -> Vectors:
        """1 minus half the squared distance: the cosine, if both were unit vectors."""
        lengths = np.square(points).sum(1, keepdims=True) + np.square(self.means).sum(1)
        return np.asarray(1 + points @ self.means.T - lengths / 2)

    def assign(self, points: Vectors) -> NDArray[np.intp]:
        """The nearest centroid of each point. A point's own length does not change which it is."""
        closeness = points @ self.means.T - np.square(self.means).sum(1) / 2
        return np.asarray(closeness.argmax(1))

    def fit(self, points: Vectors, clusters: NDArray[np.intp]) -> tuple[Vectors, Vectors]:
        """How close each point is to its sense, and how much closer than to any other."""
        similarities = self.similarities(points)
        rows = np.arange(len(points))
        own = similarities[rows, clusters]
        similarities[rows, clusters] = 0 if len(self.means) == 1 else -np.inf
        return own, own - similarities.max(1)


def centroids_of_parts(
    points: Vectors, senses: ArrayLike, clusters: ArrayLike
) -> tuple[Centroids, list[int]]:
    """A centroid for each part that an edited sense has of an induced cluster, and its sense."""
    parts, part_of_point = np.unique(np.array([senses, clusters]), axis=1, return_inverse=True)
    sense_ids, _ = parts.tolist()
    return Centroids.of(points, part_of_point.ravel()), sense_ids
