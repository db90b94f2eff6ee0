"""What the published lexicon has and a dictionary lacks, and the reverse."""

from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.model.dictionaries import Gap
from lexbuild.store.statements import read_records

_EXAMPLES = 2
_FEW_LINES = 10
"""A sense with so many lines counts for half as much evidence as a very frequent one."""

_PUBLISHED = "(SELECT id FROM lexbuild.published)"
_DICTIONARY = "(SELECT id FROM lexbuild.dictionary WHERE name = %(name)s)"
_OUTSIDE = f"(SELECT * FROM lexbuild.outside_sense WHERE dictionary_id = {_DICTIONARY}) outside"


def _examples(condition: str) -> str:
    return f"""ARRAY(SELECT sentence FROM lexicon.example WHERE {condition}
                     ORDER BY example.rank, frame_rank, sense_id LIMIT {_EXAMPLES})"""


class CorpusFrame(NamedTuple):
    lemma: str
    frame: str
    frequency: int
    accepted: bool
    """False for one that was seen, but not taken for valency."""
    examples: list[str]


class ListedFrame(NamedTuple):
    lemma: str
    frame: str
    outside_id: str
    verb_frequency: int
    examples: list[str]


def missing_senses(connection: Connection, name: str) -> list[Gap]:
    query = f"""
        SELECT 'missing sense' AS kind, sense.lemma, coalesce(gloss, label) AS description,
               greatest(lines, round(share * frequency))::int AS occurrences, sense.sense_id,
               round(chance::numeric, 2)::float AS score, nearest_gloss,
               {_examples("example.sense_id = sense.sense_id")} AS examples
        FROM lexbuild.missing_sense missing
        JOIN lexicon.verb_sense sense USING (lemma, sense_id)
        JOIN lexicon.entry ON (entry.lemma, pos) = (sense.lemma, 'VERB')
        WHERE build_id = {_PUBLISHED} AND dictionary = %(name)s
        ORDER BY chance * lines / (lines + {_FEW_LINES}) DESC, sense.sense_id"""
    return read_records(connection, Gap, query, name=name)


def missing_verbs(connection: Connection, name: str) -> list[Gap]:
    query = f"""
        SELECT 'missing verb' AS kind, lemma, NULL AS description, frequency AS occurrences,
               {_examples("example.sense_id = first_sense")} AS examples
        FROM lexicon.entry
        LEFT JOIN (SELECT lemma, sense_id AS first_sense FROM lexicon.verb_sense WHERE rank = 1)
            sense USING (lemma)
        WHERE pos = 'VERB' AND frequency > 0
          AND NOT EXISTS (SELECT FROM {_OUTSIDE} WHERE headword = lemma)
          AND NOT EXISTS (SELECT FROM {_OUTSIDE} WHERE verb = lemma)
        ORDER BY frequency DESC, lemma COLLATE "C" """
    return read_records(connection, Gap, query, name=name)


def unattested_senses(connection: Connection, name: str) -> list[Gap]:
    """Those that no sense is linked to, and that are the best fit of no line."""
    query = f"""
        SELECT 'unattested sense' AS kind, lemma, lines AS occurrences, outside_id,
               coalesce(gloss, array_to_string(frames, ', ')) AS description,
               examples[:{_EXAMPLES}] AS examples
        FROM lexbuild.dictionary_fit fit
        JOIN lexicon.entry USING (lemma)
        JOIN {_OUTSIDE} ON headword = lemma AND outside.dictionary_id = fit.dictionary_id
        WHERE build_id = {_PUBLISHED} AND pos = 'VERB'
          AND outside_id = ANY(outside_ids) AND outside_id <> ALL(attested_ids)
          AND NOT EXISTS (
              SELECT FROM lexicon.sense_link link
              WHERE (link.lemma, link.dictionary, link.outside_id)
                  = (fit.lemma, %(name)s, outside.outside_id))
        ORDER BY lines DESC, lemma COLLATE "C", position"""
    return read_records(connection, Gap, query, name=name)


def unattested_verbs(connection: Connection, name: str) -> list[Gap]:
    """Those of which the corpus has no occurrence at all."""
    query = f"""
        SELECT DISTINCT ON (verb COLLATE "C") 'unattested verb' AS kind, verb AS lemma,
               gloss AS description, 0 AS occurrences, outside_id,
               examples[:{_EXAMPLES}] AS examples
        FROM {_OUTSIDE}
        WHERE headword = verb AND NOT EXISTS (
            SELECT FROM lexbuild.lemma_count
            WHERE build_id = {_PUBLISHED} AND (lemma, pos) = (verb, 'VERB'))
        ORDER BY verb COLLATE "C", position"""
    return read_records(connection, Gap, query, name=name)


def listed_frames(connection: Connection, name: str) -> list[ListedFrame]:
    """The dictionary's frames of the lexicon's verbs, those of the commonest verbs first."""
    query = f"""
        SELECT lemma, unnest(frames) AS frame, outside_id, frequency AS verb_frequency,
               examples[:{_EXAMPLES}] AS examples
        FROM {_OUTSIDE} JOIN lexicon.entry ON (lemma, pos) = (headword, 'VERB')
        ORDER BY frequency DESC, lemma COLLATE "C", position"""
    return read_records(connection, ListedFrame, query, name=name)


def corpus_frames(connection: Connection, lemmas: list[str]) -> list[CorpusFrame]:
    """The frames of these verbs outside their idioms, the commonest first."""
    query = f"""
        SELECT lemma, frame, frequency, accepted, coalesce(quoted.examples, '{{}}') AS examples
        FROM lexbuild.verb_frame
        LEFT JOIN (
            SELECT lemma, frame, (array_agg(sentence ORDER BY rank, sense_id))[:{_EXAMPLES}]
                AS examples
            FROM lexicon.example WHERE idiom IS NULL GROUP BY lemma, frame
        ) quoted USING (lemma, frame)
        WHERE build_id = {_PUBLISHED} AND lemma = ANY(%(lemmas)s) AND idiom IS NULL
          AND frequency > 0
        ORDER BY frequency DESC, lemma COLLATE "C", frame COLLATE "C" """
    return read_records(connection, CorpusFrame, query, lemmas=lemmas)
