"""What clustering knows of one verb's occurrences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexbuild.methods.senses.constants import Constants
from lexbuild.methods.senses.features import construction_of, with_valency
from lexbuild.methods.senses.space import Space
from lexbuild.model.analysis import Analysis
from lexbuild.model.vectors import Vectors

Clusters = NDArray[np.intp]
Mask = NDArray[np.bool_]
Names = NDArray[np.str_]


class Contexts(NamedTuple):
    """Each array has a row for each occurrence."""

    points: Vectors
    """In the build's space, with valency."""
    raw: Vectors
    """As the encoder gave them, which is what the paper clusters."""
    constructions: Names
    """The reflexive pronoun and the prepositions, or "" if there are none."""
    homographs: Names
    """The spelling, if it may well be another word there, or else ""."""
    spread: float
    constants: Constants
    commonness: float
    """The verb's share of the corpus's verbs."""
    was_split: bool = False
    """Whether the previous build gave it several senses."""

    @classmethod
    def of(
        cls,
        vectors: Vectors,
        analyses: Sequence[Analysis],
        homographs: Sequence[str],
        *,
        space: Space,
        constants: Constants,
        commonness: float,
        was_split: bool = False,
    ) -> "Contexts":
        return cls(
            points=with_valency(space.project(vectors), analyses, space),
            raw=vectors,
            constructions=np.array([construction_of(analysis) for analysis in analyses]),
            homographs=np.array(homographs),
            spread=float(space.spread),
            constants=constants,
            commonness=commonness,
            was_split=was_split,
        )

    def rows(self, rows: slice | Mask) -> "Contexts":
        return self._replace(
            points=self.points[rows],
            raw=self.raw[rows],
            constructions=self.constructions[rows],
            homographs=self.homographs[rows],
        )


def renumbered(clusters: Clusters) -> Clusters:
    """The same clusters in the same order, numbered from 0 without gaps."""
    _, numbers = np.unique(clusters, return_inverse=True)
    return numbers
