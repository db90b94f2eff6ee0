"""Induce one verb's senses from its occurrences."""

from typing import NamedTuple

import numpy as np

from lexbuild.methods.senses.centroids import Centroids
from lexbuild.methods.senses.clustering import average_tree, clustering_method
from lexbuild.methods.senses.confidence import confidence
from lexbuild.methods.senses.contexts import Clusters, Contexts, Mask, renumbered
from lexbuild.methods.senses.homographs import mistaken_lines
from lexbuild.model.vectors import Vectors
from lexbuild.settings import Settings

# The stored tree only serves to split a sense, and one of 3% has 60 occurrences among these.
_MOST_IN_A_TREE = 2000


class Partition(NamedTuple):
    clusters: Clusters
    """Each occurrence's cluster, numbered from 0, the most frequent in the sample first."""
    is_mistaken: Mask
    """Whether it seems to be another word. It is then in the nearest cluster, but no part of it."""


class Induced(NamedTuple):
    """A verb's senses as clustering finds them, before they have ids."""

    clusters: Clusters
    is_mistaken: Mask
    centroids: Centroids
    confidence: Vectors
    tree: Vectors
    """SciPy's average-linkage matrix over the first occurrences."""


def induce(contexts: Contexts, sampled: int, settings: Settings) -> Induced:
    """The first `sampled` occurrences are the unbiased sample, in random order."""
    clusters, is_mistaken = partition(contexts, sampled, settings)
    first = contexts.rows(slice(_MOST_IN_A_TREE))
    tree = average_tree(first, settings) if len(clusters) > 1 else np.empty((0, 4))
    members, their_clusters = contexts.rows(~is_mistaken), clusters[~is_mistaken]
    return Induced(
        clusters=clusters,
        is_mistaken=is_mistaken,
        centroids=Centroids.of(members.points, their_clusters),
        confidence=confidence(members, their_clusters),
        tree=tree.astype(np.float32),
    )


def partition(contexts: Contexts, sampled: int, settings: Settings) -> Partition:
    """A cluster with nothing in the sample is no sense. Its occurrences, noise, and those that
    were not clustered go to the nearest sense.

    Only our own method clusters beyond the sample, and sets other words aside.
    """
    points = contexts.points
    is_our_own = settings.clustering == "average"
    clusters = np.full(len(points), -1)
    clustered = len(points) if is_our_own else sampled
    if clustered > 1:
        method = clustering_method(settings.clustering)
        clusters[:clustered] = method(contexts.rows(slice(clustered)), settings)

    none_mistaken = np.zeros(len(points), np.bool_)
    is_mistaken = mistaken_lines(contexts.homographs, clusters) if is_our_own else none_mistaken
    is_kept = (clusters >= 0) & np.isin(clusters, clusters[:sampled]) & ~is_mistaken
    if not is_kept.any():
        return Partition(np.zeros(len(points), np.intp), none_mistaken)
    clusters[is_kept] = renumbered(clusters[is_kept])
    clusters[~is_kept] = Centroids.of(points[is_kept], clusters[is_kept]).assign(points[~is_kept])
    by_frequency = np.argsort(-np.bincount(clusters[:sampled]), kind="stable")
    rank_of_cluster = np.argsort(by_frequency)
    return Partition(rank_of_cluster.take(clusters), is_mistaken)
