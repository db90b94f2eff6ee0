"""Which decision is behind each thing that an entry says, so that none is replaced unseen."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from lexbuild.drafting.alternations import ends_of
from lexbuild.drafting.edits import Edits
from lexbuild.model import changes
from lexbuild.model.decisions import Decision, in_force
from lexbuild.model.frame_changes import FRAME_FACTS, SLOT_FACTS
from lexbuild.model.frames import FrameKey
from lexbuild.model.sentence import Occurrence

_SENSE_TEXTS = [declared.name for declared in changes.SENSE_FIELDS]
_TEXTS = [*_SENSE_TEXTS, "pattern", "excerpt", "example", "filler"]
_TEXTS += ["translations", "own text", "own list", "role", "form"]
_ONE_TO_A_SENSE = [
    "pattern",
    "own text",
    "role",
    *(one.name for one in changes.SENSE_FIELDS if not one.is_list and one.name != "note"),
]
"""When two merged senses each have one of these, the second goes into the note."""


class Field(NamedTuple):
    """Something that a decision can set, and a later one replace."""

    name: str
    of: Any = None
    """The frame, slot or line that it belongs to, if any."""


class AuthoredValue(NamedTuple):
    """The value that a decision gave to a field."""

    decision: Decision
    field: Field
    value: Any

    @property
    def key(self) -> Hashable:
        return self.decision.id, self.field

    @property
    def sense(self) -> int | None:
        change = self.decision.change
        return changes.sense_made(change) or getattr(change, "sense", None)

    @property
    def is_text(self) -> bool:
        return self.field.name in _TEXTS and bool(self.value)


Fields = dict[Field, list[AuthoredValue]]


def replaced(
    lemma: str, before: Sequence[Decision], after: Sequence[Decision]
) -> list[AuthoredValue]:
    """What the entry says with the first history, and no longer says with the second."""
    remaining = {setting.key for setting in _standing(lemma, after)}
    return [setting for setting in _standing(lemma, before) if setting.key not in remaining]


def _standing(lemma: str, history: Sequence[Decision]) -> Iterator[AuthoredValue]:
    edits = Edits(lemma)
    by_sense: dict[int | None, Fields] = {}  # Under None, those of the entry and of its lines.
    for decision in in_force(history):
        change = decision.change
        if isinstance(change, changes.MergeSenses):
            keeper = edits.resolve(change.sense)
            for other in {edits.resolve(other) for other in change.others} - {keeper}:
                _merge(by_sense.setdefault(keeper, {}), by_sense.pop(other, {}))
        if isinstance(change, changes.SplitSense) and change.frame:
            old = by_sense.setdefault(edits.resolve(change.sense), {})
            leaving = [field for field in old if _frame_of(field) == change.frame]
            by_sense[change.new_sense] = {field: old.pop(field) for field in leaving}
        if isinstance(change, changes.EditIdiom) and change.form:
            old_form = edits.idioms[change.sense].form if change.sense in edits.idioms else None
            for fields in by_sense.values():
                _rename_idiom(fields, old_form or change.idiom, change.form)
        for sense, field, value in _settings(change):
            owner = None if sense is None else edits.resolve(sense)
            fields = by_sense.setdefault(owner, {})
            # To repeat what a colleague wrote does not make it one's own.
            repeated = [
                old
                for old in fields.get(field, ())
                if old.decision.author != decision.author and _includes(value, old.value)
            ]
            fields[field] = [*repeated, AuthoredValue(decision, field, value)]
        edits.add(decision)
    edits.drop_returned_lines(history)
    for owner, fields in by_sense.items():
        for field, settings in fields.items():
            if _is_shown(field, owner, edits):
                yield from settings


def _rename_idiom(fields: Fields, old: str, new: str) -> None:
    """What was written for the frames of an idiom stays with it."""
    for field in list(fields):
        key = _frame_key_of(field)
        if key is not None and key.idiom == old:
            renamed = FrameKey(key.frame, new)
            of = renamed if field.name == "pattern" else (renamed, field.of[1])
            fields[Field(field.name, of)] = fields.pop(field)


def _frame_of(field: Field) -> str | None:
    key = _frame_key_of(field)
    return key.frame if key else None


def _frame_key_of(field: Field) -> FrameKey | None:
    """The frame that a pattern or a role was written for."""
    if field.name == "pattern":
        return FrameKey(*field.of)
    if field.name == "role":
        frame, _slot = field.of
        return FrameKey(*frame)
    return None


def _includes(new: object, old: object) -> bool:
    if isinstance(new, list) and isinstance(old, list):
        return set(old) <= set(new)
    return new == old


def _merge(own: Fields, theirs: Fields) -> None:
    for field, settings in theirs.items():
        texts = {setting.value for setting in own.get(field, ()) if isinstance(setting.value, str)}
        for setting in settings:
            if field.name in _ONE_TO_A_SENSE and texts - {"", setting.value}:
                own.setdefault(Field("note"), []).append(setting)
            elif field.name != "status":
                own.setdefault(field, []).append(setting)


def _is_shown(field: Field, owner: int | None, edits: Edits) -> bool:
    """A text also leaves the entry with the frame or the line that it was written for."""
    key = _frame_key_of(field)
    if key and owner:
        sense = edits.senses[owner]
        return sense.status != "rejected" and key in sense.frames and sense.frames[key].is_kept
    if field.name in ("excerpt", "example"):
        occurrence = Occurrence.parse(field.of)
        if occurrence not in edits.pinned or edits.excludes(occurrence):
            return False
        return field.name == "excerpt" or edits.pinned[occurrence] is None
    return True


def _settings(change: changes.Change) -> Iterator[tuple[int | None, Field, Any]]:
    """Each with the sense whose field it is, if it is a sense's."""
    sense = changes.sense_made(change) or getattr(change, "sense", None)
    for field, value in _of_sense(change).items():
        if value is not None:
            yield sense, field, value
    for field, value in _of_entry_or_line(change).items():
        if value is not None:
            yield None, field, value


