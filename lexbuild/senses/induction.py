"""Induce one verb's senses from its occurrences."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lexbuild.encoding.vectors import Vectors
from lexbuild.senses.centroids import Centroids
from lexbuild.senses.clustering import METHODS, Clusters, Sample, average_tree, renumbered
from lexbuild.senses.space import Space
from lexbuild.settings import Settings

# Trees cost the square of their size, and a sense of 3% has 60 occurrences among these.
_MOST_IN_A_TREE = 2000
_RESAMPLINGS = 8
_RESAMPLED_SHARE = 0.8
_MOST_RESAMPLED = 400


class Induced(NamedTuple):
    clusters: Clusters
    """Each occurrence's cluster, numbered from 0, the most frequent in the sample first."""
    centroids: Centroids
    confidence: Vectors
    tree: Vectors
    """SciPy's average-linkage matrix over the first occurrences."""


def induce(
    points: Vectors, raw: Vectors, sampled: int, space: Space, settings: Settings
) -> Induced:
    """The first `sampled` occurrences are the unbiased sample, in random order."""
    sample = Sample.of(points, raw, space)
    clustered = len(points) if settings.clustering == "average" else sampled
    clusters = partition(sample, sampled, clustered, settings)
    first = _rows(sample, slice(_MOST_IN_A_TREE))
    tree = average_tree(first).astype(np.float32) if len(points) > 1 else np.empty((0, 4))
    confidence = _stability(sample, clusters, settings)
    return Induced(clusters, Centroids.of(points, clusters), confidence, tree)


def _rows(sample: Sample, rows: slice | Clusters) -> Sample:
    return sample._replace(points=sample.points[rows], raw=sample.raw[rows])


def partition(sample: Sample, sampled: int, clustered: int, settings: Settings) -> Clusters:
    """A cluster with nothing in the sample is no sense. Its occurrences, noise, and those beyond
    the first `clustered` go to the nearest sense."""
    clusters = np.full(len(sample.points), -1)
    clustered = min(clustered, _MOST_IN_A_TREE) if settings.clustering == "average" else clustered
    if min(clustered, len(clusters)) > 1:
        clusters[:clustered] = METHODS[settings.clustering](
            _rows(sample, slice(clustered)), settings
        )
    kept = (clusters >= 0) & np.isin(clusters, clusters[:sampled])
    if not kept.any():
        return np.zeros(len(clusters), np.intp)
    clusters[kept] = renumbered(clusters[kept])
    clusters[~kept] = Centroids.of(sample.points[kept], clusters[kept]).assign(sample.points[~kept])
    by_frequency = np.argsort(-np.bincount(clusters[:sampled]), kind="stable")
    return np.argsort(by_frequency).take(clusters)


def _stability(sample: Sample, clusters: Clusters, settings: Settings) -> Vectors:
    """Each sense's mean Jaccard index with its best match, when some evidence is left out."""
    random = np.random.default_rng(0)
    size = max(1, min(_MOST_RESAMPLED, int(_RESAMPLED_SHARE * len(clusters))))
    # Ward's heights grow with the square root of the number of occurrences.
    threshold = settings.ward_threshold * (size / len(clusters)) ** 0.5
    settings = replace(settings, ward_threshold=threshold)
    sizes = np.bincount(clusters)
    total = np.zeros(len(sizes))
    for _ in range(_RESAMPLINGS):
        rows = random.choice(len(clusters), size, replace=False)
        again = partition(_rows(sample, rows), size, size, settings)
        shared = np.zeros((len(sizes), again.max() + 1))
        np.add.at(shared, (clusters[rows], again), 1)
        union = shared.sum(1, keepdims=True) + shared.sum(0) - shared
        total += (shared / union).max(1)
    # A few occurrences cannot but agree with themselves, which proves little.
    return np.asarray(total / _RESAMPLINGS * sizes / (sizes + 1))
