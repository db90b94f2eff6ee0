"""Filter, sort and page the lines of one entry's concordance.

In the tables' names, a *use* is an occurrence of a verb: `verb_use` as the build recorded it,
`current_use` with the decisions applied, and `assigned_use` for the senses that `sense assign`
gave. `kept_sentence` has copies of the sentences that decisions need and that no corpus has.
sql/internals.sql describes the other views.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection

from lexbuild.model.analysis import ReflexiveKind
from lexbuild.model.arguments import Argument
from lexbuild.model.headword import NOUN, VERB, Headword
from lexbuild.model.sentence import Occurrence
from lexbuild.store.paging import Page, read_paged_query
from lexbuild.store.statements import read_mapping, read_records

LineOrder = Literal["sample", "left", "keyword", "right", "sense", "frame", "margin", "document"]


@dataclass(frozen=True)
class LineFilters:
    """By default, every line passes but those that an editor took away from the verb."""

    sense: int | None = None
    sampled: bool = False
    unassigned: bool = False
    placed: bool = False
    guessed: bool = False
    """Whether to list only the lines that have a sense which no editor gave them."""
    excluded: bool = False
    """Whether to list only the lines that an editor took away."""
    frame: str = ""
    """One frame, or several with | between them."""
    idiom: str = ""
    # The next three describe an argument. Arguments are stored packed, so `lookup` applies these
    # filters, and this module does not.
    slot: str = ""
    filler: str = ""
    supersense: str = ""
    facet: str = ""
    """`corpus`, `document`, or a key of the documents' metadata."""
    value: str = ""
    """The value that the facet must have."""
    contains: str = ""
    occurrence: str = ""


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
# What a document can be counted under. Dates are counted by year.
FACETS = """
    SELECT document.id AS document_id, facet, value
    FROM lexbuild.document
    JOIN lexbuild.source ON source.id = source_id
    JOIN lexbuild.corpus ON corpus.id = corpus_id,
    LATERAL (
        VALUES ('corpus', corpus.name), ('document', document.name)
        UNION ALL
        SELECT key, coalesce(substring(value FROM '[0-9]{4}'), value)
        FROM jsonb_each_text(metadata) WHERE key = 'date' AND value <> ''
        UNION ALL
        SELECT * FROM jsonb_each_text(metadata)
        WHERE key NOT IN ('corpus', 'document', 'date') AND value <> ''
    ) described (facet, value)"""

_ID = "lexbuild.occurrence_id(sentence_id, span_start, span_end)"
_ANALYSIS = """(
    SELECT analysis FROM lexbuild.verb_use use
    WHERE (build_id, lemma, use.sentence_id, use.span_start, use.span_end)
        = (%(build)s, %(lemma)s, line.sentence_id, line.span_start, line.span_end)
      AND %(pos)s = 'VERB')"""
_TEXT = """coalesce((SELECT text FROM lexbuild.sentence WHERE id = line.sentence_id),
                    (SELECT text FROM lexbuild.kept_sentence WHERE id = line.sentence_id))"""
_CONDITION_OF_FILTER = {
    "sense": "sense_id = %(sense)s",
    "sampled": "sampled AND encoded",
    "unassigned": "sense_id IS NULL",
    "placed": "placed",
    "guessed": "sense_id IS NOT NULL AND NOT placed",
    "occurrence": f"{_ID} = %(occurrence)s",
    "idiom": "idiom = %(idiom)s",
    "contains": f"strpos(lexicon.search_key({_TEXT}), lexicon.search_key(%(contains)s)) > 0",
    "facet": f"""sentence_id IN (
        SELECT sentence_id FROM lexbuild.document_sentence JOIN ({FACETS}) facet USING (document_id)
        WHERE facet = %(facet)s AND value = %(value)s)""",
}
# A sense can reread a line's frame: it may take *se* for an object, or *dans* for *sur*. The verb's
# own frames are counted without that, so their lines are found by the first frame that the build
# read, which is the first item of the packed analysis. That is unless an editor's idiom has read
# the line anew: the second item is the build's idiom.
_COUNTED_FRAME = f"""CASE WHEN encoded AND {_ID} <> ALL(%(reframed)s::text[])
                           AND idiom IS NOT DISTINCT FROM {_ANALYSIS}::json ->> 1
                          THEN coalesce({_ANALYSIS}::json ->> 0, frame) ELSE frame END"""