def _named(change: changes.Change, *names: str) -> dict[Field, Any]:
    return {Field(name): getattr(change, name) for name in names}


def _of_sense(change: changes.Change) -> dict[Field, Any]:
    match change:
        case changes.EditSense():
            return _named(change, *_SENSE_TEXTS, "status") | _translations_and_fields(change)
        case changes.NestSense():
            return {Field("parent"): change.parent or "none"}
        case changes.AddReference():
            return {Field("reference", change.target): change.kind}
        case changes.RemoveReference():
            return {Field("reference", one): "" for one in [change.target, *change.former_ids]}
        case changes.AddSense():
            return _named(change, "gloss", "label")
        case changes.AddIdiom():
            return _named(change, "form", "gloss")
        case changes.EditIdiom():
            return _named(change, "form", "gloss", "kind", "status")
        case changes.EditFrame():
            frame = (change.frame, change.idiom)
            return {
                Field("accepted", frame): change.accepted,
                Field("pattern", frame): change.pattern,
                **{Field("types", (frame, slot)): types for slot, types in change.types.items()},
                **{Field(name, frame): getattr(change, name) for name in FRAME_FACTS},
            }
        case changes.EditSlot():
            slot = ((change.frame, change.idiom), change.slot)
            return {Field(name, slot): getattr(change, name) for name in (*SLOT_FACTS, "types")}
        case changes.LinkFrames():
            return {Field("alternation", frozenset(ends_of(change))): change.kind}
    return {}


def _translations_and_fields(change: changes.EditSense) -> dict[Field, Any]:
    written: dict[Field, Any] = {}
    for language, translations in (change.translations or {}).items():
        written[Field("translations", language)] = translations
    for name, value in (change.fields or {}).items():
        # A text and a list replace each other, since a field's declaration can change.
        is_text = isinstance(value, str)
        written[Field("own text", name)] = value if is_text else ""
        written[Field("own list", name)] = [] if is_text else value
    return written


def _of_entry_or_line(change: changes.Change) -> dict[Field, Any]:
    match change:
        case changes.MoveOccurrences():
            return _placed(change.occurrences, change.sense)
        case changes.AddSense():
            return _placed(change.occurrences, change.new_sense)
        case changes.SplitSense():
            staying = _placed(change.staying, change.sense)
            return staying | _placed(change.occurrences, change.new_sense)
        case changes.PinExample(occurrence=line):
            pinned = _pinned(line) | {Field("excerpt", line): change.text}
            return pinned | _placed([line], change.sense)
        case changes.WriteExample(occurrence=line):
            pinned = _pinned(line) | {Field("example", line): line}
            return pinned | _placed([line], change.sense)
        case changes.BanExample(occurrence=line):
            return _unpinned(line) | {Field("banned", line): True}
        case changes.UnpinExample(occurrence=line):
            return _unpinned(line)
        case changes.UnbanExample(occurrence=line):
            return {Field("banned", line): False}
        case changes.CorrectOccurrence(occurrence=line):
            return {
                Field("frame", line): change.frame,
                Field("is_verb", line): change.is_verb,
                **{Field("filler", (line, slot)): word for slot, word in change.fillers.items()},
            }
        case changes.OrderSenses():
            return {Field("order"): tuple(change.senses)}
        case changes.SetSupersenses():
            return {Field("supersenses"): tuple(change.supersenses)}
        case changes.GlossNoun():
            return {Field("gloss", change.supersense): change.gloss}
        case changes.EditEntry():
            return _named(change, "status", "assignee", "note", "hidden")
    return {}


def _pinned(line: str) -> dict[Field, Any]:
    return {Field("pinned", line): True, Field("banned", line): False}


def _unpinned(line: str) -> dict[Field, Any]:
    return {Field("pinned", line): False, Field("excerpt", line): ""}


def _placed(lines: Sequence[str], sense: int | None) -> dict[Field, Any]:
    return {Field("sense", line): sense for line in lines}
