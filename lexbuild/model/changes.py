"""What an editor can decide. Occurrences are named by their ids in `lexicon.concordance`.

A field left at None is not changed; an empty text or list clears it. The log stores these records
by class and field name, so a name must never change.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, get_args

from lexbuild.model.fields import editor_fields, editor_labels, editor_text
from lexbuild.model.frame_changes import EditSlot as EditSlot
from lexbuild.model.frame_changes import LinkFrames as LinkFrames
from lexbuild.model.idiom_changes import AddIdiom as AddIdiom
from lexbuild.model.idiom_changes import EditIdiom as EditIdiom
from lexbuild.model.link_changes import ConfirmLink as ConfirmLink
from lexbuild.model.link_changes import RefuseLink as RefuseLink
from lexbuild.model.outline_changes import AddReference as AddReference
from lexbuild.model.outline_changes import NestSense as NestSense
from lexbuild.model.outline_changes import RemoveReference as RemoveReference
from lexbuild.model.redistribution import Redistribute as Redistribute


@dataclass(frozen=True)
class EditSense:
    sense: int
    gloss: str | None = editor_text("Gloss")
    label: str | None = editor_text("Label")
    note: str | None = editor_text("Note", several_lines=True, private=True)
    status: str | None = None
    """`approved` or `rejected`; `induced` takes either back."""
    registers: Sequence[str] | None = editor_labels("Registers")
    domains: Sequence[str] | None = editor_labels("Domains")
    translations: Mapping[str, Sequence[str]] | None = None
    """By language code. The languages that it does not name keep theirs."""
    fields: Mapping[str, str | Sequence[str]] | None = None
    """The project's own, by the names that lexbuild.toml declares. Others keep their values."""
    gloss_source: str | None = editor_text("Source of the gloss")


SENSE_FIELDS = editor_fields(EditSense)
"""What editors write on a sense. The record `Sense` has a field of each name."""


@dataclass(frozen=True)
class MergeSenses:
    sense: int
    """The one that keeps its id."""
    others: Sequence[int]


@dataclass(frozen=True)
class SplitSense:
    """By these occurrences, or by a frame; with neither, at the main fork of the sense's tree."""

    sense: int
    occurrences: Sequence[str] = ()
    frame: str | None = None
    staying: Sequence[str] = field(default=(), kw_only=True)
    new_sense: int = field(default=0, kw_only=True)
    """Given when the decision is recorded."""


@dataclass(frozen=True)
class MoveOccurrences:
    sense: int
    occurrences: Sequence[str]


@dataclass(frozen=True)
class AddSense:
    lemma: str
    gloss: str | None = None
    label: str | None = None
    occurrences: Sequence[str] = ()
    examples: Sequence[str] = ()
    """Sentences, recorded as so many `WriteExample`."""
    outside_id: str | None = None
    """Its id in the dictionary that it comes from."""
    new_sense: int = field(default=0, kw_only=True)


@dataclass(frozen=True)
class OrderSenses:
    senses: Sequence[int]
    """These come first, and the others follow by share."""


