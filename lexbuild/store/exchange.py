"""What exports and imports read and write, besides entries and decisions."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import Connection

from lexbuild.model.entry import Sense
from lexbuild.model.headword import Headword, PartOfSpeech
from lexbuild.store.entries import DICTIONARY_ORDER
from lexbuild.store.statements import execute, read_column, read_records, read_rows, read_value


class BuildSources(NamedTuple):
    finished_at: datetime
    corpora: list[dict[str, Any]]
    """As the build recorded them, and as exports quote them."""


class SenseOfVerb(NamedTuple):
    lemma: str
    sense: Sense
    """Without its frames and examples."""


class TaggedLine(NamedTuple):
    """An occurrence that has a sense."""

    occurrence_id: str
    lemma: str
    sense_id: int
    frame: str | None
    idiom: str | None
    placed: bool
    sampled: bool
    sentence: str
    corpus: str
    document: str


def lexicon_id(connection: Connection) -> UUID:
    """It is chosen when the database is made, and goes into its backups."""
    found: UUID = read_value(connection, "SELECT lexicon_id FROM lexbuild.identity")
    return found


def build_sources(connection: Connection, build_id: int) -> BuildSources:
    query = "SELECT finished_at, corpora FROM lexbuild.build WHERE id = %(build)s"
    [sources] = read_records(connection, BuildSources, query, build=build_id)
    return sources


def filter_headwords(
    connection: Connection,
    *,
    pos: PartOfSpeech | None,
    min_frequency: int,
    lemmas: Iterable[str] | None,
    approved_only: bool,
) -> list[Headword]:
    """In dictionary order. A filter of None lets everything pass."""
    query = f"""
        SELECT lemma, pos FROM lexicon.entry
        WHERE frequency >= %(min_frequency)s AND pos = coalesce(%(pos)s, pos)
          AND (%(lemmas)s::text[] IS NULL OR lemma = ANY(%(lemmas)s))
          AND (NOT %(approved_only)s OR pos = 'VERB' AND lemma IN (
              SELECT lemma FROM lexicon.verb_sense WHERE status = 'approved'))
        ORDER BY {DICTIONARY_ORDER}"""
    rows = read_rows(
        connection,
        query,
        pos=pos,
        min_frequency=min_frequency,
        lemmas=None if lemmas is None else list(lemmas),
        approved_only=approved_only,
    )
    return [Headword(row["lemma"], PartOfSpeech(row["pos"])) for row in rows]


def has_example_from(connection: Connection, corpus: str) -> bool:
    query = "SELECT EXISTS (SELECT FROM lexicon.example WHERE corpus = %(corpus)s)"
    return bool(read_value(connection, query, corpus=corpus))


def read_tagged_lines(connection: Connection, lemma: str) -> list[TaggedLine]:
    query = """
        SELECT occurrence_id, lemma, sense_id, frame, idiom, placed, sampled, corpus, document,
               left_context || keyword || right_context AS sentence
        FROM lexicon.concordance WHERE lemma = %(lemma)s AND pos = 'VERB' AND sense_id IS NOT NULL
        ORDER BY sense_id, occurrence_id COLLATE "C"
        """
    return read_records(connection, TaggedLine, query, lemma=lemma)


def senses_by_id(connection: Connection) -> dict[int, SenseOfVerb]:
    senses = {}
    for row in read_rows(connection, "TABLE lexicon.verb_sense"):
        sense_id = row.pop("sense_id")
        lemma = row.pop("lemma")
        senses[sense_id] = SenseOfVerb(lemma, Sense(id=sense_id, **row))
    return senses


def remember_imported_rows(connection: Connection, rows: Iterable[tuple[int, str]]) -> None:
    """Each is a sense's id and the fingerprint of its edited row."""
    listed = list(rows)
    execute(
        connection,
        """INSERT INTO lexbuild.imported_row (sense_id, fingerprint)
           SELECT * FROM unnest(%(senses)s::int[], %(fingerprints)s::text[])
           ON CONFLICT DO NOTHING""",
        senses=[sense_id for sense_id, _ in listed],
        fingerprints=[fingerprint for _, fingerprint in listed],
    )


def imported_fingerprints(connection: Connection) -> set[str]:
    return set(read_column(connection, "SELECT fingerprint FROM lexbuild.imported_row"))
