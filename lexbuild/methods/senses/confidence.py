"""Estimate the chance that an editor keeps a sense, and neither merges nor rejects it."""

import numpy as np
from scipy.special import expit

from lexbuild.methods.senses.centroids import Centroids
from lexbuild.methods.senses.contexts import Clusters, Contexts
from lexbuild.model.vectors import Vectors


def confidence(contexts: Contexts, clusters: Clusters) -> Vectors:
    weights = contexts.constants.confidence_weights
    return np.asarray(expit(describe_senses(contexts, clusters) @ weights))


def describe_senses(contexts: Contexts, clusters: Clusters) -> Vectors:
    """A row for each sense, with the measures that its confidence is estimated from."""
    centroids = Centroids.of(contexts.points, clusters)
    count = len(centroids.sizes)
    is_alone = count == 1
    squared_distances = np.square(contexts.points - centroids.means[clusters]).sum(axis=1)
    # One more line, at the usual distance, keeps a tiny sense from seeming perfectly tight.
    scatter = (np.bincount(clusters, squared_distances) / contexts.spread + 1) / centroids.sizes
    nearest = np.zeros(1) if is_alone else centroids.distances().min(axis=1) / contexts.spread
    measures = {
        "constant": np.ones(count),
        "share": np.log(centroids.sizes / len(clusters)),
        "scatter": scatter,
        "distance to the nearest sense": nearest,
        "only sense": np.full(count, is_alone),
    }
    return np.column_stack(list(measures.values()))
