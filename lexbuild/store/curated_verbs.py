"""What the tables say at present about a verb that an editor is changing."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.model.frames import FrameKey
from lexbuild.model.sentence import Occurrence
from lexbuild.store.statements import (
    execute,
    occurrence_in,
    read_mapping,
    read_records,
    read_rows,
    read_value,
)

_OF_THE_VERB = "build_id = %(build)s AND lemma = %(lemma)s"
# A line is in an idiom only by its own words. One whose model has gone to an idiom takes the sense
# that most of the other lines of the model's induced sense have.
_OUT_OF_IDIOMS = f"""
    WITH idiom AS (
        SELECT sense_id FROM lexbuild.verb_sense WHERE {_OF_THE_VERB} AND idiom_kind IS NOT NULL
    ), model AS (
        SELECT sentence_id, span_start, span_end, induced.sense_id AS induced_id, use.sense_id
        FROM lexbuild.verb_use induced
        JOIN lexbuild.current_use use USING (build_id, lemma, sentence_id, span_start, span_end)
        WHERE {_OF_THE_VERB} AND induced.sense_id IS NOT NULL
    ), heir AS (
        SELECT induced_id, mode() WITHIN GROUP (ORDER BY sense_id) AS heir_id FROM model
        WHERE sense_id NOT IN (TABLE idiom) GROUP BY induced_id
    )
    UPDATE lexbuild.assigned_use SET sense_id = (
        SELECT heir_id FROM model JOIN heir USING (induced_id)
        WHERE (model.sentence_id, model.span_start, model.span_end)
            = (model_sentence_id, model_span_start, model_span_end))
    WHERE {_OF_THE_VERB} AND sense_id IN (TABLE idiom)"""


class ShownSense(NamedTuple):
    """A sense as editors see it, before the changes that are being recorded."""

    id: int
    label: str
    version: int


def shown_senses(connection: Connection, build_id: int | None, lemma: str) -> dict[int, ShownSense]:
    query = f"SELECT sense_id AS id, label, version FROM lexbuild.verb_sense WHERE {_OF_THE_VERB}"
    senses = read_records(connection, ShownSense, query, build=build_id, lemma=lemma)
    return {sense.id: sense for sense in senses}


def frames_of_sense(connection: Connection, build_id: int | None, sense_id: int) -> list[FrameKey]:
    """The commonest comes first."""
    query = """SELECT frame, idiom FROM lexbuild.sense_frame
               WHERE (build_id, sense_id) = (%(build)s, %(sense)s) ORDER BY rank"""
    return read_records(connection, FrameKey, query, build=build_id, sense=sense_id)


def reanalysed_lines(
    connection: Connection, build_id: int, lemma: str, senses: Collection[int]
) -> list[Occurrence]:
    """The lines of these senses that no longer have the frame that the build gave them."""
    if not senses:
        return []
    query = f"""SELECT sentence_id, span_start AS start, span_end AS end
                FROM lexbuild.curated_use own LEFT JOIN lexbuild.verb_use built
                     USING (build_id, lemma, sentence_id, span_start, span_end)
                WHERE {_OF_THE_VERB} AND own.sense_id = ANY(%(senses)s::int[])
                  AND own.frame IS DISTINCT FROM built.frame"""
    return read_records(
        connection, Occurrence, query, build=build_id, lemma=lemma, senses=list(senses)
    )


def count_placed_lines(connection: Connection, lemma: str) -> dict[int, int]:
    """By sense id, how many lines editors have placed in a published verb."""
    query = """SELECT sense_id, count(*) FROM lexbuild.curated_use
               WHERE build_id = (SELECT id FROM lexbuild.published) AND lemma = %(lemma)s
                 AND placed AND NOT excluded AND sense_id IS NOT NULL
               GROUP BY sense_id"""
    return read_mapping(connection, query, lemma=lemma)


def frame_of_line(
    connection: Connection, build_id: int | None, lemma: str, occurrence: Occurrence
) -> str | None:
    query = f"""SELECT frame FROM lexbuild.current_use
                WHERE {_OF_THE_VERB} AND sentence_id = %(sentence_id)s AND span_start = %(start)s"""
    frame: str | None = read_value(
        connection, query, build=build_id, lemma=lemma, **occurrence._asdict()
    )
    return frame


def lines_with_frame(
    connection: Connection, build_id: int | None, lemma: str, frame: str
) -> list[Occurrence]:
    """Among the verb's occurrences that have a sense."""
    query = f"""SELECT sentence_id, span_start AS start, span_end AS end FROM lexbuild.current_use
                WHERE {_OF_THE_VERB} AND frame = %(frame)s AND sense_id IS NOT NULL"""
    return read_records(connection, Occurrence, query, build=build_id, lemma=lemma, frame=frame)


def assigned_senses(
    connection: Connection, build_id: int | None, lemma: str
) -> dict[Occurrence, int | None]:
    """The senses that `sense assign` gave to lines outside the sample."""
    query = f"""SELECT sentence_id, span_start, span_end, sense_id FROM lexbuild.assigned_use
                WHERE {_OF_THE_VERB}"""
    return {
        occurrence_in(row): row["sense_id"]
        for row in read_rows(connection, query, build=build_id, lemma=lemma)
    }


def update_assigned_senses(connection: Connection, build_id: int, lemma: str) -> None:
    """Give each assigned line the sense that its model, the line most like it, now has."""
    statement = """
        UPDATE lexbuild.assigned_use own SET sense_id = model.sense_id
        FROM lexbuild.current_use model
        WHERE (own.build_id, own.lemma, model.build_id, model.lemma)
            = (%(build)s, %(lemma)s, %(build)s, %(lemma)s)
          AND (model.sentence_id, model.span_start, model.span_end)
            = (model_sentence_id, model_span_start, model_span_end)
          AND own.sense_id IS DISTINCT FROM model.sense_id"""
    execute(connection, statement, build=build_id, lemma=lemma)
    execute(connection, _OUT_OF_IDIOMS, build=build_id, lemma=lemma)
