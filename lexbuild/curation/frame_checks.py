"""Check and complete the changes to the facts of frames and slots, and to their alternations."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, get_args

from lexbuild.corpus.catalogue import choose_language
from lexbuild.curation.naming import find_sense
from lexbuild.curation.open_entry import OpenEntry
from lexbuild.drafting.alternations import LinkEnd
from lexbuild.errors import LexbuildError
from lexbuild.languages import load_language
from lexbuild.model.arguments import Realisation
from lexbuild.model.changes import EditFrame
from lexbuild.model.frame_changes import (
    FUNCTIONS,
    MOODS,
    NONE,
    PASSIVES,
    SLOT_FACTS,
    EditSlot,
    LinkFrames,
)
from lexbuild.model.frame_groups import ALWAYS_REQUIRED
from lexbuild.model.frames import FrameKey, slots_of
from lexbuild.model.typed_text import (
    canonical_frame,
    one_line,
    parse_choice,
    parse_slot,
    parse_slot_type,
    split_items,
)
from lexbuild.store import curated_verbs

_REALISATIONS = [name for name in get_args(Realisation) if name != "unspoken"]


def frame_facts(entry: OpenEntry, change: EditFrame, frame: str) -> dict[str, Any]:
    """The change's `FRAME_FACTS`, tidied."""
    mood = _choice(change.mood, [*MOODS, NONE], "A mood")
    if mood in MOODS and "ccomp" not in slots_of(frame):
        raise LexbuildError(f"A mood is that of a clause, and the frame {frame} has no ccomp.")
    passives = None
    if change.passives is not None:
        typed = split_items(change.passives, ",")
        passives = [parse_choice(name, [*PASSIVES, NONE], "A passive") for name in typed]
        if NONE in passives and len(passives) > 1:
            raise LexbuildError(f"Give some passives or {NONE}, not both.")
    return {"auxiliary": _auxiliary(entry, change.auxiliary), "mood": mood, "passives": passives}


def edit_slot(entry: OpenEntry, change: EditSlot) -> EditSlot:
    if all(getattr(change, name) is None for name in (*SLOT_FACTS, "types")):
        raise LexbuildError("Nothing to change was given (EditSlot).")
    sense, key = _find_frame(entry, change.sense, change.frame, change.idiom)
    slot = parse_slot(change.slot)
    if slot not in slots_of(key.frame):
        raise LexbuildError(f"The frame {key.frame} has no slot {slot}.")
    if change.optional and slot in ALWAYS_REQUIRED:
        raise LexbuildError(f"The slot {slot} cannot be optional. Add the frame without it.")
    types = None
    if change.types is not None:
        types = [parse_slot_type(name) for name in split_items(change.types, ",")]
    return EditSlot(
        sense,
        key.frame,
        slot,
        idiom=key.idiom,
        role=_text(change.role),
        function=_choice(change.function, [*FUNCTIONS, NONE], "A slot's function"),
        optional=change.optional,
        control=_controller(change.control, slot, key.frame),
        realisations=_realisations(change.realisations, slot),
        pronominalisation=_text(change.pronominalisation),
        types=types,
    )


def link_frames(entry: OpenEntry, change: LinkFrames) -> LinkFrames:
    one = _find_frame(entry, change.sense, change.frame, change.idiom)
    other = _find_frame(entry, change.other_sense, change.other_frame, change.other_idiom)
    if one == other:
        raise LexbuildError("A frame cannot alternate with itself. Name two frames.")
    kind = one_line(change.kind)
    if not kind and frozenset([one, other]) not in entry.edits.alternations.kinds:
        raise LexbuildError(f"The frames {one.key.frame} and {other.key.frame} are not linked.")
    return replace(
        change,
        sense=one.sense,
        frame=one.key.frame,
        idiom=one.key.idiom,
        other_sense=other.sense,
        other_frame=other.key.frame,
        other_idiom=other.key.idiom,
        kind=kind,
    )


def require_frame(entry: OpenEntry, sense: int, key: FrameKey) -> None:
    shown = curated_verbs.frames_of_sense(entry.connection, entry.build_id, sense)
    if key not in shown:
        idioms = [other.idiom for other in shown if other.frame == key.frame and other.idiom]
        options = " or ".join(f"--idiom {idiom!r}" for idiom in idioms)
        raise LexbuildError(
            f"Sense {sense} has no frame {key.frame}.",
            at_prompt=f"Give {options}." if options else "Add it first.",
            on_page="Add it first.",
        )


def _find_frame(entry: OpenEntry, sense: int, frame: str | None, idiom: str | None) -> LinkEnd:
    """A frame that the sense shows, or that the batch has given it. By default, its first."""
    sense = find_sense(entry, sense)
    if not frame:
        shown = curated_verbs.frames_of_sense(entry.connection, entry.build_id, sense)
        if not shown:
            raise LexbuildError(f"Sense {sense} has no frame. Add one first.")
        return LinkEnd(sense, shown[0])
    key = FrameKey(canonical_frame(frame), _text(idiom) or None)
    sense_edits = entry.edits.senses.get(sense)
    earlier = sense_edits.frames.get(key) if sense_edits else None
    if earlier is None or not earlier.is_kept:
        require_frame(entry, sense, key)
    return LinkEnd(sense, key)


def _auxiliary(entry: OpenEntry, typed: str | None) -> str | None:
    """One or several, as in `avoir/être`. Where the language lists its own, one of those."""
    if not typed:
        return typed
    language = load_language(choose_language(entry.connection, None))
    known = sorted(language.grammar.perfect_auxiliaries)
    names = split_items(typed, "/")
    if known and names != [NONE]:
        names = [parse_choice(name, known, "An auxiliary") for name in names]
    return "/".join(names)


def _controller(typed: str | None, slot: str, frame: str) -> str | None:
    others = [other for other in frame.split("+") if other != slot]
    controller = _choice(typed, [*others, "unspoken", NONE], "The controller")
    if controller and controller != NONE and not slot.startswith("xcomp"):
        raise LexbuildError(f"Only an infinitive has a controller, and {slot} is not one.")
    return controller


def _realisations(typed: Sequence[str] | None, slot: str) -> list[str] | None:
    if typed is None:
        return None
    names = split_items(typed, ",")
    if slot == "ccomp":  # A clause goes by its conjunction, which can be any words.
        return names
    return [parse_choice(name, _REALISATIONS, "A realisation") for name in names]


def _choice(typed: str | None, choices: Collection[str], what: str) -> str | None:
    text = _text(typed)
    return parse_choice(text, choices, what) if text else text


def _text(typed: str | None) -> str | None:
    return None if typed is None else one_line(typed)
