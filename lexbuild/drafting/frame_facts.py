"""Lay the facts that editors have set over those that the corpus shows of a frame."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from lexbuild.drafting.frame_edits import FrameEdits
from lexbuild.model.entry import Sense, SenseFrame, Slot, VerbFrame
from lexbuild.model.frame_changes import NONE, PASSIVES


def with_editors_facts(frame: SenseFrame, edits: FrameEdits) -> SenseFrame:
    """All but the pattern, which is written from the result."""
    facts: dict[str, Any] = {
        name: None if value == NONE else value for name, value in edits.facts.items()
    }
    if "passives" in facts:
        facts["voices"] = _with_passives(frame.voices, facts.pop("passives"))
    slots = [_edited_slot(slot, edits) for slot in frame.slots]
    return replace(frame, slots=slots, corrected=sorted(facts), **facts)


def with_facts_of_senses(frames: Sequence[VerbFrame], senses: Sequence[Sense]) -> list[VerbFrame]:
    """Once an editor has set a fact in one sense, the verb's frame has it from all its senses."""
    summed = []
    for frame in frames:
        own = [one for sense in senses for one in sense.frames if one.key == frame.key]
        corrected = {fact for one in own for fact in one.corrected}
        if "auxiliary" in corrected:
            names = [name for one in own if one.auxiliary for name in one.auxiliary.split("/")]
            frame = replace(frame, auxiliary="/".join(dict.fromkeys(names)) or None)
        if "mood" in corrected:
            moods = {one.mood for one in own if one.mood}
            frame = replace(frame, mood="both" if len(moods) > 1 else next(iter(moods), None))
        if "voices" in corrected:
            passives = [name for name in PASSIVES if any(name in one.voices for one in own)]
            frame = replace(frame, voices=_with_passives(frame.voices, passives))
        summed.append(frame)
    return summed


def _with_passives(voices: Mapping[str, int], passives: Sequence[str]) -> dict[str, int]:
    """A voice that no line shows has a count of 0."""
    active = {name: count for name, count in voices.items() if name not in PASSIVES}
    return active | {name: voices.get(name, 0) for name in passives if name != NONE}


def _edited_slot(slot: Slot, edits: FrameEdits) -> Slot:
    written = edits.slots.get(slot.name, {})
    facts: dict[str, Any] = {
        name: None if value == NONE else value for name, value in written.items()
    }
    if "realisations" in facts:
        names = facts["realisations"]
        facts["realisations"] = {name: slot.realisations.get(name, 0) for name in names}
    if slot.name in edits.types:
        types = edits.types[slot.name]
        facts["supersenses"] = dict.fromkeys(types, 1 / len(types))
    return replace(slot, corrected=sorted(facts), **facts)
