"""Page through the lines that the published build counted, so that each figure opens its own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from sqlalchemy import Connection

from lexbuild.drafting.edits import Edits
from lexbuild.errors import LexbuildError
from lexbuild.languages import load_language
from lexbuild.lookup.line_analyses import LineAnalyser
from lexbuild.model.arguments import Voice
from lexbuild.model.conditions import parse_conditions, parse_slot_of
from lexbuild.model.headword import NOUN, Headword
from lexbuild.model.sentence import Occurrence
from lexbuild.model.typed_text import (
    canonical_frame,
    one_line,
    parse_choice,
    parse_occurrence,
    parse_slot_type,
)
from lexbuild.store.builds import require_published
from lexbuild.store.concordance import ConcordanceLine, LineOrder, LineReader
from lexbuild.store.decisions import read_history
from lexbuild.store.line_filters import LineFilters
from lexbuild.store.paging import Page
from lexbuild.store.registry import current_sense
from lexbuild.store.sketches import read_noun_arguments


class Concordance:
    """The lines of one entry, each with its arguments."""

    def __init__(self, connection: Connection, headword: Headword) -> None:
        self._connection = connection
        self._headword = headword
        self._build = require_published(connection)
        self._edits = Edits(headword.lemma, read_history(connection, headword))
        language = load_language(self._build.language)
        self._analyser = LineAnalyser(connection, self._build.id, self._edits, language)
        corrections = self._edits.corrections
        self._reader = LineReader(
            connection,
            self._build.id,
            headword,
            given=[one for one in corrections if corrections[one].belongs],
        )

    @property
    def has_excluded_lines(self) -> bool:
        """Whether editors have taken any line away from this verb."""
        return any(self._edits.excludes(occurrence) for occurrence in self._edits.corrections)

    def understand(self, typed: LineFilters) -> LineFilters:
        """The filters that a user means by what they typed, or by a link that they kept."""
        pos = self._headword.pos
        if bool(typed.facet) != bool(typed.value):
            raise LexbuildError("A facet and a value go together, as in facet=genre&value=fiction.")
        if pos == NOUN and (typed.sense or typed.frame or typed.voice):
            raise LexbuildError("Only a verb's lines have senses, frames and voices.")
        filters = replace(
            typed,
            frame="|".join(map(canonical_frame, typed.frame.split("|"))) if typed.frame else "",
            idiom=one_line(typed.idiom),
            slot=parse_slot_of(typed.slot, pos) if typed.slot else "",
            filler=one_line(typed.filler),
            supersense=parse_slot_type(typed.supersense) if typed.supersense else "",
            where="; ".join(map(str, parse_conditions(typed.where, pos))),
            voice=parse_choice(typed.voice, get_args(Voice), "A voice") if typed.voice else "",
            corpus=one_line(typed.corpus),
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
        return self.count(in_sample) > 0

    def count(self, filters: LineFilters) -> int:
        """Here and below, `filters` are those that `understand` gives."""
        return self._reader.count(filters)

    def occurrences(self, filters: LineFilters, limit: int) -> list[Occurrence]:
        """Those of the lines whose sentences are still there, and that can so be decided about."""
        return self._reader.occurrences(filters, limit)

    def page(
        self, filters: LineFilters, order: LineOrder, *, number: int, size: int
    ) -> Page[ConcordanceLine]:
        page = self._reader.page(filters, order, number=number, size=size)
        return replace(page, items=self._with_arguments(page.items))

    def named(self, ids: Sequence[str]) -> list[ConcordanceLine]:
        """The lines that have these occurrence ids."""
        return self._with_arguments(self._reader.named(ids))

    def _with_arguments(self, lines: Sequence[ConcordanceLine]) -> list[ConcordanceLine]:
        if self._headword.pos == NOUN:
            occurrences = [line.occurrence for line in lines]
            arguments = read_noun_arguments(
                self._connection, self._build.id, self._headword.lemma, occurrences
            )
        else:
            analyses = self._analyser.analyse(lines)
            arguments = {line: list(analysis.arguments) for line, analysis in analyses.items()}
        return [line._replace(arguments=arguments.get(line.occurrence, ())) for line in lines]
