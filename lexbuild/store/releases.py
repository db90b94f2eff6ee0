"""Releases. Each is a copy of the curated entries, kept in the same tables as a build's rows."""

from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.model.decisions import Attribution
from lexbuild.store import tables
from lexbuild.store.collocates import copy_collocates
from lexbuild.store.copying import copy_statement
from lexbuild.store.sentences import keep_for_good
from lexbuild.store.statements import execute, read_column, read_record

_COPIED_TABLES = (
    tables.entry,
    tables.noun_signature,
    tables.noun_supersense,
    tables.noun_example,
    tables.noun_polysemy,
    tables.verb_frame,
    tables.verb_sense,
    tables.similar_sense,
    tables.sense_frame,
    tables.slot,
    tables.slot_type,
    tables.slot_filler,
    tables.example,
    tables.lineage,
    tables.sense_link,
)
_COPY_LINES = """
    INSERT INTO lexbuild.curated_use
    SELECT %(copy)s, lemma, sentence_id, span_start, span_end, sampled, sense_id, margin, frame,
           idiom, placed, excluded
    FROM lexbuild.current_use JOIN lexbuild.verb_sense USING (build_id, lemma, sense_id)
    WHERE build_id = %(build)s RETURNING sentence_id"""


class Release(NamedTuple):
    name: str
    build_id: int
    """The build that it was made from."""
    last_decision_id: int
    copy_id: int
    """What its rows have in their column build_id. No build has this number."""


_COLUMNS = ", ".join(Release._fields)


def release_being_read(connection: Connection) -> Release | None:
    """None if the connection reads the present lexicon."""
    query = f"""SELECT {_COLUMNS} FROM lexbuild.release
                WHERE copy_id = (SELECT id FROM lexbuild.published WHERE is_release)"""
    return read_record(connection, Release, query)


def find_release(connection: Connection, name: str) -> Release | None:
    query = f"SELECT {_COLUMNS} FROM lexbuild.release WHERE name = %(name)s"
    return read_record(connection, Release, query, name=name)


def find_release_by(
    connection: Connection, author: str, *, build_id: int, last_decision_id: int
) -> Release | None:
    """The last release that an author made of this build with these decisions."""
    query = f"""SELECT {_COLUMNS} FROM lexbuild.release
                WHERE (author, build_id, last_decision_id) = (%(author)s, %(build)s, %(decision)s)
                ORDER BY id DESC LIMIT 1"""
    return read_record(
        connection, Release, query, author=author, build=build_id, decision=last_decision_id
    )


def add_release(
    connection: Connection,
    name: str,
    attribution: Attribution,
    *,
    build_id: int,
    last_decision_id: int,
) -> None:
    """Copy a build's entries as they are now. The caller holds the lock on decisions.

    The release's concordance is the lines that its senses rest on, with copies of their sentences.
    """
    statement = f"""INSERT INTO lexbuild.release (name, build_id, last_decision_id, author, note)
                    VALUES (%(name)s, %(build)s, %(decision)s, %(author)s, %(note)s)
                    RETURNING {_COLUMNS}"""
    release = read_record(
        connection,
        Release,
        statement,
        name=name,
        build=build_id,
        decision=last_decision_id,
        author=attribution.author,
        note=attribution.reason,
    )
    assert release is not None
    for table in _COPIED_TABLES:
        execute(connection, copy_statement(table), copy=release.copy_id, build=build_id)
    sentence_ids = read_column(connection, _COPY_LINES, copy=release.copy_id, build=build_id)
    keep_for_good(connection, set(sentence_ids))
    copy_collocates(connection, build_id, release.copy_id)


def analyse_releases(connection: Connection) -> None:
    """Tell the planner of the new rows. Tables that are locked are skipped."""
    changed = (*_COPIED_TABLES, tables.curated_use, tables.kept_sentence, tables.slot_content)
    execute(connection, "ANALYZE (SKIP_LOCKED) " + ", ".join(table.fullname for table in changed))
