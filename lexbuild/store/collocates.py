"""Write the index of what fills each slot, and keep it in step with decisions and purges.

The table `slot_content` holds collocates in arrays. The view `lexbuild.collocate` has a row for
each, and is how most statements read them.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Column, Connection, MetaData, Table

from lexbuild.model.collocates import Collocate
from lexbuild.model.headword import PartOfSpeech
from lexbuild.model.sentence import Occurrence
from lexbuild.store import collocate_tables
from lexbuild.store.database import copy_rows
from lexbuild.store.statements import (
    copy_tuples,
    execute,
    occurrence_in,
    read_column,
    read_mapping,
    read_records,
    read_rows,
    read_value,
)

_INDEX_TABLES = (
    collocate_tables.indexed_build,
    collocate_tables.slot_content,
    collocate_tables.filler_count,
    collocate_tables.line_rank,
)
_FIELDS = ", ".join(Collocate._fields)
_STAGED = Table("staged_collocate", MetaData(), *map(Column, Collocate._fields), schema="pg_temp")
_KIND = "build_id, lemma, pos, slot, realisation, voice, is_listed, is_first, in_corpus"


def _packing(collocates: str) -> str:
    """The statement that stores the rows of a query like `lexbuild.collocate`.

    Equal fillers are put side by side, which makes them compress well.
    """
    return f"""
        INSERT INTO lexbuild.slot_content ({_KIND}, sentence_ids, span_starts, span_ends, fillers,
                                           supersenses, filler_starts, filler_ends)
        SELECT {_KIND}, array_agg(sentence_id), array_agg(span_start), array_agg(span_end),
               array_agg(filler), array_agg(supersense), array_agg(filler_start),
               array_agg(filler_end)
        FROM (SELECT * FROM ({collocates}) unordered
              ORDER BY {_KIND}, supersense COLLATE "C", filler COLLATE "C", sentence_id, span_start
        ) ordered
        GROUP BY {_KIND}"""


class ChangedLine(NamedTuple):
    """A line that decisions have put in or out of its verb, or given another frame or idiom."""

    occurrence: Occurrence
    frame: str | None
    idiom: str | None
    excluded: bool
    placed: bool


def unindexed_published_build(connection: Connection) -> int | None:
    """Its id, if the published build was made by a version of lexbuild that had no such index."""
    query = """SELECT id FROM lexbuild.build
               WHERE status = 'published' AND id NOT IN (TABLE lexbuild.indexed_build)"""
    build_id: int | None = read_value(connection, query)
    return build_id


def is_indexed(connection: Connection, build_id: int) -> bool:
    query = "SELECT %(build)s IN (TABLE lexbuild.indexed_build)"
    return bool(read_value(connection, query, build=build_id))


def mark_indexed(connection: Connection, build_id: int) -> None:
    execute(connection, "INSERT INTO lexbuild.indexed_build VALUES (%(build)s)", build=build_id)
    execute(connection, "ANALYZE " + ", ".join(table.fullname for table in _INDEX_TABLES))


def drop_other_indexes(connection: Connection, build_id: int) -> None:
    """Only the published build is searched. Releases keep their copies."""
    for table in _INDEX_TABLES:
        statement = f"""DELETE FROM {table.fullname} WHERE build_id = ANY(
                            ARRAY(SELECT id FROM lexbuild.build WHERE id <> %(build)s))"""
        execute(connection, statement, build=build_id)


def nouns_of_build(connection: Connection, build_id: int) -> list[str]:
    """Those that have entries, hidden or not."""
    query = "SELECT lemma FROM lexbuild.entry WHERE build_id = %(build)s AND pos = 'NOUN'"
    return read_column(connection, query, build=build_id)


def stage_collocates(connection: Connection, collocates: Iterable[Collocate]) -> None:
    """Set them aside until `store_staged_collocates`. They may come in any order."""
    _open_stage(connection)
    copy_rows(connection, _STAGED, collocates)


def _open_stage(connection: Connection) -> None:
    statement = f"""CREATE TEMPORARY TABLE IF NOT EXISTS staged_collocate ON COMMIT DROP
                    AS SELECT {_FIELDS} FROM lexbuild.collocate WITH NO DATA"""
    execute(connection, statement)


def store_staged_collocates(connection: Connection, build_id: int, pos: PartOfSpeech) -> None:
    _open_stage(connection)
    staged = "SELECT %(build)s AS build_id, %(pos)s::text AS pos, * FROM pg_temp.staged_collocate"
    execute(connection, _packing(staged), build=build_id, pos=pos)
    execute(connection, "DROP TABLE pg_temp.staged_collocate")


def write_filler_counts(connection: Connection, build_id: int, counts: Mapping[str, int]) -> None:
    """A word that occurs once is left out, and counts as 1 when it is looked for."""
    rows = ((build_id, filler, count) for filler, count in counts.items() if count > 1)
    columns = ("build_id", "filler", "frequency")
    copy_tuples(connection, collocate_tables.filler_count, columns, rows)


def read_changed_lines(connection: Connection, build_id: int, lemma: str) -> set[ChangedLine]:
    query = """
        SELECT sentence_id, span_start, span_end, own.frame, own.idiom, excluded, placed
        FROM lexbuild.curated_use own
        LEFT JOIN lexbuild.verb_use built USING (build_id, lemma, sentence_id, span_start, span_end)
        WHERE build_id = %(build)s AND lemma = %(lemma)s
          AND (excluded OR built.analysis IS NULL
               OR (own.frame, own.idiom) IS DISTINCT FROM (built.frame, built.idiom))"""
    return {
        ChangedLine(occurrence_in(row), row["frame"], row["idiom"], row["excluded"], row["placed"])
        for row in read_rows(connection, query, build=build_id, lemma=lemma)
    }


def replace_collocates(
    connection: Connection,
    build_id: int,
    lemma: str,
    lines: Collection[Occurrence],
    collocates: Collection[Collocate],
) -> None:
    """Give some lines of a verb these collocates, in the place of those that they had."""
    of_the_verb = "build_id = %(build)s AND lemma = %(lemma)s AND pos = 'VERB'"
    is_replaced = """(sentence_id, span_start, span_end) IN (
        SELECT * FROM unnest(%(ids)s::bigint[], %(starts)s::smallint[], %(ends)s::smallint[]))"""
    values = {
        "build": build_id,
        "lemma": lemma,
        "ids": [line.sentence_id for line in lines],
        "starts": [line.start for line in lines],
        "ends": [line.end for line in lines],
    }
    # IS TRUE has the server hash the list of lines, whatever number of collocates it expects.
    query = f"""SELECT {_FIELDS} FROM lexbuild.collocate
                WHERE {of_the_verb} AND ({is_replaced}) IS TRUE"""
    stored = read_records(connection, Collocate, query, **values)
    slots = list({collocate.slot for collocate in set(stored) ^ set(collocates)})
    if not slots:
        return
    stage_collocates(connection, (one for one in collocates if one.slot in slots))
    _unpack_rows(
        connection,
        rows=f"{of_the_verb} AND slot = ANY(%(slots)s)",
        kept=f"NOT {is_replaced}",
        slots=slots,
        **values,
    )
    store_staged_collocates(connection, build_id, PartOfSpeech.VERB)


def retype_noun_filler(connection: Connection, build_id: int, noun: str, supersense: str) -> None:
    """Give a noun another supersense wherever it fills a slot of a noun."""
    rows = """build_id = %(build)s AND pos = 'NOUN' AND (lemma, slot) IN (
        SELECT lemma, slot FROM lexbuild.slot_content
        WHERE build_id = %(build)s AND pos = 'NOUN' AND is_listed
          AND fillers @> ARRAY[%(noun)s::text])"""
    _unpack_rows(connection, rows=rows, kept="true", build=build_id, noun=noun)
    statement = """UPDATE pg_temp.staged_collocate SET supersense = %(supersense)s
                   WHERE filler = %(noun)s AND realisation = 'noun'"""
    execute(connection, statement, noun=noun, supersense=supersense)
    store_staged_collocates(connection, build_id, PartOfSpeech.NOUN)


def forget_noun_collocates(connection: Connection, sentence_ids: Collection[int]) -> None:
    """A noun's lines go with their sentences, whereas a verb's stay as long as their build."""
    is_gone = "sentence_id = ANY(%(ids)s::bigint[])"
    query = f"""SELECT build_id, array_agg(DISTINCT lemma) FROM lexbuild.collocate
                WHERE pos = 'NOUN' AND {is_gone} GROUP BY build_id"""
    ids = list(sentence_ids)
    for build_id, lemmas in read_mapping(connection, query, ids=ids).items():
        _unpack_rows(
            connection,
            rows="build_id = %(build)s AND pos = 'NOUN' AND lemma = ANY(%(lemmas)s)",
            kept=f"NOT {is_gone}",
            build=build_id,
            lemmas=lemmas,
            ids=ids,
        )
        store_staged_collocates(connection, build_id, PartOfSpeech.NOUN)


def _unpack_rows(connection: Connection, *, rows: str, kept: str, **values: object) -> None:
    """Delete some rows of `slot_content`, after staging those of their collocates that are kept."""
    _open_stage(connection)
    statement = f"""INSERT INTO pg_temp.staged_collocate
                    SELECT {_FIELDS} FROM lexbuild.collocate WHERE {rows} AND {kept}"""
    execute(connection, statement, **values)
    execute(connection, f"DELETE FROM lexbuild.slot_content WHERE {rows}", **values)


def copy_collocates(connection: Connection, build_id: int, copy_id: int) -> None:
    """Give a release the collocates of the lines that it has copied."""
    copied = f"""
        SELECT %(copy)s AS build_id, pos, {_FIELDS} FROM lexbuild.collocate
        WHERE build_id = %(build)s AND pos = 'VERB' AND (lemma, sentence_id, span_start) IN (
            SELECT lemma, sentence_id, span_start FROM lexbuild.curated_use
            WHERE build_id = %(copy)s)"""
    execute(connection, _packing(copied), build=build_id, copy=copy_id)
