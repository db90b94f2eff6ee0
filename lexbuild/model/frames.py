"""The notation of frames: slots joined by `+` in a fixed order, as in `subj+obj+obl:à`."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

_KINDS = ("subj", "expl", "refl", "prt", "obj", "iobj", "attr", "obl", "xcomp", "ccomp")


class FrameKey(NamedTuple):
    """Tells a frame from the others of its verb or sense."""

    frame: str
    idiom: str | None
    """The expression that has the frame, or None for the plain verb."""


def frame_of(slots: Iterable[str]) -> str:
    """The frame that has these slots, whatever their order."""
    return _join(frozenset(slots))


@lru_cache(maxsize=20_000)
def slots_of(frame: str) -> frozenset[str]:
    return frozenset(frame.split("+"))


def extended(frame: str, slot: str) -> str:
    """The frame with one more slot."""
    return _join(slots_of(frame) | {slot})


def reduced(frame: str, slot: str) -> str:
    """The frame without one of its slots."""
    return _join(slots_of(frame) - {slot})


def alternant(frame: str) -> str:
    """The pronominal frame that matches a transitive one, and the reverse."""
    slots = slots_of(frame)
    if ("refl" in slots) == ("obj" in slots):
        return frame
    return _join(slots ^ {"refl", "obj"})


@lru_cache(maxsize=20_000)
def _join(slots: frozenset[str]) -> str:
    return "+".join(sorted(slots, key=slot_order))


def slot_order(slot: str) -> tuple[int, str, str]:
    """Slots go by kind, then by preposition in dictionary order: *à* comes before *de*."""
    kind, _, preposition = slot.partition(":")
    unaccented = normalize("NFD", preposition).encode("ascii", "ignore").decode()
    return _KINDS.index(kind), unaccented, preposition
