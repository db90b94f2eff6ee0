"""What a build found for a verb. An entry is drafted from this and from the editors' decisions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from lexbuild.model.analysis import Analysis
from lexbuild.model.entry import ArgumentSpan, Example
from lexbuild.model.frames import FrameKey
from lexbuild.model.sentence import Occurrence, Sentence
from lexbuild.model.valency import Valency


class Quotation(NamedTuple):
    """A sentence, and where it comes from."""

    sentence: Sentence
    corpus: str
    document: str


class LemmaCount(NamedTuple):
    frequency: int = 0
    documents: int = 0
    is_entry: bool = False
    """Whether the build gave the lemma an entry of its own accord."""


class Line(NamedTuple):
    """What a build recorded about one occurrence of a verb. Decisions never change it."""

    packed_analysis: str
    frame: str | None
    idiom: str | None
    """The frame and the idiom are as its sense reads them, if it has a sense."""
    sense_id: int | None = None
    """The induced sense. Only the occurrences that were encoded have one."""
    sampled: bool = False
    """Whether it is in the verb's random sample, from which shares are counted."""
    typicality: float | None = None
    """How close it is to the centre of its sense."""
    margin: float | None = None
    """How much closer it is to that than to any other."""
    drawn_to: int | None = None
    """Another sense, in which an editor has placed occurrences that resemble this one."""
    drawn_by: int | None = None
    """The id of the decision that placed the nearest of those."""

    @property
    def analysis(self) -> Analysis:
        """As it was before its sense was known."""
        return Analysis.unpack(self.packed_analysis)


def sureness(typicality: float, margin: float) -> float:
    """A line is surely of its sense if it is both near that sense and far from the others."""
    return typicality + margin


class IdiomLine(NamedTuple):
    """An occurrence of an idiom that an editor has added or edited."""

    idiom: int
    """The id of the idiom's sense."""
    analysis: Analysis
    """As the idiom reads it or, if that is rejected, as the plain verb does."""


class InducedSense(NamedTuple):
    """What only a build can say of a sense, since it takes vectors."""

    label: str | None
    confidence: float


class Attestation(NamedTuple):
    """An occurrence as a witness of the sense that it is in."""

    occurrence: Occurrence
    quotation: Quotation
    analysis: Analysis
    sampled: bool = True
    typicality: float = 0.0
    """How surely it is of this sense, which makes it a better example. Only the order matters."""
    has_editors_frame: bool = False
    """An editor's frame stands, however the sense would have read the occurrence."""

    def as_example(self) -> Example:
        return Example(
            sentence=self.quotation.sentence.text,
            start=self.occurrence.start,
            end=self.occurrence.end,
            occurrence_id=self.occurrence.id,
            corpus=self.quotation.corpus,
            document=self.quotation.document,
            arguments=self._argument_spans(),
        )

    def _argument_spans(self) -> tuple[ArgumentSpan, ...]:
        """An argument that is unspoken, or that an editor has retyped, has no span."""
        return tuple(
            ArgumentSpan(argument.slot, argument.start, argument.end)
            for argument in self.analysis.arguments_in_frame(self.analysis.frame)
            if argument.start >= 0
        )


@dataclass(frozen=True)
class VerbEvidence:
    valency: Valency
    count: LemmaCount
    lines: Mapping[Occurrence, Line]
    """The encoded occurrences, and any others that decisions name, in order."""
    senses: Mapping[int, InducedSense]
    quotations: Mapping[int, Quotation]
    """By sentence id: those of the lines, and those of the examples that editors wrote."""
    frequencies: Mapping[str, int]
    """How often the corpus has the verbs and nouns of those sentences."""
    noun_types: Mapping[str, str] = field(default_factory=dict)
    """The usual supersenses of nouns, to analyse the occurrences that have no line."""
    lines_by_frame: Mapping[FrameKey, dict[str, int]] = field(default_factory=dict)
    """For the frames that editors have accepted, the build's lines in each voice."""
    idiom_lines: Mapping[Occurrence, IdiomLine] = field(default_factory=dict)
    """They are all among `lines`, but only some have quotations."""
    reread: Mapping[Occurrence, Analysis] = field(default_factory=dict)
    """The analyses that editors' idioms put in the place of the build's. Drafting adds them."""

    @property
    def lemma(self) -> str:
        return self.valency.lemma
