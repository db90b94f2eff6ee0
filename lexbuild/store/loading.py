"""Write a file, its documents, and the links from those to their sentences."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.store import tables
from lexbuild.store.database import copy_rows
from lexbuild.store.statements import execute, read_column, read_value


class Link(NamedTuple):
    sentence_id: int
    document_id: int
    position: int
    """The number of the sentence in its file."""


def begin_loading(connection: Connection) -> None:
    """Tune the session for loading many files."""
    # A plan made while the tables were small would scan them whole for every later file.
    execute(connection, "SET plan_cache_mode = force_custom_plan")
    # Thousands of files should not each wait for the disk: the last commit does so for all.
    execute(connection, "SET synchronous_commit = off")


def end_loading(connection: Connection) -> None:
    """Bring the planner's statistics up to date. The next commit waits for the disk."""
    execute(connection, "RESET synchronous_commit")
    # Only the columns that queries search: sorting a sample of texts and trees takes seconds.
    statement = """ANALYZE lexbuild.occurrence (sentence_id, span_start, span_end, lemma, pos),
                           lexbuild.sentence (id, annotation, loaded_after),
                           lexbuild.document_sentence, lexbuild.document, lexbuild.source,
                           lexbuild.withdrawn_sentence"""
    execute(connection, statement)


def last_build_id(connection: Connection) -> int:
    """Text that is loaded or withdrawn now makes a difference only to builds with higher ids."""
    return int(read_value(connection, "SELECT coalesce(max(id), 0) FROM lexbuild.build"))


def count_files_ever_loaded(connection: Connection) -> int:
    """Those that were refused or have been deleted count too."""
    query = "SELECT last_value FROM lexbuild.source_id_seq"
    return int(read_value(connection, query))


def begin_file(connection: Connection, corpus_id: int) -> int:
    """Add a file with no path yet: its earlier version holds that until this one is whole."""
    statement = """
        INSERT INTO lexbuild.source
            (corpus_id, path, digest, reading, sentences, words, loaded_after)
        VALUES (%(corpus_id)s, '', '', '', 0, 0, %(build_id)s) RETURNING id"""
    build_id = last_build_id(connection)
    return int(read_value(connection, statement, corpus_id=corpus_id, build_id=build_id))


def add_documents(
    connection: Connection, file_id: int, documents: Sequence[tuple[str, Mapping[str, str]]]
) -> list[int]:
    """Store pairs of a name and metadata, and return their ids in the same order."""
    if not documents:
        return []
    statement = """
        INSERT INTO lexbuild.document (source_id, name, metadata)
        SELECT %(file_id)s, given ->> 0, given -> 1
        FROM jsonb_array_elements(%(documents)s::jsonb) WITH ORDINALITY AS listed (given, place)
        ORDER BY place RETURNING id"""
    ids = read_column(connection, statement, file_id=file_id, documents=json.dumps(documents))
    return sorted(ids)


def add_links(connection: Connection, links: Iterable[Link]) -> None:
    copy_rows(connection, tables.document_sentence, links)


def end_file(
    connection: Connection,
    file_id: int,
    *,
    path: str,
    digest: str,
    reading: str,
    sentences: int,
    words: int,
) -> None:
    statement = """
        UPDATE lexbuild.source
        SET path = %(path)s, digest = %(digest)s, reading = %(reading)s,
            sentences = %(sentences)s, words = %(words)s
        WHERE id = %(id)s"""
    execute(
        connection,
        statement,
        id=file_id,
        path=path,
        digest=digest,
        reading=reading,
        sentences=sentences,
        words=words,
    )
