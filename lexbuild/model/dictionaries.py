"""Other people's dictionaries: their senses, our links to them, and where they and we differ."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from lexbuild.model.sentence import Occurrence


def verb_of(headword: str) -> str:
    """The first word of an expression such as *tenir compte* or *give_up*."""
    return re.split("[ _]", headword)[0]


@dataclass(frozen=True)
class OutsideSense:
    """A verb's sense in an outside dictionary."""

    outside_id: str
    """No other sense of the same `verb` has it."""
    headword: str
    """Without pronoun, capitals or homograph number. It may be an expression: *tenir compte*."""
    verb: str
    """The first word of the headword."""
    pronominal: bool = False
    gloss: str | None = None
    examples: list[str] = field(default_factory=list)
    frames: list[str] = field(default_factory=list)
    """In the notation of `model.outside_frames`."""
    credit: str | None = None
    """Where the gloss comes from, if the dictionary itself took it from another."""


@dataclass(frozen=True)
class Dictionary:
    name: str
    title: str
    licence: str | None
    format: str
    verbs: int
    senses: int
    added_at: datetime


def credit_line(title: str, licence: str | None) -> str:
    """What an adopted gloss is credited to."""
    return f"{title} ({licence})" if licence else title


class BadRow(NamedTuple):
    """Something in a dictionary's file that was left out."""

    place: str
    """Such as `line 12`."""
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


@dataclass(frozen=True)
class SenseLink:
    """A sense of ours is, or may be, this sense of a dictionary."""

    sense_id: int
    dictionary: str
    outside_id: str
    gloss: str | None
    rank: int
    score: float | None
    """From 0 to 1. None for a confirmed link that nothing could score."""
    confirmed: bool


class UnlinkedSense(NamedTuple):
    """A sense of ours that a dictionary seems to lack."""

    sense_id: int
    chance: float
    """That the dictionary does lack it."""
    lines: int
    nearest_gloss: str | None


class VerbFits(NamedTuple):
    """How well the lines of one verb fit its senses in one dictionary."""

    dictionary: str
    outside_ids: Sequence[str]
    by_line: Mapping[Occurrence, Sequence[float]]
    """A number for each of the ids. Above 0, that sense fits better than none."""


GAP_KINDS = (
    "missing sense",
    "missing frame",
    "missing verb",
    "unattested sense",
    "unattested frame",
    "unattested verb",
)
"""What is *missing* is in the corpus only, and what is *unattested* in the dictionary only."""


@dataclass(frozen=True)
class Gap:
    kind: str
    """One of `GAP_KINDS`."""
    lemma: str
    description: str | None
    """A sense's gloss or label, or a frame."""
    occurrences: int
    """Those of what is missing; or, for what is unattested, those of its verb that were read."""
    sense_id: int | None = None
    outside_id: str | None = None
    score: float | None = None
    """For a missing sense, how likely it is that the dictionary lacks it."""
    nearest_gloss: str | None = None
    """For a missing sense, that of the dictionary's sense that comes closest."""
    examples: list[str] = field(default_factory=list)
