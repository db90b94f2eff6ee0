"""Keep outside dictionaries, and read their senses."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import fields

from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.model.dictionaries import Dictionary, OutsideSense, verb_of
from lexbuild.store import dictionary_tables
from lexbuild.store.statements import (
    copy_named,
    execute,
    read_column,
    read_mapping,
    read_records,
    read_rows,
    read_value,
)

_SENSE = ", ".join(field.name for field in fields(OutsideSense))
_SENSES = "lexbuild.outside_sense JOIN lexbuild.dictionary ON dictionary.id = dictionary_id"


def list_dictionaries(connection: Connection) -> list[Dictionary]:
    query = 'SELECT * FROM lexicon.dictionary ORDER BY name COLLATE "C"'
    return read_records(connection, Dictionary, query)


def dictionary_names(connection: Connection) -> list[str]:
    return read_column(connection, 'SELECT name FROM lexbuild.dictionary ORDER BY name COLLATE "C"')


def dictionary_ids(connection: Connection) -> list[int]:
    """In order. A dictionary that is replaced gets a new one."""
    return read_column(connection, "SELECT id FROM lexbuild.dictionary ORDER BY id")


def require_dictionary(connection: Connection, name: str) -> Dictionary:
    query = "SELECT * FROM lexicon.dictionary WHERE name = %(name)s"
    names = dictionary_names(connection)
    if name not in names:
        listed = ", ".join(names) or "none"
        raise LexbuildError(f"There is no dictionary {name!r}. The dictionaries are: {listed}.")
    return read_records(connection, Dictionary, query, name=name)[0]


def write_dictionary(
    connection: Connection,
    name: str,
    senses: Sequence[OutsideSense],
    *,
    title: str,
    licence: str | None,
    format: str,
) -> None:
    statement = """INSERT INTO lexbuild.dictionary (name, title, licence, format)
                   VALUES (%(name)s, %(title)s, %(licence)s, %(format)s) RETURNING id"""
    dictionary_id = read_value(
        connection, statement, name=name, title=title, licence=licence, format=format
    )
    rows = (
        {**vars(sense), "dictionary_id": dictionary_id, "position": position}
        for position, sense in enumerate(senses, 1)
    )
    copy_named(connection, dictionary_tables.outside_sense, rows)
    execute(connection, "ANALYZE lexbuild.outside_sense")


def delete_dictionary(connection: Connection, name: str) -> None:
    """With its links, but for those of releases."""
    for table in ("sense_link", "missing_sense"):
        statement = f"""DELETE FROM lexbuild.{table} WHERE dictionary = %(name)s
                        AND build_id IN (SELECT id FROM lexbuild.build)"""
        execute(connection, statement, name=name)
    execute(connection, "DELETE FROM lexbuild.dictionary WHERE name = %(name)s", name=name)


def senses_by_lemma(
    connection: Connection, name: str, lemmas: Collection[str]
) -> dict[str, list[OutsideSense]]:
    """One dictionary's senses of these verbs, and of the expressions that begin with them."""
    wanted = set(lemmas)
    query = f"""SELECT {_SENSE} FROM {_SENSES}
                WHERE name = %(name)s AND verb = ANY(%(verbs)s) ORDER BY position"""
    verbs = list({verb_of(lemma) for lemma in wanted})
    by_lemma = defaultdict(list)
    for sense in read_records(connection, OutsideSense, query, name=name, verbs=verbs):
        for lemma in {sense.verb, sense.headword} & wanted:
            by_lemma[lemma].append(sense)
    return dict(by_lemma)


def senses_by_dictionary(connection: Connection, lemma: str) -> dict[str, list[OutsideSense]]:
    """Each dictionary's senses of one verb, and of the expressions that begin with it."""
    query = f"""SELECT name, {_SENSE} FROM {_SENSES}
                WHERE verb = %(verb)s AND %(lemma)s IN (verb, headword)
                ORDER BY name COLLATE "C", position"""
    by_name = defaultdict(list)
    for row in read_rows(connection, query, verb=verb_of(lemma), lemma=lemma):
        name = row.pop("name")
        by_name[name].append(OutsideSense(**row))
    return dict(by_name)


def verbs_by_search_key(connection: Connection) -> dict[str, str]:
    """The lexicon's verbs, but for those that only accents tell apart."""
    query = """SELECT search_key, min(lemma) FROM lexicon.entry WHERE pos = 'VERB'
               GROUP BY search_key HAVING count(*) = 1"""
    return read_mapping(connection, query)
