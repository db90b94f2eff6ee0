"""What the editors have used so far: their own fields, languages and cross-references."""

from sqlalchemy import Connection

from lexbuild.store.statements import read_column


def field_names_in_use(connection: Connection) -> list[str]:
    query = "SELECT DISTINCT jsonb_object_keys(fields) FROM lexicon.verb_sense"
    return sorted(read_column(connection, query))


def translation_languages(connection: Connection) -> list[str]:
    query = "SELECT DISTINCT jsonb_object_keys(translations) FROM lexicon.verb_sense"
    return sorted(read_column(connection, query))


def verbs_with_references(connection: Connection) -> set[str]:
    return set(read_column(connection, "SELECT DISTINCT lemma FROM lexicon.cross_reference"))
