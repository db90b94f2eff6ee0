"""Keep the index of collocates in step with an editor's decisions."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from lexbuild.drafting.edits import Edits
from lexbuild.languages import Language
from lexbuild.lookup.line_analyses import LineAnalyser
from lexbuild.model.changes import CorrectOccurrence
from lexbuild.model.sentence import Occurrence
from lexbuild.store.collocates import (
    is_indexed,
    read_changed_lines,
    replace_collocates,
    retype_noun_filler,
)
from lexbuild.store.evidence import read_noun_types


@contextmanager
def updating_collocates(
    connection: Connection, build_id: int, edits: Edits, language: Language
) -> Iterator[None]:
    """After the block has stored a verb again, index anew the lines that may read otherwise."""
    if not is_indexed(connection, build_id):
        yield
        return
    before = read_changed_lines(connection, build_id, edits.lemma)
    yield
    after = read_changed_lines(connection, build_id, edits.lemma)
    lines = {changed.occurrence for changed in before ^ after}
    # A filler can be corrected, or that be undone, with no change to the line's frame.
    for decision in edits.history:
        if isinstance(decision.change, CorrectOccurrence):
            lines.add(Occurrence.parse(decision.change.occurrence))
    if lines:
        collocates = LineAnalyser(connection, build_id, edits, language).collocates(among=lines)
        replace_collocates(connection, build_id, edits.lemma, lines, collocates)


@contextmanager
def updating_noun_type(connection: Connection, build_id: int, noun: str) -> Iterator[None]:
    """After the block has stored a noun again, follow any change of its best supersense."""
    before = read_noun_types(connection, build_id, [noun]).get(noun, "")
    yield
    after = read_noun_types(connection, build_id, [noun]).get(noun, "")
    if after != before:
        retype_noun_filler(connection, build_id, noun, after)
