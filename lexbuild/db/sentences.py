"""Read stored sentences."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.db.database import driver
from lexbuild.sentence import Sentence


class Cited(NamedTuple):
    sentence: Sentence
    corpus: str
    document: str


def read_sentences(connection: Connection, ids: Iterable[int]) -> dict[int, Sentence]:
    query = "SELECT id, text, tokens FROM lexbuild.sentence WHERE id = ANY(%b::bigint[])"
    rows = driver(connection).execute(query, (list(ids),))
    return {identity: Sentence.unpack(text, tokens) for identity, text, tokens in rows}


def read_cited(connection: Connection, ids: Iterable[int]) -> dict[int, Cited]:
    query = """SELECT id, text, tokens, corpus, document FROM lexbuild.cited_sentence
               WHERE id = ANY(%b::bigint[])"""
    rows = driver(connection).execute(query, (list(ids),))
    return {row[0]: Cited(Sentence.unpack(*row[1:3]), *row[3:]) for row in rows}
