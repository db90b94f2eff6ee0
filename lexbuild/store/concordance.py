"""Count, sort and page the lines of one entry's concordance.

In the tables' names, a *use* is an occurrence of a verb: `verb_use` as the build recorded it,
`current_use` with the decisions applied, and `assigned_use` for the senses that `sense assign`
gave. `kept_sentence` has copies of the sentences that decisions need and that no corpus has.
sql/internals.sql describes the other views.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection

from lexbuild.model.analysis import ReflexiveKind
from lexbuild.model.arguments import Argument
from lexbuild.model.headword import NOUN, VERB, Headword
from lexbuild.model.sentence import Occurrence
from lexbuild.store.line_filters import ANALYSIS, ID, TEXT, LineFilters, condition_of
from lexbuild.store.line_ranks import has_ranked_lines, sort_keys
from lexbuild.store.paging import Page, read_paged_query
from lexbuild.store.statements import read_mapping, read_records, read_value

LineOrder = Literal["sample", "left", "keyword", "right", "sense", "frame", "margin", "document"]


class ConcordanceLine(NamedTuple):
    """An occurrence as the concordance shows it, with the editors' decisions applied."""

    occurrence: Occurrence
    sense_id: int | None
    frame: str | None
    packed_analysis: str | None
    """None for a noun, and for an occurrence that the build did not record under this verb."""
    idiom: str | None = None
    placed: bool = False
    """Whether an editor put it in its sense."""
    sentence: str | None = None
    """None if its corpus has been removed since the build."""
    corpus: str | None = None
    document: str | None = None
    arguments: Sequence[Argument] = ()
    """Added by `lookup`, from the analysis."""


# An entry's lines, with the same columns for either part of speech. `margin` is how much nearer
# a line is to its sense than to any other, and `loaded_after` is the id of a build.
LINES = {
    VERB: """
        SELECT sentence_id, span_start, span_end,
               coalesce(use.sense_id, assigned.sense_id) AS sense_id,
               use.sense_id IS NOT NULL AS encoded, frame, idiom, sampled, margin, placed, excluded
        FROM lexbuild.current_use use
        LEFT JOIN lexbuild.assigned_use assigned
             USING (build_id, lemma, sentence_id, span_start, span_end)
        WHERE build_id = %(build)s AND lemma = %(lemma)s""",
    NOUN: """
        SELECT sentence_id, span_start, span_end, NULL::int AS sense_id, false AS encoded,
               NULL AS frame, NULL AS idiom, false AS sampled, NULL::real AS margin,
               false AS placed, false AS excluded
        FROM lexbuild.occurrence JOIN lexbuild.sentence ON sentence.id = sentence_id
        WHERE lemma = %(lemma)s AND pos = 'NOUN' AND loaded_after < %(build)s""",
}
_ORDERS: dict[str, str] = {
    "sample": "NOT sampled, NOT encoded",
    **sort_keys(TEXT),
    "sense": """(SELECT rank FROM lexbuild.verb_sense
                 WHERE build_id = %(build)s AND sense_id = line.sense_id)""",
    "frame": "frame, idiom NULLS FIRST",
    "margin": "margin",
    "document": """(SELECT ARRAY[corpus, document] FROM lexbuild.known_sentence
                    WHERE id = line.sentence_id)""",
}
_RANKS = {"left": "left_rank", "keyword": "keyword_rank", "right": "right_rank"}
_FIRST_RANKS = 1000


