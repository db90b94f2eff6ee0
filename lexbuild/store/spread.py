"""Count an entry's lines by the documents that they are in."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.model.headword import Headword
from lexbuild.store.concordance import LINES
from lexbuild.store.line_filters import FACETS
from lexbuild.store.statements import read_mapping, read_records, read_rows


class LineGroup(NamedTuple):
    """The lines that have the same sense and are in the same documents."""

    document_ids: list[int]
    sense_id: int | None
    frequency: int


class FacetValue(NamedTuple):
    """One thing that is known of a document, such as that its genre is fiction."""

    facet: str
    value: str


def count_lines_by_document(
    connection: Connection, build_id: int, headword: Headword
) -> list[LineGroup]:
    query = f"""
        SELECT document_ids, sense_id, count(*) AS frequency FROM (
            SELECT sense_id, ARRAY(SELECT document_id FROM lexbuild.document_sentence link
                                   WHERE link.sentence_id = line.sentence_id) AS document_ids
            FROM ({LINES[headword.pos]}) line WHERE NOT excluded) located
        GROUP BY document_ids, sense_id"""
    return read_records(connection, LineGroup, query, build=build_id, lemma=headword.lemma)


def describe_documents(connection: Connection, ids: Collection[int]) -> dict[int, list[FacetValue]]:
    """Each document's corpus, name and metadata, by its id."""
    query = f"{FACETS} WHERE document.id = ANY(%(ids)s::int[])"
    described: dict[int, list[FacetValue]] = {document_id: [] for document_id in ids}
    for row in read_rows(connection, query, ids=list(ids)):
        described[row["document_id"]].append(FacetValue(row["facet"], row["value"]))
    return described


def list_facet_values(connection: Connection, limit: int) -> dict[str, list[str]]:
    """The keys of the documents' metadata, each with its commonest values. Names come last."""
    query = f"""
        SELECT facet, (array_agg(value ORDER BY documents DESC, value))[:%(limit)s]
        FROM (SELECT facet, value, count(*) AS documents FROM ({FACETS}) described
              WHERE facet <> 'corpus' GROUP BY facet, value) counted
        GROUP BY facet ORDER BY facet = 'document', facet"""
    return read_mapping(connection, query, limit=limit)
