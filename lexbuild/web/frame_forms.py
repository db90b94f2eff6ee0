"""Read the forms for a frame, a slot and an alternation."""

import re
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.model import changes, frame_changes
from lexbuild.model.changes import Change
from lexbuild.web.sent_form import SentForm


def choices(connection: Connection, sent: SentForm, settings_file: Path) -> dict[str, Any]:
    return {
        "roles": frame_changes.ROLES,
        "functions": frame_changes.FUNCTIONS,
        "moods": frame_changes.MOODS,
        "passives": frame_changes.PASSIVES,
        "alternations": frame_changes.ALTERNATIONS,
    }


def edit_frame(sent: SentForm) -> list[Change]:
    types = {}
    for slot in sent.under("type."):
        supersenses = sent.changed_list(f"type.{slot}")
        if supersenses is not None:
            types[slot] = supersenses
    edited: dict[str, Any] = {
        "accepted": sent.answer("accepted"),
        "pattern": sent.changed("pattern"),
        "auxiliary": sent.changed("auxiliary"),
        "mood": sent.changed("mood"),
        "passives": sent.changed_list("passives"),
    }
    if not types and all(value is None for value in edited.values()):
        return []
    frame, idiom = sent.text("frame"), sent.text("idiom") or None
    return [changes.EditFrame(sent.number("sense"), frame, idiom, types=types, **edited)]


def edit_slot(sent: SentForm) -> list[Change]:
    """The page shows one slot for a whole group of frames, so the form corrects it in each."""
    edited: dict[str, Any] = {
        "optional": None if sent.changed("optional") is None else sent.answer("optional"),
        "realisations": sent.changed_list("realisations"),
        "types": sent.changed_list("types"),
    }
    for name in ("role", "function", "control", "pronominalisation"):
        edited[name] = sent.changed(name)
    if all(value is None for value in edited.values()):
        return []
    sense, slot, idiom = sent.number("sense"), sent.text("slot"), sent.text("idiom") or None
    made: list[Change] = []
    for frame in sent.getlist("in_frame"):
        own = dict(edited)
        if own["control"] in sent.getlist("controller") and own["control"] not in frame.split("+"):
            own["control"] = "unspoken"  # This frame leaves out the slot that controls it.
        made.append(changes.EditSlot(sense, frame, slot, idiom, **own))
    return made


def link_frames(sent: SentForm) -> list[Change]:
    """The other frame is sent as its sense's id, its slots and its idiom, with spaces between."""
    other_sense, _, named = sent.text("other").partition(" ")
    other_frame, _, other_idiom = named.partition(" ")
    if not re.fullmatch("[0-9]{1,9}", other_sense):
        raise LexbuildError("Choose the frame that this one alternates with.")
    is_unlinking = sent.answer("unlink")
    if not is_unlinking and not sent.text("kind").strip():
        raise LexbuildError("Say what kind of alternation it is.")
    change = changes.LinkFrames(
        sent.number("sense"),
        sent.text("frame"),
        int(other_sense),
        other_frame,
        kind="" if is_unlinking else sent.text("kind"),
        idiom=sent.text("idiom") or None,
        other_idiom=other_idiom or None,
    )
    return [change]
