"""The space in which occurrences are compared.

Senses of one verb differ in the ways that verbs differ from each other. So the space stretches
the directions that separate lemmas, and shrinks those of inflection and genre, which any verb
varies in. Learning it takes no label.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh
from scipy.sparse import csr_array

from lexbuild.encoding.vectors import Vectors

_DIMENSIONS = 256
_RIDGE = 10.0
_NUISANCE_WEIGHT = 100.0
_NUISANCE_PRIOR = 10
# With fewer lemmas than this, what separates them is too narrow to be trusted alone.
_PRIOR_LEMMAS = 300


class Space(NamedTuple):
    centre: Vectors
    projection: Vectors
    spread: Vectors
    """The usual distance between two occurrences of one lemma: the unit of every threshold."""

    def project(self, vectors: Vectors) -> Vectors:
        return unit((vectors.astype(np.float32) - self.centre) @ self.projection)


def unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9))


def learn_space(
    vectors: Vectors, lemmas: Sequence[str], nuisances: Sequence[Sequence[str]] = ()
) -> Space:
    """Each of `nuisances` gives every occurrence a value that should not matter, such as its tense."""
    centre, scale = vectors.mean(0), vectors.std(0) + 1e-6
    standard = (vectors - centre) / scale
    means, groups, sizes = _group_means(standard, lemmas)
    identity = np.eye(len(centre), dtype=np.float32)
    trust = len(means) / (len(means) + _PRIOR_LEMMAS)
    total = standard.T @ standard / len(standard)
    between = trust * _scatter(means, sizes) + (1 - trust) * total
    residuals = np.subtract(standard, means[groups], out=standard)
    noise = residuals.T @ residuals / len(residuals) + _RIDGE * identity
    for values in nuisances:
        offsets, _, counts = _group_means(residuals, values, _NUISANCE_PRIOR)
        noise += _NUISANCE_WEIGHT * _scatter(offsets, counts)
    strengths, directions = eigh(between + 1e-4 * identity, noise)
    kept = (directions * np.sqrt(strengths.clip(0)))[:, : -_DIMENSIONS - 1 : -1]
    space = Space(centre, (kept / scale[:, None]).astype(np.float32), np.array(1.0))
    return space._replace(spread=np.array(_spread(space.project(vectors), lemmas)))


def _group_means(
    vectors: Vectors, names: Sequence[str], prior: int = 0
) -> tuple[Vectors, NDArray[np.intp], NDArray[np.intp]]:
    _, groups, sizes = np.unique(names, return_inverse=True, return_counts=True)
    membership = csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))))
    return membership @ vectors / (sizes[:, None] + prior).astype(np.float32), groups, sizes


def _scatter(means: Vectors, sizes: NDArray[np.intp]) -> Vectors:
    return np.asarray((means.T * (sizes / sizes.sum()).astype(np.float32)) @ means)


def _spread(points: Vectors, lemmas: Sequence[str]) -> float:
    means, _, sizes = _group_means(points, lemmas)
    # Over a lemma's n(n - 1) pairs, cosine distances sum to n²(1 - |mean|²).
    distances = sizes * (1 - np.square(means).sum(1))
    return float(distances.sum() / max((sizes - 1).sum(), 1)) or 1.0
