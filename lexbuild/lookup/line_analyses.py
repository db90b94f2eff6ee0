"""The arguments of an entry's lines, with the editors' decisions applied.

The concordance marks them, and the index of collocates is made from them.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection

from lexbuild.drafting.analyses import analysis_of, corrected
from lexbuild.drafting.edits import Edits
from lexbuild.languages import Language
from lexbuild.methods.valency.analysing import find_clause
from lexbuild.methods.valency.refitting import Refitter
from lexbuild.model.analysis import Analysis
from lexbuild.model.collocates import Collocate, collocates_of_verb
from lexbuild.model.frames import slots_of
from lexbuild.model.sentence import Occurrence
from lexbuild.store.concordance import ConcordanceLine, read_reflexive_kinds, read_verb_lines
from lexbuild.store.curated_verbs import reanalysed_lines
from lexbuild.store.evidence import read_verb_evidence


class LineAnalyser:
    def __init__(
        self, connection: Connection, build_id: int, edits: Edits, language: Language
    ) -> None:
        self._connection = connection
        self._build_id = build_id
        self._lemma = edits.lemma
        self._edits = edits
        self._language = language
        self._reflexive_kinds = read_reflexive_kinds(connection, build_id, edits.lemma)
        ruled_on = edits.senses_with_rulings
        self._reanalysed = set(reanalysed_lines(connection, build_id, edits.lemma, ruled_on))
        """The lines that have another frame since editors ruled on the frames of their sense."""

    def collocates(self, among: Collection[Occurrence] | None = None) -> list[Collocate]:
        """Those of some of the verb's lines, or of them all."""
        lines = read_verb_lines(self._connection, self._build_id, self._lemma, among)
        analyses = self.analyse(lines)
        collocates = []
        for line in lines:
            correction = self._edits.corrections.get(line.occurrence)
            is_given = correction is not None and bool(correction.belongs)
            in_corpus = not line.placed or line.packed_analysis is not None or is_given
            analysis = analyses[line.occurrence]
            collocates += collocates_of_verb(self._lemma, line.occurrence, analysis, in_corpus)
        return collocates

    def analyse(self, lines: Sequence[ConcordanceLine]) -> dict[Occurrence, Analysis]:
        """Of those lines that have a frame. Arguments are named after that frame's slots."""
        framed = [line for line in lines if line.frame is not None]
        analyses = self._corrected(framed)
        for line in framed:
            kind = self._reflexive_kinds.get(line.sense_id)
            if kind and not self._edits.has_editors_frame(line.occurrence):
                analyses[line.occurrence] = analyses[line.occurrence].in_sense(kind)
        analyses |= self._refitted(framed, analyses)
        for line in framed:
            analysis = analyses[line.occurrence]
            if not _is_read_as(analysis, line):
                arguments = tuple(analysis.arguments_in_frame(line.frame))
                analyses[line.occurrence] = analysis._replace(
                    frame=line.frame, idiom=line.idiom, arguments=arguments
                )
        return analyses

    def _refitted(
        self, lines: Sequence[ConcordanceLine], analyses: dict[Occurrence, Analysis]
    ) -> dict[Occurrence, Analysis]:
        """Only the new frame of a line that was analysed again is stored, not its arguments."""
        frames = {
            line.occurrence: line.frame
            for line in lines
            if line.frame and line.occurrence in self._reanalysed
            if not self._edits.has_editors_frame(line.occurrence)
        }
        if not frames:
            return {}
        evidence = read_verb_evidence(
            self._connection,
            self._build_id,
            self._lemma,
            frames,
            with_encoded=False,
            to_reanalyse=True,
        )
        refitter = Refitter(evidence.valency, evidence.noun_types)
        refitted = {}
        for occurrence, frame in frames.items():
            quotation = evidence.quotations.get(occurrence.sentence_id)
            clause = quotation and find_clause(occurrence, quotation.sentence, self._language)
            fitted = refitter.fit(analyses[occurrence], clause, frame) if clause else None
            if fitted:
                refitted[occurrence] = fitted
        return refitted

    def _corrected(self, lines: Sequence[ConcordanceLine]) -> dict[Occurrence, Analysis]:
        """With the editors' corrections. Lines that the build has not seen are analysed now."""
        analyses = {}
        unseen = []
        for line in lines:
            if line.packed_analysis is None:
                unseen.append(line.occurrence)
            else:
                correction = self._edits.corrections.get(line.occurrence)
                stored = Analysis.unpack(line.packed_analysis)
                analyses[line.occurrence] = corrected(stored, correction)
        if unseen:
            evidence = read_verb_evidence(
                self._connection, self._build_id, self._lemma, named=unseen, with_encoded=False
            )
            for occurrence in unseen:
                analyses[occurrence] = analysis_of(
                    occurrence, evidence, self._edits, self._language
                )
        return analyses


def _is_read_as(analysis: Analysis, line: ConcordanceLine) -> bool:
    """Whether it has just the line's slots and idiom already, as nearly every analysis has."""
    slots = {argument.slot for argument in analysis.arguments}
    return slots == slots_of(line.frame or "") and analysis.idiom == line.idiom
