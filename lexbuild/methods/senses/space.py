"""The space in which occurrences are compared, by their cosines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexbuild.methods.senses.constants import Constants
from lexbuild.model.vectors import Vectors

# An untuned encoder also parts tenses and topics, so its senses have to be farther apart.
_UNTUNED_ALLOWANCE = 1.2


class Space(NamedTuple):
    """Each build stores its own, so that it can be read whatever later builds do."""

    centre: Vectors
    projection: Vectors
    spread: Vectors
    """The usual distance between two occurrences of one lemma: the unit of every threshold."""
    valency_weight: Vectors = np.array(1.0)
    """How much a difference of construction counts, beside the vectors."""

    @property
    def dimensions(self) -> int:
        return int(self.projection.shape[1])

    def project(self, vectors: Vectors) -> Vectors:
        return unit((vectors.astype(np.float32) - self.centre) @ self.projection)


def unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9))


def tuned_space(dimensions: int, constants: Constants) -> Space:
    """The tuned encoder's vectors of verbs are compared as they are."""
    return Space(
        centre=np.zeros(dimensions, np.float32),
        projection=np.eye(dimensions, dtype=np.float32),
        spread=np.array(constants.spread),
        valency_weight=np.array(constants.valency_weight),
    )


def standardised_space(lemmas: Sequence[Vectors]) -> Space:
    """For any other vectors, given lemma by lemma.

    A few dimensions of an encoder would drown the others, so all are given the same variance.
    """
    vectors = np.vstack(lemmas, dtype=np.float32)
    scales = 1 / (vectors.std(axis=0) + 1e-6)
    space = Space(centre=vectors.mean(axis=0), projection=np.diag(scales), spread=np.array(1.0))
    spread = usual_distance([space.project(own) for own in lemmas])
    return space._replace(spread=np.array(_UNTUNED_ALLOWANCE * spread))


def usual_distance(lemmas: Sequence[Vectors]) -> float:
    """The mean cosine distance between two unit vectors of one lemma. 1 if no lemma has two."""
    # Over a lemma's n(n - 1) pairs, cosine distances sum to n²(1 - |mean|²).
    distances = [
        len(own) / (len(own) - 1) * (1 - np.square(own.mean(axis=0)).sum())
        for own in lemmas
        if len(own) > 1
    ]
    return max(float(np.mean(distances)), 1e-3) if distances else 1.0
