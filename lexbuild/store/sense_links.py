"""A build's links to outside dictionaries, and the fits of its lines, from which they are made."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from struct import Struct
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.model.dictionaries import SenseLink, UnlinkedSense, VerbFits
from lexbuild.model.sentence import Occurrence
from lexbuild.store import dictionary_tables
from lexbuild.store.statements import (
    copy_named,
    execute,
    occurrence_in,
    read_column,
    read_records,
    read_rows,
)

_OF_THE_VERB = "build_id = %(build)s AND lemma = %(lemma)s"
_LINK = ", ".join(field.name for field in fields(SenseLink))


class EncodedLine(NamedTuple):
    occurrence: Occurrence
    frame: str | None
    idiom: str | None


def verbs_of_build(connection: Connection, build_id: int) -> list[str]:
    """Those that the build itself made entries of, even if editors have hidden them."""
    query = """SELECT lemma FROM lexbuild.lemma_count
               WHERE build_id = %(build)s AND pos = 'VERB' AND is_entry"""
    return read_column(connection, query, build=build_id)


def unfitted_dictionaries(connection: Connection, build_id: int) -> list[str]:
    """Those with which no verb of a build has been compared."""
    query = """SELECT name FROM lexbuild.dictionary WHERE NOT EXISTS (
                   SELECT FROM lexbuild.dictionary_fit
                   WHERE build_id = %(build)s AND dictionary_id = dictionary.id)"""
    return read_column(connection, query, build=build_id)


def read_encoded_lines(connection: Connection, build_id: int, lemma: str) -> list[EncodedLine]:
    query = f"""SELECT sentence_id, span_start, span_end, frame, idiom FROM lexbuild.verb_use
                WHERE {_OF_THE_VERB} AND sense_id IS NOT NULL ORDER BY sentence_id, span_start"""
    return [
        EncodedLine(occurrence_in(row), frame=row["frame"], idiom=row["idiom"])
        for row in read_rows(connection, query, build=build_id, lemma=lemma)
    ]


def _line_format(senses: int) -> Struct:
    """An occurrence, and then its fit to each sense in half precision."""
    return Struct(f"<qhh{senses}e")


def write_fits(
    connection: Connection,
    build_id: int,
    lemma: str,
    fits: VerbFits,
    *,
    attested_ids: Sequence[str],
    text_ids: Sequence[int],
) -> None:
    line_format = _line_format(len(fits.outside_ids))
    packed = b"".join(line_format.pack(*line, *row) for line, row in fits.by_line.items())
    statement = """
        INSERT INTO lexbuild.dictionary_fit
            (build_id, lemma, dictionary_id, outside_ids, attested_ids, text_ids, lines, fits)
        SELECT %(build)s, %(lemma)s, id, %(ids)s, %(attested)s, %(texts)s, %(lines)s, %(fits)s
        FROM lexbuild.dictionary WHERE name = %(name)s"""
    execute(
        connection,
        statement,
        build=build_id,
        lemma=lemma,
        name=fits.dictionary,
        ids=list(fits.outside_ids),
        attested=list(attested_ids),
        texts=list(text_ids),
        lines=len(fits.by_line),
        fits=packed,
    )


def read_fits(connection: Connection, build_id: int, lemma: str) -> dict[str, VerbFits]:
    """By the name of the dictionary."""
    query = f"""SELECT name, outside_ids, fits FROM lexbuild.dictionary_fit
                JOIN lexbuild.dictionary ON dictionary.id = dictionary_id WHERE {_OF_THE_VERB}"""
    by_name = {}
    for row in read_rows(connection, query, build=build_id, lemma=lemma):
        lines = _line_format(len(row["outside_ids"])).iter_unpack(row["fits"])
        by_line = {
            Occurrence(sentence_id, start, end): fits for sentence_id, start, end, *fits in lines
        }
        by_name[row["name"]] = VerbFits(row["name"], row["outside_ids"], by_line)
    return by_name


def dictionary_text_ids(connection: Connection, sentence_ids: list[int]) -> list[int]:
    """Those of these ids that are of glosses or examples which a kept build was compared with."""
    query = """SELECT unnest(text_ids) FROM lexbuild.dictionary_fit
               INTERSECT SELECT unnest(%(ids)s::bigint[])"""
    return read_column(connection, query, ids=sentence_ids)


def read_lines_of_senses(
    connection: Connection, build_id: int, lemma: str
) -> dict[int, list[Occurrence]]:
    """For each of a verb's senses that is not rejected."""
    query = f"""SELECT sense_id FROM lexbuild.verb_sense
                WHERE {_OF_THE_VERB} AND status <> 'rejected'"""
    lines: dict[int, list[Occurrence]] = {
        sense_id: [] for sense_id in read_column(connection, query, build=build_id, lemma=lemma)
    }
    query = f"""SELECT sense_id, sentence_id, span_start, span_end FROM lexbuild.current_use
                WHERE {_OF_THE_VERB} AND sense_id IS NOT NULL AND NOT excluded"""
    for row in read_rows(connection, query, build=build_id, lemma=lemma):
        if row["sense_id"] in lines:
            lines[row["sense_id"]].append(occurrence_in(row))
    return lines


def replace_links(
    connection: Connection,
    build_id: int,
    lemma: str,
    links: Iterable[SenseLink],
    missing: Mapping[str, Sequence[UnlinkedSense]],
) -> None:
    """`missing` goes by the name of the dictionary."""
    for table in ("sense_link", "missing_sense"):
        statement = f"DELETE FROM lexbuild.{table} WHERE {_OF_THE_VERB}"
        execute(connection, statement, build=build_id, lemma=lemma)
    verb = {"build_id": build_id, "lemma": lemma}
    copy_named(connection, dictionary_tables.sense_link, (vars(link) | verb for link in links))
    rows = (
        {**sense._asdict(), **verb, "dictionary": name}
        for name, senses in missing.items()
        for sense in senses
    )
    copy_named(connection, dictionary_tables.missing_sense, rows)


def read_links(connection: Connection, lemma: str) -> dict[int, list[SenseLink]]:
    """By sense id: confirmed ones first, then each dictionary's best, and then the others."""
    query = f"""SELECT {_LINK} FROM lexicon.sense_link WHERE lemma = %(lemma)s
                ORDER BY confirmed DESC, rank, score DESC, dictionary"""
    by_sense = defaultdict(list)
    for link in read_records(connection, SenseLink, query, lemma=lemma):
        by_sense[link.sense_id].append(link)
    return dict(by_sense)
