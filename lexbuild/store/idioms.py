"""Look through a build's lines for an editor's idiom, and keep what was found.

An entry is drafted again at every decision, and its verb may have a hundred thousand lines. So each
idiom is looked for once in each build.
"""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection

from lexbuild.model.analysis import Analysis
from lexbuild.model.sentence import Occurrence
from lexbuild.store.idiom_tables import idiom_search
from lexbuild.store.statements import copy_named, read_mapping, read_records, read_value

_OF_THE_VERB = "build_id = %(build)s AND lemma = %(lemma)s"
_LINES = f"""SELECT sentence_id, span_start AS start, span_end AS end FROM lexbuild.verb_use
             WHERE {_OF_THE_VERB}"""


def lines_of_induced_idioms(
    connection: Connection, build_id: int, lemma: str, forms: Collection[str]
) -> list[Occurrence]:
    query = f"{_LINES} AND idiom = ANY(%(forms)s::text[])"
    return read_records(
        connection, Occurrence, query, build=build_id, lemma=lemma, forms=list(forms)
    )


def lines_with_any_word(
    connection: Connection, build_id: int, lemma: str, words: Collection[str]
) -> list[Occurrence]:
    """Those whose sentence has one of these in a form or a lemma. With no word, all of them."""
    query = f"""
        {_LINES} AND EXISTS (
            SELECT FROM lexbuild.sentence, unnest(%(words)s::text[]) word
            WHERE id = sentence_id AND strpos(lexbuild.lower_case(tokens), word) > 0)"""
    return read_records(
        connection, Occurrence, query, build=build_id, lemma=lemma, words=list(words) or [""]
    )


def read_search(
    connection: Connection, build_id: int, lemma: str, sought: str
) -> dict[Occurrence, Analysis] | None:
    """None if that search has not been made in this build."""
    query = f"SELECT lines FROM lexbuild.idiom_search WHERE {_OF_THE_VERB} AND sought = %(sought)s"
    lines = read_value(connection, query, build=build_id, lemma=lemma, sought=sought)
    if lines is None:
        return None
    return {Occurrence.parse(name): Analysis.unpack(packed) for name, packed in lines.items()}


def write_search(
    connection: Connection,
    build_id: int,
    lemma: str,
    sought: str,
    found: Mapping[Occurrence, Analysis],
) -> None:
    lines = {occurrence.id: analysis.pack() for occurrence, analysis in found.items()}
    row = {"build_id": build_id, "lemma": lemma, "sought": sought, "lines": lines}
    copy_named(connection, idiom_search, [row])


def read_idiom_kinds(connection: Connection, build_id: int | None, lemma: str) -> dict[str, str]:
    """The kind of each idiom that a verb's entry lists, by its form."""
    query = f"""SELECT DISTINCT idiom, idiom_kind FROM lexbuild.verb_frame
                WHERE {_OF_THE_VERB} AND accepted AND idiom IS NOT NULL ORDER BY idiom"""
    return read_mapping(connection, query, build=build_id, lemma=lemma)