@dataclass(frozen=True)
class EditFrame:
    """A frame that is accepted or corrected stays in the sense, attested or not."""

    sense: int
    frame: str
    idiom: str | None = None
    accepted: bool | None = None
    pattern: str | None = None
    types: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Supersenses, by slot."""
    auxiliary: str | None = None
    mood: str | None = None
    passives: Sequence[str] | None = None
    """The voices that it has besides the active. Any of these three may be `none`."""


@dataclass(frozen=True)
class PinExample:
    occurrence: str
    sense: int | None = None
    """By default, the one that the occurrence is in."""
    text: str | None = None
    """The sentence, shortened."""


@dataclass(frozen=True)
class UnpinExample:
    """The line loses its shortened text, and stays in the sense that it was pinned to."""

    occurrence: str


@dataclass(frozen=True)
class BanExample:
    occurrence: str


@dataclass(frozen=True)
class UnbanExample:
    occurrence: str


@dataclass(frozen=True)
class WriteExample:
    sense: int
    text: str
    """The verb may be marked with [brackets]."""
    occurrence: str = field(default="", kw_only=True)


@dataclass(frozen=True)
class CorrectOccurrence:
    occurrence: str
    frame: str | None = None
    fillers: Mapping[str, str] = field(default_factory=dict)
    """Lemmas, by slot."""
    lemma: str | None = None
    """The decision is then logged under both verbs."""
    is_verb: bool | None = None
    """True puts a line back, whether it was marked as no verb or given to another."""

    @property
    def says_which_verb(self) -> bool:
        return self.lemma is not None or self.is_verb is not None


@dataclass(frozen=True)
class SetSupersenses:
    lemma: str
    supersenses: Sequence[str]


@dataclass(frozen=True)
class GlossNoun:
    """A noun has a sense for each of its supersenses. One that has a gloss outlives any build."""

    lemma: str
    supersense: str
    gloss: str


@dataclass(frozen=True)
class EditEntry:
    lemma: str
    pos: str | None = None
    """Needed only if the lemma is both a verb and a noun."""
    status: str | None = None
    assignee: str | None = None
    note: str | None = None
    hidden: bool | None = None


@dataclass(frozen=True)
class Undo:
    decision: int


Change = (
    EditSense
    | MergeSenses
    | SplitSense
    | MoveOccurrences
    | AddSense
    | Redistribute
    | AddIdiom
    | EditIdiom
    | OrderSenses
    | NestSense
    | AddReference
    | RemoveReference
    | EditFrame
    | EditSlot
    | LinkFrames
    | PinExample
    | UnpinExample
    | BanExample
    | UnbanExample
    | WriteExample
    | CorrectOccurrence
    | SetSupersenses
    | GlossNoun
    | ConfirmLink
    | RefuseLink
    | EditEntry
    | Undo
)
_KINDS = {kind.__name__: kind for kind in get_args(Change)}


def to_json(change: Change) -> dict[str, Any]:
    return {name: value for name, value in asdict(change).items() if value is not None}


def from_json(kind: str, fields: Mapping[str, Any]) -> Change:
    change: Change = _KINDS[kind](**fields)
    return change


def senses_named(change: Change) -> list[int]:
    """The senses that must exist already."""
    match change:
        case MergeSenses():
            return [change.sense, *change.others]
        case OrderSenses():
            return list(change.senses)
        case NestSense(parent=int(parent)):
            return [change.sense, parent]
        case NestSense() | AddReference() | RemoveReference():
            return [change.sense]
        case EditSense() | SplitSense() | MoveOccurrences() | EditFrame() | WriteExample():
            return [change.sense]
        case EditSlot():
            return [change.sense]
        case LinkFrames():
            return list(dict.fromkeys([change.sense, change.other_sense]))
        case EditIdiom() if change.sense:
            return [change.sense]
        case ConfirmLink() | RefuseLink():
            return [change.sense]
        case PinExample() if change.sense is not None:
            return [change.sense]
    return []


def sense_made(change: Change) -> int | None:
    if isinstance(change, AddSense | SplitSense | AddIdiom | EditIdiom):
        return change.new_sense or None
    return None


def senses_concerned(change: Change) -> list[int]:
    """The senses that it names, and any that it makes."""
    made = sense_made(change)
    return senses_named(change) if made is None else [*senses_named(change), made]


def occurrences_named(change: Change) -> list[str]:
    match change:
        case SplitSense():
            return [*change.occurrences, *change.staying]
        case MoveOccurrences() | AddSense():
            return list(change.occurrences)
        case PinExample() | UnpinExample() | BanExample() | UnbanExample():
            return [change.occurrence]
        case WriteExample() | CorrectOccurrence():
            return [change.occurrence]
    return []
