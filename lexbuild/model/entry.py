"""An entry and its parts.

A build drafts these records, a decision drafts them again, the store writes and reads them, and
the pages, `show` and the exports present them. docs/glossary.md defines the words.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from lexbuild.model.frames import FrameKey
from lexbuild.model.headword import Headword, PartOfSpeech

SENSE_STATUSES = ("induced", "added", "approved", "rejected")
ENTRY_STATUSES = ("new", "editing", "done")


@dataclass(frozen=True)
class ArgumentSpan:
    """Where an example's sentence has the words that fill a slot."""

    slot: str
    start: int
    end: int


@dataclass(frozen=True)
class Example:
    sentence: str
    start: int
    end: int
    """`sentence[start:end]` is the headword."""
    occurrence_id: str
    corpus: str
    document: str
    pinned: bool = False
    """Whether an editor chose it."""
    arguments: tuple[ArgumentSpan, ...] = ()


@dataclass(frozen=True)
class Filler:
    """A word that fills a slot."""

    lemma: str
    frequency: int
    log_dice: float


def telling_first(fillers: Iterable[Filler]) -> list[Filler]:
    """Put last the fillers that were seen once: a rare word has a high logDice, and says little."""
    return sorted(fillers, key=lambda filler: filler.frequency == 1)


@dataclass(frozen=True)
class Slot:
    name: str
    function: str | None = None
    """For an oblique: dative, locative, source, measure, manner or other."""
    pronominalisation: str | None = None
    realisations: dict[str, int] = field(default_factory=dict)
    """How often it is a noun, a clitic, an infinitive and so on."""
    control: str | None = None
    """For an infinitive: the slot that supplies its subject."""
    optional: bool = False
    prepositions: dict[str, int] = field(default_factory=dict)
    supersenses: dict[str, float] = field(default_factory=dict)
    """The share of each among its fillers, the largest first."""
    fillers: list[Filler] = field(default_factory=list)
    role: str | None = None
    """Its semantic role, such as agent. Only editors give one."""
    corrected: list[str] = field(default_factory=list)
    """The names of those of these fields that an editor has set."""


@dataclass(frozen=True)
class Frame:
    """What the frames of a verb and those of a sense have in common."""

    frame: str
    idiom: str | None = None
    """The expression that has the frame, or None for the plain verb."""
    frequency: int = 0
    share: float = 0.0
    voices: dict[str, int] = field(default_factory=dict)
    auxiliary: str | None = None
    mood: str | None = None
    """That of the that-clause: indicative, subjunctive or both."""

    @property
    def key(self) -> FrameKey:
        return FrameKey(self.frame, self.idiom)


@dataclass(frozen=True)
class VerbFrame(Frame):
    """A frame counted over all of a verb's occurrences in the corpus."""

    idiom_kind: str | None = None
    accepted: bool = True
    reason: str | None = None
    """Why it was rejected."""


@dataclass(frozen=True)
class Alternation:
    """Another frame of the verb, which an editor has linked to this one: *qqch casse*."""

    kind: str
    other_sense_id: int
    other_frame: str
    other_idiom: str | None = None


@dataclass(frozen=True)
class SenseFrame(Frame):
    """A frame counted over the sampled occurrences of one sense."""

    pattern: str = ""
    slots: list[Slot] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    corrected: list[str] = field(default_factory=list)
    """The names of those of these fields that an editor has set."""
    alternations: list[Alternation] = field(default_factory=list)


@dataclass(frozen=True)
class CrossReference:
    """Where an editor sends the reader of a sense."""

    kind: str
    """`synonym`, `antonym` or `see also`."""
    sense_id: int
    # These are filled in when the entry is read, since the other verb may change at any time.
    lemma: str = ""
    form: str = ""
    number: str = ""


@dataclass(frozen=True)
class Sense:
    id: int
    rank: int
    form: str
    """The headword as this sense uses it: *se souvenir*."""
    reflexive: str | None
    label: str
    gloss: str | None = None
    status: str = "induced"
    share: float = 0.0
    sample_size: int = 0
    confidence: float = 0.0
    frames: list[SenseFrame] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    """Those that are under none of its frames."""
    note: str | None = None
    registers: list[str] = field(default_factory=list)
    domains: list[str] = field(default_factory=list)
    gloss_source: str | None = None
    """The dictionary that the gloss was taken from, and its licence."""
    outside_id: str | None = None
    """Its id in the dictionary that it was imported from."""
    flag: str | None = None
    """Why an editor should look at it again: `no evidence`, or `conflict`."""
    version: int = 0
    """The id of the last decision about it."""
    number: str = ""
    """As a dictionary prints it: 1, 1a, 1b, 2."""
    parent_id: int | None = None
    """The sense that it is a sub-sense of."""
    references: list[CrossReference] = field(default_factory=list)
    translations: dict[str, list[str]] = field(default_factory=dict)
    """By language code."""
    fields: dict[str, str | list[str]] = field(default_factory=dict)
    """The project's own, by name."""
    idiom_kind: str | None = None
    """Set if it is an idiom, which `form` then cites."""
    idiom_frequency: int | None = None
    """An idiom's lines in the whole corpus."""


@dataclass(frozen=True)
class _Entry:
    lemma: str
    frequency: int
    documents: int
    pos: PartOfSpeech
    status: str = "new"
    assignee: str | None = None
    note: str | None = None
    version: int = 0
    """The id of the last decision about it."""

    @property
    def headword(self) -> Headword:
        return Headword(self.lemma, self.pos)


@dataclass(frozen=True)
class Verb(_Entry):
    pos: PartOfSpeech = PartOfSpeech.VERB
    senses: list[Sense] = field(default_factory=list)
    frames: list[VerbFrame] = field(default_factory=list)
    """The accepted ones, with those of idioms last."""


@dataclass(frozen=True)
class Noun(_Entry):
    pos: PartOfSpeech = PartOfSpeech.NOUN
    signature: dict[str, float] = field(default_factory=dict)
    supersenses: dict[str, dict[str, float]] = field(default_factory=dict)
    """By inventory, best first."""
    examples: dict[str, list[Example]] = field(default_factory=dict)
    """By supersense."""
    glosses: dict[str, str] = field(default_factory=dict)
    """By supersense."""


Entry = Verb | Noun
