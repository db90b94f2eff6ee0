"""Read what leads from one entry to others."""

from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.model.headword import Headword
from lexbuild.store.statements import read_records, read_rows, read_value

_ADJACENT = """
    SELECT lemma FROM lexicon.entry
    WHERE search_key {sign}= lexicon.search_key(%(lemma)s)
      AND (search_key, lemma) {sign} (lexicon.search_key(%(lemma)s), %(lemma)s) AND pos = %(pos)s
    ORDER BY search_key {direction}, lemma {direction} LIMIT 1"""


class SenseReference(NamedTuple):
    lemma: str
    sense_id: int


class ProposedReference(NamedTuple):
    """A sense that another sense is like, and does not refer to yet."""

    sense_id: int
    number: str
    target_id: int
    target_form: str
    target_number: str
    similarity: float
    meaning: str
    """The target's gloss, or else its label."""


class FilledSlot(NamedTuple):
    """A slot of a verb's sense, which some noun fills."""

    slot: str
    lemma: str
    """That of the verb."""
    sense_id: int
    sense_number: str
    frame: str
    idiom: str | None
    frequency: int
    log_dice: float


def previous_lemma(connection: Connection, headword: Headword) -> str | None:
    """That of the entry before it in the dictionary, of the same part of speech."""
    query = _ADJACENT.format(sign="<", direction="DESC")
    lemma: str | None = read_value(connection, query, **headword._asdict())
    return lemma


def next_lemma(connection: Connection, headword: Headword) -> str | None:
    query = _ADJACENT.format(sign=">", direction="ASC")
    lemma: str | None = read_value(connection, query, **headword._asdict())
    return lemma


def read_similar_senses(connection: Connection, lemma: str) -> dict[int, list[SenseReference]]:
    """By the id of each sense of a verb, the nearest senses of other verbs, the nearest first."""
    query = """SELECT sense_id, similar_id, similar_lemma FROM lexicon.similar_sense
               WHERE lemma = %(lemma)s ORDER BY similarity DESC"""
    similar: dict[int, list[SenseReference]] = {}
    for row in read_rows(connection, query, lemma=lemma):
        reference = SenseReference(lemma=row["similar_lemma"], sense_id=row["similar_id"])
        similar.setdefault(row["sense_id"], []).append(reference)
    return similar


def propose_references(connection: Connection, lemma: str) -> list[ProposedReference]:
    """For each sense of a verb in turn, the nearest first."""
    query = """
        SELECT sense.sense_id, sense.number, target.sense_id AS target_id,
               target.form AS target_form, target.number AS target_number, similarity,
               coalesce(target.gloss, target.label) AS meaning
        FROM lexicon.verb_sense sense
        JOIN lexicon.similar_sense link USING (lemma, sense_id)
        JOIN lexicon.verb_sense target ON target.sense_id = similar_id
        WHERE sense.lemma = %(lemma)s AND sense.status <> 'rejected'
          AND (sense.sense_id, similar_id) NOT IN (
              SELECT sense_id, target_id FROM lexicon.cross_reference WHERE lemma = %(lemma)s)
        ORDER BY sense.rank, similarity DESC, similar_id"""
    return read_records(connection, ProposedReference, query, lemma=lemma)


def read_slots_filled_by(connection: Connection, noun: str) -> list[FilledSlot]:
    """Each in the frame of its sense where the noun is commonest. The most typical come first."""
    query = """
        SELECT slot, lemma, sense_id, sense_number, frame, idiom, frequency, log_dice FROM (
            SELECT DISTINCT ON (slot, sense_id) filling.*, number AS sense_number
            FROM lexicon.slot_filler filling JOIN lexicon.verb_sense USING (sense_id)
            WHERE filler = %(noun)s AND slot !~ '^[xc]comp'
            ORDER BY slot, sense_id, frequency DESC, frame_rank) best
        ORDER BY frequency = 1, log_dice DESC, lemma"""
    return read_records(connection, FilledSlot, query, noun=noun)
