"""Permanent ids, the same in every format. Each is an XML name and the end of an IRI."""

import re

from lexbuild.model.entry import Alternation, CrossReference, Entry, Frame, Noun, Sense
from lexbuild.model.headword import Headword

# Letters that every edition of XML allows in a name. The dot is kept for joining parts.
_UNSAFE = re.compile("[^A-Za-z0-9À-ÖØ-öø-ÿŒœ-]")


def escape(text: str) -> str:
    """Different texts never give the same name: *s'agir* is `s_27_agir`."""
    return _UNSAFE.sub(lambda unsafe: f"_{ord(unsafe[0]):x}_", text)


def entry_id(entry: Entry | Headword) -> str:
    return f"{entry.pos.lower()}-{escape(entry.lemma)}"


def sense_id(sense: Sense) -> str:
    return sense_id_of(sense.id)


def sense_id_of(number: int) -> str:
    """From the sense's id in the database."""
    return f"sense-{number}"


def target_id(reference: CrossReference) -> str:
    return sense_id_of(reference.sense_id)


def idiom_entry_id(sense: Sense) -> str:
    """For the formats in which an idiom is an entry. It outlives a renaming."""
    return f"idiom-{sense.id}"


def noun_sense_id(noun: Noun, supersense: str) -> str:
    return f"{entry_id(noun)}.sense.{escape(supersense)}"


def frame_id(owner: Entry | Sense, frame: Frame) -> str:
    """A frame of one sense, or of a verb as a whole. It is named, since ranks change."""
    start = sense_id(owner) if isinstance(owner, Sense) else entry_id(owner)
    return _frame_id(start, frame.frame, frame.idiom)


def alternant_id(link: Alternation) -> str:
    """The id of the frame that an alternation leads to."""
    return _frame_id(sense_id_of(link.other_sense_id), link.other_frame, link.other_idiom)


def _frame_id(owner_id: str, frame: str, idiom: str | None) -> str:
    of_idiom = f".idiom-{escape(idiom)}" if idiom else ""
    return f"{owner_id}{of_idiom}.{frame_name(frame)}"


def slot_id(frame_id: str, slot: str) -> str:
    return f"{frame_id}.slot.{_slot_name(slot)}"


def frame_name(frame: str) -> str:
    return ".".join(map(_slot_name, frame.split("+")))


def _slot_name(slot: str) -> str:
    return escape(slot.replace(":", "-", 1))
