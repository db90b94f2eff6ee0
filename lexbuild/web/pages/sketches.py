"""The word sketch of an entry, alone or beside another."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.lookup.entries import look_up
from lexbuild.lookup.sketches import USUAL_LIMIT, Side, read_sketches
from lexbuild.model.entry import Entry
from lexbuild.store.builds import require_published
from lexbuild.store.entries import read_outline
from lexbuild.store.sketches import count_lines_by_sense
from lexbuild.web.pages.common import PosInPath, reading, require_outline, typed_headword
from lexbuild.web.rendering import render

router = APIRouter()

SenseId = Annotated[int | None, Query(ge=1, lt=2**31)]


@router.get("/sketch/{pos}/{lemma:path}")
def sketch_page(
    request: Request,
    pos: PosInPath,
    lemma: str,
    sense: SenseId = None,
    other: Annotated[str, Query(max_length=200)] = "",
    other_sense: SenseId = None,
    limit: Annotated[int, Query(ge=1, le=500)] = USUAL_LIMIT,
) -> Response:
    error = None
    with reading(request) as connection:
        entry = require_outline(connection, typed_headword(lemma, pos))
        sides = [Side(entry, sense)]
        if other.strip():
            try:
                sides.append(Side(_entry_beside(connection, entry, other), other_sense))
            except LexbuildError as refusal:
                error = refusal.page_message
        sketches = read_sketches(connection, sides, limit)
        coverage = _coverage(connection, sides)
    relations = sketches[0].relations
    return render(
        request,
        "sketch.html",
        400 if error else 200,
        entry=entry,
        other=sides[1].entry if sides[1:] else None,
        sketches=sketches,
        places=[place for place, relation in enumerate(relations) if relation.collocations],
        coverage=coverage,
        limit=limit,
        error=error,
    )


def _coverage(connection: Connection, sides: list[Side]) -> list[tuple[Entry, int]]:
    """Each verb of which one sense is shown, with the number of its lines that have any sense."""
    build_id = require_published(connection).id
    verbs = {side.entry.lemma: side.entry for side in sides if side.sense_id}
    return [
        (verb, sum(count_lines_by_sense(connection, build_id, lemma).values()))
        for lemma, verb in verbs.items()
    ]


def _entry_beside(connection: Connection, entry: Entry, typed: str) -> Entry:
    """The entry that was typed, which must have the same part of speech."""
    exact = read_outline(connection, typed_headword(typed, entry.pos))
    if exact is not None:
        return exact
    for found in look_up(connection, typed):
        if found.pos == entry.pos:
            return found
    raise LexbuildError(f"The lexicon has no {entry.pos.lower()} {typed!r}.")
