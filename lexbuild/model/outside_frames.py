"""Frames as dictionaries give them, where one stands for several of ours.

`subj+(obj/ccomp)+obl:*` has a subject, maybe an object or else a clause, and an oblique with any
preposition. Any frame in our own notation is also one in this.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from lexbuild.errors import LexbuildError
from lexbuild.model.frames import frame_of, slot_order, slots_of
from lexbuild.model.typed_text import parse_slot

ANY_OBLIQUE = "obl:*"
ANY_INFINITIVE = "xcomp:*"

_MOST_READINGS = 5000


class Position(NamedTuple):
    """A place in a frame, and the slots that may stand there."""

    slots: tuple[str, ...]
    optional: bool = False


def outside_frame(positions: Iterable[Position]) -> str:
    """Write a frame. Positions with no slot are left out."""
    tidied = [
        Position(tuple(sorted(set(position.slots), key=slot_order)), position.optional)
        for position in positions
        if position.slots
    ]
    if prod(len(position.slots) + position.optional for position in tidied) > _MOST_READINGS:
        raise LexbuildError(f"A frame may stand for {_MOST_READINGS:,} others at most.")
    written = []
    for position in sorted(tidied, key=lambda position: slot_order(position.slots[0])):
        choice = "/".join(position.slots)
        written.append(f"({choice})" if position.optional else choice)
    return "+".join(written)


def parse_outside_frame(typed: str) -> str:
    """Check a frame that somebody has typed, and put it in the usual order."""
    positions = [
        Position(tuple(parse_slot(slot) for slot in position.slots), position.optional)
        for position in positions_of(typed)
    ]
    if not any({"subj", "expl"} & set(position.slots) for position in positions):
        raise LexbuildError(f"The frame {typed} lacks subj or expl.")
    return outside_frame(positions)


def positions_of(frame: str) -> list[Position]:
    positions = []
    for part in frame.split("+"):
        in_brackets = re.fullmatch(r"\((.*)\)", part.strip())
        choice = in_brackets[1] if in_brackets else part
        positions.append(Position(tuple(choice.split("/")), optional=bool(in_brackets)))
    return positions


def with_pronoun(frame: str) -> str:
    """The frame of a pronominal headword."""
    positions = positions_of(frame)
    if any("refl" in position.slots for position in positions):
        return frame
    return outside_frame([*positions, Position(("refl",))])


@lru_cache(maxsize=100_000)
def allows(outside: str, frame: str) -> bool:
    """Whether one of our frames is among those that an outside frame stands for."""
    return _can_fill(tuple(positions_of(outside)), slots_of(frame))


def _can_fill(positions: tuple[Position, ...], slots: frozenset[str]) -> bool:
    if not positions:
        return not slots
    first, others = positions[0], positions[1:]
    for slot in slots:
        if _may_stand_in(first, slot) and _can_fill(others, slots - {slot}):
            return True
    return first.optional and _can_fill(others, slots)


def _may_stand_in(position: Position, slot: str) -> bool:
    kind = slot.partition(":")[0]
    return slot in position.slots or f"{kind}:*" in position.slots


def full_frames(outside: str) -> list[str]:
    """Our frames for each choice of slots, with the optional ones present.

    A slot with any preposition cannot be written so. It is left out if it is optional, and
    otherwise there is no frame.
    """
    choices = []
    for position in positions_of(outside):
        definite = [slot for slot in position.slots if not slot.endswith("*")]
        if definite or not position.optional:
            choices.append(definite)
    return list(dict.fromkeys(frame_of(slots) for slots in product(*choices)))
