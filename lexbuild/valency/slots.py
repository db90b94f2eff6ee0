"""Describe one slot of a sense's frame."""

from typing import NamedTuple


class Filler(NamedTuple):
    lemma: str
    frequency: int
    log_dice: float


class Slot(NamedTuple):
    name: str
    function: str | None
    """For obliques: dative, locative, source, measure, manner or other."""
    pronominalisation: str | None
    realisations: dict[str, int]
    control: str | None
    """For an infinitive: the slot that supplies its subject."""
    optional: bool
    prepositions: dict[str, int]
    supersenses: dict[str, float]
    fillers: tuple[Filler, ...]