class LineReader:
    """Reads the lines of one entry in one build.

    `given` are the occurrences that an editor has said to be this verb's.
    """

    def __init__(
        self,
        connection: Connection,
        build_id: int,
        headword: Headword,
        *,
        given: Sequence[Occurrence],
    ) -> None:
        self._connection = connection
        self._build_id = build_id
        self._headword = headword
        self._lines = LINES[headword.pos]
        self._values: dict[str, Any] = {
            "build": build_id,
            "lemma": headword.lemma,
            "pos": headword.pos,
            "given": [occurrence.id for occurrence in given],
        }

    def count(self, filters: LineFilters) -> int:
        lines, values = self._found(filters)
        count: int = read_value(self._connection, f"SELECT count(*) FROM ({lines}) line", **values)
        return count

    def occurrences(self, filters: LineFilters, limit: int) -> list[Occurrence]:
        lines, values = self._found(filters)
        query = f"""SELECT sentence_id, span_start AS start, span_end AS end FROM ({lines}) line
                    WHERE {TEXT} IS NOT NULL LIMIT %(limit)s"""
        return sorted(read_records(self._connection, Occurrence, query, limit=limit, **values))

    def page(
        self, filters: LineFilters, order: LineOrder, *, number: int, size: int
    ) -> Page[ConcordanceLine]:
        lines, values = self._found(filters)
        if order not in _RANKS or not self._is_ranked():
            return self._page(lines, _ORDERS[order], number, size, values)

        rank = _RANKS[order]
        ranked = f"""SELECT sentence_id, span_start, {rank} FROM lexbuild.line_rank
                     WHERE (build_id, lemma, pos) = (%(build)s, %(lemma)s, %(pos)s)"""
        # An early page is usually among the first ranks, and then no other line need be sorted.
        if number * size <= _FIRST_RANKS:
            first_lines = f"""
                SELECT line.*, {rank} FROM ({ranked} AND {rank} <= {_FIRST_RANKS}) ranked, LATERAL (
                    SELECT * FROM ({lines}) line
                    WHERE (sentence_id, span_start) = (ranked.sentence_id, ranked.span_start)
                    OFFSET 0) line"""
            page = self._page(first_lines, rank, number, size, values)
            if page.number == number and len(page.items) == size:
                return replace(page, total=self.count(filters))
        # A line that an editor has brought from elsewhere has no rank, and comes last.
        all_lines = f"""SELECT * FROM ({lines}) line
                        LEFT JOIN ({ranked} OFFSET 0) ranked USING (sentence_id, span_start)"""
        return self._page(all_lines, rank, number, size, values)

    def named(self, ids: Sequence[str]) -> list[ConcordanceLine]:
        """The lines that have these occurrence ids."""
        lines = f"SELECT * FROM ({self._lines}) line WHERE {ID} = ANY(%(ids)s::text[])"
        values = {**self._values, "ids": list(ids)}
        return self._page(lines, _ORDERS["sample"], number=1, size=len(ids), values=values).items

    def _page(
        self, lines: str, sort_key: str, number: int, size: int, values: dict[str, Any]
    ) -> Page[ConcordanceLine]:
        query = _page_query(lines, sort_key)
        return read_paged_query(self._connection, _line, query, number=number, size=size, **values)

    def _found(self, filters: LineFilters) -> tuple[str, dict[str, Any]]:
        """The query for the lines that pass the filters, and its values."""
        condition, values = condition_of(filters, self._headword.pos)
        return f"SELECT * FROM ({self._lines}) line WHERE {condition}", self._values | values

    def _is_ranked(self) -> bool:
        return has_ranked_lines(self._connection, self._build_id, *self._headword)


def _page_query(lines: str, sort_key: str) -> str:
    """The page is cut first, so that only its own sentences are fetched."""
    sorting = f"ORDER BY {sort_key}, sentence_id, span_start"
    return f"""
        SELECT sentence_id, span_start, span_end, sense_id, frame, idiom, placed,
               {ANALYSIS} AS packed_analysis, text AS sentence, corpus, document, total
        FROM (SELECT *, count(*) OVER () AS total FROM ({lines}) line
              {sorting} LIMIT %(size)s OFFSET %(offset)s) line
        LEFT JOIN LATERAL (
            SELECT text, corpus, document FROM lexbuild.published_sentence
            WHERE id = sentence_id
            UNION ALL
            SELECT text, corpus, document FROM lexbuild.kept_sentence
            WHERE id = sentence_id AND (placed OR excluded)
            LIMIT 1) cited ON true
        {sorting}"""


def read_verb_lines(
    connection: Connection, build_id: int, lemma: str, among: Collection[Occurrence] | None
) -> list[ConcordanceLine]:
    """Some or all of the lines that a verb has and that have a frame, without their sentences.

    The senses that `sense assign` gave are left out, since they change no line's frame.
    """
    query = """
        SELECT sentence_id, span_start, span_end, use.sense_id, use.frame, use.idiom, placed,
               analysis AS packed_analysis
        FROM lexbuild.current_use use
        LEFT JOIN lexbuild.verb_use USING (build_id, lemma, sentence_id, span_start, span_end)
        WHERE build_id = %(build)s AND lemma = %(lemma)s AND use.frame IS NOT NULL AND NOT excluded
    """
    if among is None:
        return read_records(connection, _line, query, build=build_id, lemma=lemma)
    query += "AND sentence_id = ANY(%(ids)b::bigint[])"
    ids = [occurrence.sentence_id for occurrence in among]
    lines = read_records(connection, _line, query, build=build_id, lemma=lemma, ids=ids)
    return [line for line in lines if line.occurrence in among]


def _line(sentence_id: int, span_start: int, span_end: int, **columns: Any) -> ConcordanceLine:
    return ConcordanceLine(Occurrence(sentence_id, span_start, span_end), **columns)


def read_reflexive_kinds(
    connection: Connection, build_id: int, lemma: str
) -> dict[int | None, ReflexiveKind | None]:
    """What the reflexive pronoun does in each sense of a verb, by the sense's id."""
    query = """SELECT sense_id, reflexive FROM lexbuild.verb_sense
               WHERE build_id = %(build)s AND lemma = %(lemma)s"""
    return read_mapping(connection, query, build=build_id, lemma=lemma)
