"""The filters with which templates set figures, patterns and sentences."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Any

from markupsafe import Markup, escape

from lexbuild.languages import load_language
from lexbuild.methods.valency.pattern import group_pattern
from lexbuild.model.arguments import Argument
from lexbuild.model.collocates import IDIOM
from lexbuild.model.entry import Entry, Example, Sense, SenseFrame, Verb, telling_first
from lexbuild.model.frame_groups import FrameGroup, group_frames, main_groups
from lexbuild.model.headword import VERB
from lexbuild.model.redistribution import SenseLine
from lexbuild.model.sketch import Collocation, Relation
from lexbuild.store.concordance import ConcordanceLine

_COLOURS = 10
_MAIN_TYPES = 3
_SLOT_MEANINGS = {
    "subj": "subject",
    "expl": "impersonal subject",
    "refl": "reflexive pronoun",
    "prt": "particle",
    "obj": "object",
    "iobj": "indirect object",
    "attr": "predicative",
    "obl": "complement",
    "xcomp": "infinitive",
    "ccomp": "clause",
    "idiom": "idiom",
    "amod": "adjective",
    "pred": "predicative adjective",
    "nmod": "complement",
    "acl": "infinitive",
    "conj": "coordinated noun",
}
_CLEAR_DIFFERENCE = 2
"""In logDice, where it means a tie four times as strong."""
_TYPE = re.compile(r"\[([^\]]*)\]")
_FILLERS_OF_A_LABEL = re.compile(r"(.+?) \(([^()]*)\)")


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def counted(number: int, noun: str, plural: str = "") -> str:
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"


def moment(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"


def duration(time: timedelta) -> str:
    seconds = round(time.total_seconds())
    return f"{seconds} s" if seconds < 120 else f"{round(seconds / 60):,} min"


def colour(rank: int) -> str:
    """The CSS class that colours the sense of this rank."""
    return f"c{(rank - 1) % _COLOURS + 1}"


def senses_by_id(entry: Entry) -> dict[int, Sense]:
    """In their order. A noun has none."""
    return {sense.id: sense for sense in entry.senses} if isinstance(entry, Verb) else {}


def pattern(text: str) -> Markup:
    """Set a pattern's [types] apart from the words that are spoken."""
    escaped = str(escape(text))  # As Markup, it would escape the tags that are put in it.
    return Markup(_TYPE.sub(r'<span class="type">\1</span>', escaped))


def label(text: str) -> Markup:
    """Set in italics the fillers that end a label, in parentheses."""
    parts = _FILLERS_OF_A_LABEL.fullmatch(text)
    return Markup("{} <i>({})</i>").format(parts[1], parts[2]) if parts else escape(text)


def quotation(example: Example | SenseLine) -> Markup:
    text, start, end = example.sentence, example.start, example.end
    return Markup("{}<b>{}</b>{}").format(text[:start], text[start:end], text[end:])


def kwic(line: ConcordanceLine) -> tuple[Markup, str, Markup]:
    """The left context, the keyword and the right context, with the arguments marked."""
    text = line.sentence or ""
    keyword = line.occurrence
    left = _with_marks(text, line.arguments, start=0, end=keyword.start)
    right = _with_marks(text, line.arguments, start=keyword.end, end=len(text))
    return left, text[keyword.start : keyword.end], right


def _with_marks(text: str, arguments: Sequence[Argument], *, start: int, end: int) -> Markup:
    """A stretch of the text, with a mark on each argument that lies within it."""
    mark = Markup('<mark class="{kind}" title="{slot}">{word}</mark>')
    parts: list[str] = []
    position = start
    for argument in sorted(arguments, key=attrgetter("start", "end", "slot")):
        if position <= argument.start < argument.end <= end:
            word = text[argument.start : argument.end]
            parts.append(text[position : argument.start])
            parts.append(mark.format(kind=slot_kind(argument.slot), slot=argument.slot, word=word))
            position = argument.end
    parts.append(text[position:end])
    return Markup().join(parts)


def slot_kind(slot: str) -> str:
    """The slot without its preposition: `obl` for `obl:à`."""
    return slot.partition(":")[0]


def slot_meaning(slot: str) -> str:
    """A slot in words: *complement with à* for `obl:à`."""
    kind, _, word = slot.partition(":")
    meaning = _SLOT_MEANINGS[kind]
    if not word:
        return meaning
    word = word.replace("_", " ")
    return f"{meaning} {word}" if kind == "prt" else f"{meaning} with {word}"


def relation_meaning(relation: Relation, lemma: str) -> str:
    """The heading of a part of a lemma's sketch."""
    if relation.heads is None or relation.slot == IDIOM:
        return slot_meaning(relation.slot)
    if relation.heads == VERB:
        return f"verbs, as their {slot_meaning(relation.slot)}"
    preposition = relation.slot.partition(":")[2].replace("_", " ")
    return f"nouns: … {preposition} {lemma}"


def leaning(first: Collocation, second: Collocation) -> str:
    """The CSS class of a word in a comparison: which of the two lemmas it is typical of, if any."""
    difference = (first.log_dice or 0) - (second.log_dice or 0)
    if not second.frequency or difference >= _CLEAR_DIFFERENCE:
        return "first"
    if not first.frequency or difference <= -_CLEAR_DIFFERENCE:
        return "second"
    return ""


def frame_meaning(frame: str) -> str:
    return " + ".join(slot_meaning(slot) for slot in frame.split("+"))


def main_types(shares: Mapping[str, float]) -> list[str]:
    """A slot's commonest supersenses, with any that tie with them, as an editor's own all do."""
    largest = list(shares.values())[:_MAIN_TYPES]
    return [name for name, share in shares.items() if share in largest]


def pattern_of_group(group: FrameGroup, lemma: str, language: str) -> str:
    return group_pattern(lemma, group, load_language(language))


def group_holding(frames: Sequence[SenseFrame], frame: SenseFrame) -> FrameGroup:
    return next(group for group in group_frames(frames) if frame in group.frames)


FILTERS: dict[str, Any] = {
    "colour": colour,
    "counted": counted,
    "duration": duration,
    "frame_meaning": frame_meaning,
    "frame_groups": group_frames,
    "group_holding": group_holding,
    "group_pattern": pattern_of_group,
    "kwic": kwic,
    "label": label,
    "leaning": leaning,
    "main_groups": main_groups,
    "main_types": main_types,
    "moment": moment,
    "pattern": pattern,
    "percent": percent,
    "quotation": quotation,
    "relation_meaning": relation_meaning,
    "score": "{:.2f}".format,
    "senses_by_id": senses_by_id,
    "slot_kind": slot_kind,
    "slot_meaning": slot_meaning,
    "telling": telling_first,
    "thousands": "{:,}".format,
}
