"""The clustering methods. To add one, write a function and list it in METHODS and the settings."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from lexbuild.encoding.vectors import Vectors
from lexbuild.senses.centroids import Centroids
from lexbuild.senses.features import without_valency
from lexbuild.senses.space import Space
from lexbuild.settings import Settings

Clusters = NDArray[np.intp]

# In spreads: two groups part when they are about as far apart as a usual verb's occurrences are.
_CUT = 1.05
_OWN_SPREAD = 0.35
_OWN_SPREAD_PRIOR = 100
_LEAST_SHARE = 0.03
_LEAST_SIZE = 3
_LEAST_WEIGHT = 0.025
_REFINEMENTS = 3


class Sample(NamedTuple):
    points: Vectors
    """In the build's space, with valency."""
    raw: Vectors
    """As the encoder gave them, which is what the paper clusters."""
    spread: float

    @classmethod
    def of(cls, points: Vectors, raw: Vectors, space: Space) -> "Sample":
        """A verb of one register, like *adopter*, has all its senses close together. The more
        evidence there is of that, the more its own spread counts beside the usual one."""
        own = float(without_valency(points).var(0).sum() / space.spread)
        trust = _OWN_SPREAD * len(points) / (len(points) + _OWN_SPREAD_PRIOR)
        return cls(points, raw, float(space.spread) * min(1, max(own, 0.1)) ** trust)


def squared_distances(points: Vectors) -> NDArray[np.float64]:
    """Condensed as SciPy wants them, but by a matrix product, which is many times faster."""
    points = points - points.mean(0)
    products = points @ points.T
    lengths = products.diagonal().copy()
    products *= -2
    products += lengths
    products += lengths[:, None]
    return np.asarray(squareform(products, checks=False).clip(0), np.float64)


def average_tree(sample: Sample) -> Vectors:
    """Heights are in spreads."""
    return np.asarray(linkage(squared_distances(sample.points) / (2 * sample.spread), "average"))


def tree_and_cut(sample: Sample, settings: Settings) -> tuple[Vectors, float]:
    if settings.clustering == "ward":
        tree = linkage(np.sqrt(squared_distances(sample.raw)), "ward")
        return tree, settings.ward_threshold / settings.granularity
    return average_tree(sample), _CUT / settings.granularity**0.5


def _ward(sample: Sample, settings: Settings) -> Clusters:
    return np.asarray(fcluster(*tree_and_cut(sample, settings), "distance") - 1)


def _average(sample: Sample, settings: Settings) -> Clusters:
    """Cut the tree, then give the occurrences of branches too weak to be senses to the others."""
    tree, height = tree_and_cut(sample, settings)
    clusters, usual = (fcluster(tree, cut, "distance") for cut in (height, max(height, _CUT)))
    least = max(_LEAST_SIZE, _LEAST_SHARE * len(clusters) / settings.granularity)
    # A finer cut must not lose a sense by turning all of it to dust.
    survives = np.isin(usual, usual[np.bincount(clusters)[clusters] >= least])
    clusters = renumbered(np.where(survives, clusters, -usual))
    for _ in range(_REFINEMENTS):
        kept = np.bincount(clusters)[clusters] >= least
        if not kept.any():
            return np.zeros(len(clusters), np.intp)
        clusters = _nearest(sample.points, clusters, kept)
    while clusters.max() > 0:
        weights = _weights(sample, clusters)
        if weights.min() >= _LEAST_WEIGHT / settings.granularity:
            break
        clusters = _nearest(sample.points, clusters, clusters != weights.argmin())
    return clusters


def _nearest(points: Vectors, clusters: Clusters, kept: NDArray[np.bool_]) -> Clusters:
    """Give every point to the nearest of the clusters of the kept ones."""
    centroids = Centroids.of(points[kept], renumbered(clusters[kept]))
    return renumbered(centroids.assign(points))


def renumbered(clusters: Clusters) -> Clusters:
    return np.unique(clusters, return_inverse=True)[1]


def _weights(sample: Sample, clusters: Clusters) -> Vectors:
    """Each cluster's share, times its distance to the nearest other less what chance adds to it."""
    means, sizes = Centroids.of(sample.points, clusters)
    scatter = np.bincount(clusters, np.square(sample.points - means[clusters]).sum(1))
    chance = scatter / np.maximum(sizes - 1, 1) / sizes
    distances = squareform(squared_distances(means)) - chance - chance[:, None]
    np.fill_diagonal(distances, np.inf)
    return np.asarray(distances.min(1) / (2 * sample.spread) * sizes / len(clusters))


def _affinity(sample: Sample, settings: Settings) -> Clusters:
    from sklearn.cluster import AffinityPropagation

    similarities = -squareform(squared_distances(sample.raw))
    preference = np.median(similarities) / settings.granularity
    method = AffinityPropagation(
        damping=0.9,
        max_iter=1000,
        convergence_iter=50,
        preference=preference,
        affinity="precomputed",
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore"):  # Without convergence, all is noise.
        return np.asarray(method.fit_predict(similarities))


def _hdbscan(sample: Sample, settings: Settings) -> Clusters:
    from sklearn.cluster import HDBSCAN

    size = min(len(sample.raw), max(2, round(10 / settings.granularity)))
    method = HDBSCAN(size, 2, cluster_selection_method="leaf", copy=True)
    return np.asarray(method.fit_predict(sample.raw))


METHODS: dict[str, Callable[[Sample, Settings], Clusters]] = {
    "average": _average,
    "ward": _ward,
    "affinity": _affinity,
    "hdbscan": _hdbscan,
}
"""Each numbers two occurrences or more; -1 is noise."""
