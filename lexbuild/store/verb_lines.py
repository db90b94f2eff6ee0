"""What the corpus says about the verbs and lines that an editor corrects."""

from collections.abc import Collection

from sqlalchemy import Connection

from lexbuild.model.frames import FrameKey
from lexbuild.model.sentence import Occurrence
from lexbuild.store.statements import read_column, read_mapping, read_records, read_rows, read_value

# The sentences of the documents that a build read. A file that is in two corpora counts once.
_LINKS_OF_BUILD = """(
    SELECT sentence_id, document_id FROM lexbuild.document_sentence
    JOIN lexbuild.document ON document.id = document_id
    WHERE source_id IN (
        SELECT min(id) FROM lexbuild.source
        WHERE loaded_after < %(build)s AND coalesce(withdrawn_after >= %(build)s, true)
        GROUP BY digest)
) link"""


def verb_written_as(connection: Connection, build_id: int | None, spelling: str) -> str | None:
    """The verb with this very lemma, or else the one that has it as a form, like *se souvenir*."""
    query = """
        SELECT lemma FROM lexbuild.entry
        WHERE build_id = %(build)s AND lemma = %(spelling)s AND pos = 'VERB'
        UNION ALL
        SELECT lemma FROM lexbuild.sense WHERE lemma = %(spelling)s
        UNION ALL
        SELECT lemma FROM lexbuild.verb_sense
        WHERE build_id = %(build)s AND form = %(spelling)s
          AND lemma = substring(%(spelling)s::text FROM '[ ''](.*)')
        LIMIT 1"""
    lemma: str | None = read_value(connection, query, build=build_id, spelling=spelling)
    return lemma


def verbs_of_build(connection: Connection, build_id: int) -> list[str]:
    """Those that have lines, or may have: hidden ones, and those that editors made, too."""
    query = """SELECT lemma FROM lexbuild.induced_verb WHERE build_id = %(build)s
               UNION SELECT lemma FROM lexbuild.entry WHERE build_id = %(build)s AND pos = 'VERB'"""
    return read_column(connection, query, build=build_id)


def registered_senses(connection: Connection, lemma: str) -> set[int]:
    query = "SELECT id FROM lexbuild.sense WHERE lemma = %(lemma)s"
    return set(read_column(connection, query, lemma=lemma))


def lines_in_corpus(
    connection: Connection, lemma: str, lines: Collection[Occurrence]
) -> set[Occurrence]:
    """Those of these lines that the loaded corpora give to the verb."""
    query = """
        SELECT sentence_id, span_start AS start, span_end AS end FROM lexbuild.occurrence
        WHERE sentence_id = ANY(%(ids)s::bigint[]) AND lemma = %(lemma)s AND pos = 'VERB'"""
    ids = [line.sentence_id for line in lines]
    return set(read_records(connection, Occurrence, query, ids=ids, lemma=lemma)) & set(lines)


def count_lines_by_frame(
    connection: Connection, build_id: int, lemma: str, frames: Collection[str]
) -> dict[FrameKey, dict[str, int]]:
    """How many of a build's lines have each of these frames in each voice, before any sense
    rereads them."""
    if not frames:
        return {}
    # A packed analysis has its frame at index 0, and its voice at index 4.
    query = """
        SELECT frame, idiom, coalesce(analysis::json ->> 4, 'active') AS voice, count(*) AS lines
        FROM (
            SELECT CASE WHEN sense_id IS NULL THEN frame ELSE analysis::json ->> 0 END AS frame,
                   idiom, analysis
            FROM lexbuild.verb_use WHERE build_id = %(build)s AND lemma = %(lemma)s) line
        WHERE frame = ANY(%(frames)s::text[]) GROUP BY frame, idiom, voice"""
    counts: dict[FrameKey, dict[str, int]] = {}
    for row in read_rows(connection, query, build=build_id, lemma=lemma, frames=list(frames)):
        counts.setdefault(FrameKey(row["frame"], row["idiom"]), {})[row["voice"]] = row["lines"]
    return counts


def documents_by_sentence(
    connection: Connection, build_id: int | None, sentence_ids: Collection[int]
) -> dict[int, list[int]]:
    """The documents that have each sentence. One that the build did not read is left out."""
    query = f"""
        SELECT sentence_id, array_agg(document_id) FROM {_LINKS_OF_BUILD}
        WHERE sentence_id = ANY(%(ids)s::bigint[]) GROUP BY sentence_id"""
    return read_mapping(connection, query, build=build_id, ids=list(sentence_ids))


def documents_of_verb(
    connection: Connection, build_id: int | None, lemma: str, without: Collection[Occurrence]
) -> set[int]:
    """The documents in which the build found the verb, in other lines than these."""
    query = f"""
        SELECT DISTINCT document_id
        FROM lexbuild.occurrence JOIN {_LINKS_OF_BUILD} USING (sentence_id)
        WHERE lemma = %(lemma)s AND pos = 'VERB'
          AND lexbuild.occurrence_id(sentence_id, span_start, span_end)
              NOT IN (SELECT unnest(%(without)s::text[]))"""
    ids = [line.id for line in without]
    return set(read_column(connection, query, build=build_id, lemma=lemma, without=ids))
