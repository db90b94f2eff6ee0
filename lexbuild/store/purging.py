"""Find the places that still quote a removed corpus, and take its text out of them."""

from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.store.collocates import forget_noun_collocates
from lexbuild.store.sentences import delete_sentences
from lexbuild.store.statements import execute, read_column, read_value
from lexbuild.store.withdrawing import delete_files, files_of_corpus, unlist_withdrawn

# The tables that copy a sentence with the names of its corpus and document, and the id's column.
_COPIES = {"example": "sentence_id", "noun_example": "sentence_id", "kept_sentence": "id"}

# The sentence of each occurrence that a decision names. An occurrence's id starts with its hash.
_SENTENCES_OF_DECISIONS = """
    SELECT id AS decision_id, kind, author,
           ('x' || left(occurrence, 16))::bit(64)::bigint AS sentence_id
    FROM lexbuild.decision, jsonb_array_elements_text(
        jsonb_build_array(change -> 'occurrence')
        || coalesce(change -> 'occurrences', '[]')
        || coalesce(change -> 'staying', '[]')) occurrence
    WHERE occurrence <> ''"""
_WRITTEN = f"SELECT * FROM ({_SENTENCES_OF_DECISIONS}) named WHERE kind = 'WriteExample'"
_EXAMPLES = """
    SELECT build_id FROM lexbuild.example WHERE sentence_id = ANY(%(ids)b::bigint[])
    UNION ALL
    SELECT build_id FROM lexbuild.noun_example WHERE sentence_id = ANY(%(ids)b::bigint[])"""


class Text(NamedTuple):
    """The ids of a removed corpus's sentences, by what a purge does with them."""

    own: list[int]
    """Nothing else has them, so they go."""
    shared: list[int]
    """Another corpus has them too."""
    written: list[int]
    """An editor has written the same sentence as an example."""


def was_ever_built_from(connection: Connection, corpus: str) -> bool:
    query = """SELECT EXISTS (
                   SELECT FROM lexbuild.build, jsonb_array_elements(corpora) listed
                   WHERE listed ->> 'name' = %(corpus)s)"""
    return bool(read_value(connection, query, corpus=corpus))


def find_text(connection: Connection, corpus: str) -> Text:
    """From the corpus's withdrawn files, and from the copies that are credited to it."""
    copies = " UNION ".join(
        f"SELECT {column} FROM lexbuild.{table} WHERE corpus = %(corpus)s"
        for table, column in _COPIES.items()
    )
    query = f"""
        SELECT sentence_id FROM lexbuild.document_sentence
        JOIN lexbuild.document ON document.id = document_id
        WHERE source_id = ANY(%(files)s::int[])
        UNION {copies}"""
    files = files_of_corpus(connection, corpus)
    ids = set(read_column(connection, query, corpus=corpus, files=files))
    query = "SELECT id FROM lexbuild.active_sentence WHERE id = ANY(%(ids)b::bigint[])"
    shared = set(read_column(connection, query, ids=list(ids)))
    written = set(read_column(connection, f"SELECT sentence_id FROM ({_WRITTEN}) written"))
    return Text(
        own=sorted(ids - shared - written),
        shared=sorted(shared),
        written=sorted((ids - shared) & written),
    )


def count_published_examples(connection: Connection, ids: list[int]) -> int:
    query = f"""SELECT count(*) FROM ({_EXAMPLES}) example
                WHERE build_id = (SELECT id FROM lexbuild.published)"""
    return int(read_value(connection, query, ids=ids))


def builds_quoting(connection: Connection, ids: list[int]) -> list[int]:
    """The kept builds that have one of these sentences as an example, or as a verb's line."""
    query = f"""
        SELECT build_id FROM ({_EXAMPLES}) example
        WHERE build_id IN (SELECT id FROM lexbuild.build)
        UNION SELECT build_id FROM lexbuild.verb_use WHERE sentence_id = ANY(%(ids)b::bigint[])
        ORDER BY build_id"""
    return read_column(connection, query, ids=ids)


def releases_quoting(connection: Connection, ids: list[int]) -> list[str]:
    query = f"""
        SELECT name FROM lexbuild.release WHERE copy_id IN (
            {_EXAMPLES}
            UNION ALL
            SELECT build_id FROM lexbuild.curated_use WHERE sentence_id = ANY(%(ids)b::bigint[]))
        ORDER BY id"""
    return read_column(connection, query, ids=ids)


def decisions_citing(connection: Connection, ids: list[int]) -> list[int]:
    query = f"""SELECT DISTINCT decision_id FROM ({_SENTENCES_OF_DECISIONS}) named
                WHERE sentence_id = ANY(%(ids)b::bigint[]) ORDER BY decision_id"""
    return read_column(connection, query, ids=ids)


def decisions_writing(connection: Connection, ids: list[int]) -> list[int]:
    query = f"""SELECT decision_id FROM ({_WRITTEN}) written
                WHERE sentence_id = ANY(%(ids)b::bigint[]) ORDER BY decision_id"""
    return read_column(connection, query, ids=ids)


def purge_text(connection: Connection, corpus: str, text: Text, written_credit: str) -> None:
    """The caller holds the lock of the decision log. What stays is credited to who else has it."""
    delete_files(connection, files_of_corpus(connection, corpus))
    # A withdrawn file of another corpus may have some of the sentences too.
    statement = "DELETE FROM lexbuild.document_sentence WHERE sentence_id = ANY(%(ids)b::bigint[])"
    execute(connection, statement, ids=text.own)
    forget_noun_collocates(connection, text.own)
    delete_sentences(connection, text.own)
    unlist_withdrawn(connection, text.own)

    for table, column in _COPIES.items():
        statement = f"DELETE FROM lexbuild.{table} WHERE {column} = ANY(%(ids)b::bigint[])"
        execute(connection, statement, ids=text.own)
        statement = f"""
            UPDATE lexbuild.{table} copy SET corpus = cited.corpus, document = cited.document
            FROM lexbuild.cited_sentence cited
            WHERE copy.corpus = %(corpus)s AND copy.{column} = cited.id
              AND cited.id = ANY(%(ids)b::bigint[])"""
        execute(connection, statement, corpus=corpus, ids=text.shared)
        statement = f"""
            UPDATE lexbuild.{table} copy SET corpus = %(credit)s, document = written.author
            FROM ({_WRITTEN}) written
            WHERE copy.{column} = written.sentence_id
              AND written.sentence_id = ANY(%(ids)b::bigint[])"""
        execute(connection, statement, credit=written_credit, ids=text.written)
    _erase_shortened_examples(connection, text.own)
    # Jobs then write their exports again, though no build or decision is new.
    execute(connection, "UPDATE lexbuild.job_export SET inputs = ''")


def _erase_shortened_examples(connection: Connection, ids: list[int]) -> None:
    """This is the only change that is ever made to a logged decision. The pin itself stays."""
    statement = """UPDATE lexbuild.decision SET change = change - 'text'
                   WHERE kind = 'PinExample' AND id = ANY(%(decisions)s::int[])"""
    execute(connection, "ALTER TABLE lexbuild.decision DISABLE TRIGGER append_only")
    execute(connection, statement, decisions=decisions_citing(connection, ids))
    execute(connection, "ALTER TABLE lexbuild.decision ENABLE TRIGGER append_only")
