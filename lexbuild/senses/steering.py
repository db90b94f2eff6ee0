"""Let the occurrences that an editor has placed draw those that resemble them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexbuild.encoding.vectors import Vectors
from lexbuild.senses.centroids import Centroids

Labels = NDArray[np.intp]
Mask = NDArray[np.bool_]

ROUNDS = 3
ANCHOR_WEIGHT = 3.0
"""How many drawn occurrences a placed one counts for, in the centre that they form together."""
REACH = 1.0


class Anchors(NamedTuple):
    points: Vectors
    senses: Labels
    claiming: Mask
    """Whether it may take a whole open sense that it is typical of, as a dictionary's may."""


def draw(points: Vectors, senses: Labels, anchors: Anchors, is_open: Mask) -> Labels:
    """For each point, the index of the anchor whose sense it should join, or -1.

    Anchors of one sense that lie in one cluster make a centre, which competes with each point's
    own. So a few moved occurrences take their like with them, and leave the rest alone.
    """
    clusters = np.unique(senses, return_inverse=True)[1]
    own = Centroids.of(points, clusters)
    fits = own.similarities(points)[np.arange(len(points)), clusters]
    homes = own.assign(anchors.points)
    groups = np.unique(np.stack([anchors.senses, homes]), axis=1, return_inverse=True)[1].ravel()
    fits[_claimed(own, clusters, fits, anchors, homes) & is_open] = -np.inf

    members = np.eye(groups.max() + 1, dtype=np.float32)
    sums, weights = members[groups].T @ anchors.points, np.bincount(groups)
    centres = Centroids(sums / weights[:, None], weights)
    for _ in range(ROUNDS):
        similarities = centres.similarities(points)
        nearest, drawn = similarities.argmax(1), similarities.max(1) > fits
        followers = members[nearest[drawn]].T
        total = ANCHOR_WEIGHT * weights + followers.sum(1)
        means = (ANCHOR_WEIGHT * sums + followers @ points[drawn]) / total[:, None]
        centres = Centroids(means, weights)
    closeness = Centroids(anchors.points, groups).similarities(points)
    leaders = np.where(groups == nearest[:, None], closeness, -np.inf).argmax(1)
    drawn &= anchors.senses[leaders] != senses
    # Only a claim ends a sense: otherwise its id would be lost to an unrelated decision.
    drawn &= np.isin(clusters, clusters[~drawn]) | np.isinf(fits)
    return np.where(drawn, leaders, -1)


def _claimed(
    own: Centroids, clusters: Labels, fits: Vectors, anchors: Anchors, homes: Labels
) -> Mask:
    """The points of clusters that a claiming anchor lies in, as near the centre as members do."""
    # A member is nearer its centre than a newcomer would be, for having a share in it.
    sizes = own.sizes[clusters]
    distances = (1 - fits) * np.square(sizes / np.maximum(sizes - 1, 1))
    radii = np.zeros(len(own.sizes))
    np.maximum.at(radii, clusters, distances)
    inside = 1 - own.similarities(anchors.points).max(1) <= REACH * radii[homes]
    return np.isin(clusters, homes[inside & anchors.claiming])
