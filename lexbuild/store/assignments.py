"""The senses that `sense assign` gave to lines outside the sample.

Each such line has a model: the encoded occurrence that it resembles most, and whose sense it
shows. The table `assignment` keeps that for good, and `assigned_use` applies it to one build.
"""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.model.sentence import Occurrence
from lexbuild.store.database import driver
from lexbuild.store.statements import occurrence_in, read_column, read_rows

_WITHOUT_SENSE = """
    SELECT sentence_id, span_start, span_end, analysis
    FROM lexbuild.current_use use
    LEFT JOIN lexbuild.verb_use USING (build_id, lemma, sentence_id, span_start, span_end)
    LEFT JOIN lexbuild.assigned_use USING (build_id, lemma, sentence_id, span_start, span_end)
    JOIN lexbuild.sentence ON sentence.id = sentence_id
    WHERE build_id = %(build)s AND lemma = %(lemma)s AND use.sense_id IS NULL AND NOT excluded
      AND model_sentence_id IS NULL
    ORDER BY sentence_id, span_start LIMIT %(limit)s"""
_VERBS_WITHOUT_SENSE = """
    SELECT DISTINCT lemma FROM lexbuild.current_use
    WHERE build_id = %(build)s AND sense_id IS NULL AND NOT excluded ORDER BY lemma"""
_RECORD = """
    INSERT INTO lexbuild.assignment (lemma, sentence_id, span_start, span_end, model_sentence_id,
                                     model_span_start, model_span_end, sense_id)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s)
    ON CONFLICT (lemma, sentence_id, span_start, span_end) DO UPDATE
    SET (model_sentence_id, model_span_start, model_span_end, sense_id)
      = (excluded.model_sentence_id, excluded.model_span_start, excluded.model_span_end,
         excluded.sense_id)"""
_NOT_APPLIED = """
    SELECT sentence_id, span_start, span_end, use.frame, own.model_sentence_id,
           own.model_span_start, own.model_span_end, own.sense_id, shown.sense_id AS shown_sense_id
    FROM lexbuild.assignment own
    JOIN (SELECT * FROM lexbuild.current_use WHERE build_id = %(build)s) use
      USING (lemma, sentence_id, span_start, span_end)
    LEFT JOIN (SELECT * FROM lexbuild.verb_use WHERE build_id = %(build)s) induced
      USING (lemma, sentence_id, span_start, span_end)
    LEFT JOIN (SELECT * FROM lexbuild.assigned_use WHERE build_id = %(build)s) applied
      USING (lemma, sentence_id, span_start, span_end)
    LEFT JOIN (SELECT * FROM lexbuild.assigned_use
               WHERE build_id = (SELECT id FROM lexbuild.published)) shown
      USING (lemma, sentence_id, span_start, span_end)
    WHERE lemma = %(lemma)s AND induced.sense_id IS NULL AND applied.build_id IS NULL"""
_MODELS = """
    SELECT sentence_id, span_start, span_end, use.sense_id, induced.sense_id AS induced_sense_id,
           use.frame, use.placed
    FROM lexbuild.current_use use
    LEFT JOIN lexbuild.verb_use induced USING (build_id, lemma, sentence_id, span_start, span_end)
    WHERE build_id = %(build)s AND lemma = %(lemma)s
      AND coalesce(use.sense_id, induced.sense_id) IS NOT NULL
    ORDER BY sentence_id, span_start"""
_HEIRS = """
    SELECT sense_id, successor_id FROM lexbuild.succession WHERE lemma = %(lemma)s
    UNION
    SELECT id, successor_id FROM lexbuild.sense
    WHERE lemma = %(lemma)s AND successor_id IS NOT NULL"""
_APPLY = """
    INSERT INTO lexbuild.assigned_use (
        build_id, lemma, sentence_id, span_start, span_end,
        model_sentence_id, model_span_start, model_span_end, sense_id)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s)"""


class ModelLine(NamedTuple):
    """An occurrence that a build or an editor has given a sense."""

    occurrence: Occurrence
    sense: int | None
    """With the decisions applied. None if an editor has taken the line out of the verb."""
    induced_sense: int | None
    frame: str | None
    placed: bool


class AssignedLine(NamedTuple):
    occurrence: Occurrence
    frame: str | None
    model: Occurrence
    sense: int
    """The model's sense when the line was assigned, as the build had induced it."""
    shown_sense: int | None
    """The line's sense in the published lexicon."""


def lines_without_sense(
    connection: Connection, build_id: int, lemma: str, limit: int | None
) -> dict[Occurrence, str | None]:
    """Each with its stored analysis, if the build has read it."""
    rows = read_rows(connection, _WITHOUT_SENSE, build=build_id, lemma=lemma, limit=limit)
    return {occurrence_in(row): row["analysis"] for row in rows}


def verbs_with_lines_without_sense(connection: Connection, build_id: int) -> list[str]:
    return read_column(connection, _VERBS_WITHOUT_SENSE, build=build_id)


def record_assignments(
    connection: Connection,
    lemma: str,
    models: Mapping[Occurrence, Occurrence],
    sense_of_model: Mapping[Occurrence, int],
) -> None:
    rows = [
        (lemma, *occurrence, *model, sense_of_model[model]) for occurrence, model in models.items()
    ]
    driver(connection).cursor().executemany(_RECORD, rows)


def verbs_with_assignments(connection: Connection) -> list[str]:
    return read_column(connection, "SELECT DISTINCT lemma FROM lexbuild.assignment")


def unapplied_assignments(connection: Connection, build_id: int, lemma: str) -> list[AssignedLine]:
    """The assigned lines that a build has, and to which it has given neither sense nor model."""
    return [
        AssignedLine(
            occurrence=occurrence_in(row),
            frame=row["frame"],
            model=occurrence_in(row, prefix="model_"),
            sense=row["sense_id"],
            shown_sense=row["shown_sense_id"],
        )
        for row in read_rows(connection, _NOT_APPLIED, build=build_id, lemma=lemma)
    ]


def model_lines(connection: Connection, build_id: int, lemma: str) -> list[ModelLine]:
    return [
        ModelLine(
            occurrence=occurrence_in(row),
            sense=row["sense_id"],
            induced_sense=row["induced_sense_id"],
            frame=row["frame"],
            placed=row["placed"],
        )
        for row in read_rows(connection, _MODELS, build=build_id, lemma=lemma)
    ]


def heirs_of_senses(connection: Connection, lemma: str) -> dict[int, set[int]]:
    """For each sense of a verb, those that builds have merged it into or split off it."""
    heirs: dict[int, set[int]] = {}
    for row in read_rows(connection, _HEIRS, lemma=lemma):
        heirs.setdefault(row["sense_id"], set()).add(row["successor_id"])
    return heirs


def set_models(
    connection: Connection, build_id: int, lemma: str, models: Mapping[Occurrence, ModelLine]
) -> None:
    rows = [
        (build_id, lemma, *occurrence, *model.occurrence, model.sense)
        for occurrence, model in models.items()
    ]
    driver(connection).cursor().executemany(_APPLY, rows)
