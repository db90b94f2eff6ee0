"""The clustering methods. To add one, write a function and name it in `CLUSTERING_METHODS`."""

import warnings
from collections.abc import Callable
from pkgutil import resolve_name

import numpy as np
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import squareform

from lexbuild.methods.senses.branches import is_in_large_branch, senses_of_branches
from lexbuild.methods.senses.contexts import Clusters, Contexts, renumbered
from lexbuild.methods.senses.linkage import MergeTree, merge_tree, squared_distances
from lexbuild.settings import CLUSTERING_METHODS, Settings


def average_tree(contexts: Contexts, settings: Settings) -> MergeTree:
    """Heights are in spreads."""
    tree = merge_tree(contexts.points, "average", settings.device)
    tree[:, 2] /= 2 * contexts.spread
    return tree


def tree_and_cut(contexts: Contexts, settings: Settings) -> tuple[MergeTree, float]:
    """The merge tree, and the height at which the settings cut it."""
    if settings.clustering == "ward":
        tree = merge_tree(contexts.raw, "ward", settings.device)
        return tree, settings.ward_threshold / settings.granularity
    height = contexts.constants.branch_height / settings.granularity**0.5
    return average_tree(contexts, settings), height


def cluster_by_ward(contexts: Contexts, settings: Settings) -> Clusters:
    tree, height = tree_and_cut(contexts, settings)
    return np.asarray(fcluster(tree, height, "distance") - 1)


def cluster_by_average(contexts: Contexts, settings: Settings) -> Clusters:
    tree, height = tree_and_cut(contexts, settings)
    branches = fcluster(tree, height, "distance")
    if settings.granularity > 1:  # A finer cut must not lose a sense by turning all of it to dust.
        usual_branches = fcluster(tree, contexts.constants.branch_height, "distance")
        survives = np.isin(usual_branches, usual_branches[is_in_large_branch(branches)])
        branches = renumbered(np.where(survives, branches, -usual_branches))
    return senses_of_branches(contexts, branches, settings.granularity)


def cluster_by_affinity(contexts: Contexts, settings: Settings) -> Clusters:
    from sklearn.cluster import AffinityPropagation

    similarities = -squareform(squared_distances(contexts.raw))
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


def cluster_by_hdbscan(contexts: Contexts, settings: Settings) -> Clusters:
    from sklearn.cluster import HDBSCAN

    size = min(len(contexts.raw), max(2, round(10 / settings.granularity)))
    method = HDBSCAN(
        min_cluster_size=size, min_samples=2, cluster_selection_method="leaf", copy=True
    )
    return np.asarray(method.fit_predict(contexts.raw))


def clustering_method(name: str) -> Callable[[Contexts, Settings], Clusters]:
    """Each method numbers two occurrences or more; -1 is noise."""
    method: Callable[[Contexts, Settings], Clusters] = resolve_name(CLUSTERING_METHODS[name])
    return method
