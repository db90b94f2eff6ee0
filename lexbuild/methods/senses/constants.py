"""The constants that `python -m training.senses` fits, and writes to constants.toml."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

CONSTANTS_FILE = Path(__file__).with_name("constants.toml")


class Constants(NamedTuple):
    """Distances are in spreads, so that they mean the same for any encoder."""

    spread: float
    """The tuned encoder's usual cosine distance between two occurrences of a verb."""
    valency_weight: float
    """How much a difference of construction counts, beside the tuned encoder's vectors."""
    branch_height: float
    """Where the tree is cut into branches."""
    least_gap: float
    """The distance between the centres of two senses."""
    chance: float
    """What chance adds to that distance for one line. For n lines, it adds 1/√n of this."""
    rare_verb_gap: float
    """How much more of a gap it takes to divide a rare verb at all."""
    construction_gap: float
    """The distance from every sense at which a construction has a meaning of its own."""
    confidence_weights: list[float]
    """Of a logistic regression, one for each column of `confidence.describe_senses`."""


@cache
def shipped_constants() -> Constants:
    return Constants(**tomllib.loads(CONSTANTS_FILE.read_text(encoding="utf-8")))
