"""Tidy and check what a user typed: texts, choices, frames and ids."""

import re
from collections.abc import Collection, Sequence

from lexbuild.errors import LexbuildError
from lexbuild.model.frames import frame_of
from lexbuild.model.headword import PartOfSpeech
from lexbuild.model.sentence import Occurrence, normalise
from lexbuild.model.supersenses import FINE

_SLOT = re.compile(r"subj|expl|refl|obj|iobj|attr|xcomp|ccomp|(?:prt|obl|xcomp):[^\s:]+")
_LANGUAGE_TAG = re.compile("[a-z]{2,3}(?:-[a-z0-9]{2,8})*")
_LARGEST_SPAN = 2**15 - 1


def clean(text: str) -> str:
    """As the database can hold it, and as corpora are normalised, but keeping the lines."""
    lines = text.encode(errors="replace").decode().splitlines()
    return "\n".join(normalise(line) for line in lines).strip()


def one_line(text: str) -> str:
    return normalise(clean(text))


def split_items(typed: str | Sequence[str], separator: str) -> list[str]:
    """The items of a text, or of several, without empty or repeated ones."""
    joined = typed if isinstance(typed, str) else separator.join(typed)
    items = [one_line(item) for item in joined.split(separator)]
    return list(dict.fromkeys(item for item in items if item))


def one_of(value: str, choices: Collection[str], what: str) -> str:
    if value not in choices:
        raise LexbuildError(f"{what} must be one of {', '.join(choices)}, not {value!r}.")
    return value


def parse_choice(typed: str, choices: Collection[str], what: str) -> str:
    """The choice that was typed in whatever case, spelt as `choices` spell it."""
    typed = one_line(typed)
    if typed in choices:
        return typed
    spellings = {choice.casefold(): choice for choice in choices}
    return one_of(spellings.get(typed.casefold(), typed), choices, what)


def parse_pos(typed: str) -> PartOfSpeech:
    return PartOfSpeech(parse_choice(typed, list(PartOfSpeech), "A part of speech"))


def parse_language(typed: str) -> str:
    tag = one_line(typed).lower()
    if not _LANGUAGE_TAG.fullmatch(tag):
        raise LexbuildError(f"{typed!r} is not a language code. Give one such as en, de or pt-br.")
    return tag


def parse_slot_type(typed: str) -> str:
    return parse_choice(typed, FINE, "A slot's supersense")


def parse_slot(typed: str) -> str:
    slot = _tidy_slot(typed)
    if not _SLOT.fullmatch(slot):
        raise LexbuildError(
            f"{typed!r} is not a slot. Those are subj, expl, refl, prt:P, obj, iobj, attr, obl:P, "
            "xcomp, xcomp:P and ccomp, where P is a word, as in obl:à."
        )
    return slot


def _tidy_slot(typed: str) -> str:
    kind, colon, word = one_line(typed).partition(":")
    return kind.lower() + colon + word.replace(" ", "_")


def canonical_frame(frame: str) -> str:
    """The frame with its slots in the usual order."""
    slots = [_tidy_slot(slot) for slot in frame.split("+")]
    has_one_subject = ("subj" in slots) != ("expl" in slots)
    if not has_one_subject or not all(_SLOT.fullmatch(slot) for slot in slots):
        raise LexbuildError(
            f"{frame!r} is not a frame. Join subj or expl, with +, to any of refl, prt:P, obj, "
            "iobj, attr, obl:P, xcomp, xcomp:P and ccomp, as in subj+obj+obl:à."
        )
    return frame_of(slots)


def parse_occurrence(typed: str) -> Occurrence:
    occurrence = Occurrence.from_id(typed.strip())
    if occurrence is None or occurrence.end > _LARGEST_SPAN:
        raise LexbuildError(f"{typed!r} is not an occurrence id, such as the concordance shows.")
    return occurrence
