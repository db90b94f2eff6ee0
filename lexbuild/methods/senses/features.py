"""What an occurrence's syntax adds to its vector, so that senses respect valency."""

from collections.abc import Iterator, Sequence
from zlib import crc32

import numpy as np

from lexbuild.methods.senses.space import Space
from lexbuild.model.analysis import Analysis
from lexbuild.model.vectors import Vectors

# Constructions are hashed into these. One verb has few, so they seldom collide.
_DIMENSIONS = 128
# What a difference adds to the distance between two occurrences, in units of the space's spread.
# Builds store centroids that were made with these numbers and columns, so they must not change.
_PRONOMINAL = 0.4
_IMPERSONAL = 0.6
_IDIOM = 0.6
_COMPLEMENT = 0.05


def with_valency(points: Vectors, analyses: Sequence[Analysis], space: Space) -> Vectors:
    """Half the squared distance between two results is their cosine distance plus the penalties."""
    features = np.zeros((len(analyses), _DIMENSIONS), np.float32)
    for row, analysis in enumerate(analyses):
        # The first two columns are these two's own, and the constructions share the others.
        if analysis.pronominal:
            features[row, 0] = (2 * _PRONOMINAL) ** 0.5
        if analysis.impersonal:
            features[row, 1] = (2 * _IMPERSONAL) ** 0.5
        for name, penalty in _constructions(analysis):
            column = 2 + crc32(name.encode()) % (_DIMENSIONS - 2)
            features[row, column] = (2 * penalty) ** 0.5
    scale = np.float32(np.sqrt(space.spread * space.valency_weight))
    return np.hstack([points, features * scale])


def _constructions(analysis: Analysis) -> Iterator[tuple[str, float]]:
    """The names of what an occurrence is built with, each with its penalty."""
    if analysis.idiom:
        yield analysis.idiom, _IDIOM
    for slot in (analysis.frame or "").split("+"):
        if slot.startswith("prt:"):
            yield slot, _IDIOM
        elif slot.startswith(("obl:", "xcomp", "ccomp", "attr")):
            yield slot, _COMPLEMENT


def construction_of(analysis: Analysis) -> str:
    """The slots with a reflexive pronoun or a preposition, such as `refl+obl:à`, or else ""."""
    slots = (analysis.frame or "").split("+")
    return "+".join(slot for slot in slots if slot == "refl" or ":" in slot)
