"""Let the lines that editors placed teach the others their senses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(frozen=True)
class Redistribute:
    """Give each unplaced line of a verb the sense that the placed ones suggest."""

    lemma: str
    # These are given when the decision is recorded, so that replaying it takes no vectors.
    guesses: Mapping[str, int] = field(default_factory=dict, kw_only=True)
    """The sense of each unplaced line, by occurrence id."""
    moved_from: Mapping[str, int] = field(default_factory=dict, kw_only=True)
    """The former sense of those that it moved."""


class SenseLine(NamedTuple):
    """An occurrence of a verb with its sense, for an editor to read."""

    occurrence_id: str
    sense_id: int | None
    placed: bool
    """Whether an editor put it there. If not, its sense is a guess."""
    sentence: str
    start: int
    end: int


class Doubt(NamedTuple):
    """An unplaced line, with how well each sense would suit it."""

    line: SenseLine
    likely_senses: list[int]
    """The likeliest first."""
    margin: float
    """How far the first is ahead of the second. Near 0, either would do."""
