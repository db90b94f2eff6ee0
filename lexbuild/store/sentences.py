"""Read and write stored sentences, and keep copies of those that must outlive their corpus."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.model.evidence import Quotation
from lexbuild.model.sentence import Sentence
from lexbuild.store import tables
from lexbuild.store.database import copy_rows, driver
from lexbuild.store.statements import (
    execute,
    read_column,
    read_mapping,
    read_records,
    read_rows,
    read_value,
)

# A copy kept only for a build may be out of date. One kept for good may be in a release.
_REFRESH = """ON CONFLICT (id) DO UPDATE
              SET (tokens, corpus, document, for_good)
                = (excluded.tokens, excluded.corpus, excluded.document, excluded.for_good)
              WHERE NOT kept_sentence.for_good"""
_IS_WITHDRAWN = "EXISTS (SELECT FROM lexbuild.withdrawn_sentence WHERE sentence_id = sentence.id)"
# Whether the build `%(build)s` read a sentence. Files that were withdrawn before it are still
# stored until it is published.
IS_IN_THE_BUILD = f"""sentence.loaded_after < %(build)s AND (NOT {_IS_WITHDRAWN} OR EXISTS (
    SELECT FROM lexbuild.document_sentence link
    JOIN lexbuild.document ON document.id = link.document_id
    JOIN lexbuild.source ON source.id = document.source_id
    WHERE link.sentence_id = sentence.id
      AND source.loaded_after < %(build)s AND source.withdrawn_after >= %(build)s))"""


class SentenceRow(NamedTuple):
    """The columns of the table `sentence`, in order."""

    id: int
    text: str
    tokens: str
    annotation: int
    """How well founded the analysis is. Higher is better."""
    parser: str | None
    loaded_after: int


class StoredAnalysis(NamedTuple):
    id: int
    tokens: str
    annotation: int
    parser: str | None
    loaded_after: int
    withdrawn: bool


class CitedText(NamedTuple):
    """A sentence with its source, and without its tokens."""

    id: int
    text: str
    corpus: str
    document: str


def read_sentences(connection: Connection, ids: Iterable[int]) -> dict[int, Sentence]:
    query = "SELECT id, text, tokens FROM lexbuild.sentence WHERE id = ANY(%(ids)b::bigint[])"
    rows = read_rows(connection, query, ids=list(ids))
    return {row["id"]: Sentence.unpack(row["text"], row["tokens"]) for row in rows}


def read_quotations(connection: Connection, ids: Iterable[int]) -> dict[int, Quotation]:
    """From the corpus, or else from the kept copies. A purged sentence is in neither."""
    query = """SELECT id, text, tokens, corpus, document FROM lexbuild.known_sentence
               WHERE id = ANY(%(ids)b::bigint[])"""
    quotations = {}
    for row in read_rows(connection, query, ids=list(ids)):
        sentence = Sentence.unpack(row["text"], row["tokens"])
        quotations[row["id"]] = Quotation(sentence, corpus=row["corpus"], document=row["document"])
    return quotations


def read_texts(connection: Connection, ids: Iterable[int]) -> dict[int, str]:
    """From the corpus, or else from the kept copies."""
    query = """SELECT id, text FROM lexbuild.kept_sentence WHERE id = ANY(%(ids)b::bigint[])
               UNION ALL
               SELECT id, text FROM lexbuild.sentence WHERE id = ANY(%(ids)b::bigint[])"""
    return read_mapping(connection, query, ids=list(ids))


def read_cited_texts(connection: Connection, ids: Iterable[int]) -> dict[int, CitedText]:
    query = """SELECT id, text, corpus, document FROM lexbuild.cited_sentence
               WHERE id = ANY(%(ids)b::bigint[])"""
    return {cited.id: cited for cited in read_records(connection, CitedText, query, ids=list(ids))}


def count_stored_sentences(connection: Connection) -> int:
    count: int = read_value(connection, "SELECT count(*) FROM lexbuild.sentence")
    return count


def sentences_between(connection: Connection, first_id: int, last_id: int) -> Iterator[Sentence]:
    """The corpus's sentences in a range of ids, in order."""
    query = """SELECT text, tokens FROM lexbuild.active_sentence
               WHERE id BETWEEN %(first)s AND %(last)s ORDER BY id"""
    for row in read_rows(connection, query, first=first_id, last=last_id):
        yield Sentence.unpack(row["text"], row["tokens"])


def sentences_of_build(
    connection: Connection, build_id: int, first_id: int, last_id: int
) -> Iterator[Sentence]:
    """Those in a range of ids that the concordance shows while this build is published."""
    query = f"""SELECT text, tokens FROM lexbuild.sentence
                WHERE id BETWEEN %(first)s AND %(last)s AND {IS_IN_THE_BUILD}"""
    for row in read_rows(connection, query, build=build_id, first=first_id, last=last_id):
        yield Sentence.unpack(row["text"], row["tokens"])


