"""Make senses of the branches of a verb's tree.

The tree is cut low, so that few branches mix meanings. Those whose centres are close are then
joined. Last, a construction that has a meaning of its own is given a sense, however rare it is.
"""

import numpy as np

from lexbuild.methods.senses.centroids import Centroids
from lexbuild.methods.senses.contexts import Clusters, Contexts, Mask, renumbered
from lexbuild.model.vectors import Vectors

_FEWEST_LINES = 2
_LEAST_SHARE = 0.02
_FEWEST_LINES_OF_A_CONSTRUCTION = 3
_LEAST_SHARE_OF_A_CONSTRUCTION = 0.015
_CHANCE_OF_A_CONSTRUCTION = 0.5
# Past this many lines only a branch's share counts, or more text would always mean more senses.
_ENOUGH_LINES = 100
# As shares of the corpus's verbs. Rare verbs mostly have one meaning, and common ones several.
_RARE_AND_COMMON = np.log([1 / 10_000, 1 / 300])
# A verb on the edge must not lose and regain its senses from one night to the next.
_INERTIA = 0.05


def senses_of_branches(contexts: Contexts, branches: Clusters, granularity: float) -> Clusters:
    """Each occurrence's sense, numbered from 0."""
    is_kept = is_in_large_branch(branches)
    if not is_kept.any():
        return np.zeros(len(branches), np.intp)
    centroids = Centroids.of(contexts.points[is_kept], renumbered(branches[is_kept]))
    clusters = renumbered(centroids.assign(contexts.points))
    joined = _join_close(contexts, clusters, granularity)
    senses = _part_constructions(contexts, joined, granularity)
    is_split_by_constructions = joined.max() == 0 and senses.max() > 0
    if is_split_by_constructions and not contexts.was_split:
        # The next build will find a verb that was split, and must give it the same senses.
        return senses_of_branches(contexts._replace(was_split=True), branches, granularity)
    return senses


def is_in_large_branch(branches: Clusters) -> Mask:
    """Whether each occurrence's branch has enough lines to be a sense."""
    return np.bincount(branches)[branches] >= max(_FEWEST_LINES, _LEAST_SHARE * len(branches))


def _gaps(contexts: Contexts, clusters: Clusters) -> Vectors:
    """The distance between each two centres, less what chance adds to it. Infinite to itself."""
    centroids = Centroids.of(contexts.points, clusters)
    sizes = centroids.sizes * min(1, _ENOUGH_LINES / len(clusters))
    by_chance = contexts.constants.chance / np.sqrt(np.minimum(sizes, sizes[:, None]))
    return np.asarray(centroids.distances() / contexts.spread - by_chance)


def _gap_for_rarity(contexts: Contexts) -> float:
    rarity = np.interp(np.log(contexts.commonness), _RARE_AND_COMMON, [1, 0])
    return float(rarity * contexts.constants.rare_verb_gap)


def _join_close(contexts: Contexts, clusters: Clusters, granularity: float) -> Clusters:
    """Join the closest two clusters until all are far enough apart.

    A rare verb keeps those senses only if joining on would lead to a still clearer division.
    """
    least = contexts.constants.least_gap / granularity
    clear = least + _gap_for_rarity(contexts) / granularity
    if contexts.was_split:
        clear -= _INERTIA

    senses = None
    while clusters.max() > 0:
        between = _gaps(contexts, clusters)
        if senses is None and between.min() >= least:
            senses = clusters
        if senses is not None and between.min() >= clear:
            return senses
        kept, joined = np.unravel_index(between.argmin(), between.shape)
        clusters = renumbered(np.where(clusters == joined, kept, clusters))
    return clusters


def _part_constructions(contexts: Contexts, clusters: Clusters, granularity: float) -> Clusters:
    """*S'attendre à* may be too rare to make a branch, yet lie far from every sense of *attendre*.

    Only the lines of a construction that are a minority in their senses are looked at.
    """
    fewest = max(_FEWEST_LINES_OF_A_CONSTRUCTION, _LEAST_SHARE_OF_A_CONSTRUCTION * len(clusters))
    least_gap = (contexts.constants.construction_gap + _gap_for_rarity(contexts)) / granularity
    names, counts = np.unique(contexts.constructions, return_counts=True)
    for name in names[(counts >= fewest) & (names != "")]:
        has_it = contexts.constructions == name
        share_by_sense = np.bincount(clusters, weights=has_it) / np.bincount(clusters)
        is_stray = has_it & (share_by_sense[clusters] < 0.5)
        if is_stray.sum() < fewest:
            continue
        new_sense = clusters.max() + 1
        parted = np.where(is_stray, new_sense, clusters)
        distances = Centroids.of(contexts.points, parted).distances()[new_sense]
        # These lines were not chosen for being alike, so chance adds less than it does to a branch.
        by_chance = _CHANCE_OF_A_CONSTRUCTION / is_stray.sum()
        if distances.min() / contexts.spread - by_chance >= least_gap:
            clusters = parted
    return clusters
