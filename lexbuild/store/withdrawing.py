"""Take files out of the corpora without changing the published lexicon.

A file that leaves is first *withdrawn*: no later build reads it, but the concordance of the
published build still shows it. It is deleted once the published build is one that did not read it.

The table `withdrawn_sentence` lists the sentences that only withdrawn files have. Builds read the
corpus through the `active_` views of sql/internals.sql, which leave those out.
"""

from collections.abc import Sequence

from sqlalchemy import Connection

from lexbuild.store.collocates import forget_noun_collocates
from lexbuild.store.loading import last_build_id
from lexbuild.store.quoting import remember_shared_sentences
from lexbuild.store.sentences import delete_sentences, keep_evidence
from lexbuild.store.statements import execute, read_column

_SENTENCES_OF_FILES = """
    SELECT sentence_id FROM lexbuild.document_sentence
    JOIN lexbuild.document ON document.id = document_id
    WHERE source_id = ANY(%(files)s::int[])"""


def withdraw_corpus(connection: Connection, name: str) -> None:
    withdraw_files(connection, files_of_corpus(connection, name))
    _delete_empty_corpora(connection)


def files_of_corpus(connection: Connection, name: str) -> list[int]:
    """Their ids, whether or not they are withdrawn."""
    query = """SELECT source.id FROM lexbuild.source
               JOIN lexbuild.corpus ON corpus.id = corpus_id WHERE name = %(name)s"""
    return read_column(connection, query, name=name)


def withdraw_files(connection: Connection, file_ids: Sequence[int]) -> None:
    """Those that the published build did not read are deleted at once."""
    if not file_ids:
        return
    files = list(file_ids)
    statement = """UPDATE lexbuild.source SET withdrawn_after = %(build_id)s
                   WHERE id = ANY(%(files)s::int[]) AND withdrawn_after IS NULL"""
    execute(connection, statement, files=files, build_id=last_build_id(connection))
    statement = f"""
        INSERT INTO lexbuild.withdrawn_sentence (sentence_id)
        SELECT DISTINCT sentence_id FROM ({_SENTENCES_OF_FILES}) own
        WHERE NOT EXISTS (
            SELECT FROM lexbuild.document_sentence link
            JOIN lexbuild.document ON document.id = link.document_id
            JOIN lexbuild.source ON source.id = document.source_id
            WHERE link.sentence_id = own.sentence_id AND withdrawn_after IS NULL)
        ON CONFLICT DO NOTHING"""
    execute(connection, statement, files=files)
    delete_withdrawn_files(connection)


def unlist_withdrawn(connection: Connection, ids: Sequence[int]) -> None:
    """These sentences are no longer withdrawn: a new file has them, or they are deleted."""
    statement = "DELETE FROM lexbuild.withdrawn_sentence WHERE sentence_id = ANY(%(ids)b::bigint[])"
    execute(connection, statement, ids=list(ids))


def delete_withdrawn_files(connection: Connection) -> None:
    """Delete the withdrawn files that the published build did not read."""
    query = """
        SELECT id FROM lexbuild.source
        WHERE withdrawn_after IS NOT NULL AND NOT EXISTS (
            SELECT FROM lexbuild.build
            WHERE status = 'published' AND build.id > loaded_after AND build.id <= withdrawn_after)
    """
    delete_files(connection, read_column(connection, query))


def delete_files(connection: Connection, file_ids: Sequence[int]) -> None:
    """Delete withdrawn files, with the sentences that no other file has."""
    if not file_ids:
        return
    files = list(file_ids)
    query = f"""
        SELECT DISTINCT sentence_id FROM ({_SENTENCES_OF_FILES}) own
        WHERE NOT EXISTS (
            SELECT FROM lexbuild.document_sentence link
            JOIN lexbuild.document ON document.id = link.document_id
            WHERE link.sentence_id = own.sentence_id AND source_id <> ALL(%(files)s::int[]))"""
    orphans = read_column(connection, query, files=files)
    keep_evidence(connection, orphans)
    remember_shared_sentences(connection, files)
    forget_noun_collocates(connection, orphans)
    delete_sentences(connection, orphans)
    unlist_withdrawn(connection, orphans)
    statement = """
        DELETE FROM lexbuild.document_sentence WHERE document_id IN (
            SELECT id FROM lexbuild.document WHERE source_id = ANY(%(files)s::int[]))"""
    execute(connection, statement, files=files)
    execute(connection, "DELETE FROM lexbuild.source WHERE id = ANY(%(files)s::int[])", files=files)
    _delete_empty_corpora(connection)


def _delete_empty_corpora(connection: Connection) -> None:
    statement = """DELETE FROM lexbuild.corpus
                   WHERE NOT EXISTS (SELECT FROM lexbuild.source WHERE corpus_id = corpus.id)"""
    execute(connection, statement)