def sample_sentences(connection: Connection, most: int) -> list[Sentence]:
    """The corpus's sentences with the lowest ids, which are hashes."""
    query = "SELECT text, tokens FROM lexbuild.active_sentence ORDER BY id LIMIT %(most)s"
    rows = read_rows(connection, query, most=most)
    return [Sentence.unpack(row["text"], row["tokens"]) for row in rows]


def sentences_in_corpus(connection: Connection, ids: Iterable[int]) -> set[int]:
    """Those that a build would read."""
    query = "SELECT id FROM lexbuild.active_sentence WHERE id = ANY(%(ids)b::bigint[])"
    return set(read_column(connection, query, ids=list(ids)))


def known_sentences(connection: Connection, ids: Iterable[int]) -> set[int]:
    """Those whose text is in the corpus or among the kept copies."""
    query = """SELECT id FROM lexbuild.sentence WHERE id = ANY(%(ids)b::bigint[])
               UNION SELECT id FROM lexbuild.kept_sentence WHERE id = ANY(%(ids)b::bigint[])"""
    return set(read_column(connection, query, ids=list(ids)))


def read_analyses(connection: Connection, ids: Iterable[int]) -> list[StoredAnalysis]:
    query = f"""SELECT id, tokens, annotation, parser, loaded_after, {_IS_WITHDRAWN} AS withdrawn
                FROM lexbuild.sentence WHERE id = ANY(%(ids)b::bigint[])"""
    return read_records(connection, StoredAnalysis, query, ids=list(ids))


def analysed_sentences(
    connection: Connection, ids: Iterable[int], *, by_parser: str | None, or_better_than: int
) -> set[int]:
    """Those that this parser analysed, or that a corpus gives a better annotation."""
    query = f"""
        SELECT id FROM lexbuild.sentence
        WHERE id = ANY(%(ids)b::bigint[])
          AND (parser = %(parser)s OR (annotation > %(annotation)s AND NOT {_IS_WITHDRAWN}))"""
    found = read_column(
        connection, query, ids=list(ids), parser=by_parser, annotation=or_better_than
    )
    return set(found)


def add_sentences(connection: Connection, rows: Iterable[SentenceRow], occurrences: str) -> None:
    """`occurrences` are those of the sentences, in the text format of COPY."""
    copy_rows(connection, tables.sentence, rows)
    statement = b"""COPY lexbuild.occurrence (sentence_id, span_start, span_end, lemma, pos, form)
                    FROM STDIN"""
    with driver(connection).cursor() as cursor, cursor.copy(statement) as copy:
        copy.write(occurrences)


def delete_sentences(connection: Connection, ids: Iterable[int]) -> None:
    """With their occurrences."""
    statement = """
        WITH words AS (DELETE FROM lexbuild.occurrence WHERE sentence_id = ANY(%(ids)b::bigint[]))
        DELETE FROM lexbuild.sentence WHERE id = ANY(%(ids)b::bigint[])"""
    execute(connection, statement, ids=list(ids))


def keep_for_good(connection: Connection, ids: Iterable[int]) -> None:
    statement = f"""
        INSERT INTO lexbuild.kept_sentence (id, text, tokens, corpus, document, for_good)
        SELECT id, text, tokens, corpus, document, true FROM lexbuild.known_sentence
        WHERE id = ANY(%(ids)b::bigint[])
        {_REFRESH}"""
    execute(connection, statement, ids=list(ids))


def keep_written(connection: Connection, written: Quotation) -> None:
    statement = """
        INSERT INTO lexbuild.kept_sentence (id, text, tokens, corpus, document, for_good)
        VALUES (%(id)s, %(text)s, %(tokens)s, %(corpus)s, %(document)s, true)
        ON CONFLICT DO NOTHING"""
    execute(
        connection,
        statement,
        id=written.sentence.id,
        text=written.sentence.text,
        tokens=written.sentence.packed_tokens(),
        corpus=written.corpus,
        document=written.document,
    )


def keep_evidence(connection: Connection, ids: Iterable[int]) -> None:
    """Before sentences go, copy those that the kept builds need in order to replay decisions."""
    statement = f"""
        INSERT INTO lexbuild.kept_sentence (id, text, tokens, corpus, document, for_good)
        SELECT id, text, tokens, corpus, document, false FROM lexbuild.cited_sentence
        WHERE id IN (
            SELECT sentence_id FROM lexbuild.occurrence
            JOIN lexbuild.verb_use USING (lemma, sentence_id, span_start, span_end)
            WHERE sentence_id = ANY(%(ids)b::bigint[]) AND sense_id IS NOT NULL
              AND build_id = ANY(ARRAY(SELECT build_id FROM lexicon.build WHERE kept)))
        {_REFRESH}"""
    execute(connection, statement, ids=list(ids))


def forget_evidence(connection: Connection) -> None:
    """Drop the copies that no build, decision or release needs any more."""
    statement = """
        DELETE FROM lexbuild.kept_sentence kept WHERE NOT for_good AND NOT EXISTS (
            SELECT FROM lexbuild.verb_use WHERE sentence_id = kept.id AND sense_id IS NOT NULL)"""
    execute(connection, statement)
