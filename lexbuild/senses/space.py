"""The space in which occurrences are compared."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexbuild.encoding.vectors import Vectors


def unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9))


class Space(NamedTuple):
    centre: Vectors
    projection: Vectors

    def project(self, vectors: Vectors) -> Vectors:
        return unit((vectors.astype(np.float32) - self.centre) @ self.projection)


def learn_space(vectors: Vectors, lemmas: Sequence[str]) -> Space:
    return Space(vectors.mean(0), np.diag(1 / (vectors.std(0) + 1e-6)))
