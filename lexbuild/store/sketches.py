"""Count collocates in the index of the published build."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.model.arguments import Argument
from lexbuild.model.collocates import IDIOM
from lexbuild.model.headword import Headword, PartOfSpeech
from lexbuild.model.sentence import Occurrence
from lexbuild.store.statements import (
    occurrence_in,
    read_column,
    read_mapping,
    read_records,
    read_rows,
)

_OF_THE_ENTRY = "(build_id, lemma, pos) = (%(build)s, %(lemma)s, %(pos)s)"
# Written so that it reads only the lines that have a sense, which are few of a frequent verb's.
_LINES_WITH_A_SENSE = """
    SELECT sentence_id, span_start, sense_id FROM lexbuild.current_use
    WHERE build_id = %(build)s AND lemma = %(lemma)s AND sense_id IS NOT NULL AND NOT excluded
    UNION ALL
    SELECT sentence_id, span_start, assigned.sense_id
    FROM lexbuild.assigned_use assigned
    JOIN lexbuild.current_use use USING (build_id, lemma, sentence_id, span_start, span_end)
    WHERE build_id = %(build)s AND lemma = %(lemma)s AND use.sense_id IS NULL AND NOT excluded
      AND assigned.sense_id IS NOT NULL"""
_IN_THE_SENSE = f"""((sentence_id, span_start) IN (
    SELECT sentence_id, span_start FROM ({_LINES_WITH_A_SENSE}) line
    WHERE sense_id = %(sense)s)) IS TRUE"""


class PairCount(NamedTuple):
    """How many lines have an entry and another word together, in one slot of either."""

    slot: str
    heads: PartOfSpeech | None
    """The other word's part of speech if the slot is its own, and None if it is the entry's."""
    word: str
    supersense: str | None
    frequency: int
    word_frequency: int


def count_filled_slots(
    connection: Connection, build_id: int, headword: Headword, sense_id: int | None = None
) -> dict[str, int]:
    """For each of an entry's slots, the number of lines in which something fills it."""
    if sense_id is None:
        lines = "sum(cardinality(span_starts)) FROM lexbuild.slot_content WHERE in_corpus"
    else:
        lines = f"count(*) FROM lexbuild.collocate WHERE {_IN_THE_SENSE}"
    query = f"""SELECT slot, {lines} AND {_OF_THE_ENTRY} AND is_first
                AND realisation <> 'unspoken' GROUP BY slot"""
    return read_mapping(connection, query, build=build_id, sense=sense_id, **headword._asdict())


def count_fillers(
    connection: Connection, build_id: int, headword: Headword, sense_id: int | None
) -> list[PairCount]:
    query = f"""
        SELECT slot, NULL AS heads, filler AS word, nullif(supersense, '') AS supersense, frequency,
               coalesce((SELECT frequency FROM lexbuild.filler_count own
                         WHERE build_id = %(build)s AND own.filler = counted.filler), 1)
                   AS word_frequency
        FROM (
            SELECT DISTINCT ON (slot, filler COLLATE "C") slot, filler, supersense,
                   sum(count(*)) OVER (PARTITION BY slot, filler COLLATE "C")::int AS frequency
            FROM lexbuild.collocate
            WHERE {_OF_THE_ENTRY} AND is_listed
              AND {"in_corpus" if sense_id is None else _IN_THE_SENSE}
            GROUP BY slot, filler, supersense
            ORDER BY slot, filler COLLATE "C", count(*) DESC, supersense
        ) counted"""
    return read_records(
        connection, PairCount, query, build=build_id, sense=sense_id, **headword._asdict()
    )


def count_heads(connection: Connection, build_id: int, noun: str) -> list[PairCount]:
    """The verbs and the nouns whose slots a noun fills. Its own slot `conj` has both ways."""
    query = """
        SELECT slot, pos AS heads, lemma AS word, NULL AS supersense, counted.frequency,
               entry.frequency AS word_frequency
        FROM (
            SELECT build_id, lemma, pos, slot,
                   sum(cardinality(array_positions(fillers, %(noun)s::text))) AS frequency
            FROM lexbuild.slot_content
            WHERE build_id = %(build)s AND is_listed AND fillers @> ARRAY[%(noun)s::text]
              AND in_corpus AND slot <> 'conj'
            GROUP BY build_id, lemma, pos, slot HAVING bool_or(realisation = 'noun')
        ) counted JOIN lexbuild.entry USING (build_id, lemma, pos)
        WHERE NOT hidden"""
    counts = read_records(connection, PairCount, query, build=build_id, noun=noun)
    return [count._replace(heads=PartOfSpeech(count.heads or "")) for count in counts]


class IdiomCount(NamedTuple):
    verb: str
    idiom: str
    frequency: int


def count_idioms_with(connection: Connection, build_id: int, noun: str) -> list[IdiomCount]:
    """The idioms that have a noun among their words. There it fills no slot."""
    query = f"""
        SELECT lemma AS verb, idiom,
               sum(cardinality(array_positions(fillers, idiom))) AS frequency
        FROM (SELECT DISTINCT lemma, idiom FROM lexbuild.verb_frame
              WHERE build_id = %(build)s AND accepted AND strpos(idiom, %(noun)s) > 0
                AND %(noun)s = ANY(regexp_split_to_array(idiom, '[ '']'))) found
        JOIN lexbuild.slot_content USING (lemma)
        WHERE build_id = %(build)s AND pos = 'VERB' AND slot = '{IDIOM}' AND in_corpus
          AND idiom = ANY(fillers)
        GROUP BY lemma, idiom"""
    return read_records(connection, IdiomCount, query, build=build_id, noun=noun)


def read_voices(connection: Connection, build_id: int, headword: Headword) -> list[str]:
    query = f"""SELECT DISTINCT voice FROM lexbuild.slot_content
                WHERE {_OF_THE_ENTRY} AND voice <> '' ORDER BY voice"""
    return read_column(connection, query, build=build_id, **headword._asdict())


def count_lines_by_sense(connection: Connection, build_id: int, verb: str) -> dict[int, int]:
    """The lines of a verb that have a sense, whether from a build, an editor or `sense assign`."""
    query = f"SELECT sense_id, count(*) FROM ({_LINES_WITH_A_SENSE}) line GROUP BY sense_id"
    return read_mapping(connection, query, build=build_id, lemma=verb)


def read_noun_arguments(
    connection: Connection, build_id: int, noun: str, lines: Collection[Occurrence]
) -> dict[Occurrence, list[Argument]]:
    """The modifiers and complements that a noun has in some of its lines."""
    query = f"""SELECT * FROM lexbuild.collocate
                WHERE {_OF_THE_ENTRY} AND sentence_id = ANY(%(ids)s::bigint[])"""
    ids = [line.sentence_id for line in lines]
    arguments: dict[Occurrence, list[Argument]] = {}
    for row in read_rows(connection, query, build=build_id, lemma=noun, pos="NOUN", ids=ids):
        argument = Argument(
            slot=row["slot"],
            realisation=row["realisation"],
            filler=row["filler"],
            start=row["filler_start"],
            end=row["filler_end"],
            supersense=row["supersense"],
        )
        arguments.setdefault(occurrence_in(row), []).append(argument)
    return arguments
