"""Page through the lines that the published build counted, so that each figure opens its own."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from lexbuild.drafting.analyses import analysis_of, corrected
from lexbuild.drafting.edits import Edits
from lexbuild.errors import LexbuildError
from lexbuild.languages import load_language
from lexbuild.methods.valency.refitting import Refitter, find_clause
from lexbuild.model.analysis import Analysis
from lexbuild.model.arguments import Argument
from lexbuild.model.headword import Headword
from lexbuild.model.sentence import Occurrence
from lexbuild.model.typed_text import (
    canonical_frame,
    one_line,
    parse_occurrence,
    parse_slot,
    parse_slot_type,
)
from lexbuild.store.builds import require_published
from lexbuild.store.concordance import (
    ConcordanceLine,
    LineFilters,
    LineOrder,
    LineReader,
    read_reflexive_kinds,
)
from lexbuild.store.curated_verbs import reanalysed_lines
from lexbuild.store.decisions import read_history
from lexbuild.store.evidence import read_verb_evidence
from lexbuild.store.paging import Page
from lexbuild.store.registry import current_sense


class Concordance:
    """The lines of one entry, each with its arguments."""

    def __init__(self, connection: Connection, headword: Headword) -> None:
        self._connection = connection
        self._lemma = headword.lemma
        self._build = require_published(connection)
        self._edits = Edits(headword.lemma, read_history(connection, headword))
        self._reflexive_kinds = read_reflexive_kinds(connection, self._build.id, headword.lemma)
        corrections = self._edits.corrections
        ruled_on = self._edits.senses_with_rulings
        self._reanalysed = set(reanalysed_lines(connection, self._build.id, self._lemma, ruled_on))
        corrected_lines = [one for one in corrections if self._edits.has_editors_frame(one)]
        self._reader = LineReader(
            connection,
            self._build.id,
            headword,
            reframed=[*corrected_lines, *self._reanalysed],
            given=[one for one in corrections if corrections[one].belongs],
        )

    @property
    def has_excluded_lines(self) -> bool:
        """Whether editors have taken any line away from this verb."""
        return any(self._edits.excludes(occurrence) for occurrence in self._edits.corrections)

    def understand(self, typed: LineFilters) -> LineFilters:
        """The filters that a user means by what they typed, or by a link that they kept."""
        if typed.slot and not (typed.filler or typed.supersense):
            raise LexbuildError("With a slot, give the filler or the supersense to look for in it.")
        if bool(typed.facet) != bool(typed.value):
            raise LexbuildError("A facet and a value go together, as in facet=genre&value=fiction.")
        filters = replace(
            typed,
            frame="|".join(map(canonical_frame, typed.frame.split("|"))) if typed.frame else "",
            idiom=one_line(typed.idiom),
            slot=parse_slot(typed.slot) if typed.slot else "",
            filler=one_line(typed.filler),
            supersense=parse_slot_type(typed.supersense) if typed.supersense else "",
            contains=one_line(typed.contains),
            occurrence=parse_occurrence(typed.occurrence).id if typed.occurrence else "",
        )
        if filters.sense:
            successor = current_sense(self._connection, filters.sense)
            filters = replace(filters, sense=successor or filters.sense)
        if filters.sampled and filters.sense and filters.frame:
            filters = replace(filters, sampled=self._sample_shows_frame(filters))
        return filters

    def _sample_shows_frame(self, filters: LineFilters) -> bool:
        """A sense's frame that the random sample lacks is counted over all the sense's lines."""
        in_sample = LineFilters(
            sense=filters.sense, frame=filters.frame, idiom=filters.idiom, sampled=True
        )
        return self._reader.page(in_sample, "sample", number=1, size=1).total > 0

    def page(
        self, filters: LineFilters, order: LineOrder, *, number: int, size: int
    ) -> Page[ConcordanceLine]:
        """`filters` are those that `understand` gives."""
        if filters.filler or filters.supersense:
            ids = self._ids_with_argument(filters)
            page = self._reader.page_among(ids, order, all_encoded=True, number=number, size=size)
        else:
            page = self._reader.page(filters, order, number=number, size=size)
        return replace(page, items=self._with_arguments(page.items))

    def named(self, ids: Sequence[str]) -> list[ConcordanceLine]:
        """The lines that have these occurrence ids."""
        page = self._reader.page_among(ids, "sample", all_encoded=False, number=1, size=len(ids))
        return self._with_arguments(page.items)

    def _ids_with_argument(self, filters: LineFilters) -> list[str]:
        """Fillers are counted over the encoded lines, so only those are searched."""
        ids = []
        for line in self._with_arguments(self._reader.encoded(filters)):
            if any(_passes(argument, filters) for argument in line.arguments):
                ids.append(line.occurrence.id)
        return ids

    def _with_arguments(self, lines: Sequence[ConcordanceLine]) -> list[ConcordanceLine]:
        framed = [line for line in lines if line.frame is not None]
        analyses = self._analyses(framed)
        for line in framed:
            if not self._edits.has_editors_frame(line.occurrence):
                kind = self._reflexive_kinds.get(line.sense_id)
                analyses[line.occurrence] = analyses[line.occurrence].in_sense(kind)
        analyses |= self._refitted(framed, analyses)
        completed = []
        for line in lines:
            if line.frame is not None:
                arguments = analyses[line.occurrence].arguments_in_frame(line.frame)
                line = line._replace(arguments=arguments)
            completed.append(line)
        return completed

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
            self._build.id,
            self._lemma,
            frames,
            with_encoded=False,
            to_reanalyse=True,
        )
        refitter = Refitter(evidence.valency, evidence.noun_types)
        language = load_language(self._build.language)
        refitted = {}
        for occurrence, frame in frames.items():
            quotation = evidence.quotations.get(occurrence.sentence_id)
            clause = quotation and find_clause(occurrence, quotation.sentence, language)
            fitted = refitter.fit(analyses[occurrence], clause, frame) if clause else None
            if fitted:
                refitted[occurrence] = fitted
        return refitted

    def _analyses(self, lines: Sequence[ConcordanceLine]) -> dict[Occurrence, Analysis]:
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
                self._connection, self._build.id, self._lemma, named=unseen, with_encoded=False
            )
            language = load_language(self._build.language)
            for occurrence in unseen:
                analyses[occurrence] = analysis_of(occurrence, evidence, self._edits, language)
        return analyses


def _passes(argument: Argument, filters: LineFilters) -> bool:
    if filters.filler and not (argument.has_listed_filler and argument.filler == filters.filler):
        return False
    return filters.slot in ("", argument.slot) and filters.supersense in ("", argument.supersense)
