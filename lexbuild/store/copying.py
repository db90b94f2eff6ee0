"""Copy rows from one build to another, or to a release, without their leaving the database."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, Table

from lexbuild.store import collocate_tables, dictionary_tables, tables
from lexbuild.store.statements import execute, read_column

_VERBS = "SELECT unnest(%(verbs)s::text[])"
_EVERY_ROW = "true"
_OTHER_ENTRIES = f"(pos <> 'VERB' OR lemma NOT IN ({_VERBS}))"
_OTHER_VERBS = f"lemma NOT IN ({_VERBS})"
_OTHER_SENSES = f"sense_id NOT IN (SELECT id FROM lexbuild.sense WHERE lemma IN ({_VERBS}))"

# What a build takes from the one before, leaving out some verbs. Similar senses are not copied,
# since they depend on every verb.
_COPIED_ROWS = {
    tables.model: _EVERY_ROW,
    tables.lemma_count: _EVERY_ROW,
    tables.entry: _OTHER_ENTRIES,
    tables.noun_signature: _EVERY_ROW,
    tables.noun_supersense: _EVERY_ROW,
    tables.noun_example: _EVERY_ROW,
    tables.noun_polysemy: _EVERY_ROW,
    tables.induced_verb: _OTHER_VERBS,
    tables.induced_sense: _OTHER_VERBS,
    tables.verb_use: _OTHER_VERBS,
    tables.curated_use: _OTHER_VERBS,
    tables.assigned_use: _OTHER_VERBS,
    tables.idiom_search: _OTHER_VERBS,
    tables.lineage: _OTHER_VERBS,
    tables.verb_frame: _OTHER_VERBS,
    tables.verb_sense: _OTHER_VERBS,
    tables.sense_frame: _OTHER_SENSES,
    tables.slot: _OTHER_SENSES,
    tables.slot_type: _OTHER_SENSES,
    tables.slot_filler: _OTHER_SENSES,
    tables.example: _OTHER_SENSES,
    collocate_tables.indexed_build: _EVERY_ROW,
    collocate_tables.slot_content: _OTHER_ENTRIES,
    collocate_tables.filler_count: _EVERY_ROW,
    collocate_tables.line_rank: _EVERY_ROW,
    dictionary_tables.dictionary_fit: _OTHER_VERBS,
    dictionary_tables.sense_link: _OTHER_VERBS,
    dictionary_tables.missing_sense: _OTHER_VERBS,
}


def copy_statement(table: Table, condition: str = _EVERY_ROW) -> str:
    """It copies rows of the build `%(build)s`, and gives them the build id `%(copy)s`."""
    names = [f'"{column.name}"' for column in table.columns if column.name != "build_id"]
    columns = ", ".join(["build_id", *names])
    values = ", ".join(["%(copy)s", *names])
    return f"""INSERT INTO {table.fullname} ({columns})
               SELECT {values} FROM {table.fullname}
               WHERE build_id = %(build)s AND {condition}"""


def copy_build(
    connection: Connection, *, original: int, copy: int, without_verbs: Collection[str]
) -> None:
    """It is one statement, so that a decision made meanwhile is copied whole or not at all."""
    copies = [
        f"copy_of_{table.name} AS ({copy_statement(table, condition)})"
        for table, condition in _COPIED_ROWS.items()
    ]
    statement = f"WITH {', '.join(copies)} SELECT"
    execute(connection, statement, build=original, copy=copy, verbs=list(without_verbs))


def relabel_copied_senses(connection: Connection, build_id: int, labels: Mapping[int, str]) -> None:
    """Give senses, by id, the labels that the build has now induced for them.

    A verb whose labels change goes back to version 0, as in a full build. Publishing then replays
    its decisions, which brings back the labels that editors wrote.
    """
    statement = """
        WITH changed AS (
            UPDATE lexbuild.induced_sense sense SET label = given.label
            FROM unnest(%(ids)s::int[], %(labels)s::text[]) AS given (sense_id, label)
            WHERE sense.build_id = %(build)s AND sense.sense_id = given.sense_id
              AND sense.label <> given.label
            RETURNING sense.sense_id, sense.lemma, sense.label
        ), shown AS (
            UPDATE lexbuild.verb_sense sense SET label = changed.label FROM changed
            WHERE sense.build_id = %(build)s AND sense.sense_id = changed.sense_id
        )
        UPDATE lexbuild.entry SET version = 0
        WHERE build_id = %(build)s AND pos = 'VERB' AND lemma IN (SELECT lemma FROM changed)"""
    execute(connection, statement, build=build_id, ids=list(labels), labels=list(labels.values()))


def sentences_of_verbs(connection: Connection, build_id: int, lemmas: Collection[str]) -> list[int]:
    """In order, the ids of the sentences in which a build found these verbs."""
    query = """SELECT DISTINCT sentence_id FROM lexbuild.verb_use
               WHERE build_id = %(build)s AND lemma = ANY(%(lemmas)s::text[]) ORDER BY 1"""
    return read_column(connection, query, build=build_id, lemmas=list(lemmas))
