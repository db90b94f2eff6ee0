"""Cluster one verb's occurrences into senses."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from lexbuild.encoding.vectors import Vectors
from lexbuild.senses.centroids import Centroids
from lexbuild.settings import Settings


class Induced(NamedTuple):
    clusters: NDArray[np.intp]
    """Each occurrence's cluster, numbered from 0."""
    centroids: Centroids
    confidence: Vectors
    tree: Vectors
    """SciPy's linkage matrix over the first occurrences."""


def induce(points: Vectors, sampled: int, settings: Settings) -> Induced:
    tree = linkage(points, "average", "cosine") if len(points) > 1 else np.empty((0, 4))
    clusters = fcluster(tree, 0.75, "distance") - 1 if len(tree) else np.zeros(1, int)
    centroids = Centroids.of(points, clusters)
    return Induced(clusters, centroids, np.ones(clusters.max() + 1), tree)