# A sense may also hold examples that editors wrote, and lines that it kept from a corpus that has
# gone. They are no part of the verb's frequency, so they are listed only under their sense, or
# when they are searched for. The lines `given` to this verb from another do count.
_COUNTED_IN_CORPUS = f"(NOT placed OR {_ANALYSIS} IS NOT NULL OR {_ID} = ANY(%(given)s::text[]))"
_SORTED_CHARACTERS = 24
_ORDERS: dict[LineOrder, str] = {
    "sample": "NOT sampled, NOT encoded",
    "left": f"""(
        SELECT ARRAY[split_part(words, ' ', -1), split_part(words, ' ', -2), words]
        FROM lexicon.search_key(
            rtrim(right(left({_TEXT}, span_start), {_SORTED_CHARACTERS}))) words)""",
    "keyword": f"lexicon.search_key(substr({_TEXT}, span_start + 1, span_end - span_start))",
    "right": f"lexicon.search_key(ltrim(substr({_TEXT}, span_end + 1, {_SORTED_CHARACTERS})))",
    "sense": """(SELECT rank FROM lexbuild.verb_sense
                 WHERE build_id = %(build)s AND sense_id = line.sense_id)""",
    "frame": "frame, idiom NULLS FIRST",
    "margin": "margin",
    "document": """(SELECT ARRAY[corpus, document] FROM lexbuild.known_sentence
                    WHERE id = line.sentence_id)""",
}


class LineReader:
    """Reads the lines of one entry in one build.

    `reframed` are the occurrences whose frame an editor has corrected, and `given` are those that
    an editor has said to be this verb's.
    """

    def __init__(
        self,
        connection: Connection,
        build_id: int,
        headword: Headword,
        *,
        reframed: Sequence[Occurrence],
        given: Sequence[Occurrence],
    ) -> None:
        self._connection = connection
        self._lines = LINES[headword.pos]
        self._values: dict[str, Any] = {
            "build": build_id,
            "lemma": headword.lemma,
            "pos": headword.pos,
            "reframed": [occurrence.id for occurrence in reframed],
            "given": [occurrence.id for occurrence in given],
        }

    def page(
        self, filters: LineFilters, order: LineOrder, *, number: int, size: int
    ) -> Page[ConcordanceLine]:
        return self._page(_condition(filters), order, number=number, size=size, **asdict(filters))

    def page_among(
        self, ids: Sequence[str], order: LineOrder, *, all_encoded: bool, number: int, size: int
    ) -> Page[ConcordanceLine]:
        """A page of the lines that have these ids. If all are encoded, fewer need be looked at."""
        condition = f"{_ID} = ANY(%(ids)s::text[])"
        if all_encoded:
            condition = f"encoded AND {condition}"
        return self._page(condition, order, number=number, size=size, ids=list(ids))

    def encoded(self, filters: LineFilters) -> list[ConcordanceLine]:
        """All the encoded lines that pass the filters, without their sentences."""
        query = f"""
            SELECT sentence_id, span_start, span_end, sense_id, frame,
                   {_ANALYSIS} AS packed_analysis
            FROM ({self._lines}) line WHERE encoded AND {_condition(filters)}"""
        return read_records(self._connection, _line, query, **self._values, **asdict(filters))

    def _page(
        self, condition: str, order: LineOrder, *, number: int, size: int, **values: Any
    ) -> Page[ConcordanceLine]:
        """The page is cut first, so that only its own sentences are fetched."""
        sorting = f"ORDER BY {_ORDERS[order]}, sentence_id, span_start"
        query = f"""
            SELECT sentence_id, span_start, span_end, sense_id, frame, idiom, placed,
                   {_ANALYSIS} AS packed_analysis, text AS sentence, corpus, document, total
            FROM (SELECT *, count(*) OVER () AS total FROM ({self._lines}) line WHERE {condition}
                  {sorting} LIMIT %(size)s OFFSET %(offset)s) line
            LEFT JOIN LATERAL (
                SELECT text, corpus, document FROM lexbuild.published_sentence
                WHERE id = sentence_id
                UNION ALL
                SELECT text, corpus, document FROM lexbuild.kept_sentence
                WHERE id = sentence_id AND (placed OR excluded)
                LIMIT 1) cited ON true
            {sorting}"""
        return read_paged_query(
            self._connection, _line, query, number=number, size=size, **self._values, **values
        )


def _condition(filters: LineFilters) -> str:
    conditions = [sql for name, sql in _CONDITION_OF_FILTER.items() if getattr(filters, name)]
    conditions.append("excluded = %(excluded)s")
    is_sought = filters.contains or filters.occurrence or filters.excluded or filters.placed
    if not (filters.sense or is_sought):
        conditions.append(_COUNTED_IN_CORPUS)
    if filters.frame:
        frame = "frame" if filters.sense else _COUNTED_FRAME
        conditions.append(f"{frame} = ANY(string_to_array(%(frame)s, '|'))")
        conditions.append("coalesce(idiom, '') = %(idiom)s")
    return " AND ".join(conditions)


def _line(sentence_id: int, span_start: int, span_end: int, **columns: Any) -> ConcordanceLine:
    return ConcordanceLine(Occurrence(sentence_id, span_start, span_end), **columns)


def read_reflexive_kinds(
    connection: Connection, build_id: int, lemma: str
) -> dict[int | None, ReflexiveKind | None]:
    """What the reflexive pronoun does in each sense of a verb, by the sense's id."""
    query = """SELECT sense_id, reflexive FROM lexbuild.verb_sense
               WHERE build_id = %(build)s AND lemma = %(lemma)s"""
    return read_mapping(connection, query, build=build_id, lemma=lemma)
