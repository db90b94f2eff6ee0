"""Find an entry's lines by their structure, for programs."""

from dataclasses import dataclass

from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.lookup.concordance import Concordance
from lexbuild.lookup.entries import look_up
from lexbuild.model.typed_text import parse_pos
from lexbuild.store.builds import require_published
from lexbuild.store.concordance import ConcordanceLine, LineOrder
from lexbuild.store.line_filters import LineFilters
from lexbuild.store.paging import Page


@dataclass(frozen=True)
class FoundLine:
    """A line of the concordance. Its text is empty if its corpus has been removed."""

    occurrence_id: str
    sense_id: int | None
    frame: str | None
    left_context: str
    keyword: str
    right_context: str
    corpus: str | None
    document: str | None


def find_lines(
    connection: Connection,
    lemma: str,
    pos: str | None,
    typed: LineFilters,
    order: LineOrder = "sample",
    *,
    number: int = 1,
    size: int,
) -> Page[FoundLine]:
    """Without `pos`, a verb is preferred to a noun."""
    require_published(connection)
    entries = look_up(connection, lemma)
    if pos:
        entries = [entry for entry in entries if entry.pos == parse_pos(pos)]
    if not entries:
        raise LexbuildError(f"The lexicon has no {(pos or '').lower()} {lemma!r}.")
    concordance = Concordance(connection, entries[0].headword)
    page = concordance.page(concordance.understand(typed), order, number=number, size=size)
    return Page([_found(line) for line in page.items], page.total, page.number, page.size)


def _found(line: ConcordanceLine) -> FoundLine:
    text, word = line.sentence or "", line.occurrence
    return FoundLine(
        occurrence_id=word.id,
        sense_id=line.sense_id,
        frame=line.frame,
        left_context=text[: word.start],
        keyword=text[word.start : word.end],
        right_context=text[word.end :],
        corpus=line.corpus,
        document=line.document,
    )
