"""The JSON API. It only reads."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel

from lexbuild.errors import LexbuildError
from lexbuild.lookup.browsing import Listing, browse
from lexbuild.lookup.entries import look_up
from lexbuild.lookup.found_lines import FoundLine, find_lines
from lexbuild.lookup.search import search
from lexbuild.lookup.sketches import USUAL_LIMIT, sketch_words
from lexbuild.model.entry import Entry
from lexbuild.model.headword import PartOfSpeech
from lexbuild.model.sketch import Sketch
from lexbuild.store.browsing import EntryOrder
from lexbuild.store.concordance import LineOrder
from lexbuild.store.line_filters import LineFilters
from lexbuild.tagging.similar import Neighbour
from lexbuild.web.pages.common import PAGE_SIZE, PageNumber, reading
from lexbuild.web.pages.entry_filters import BrowseFilters
from lexbuild.web.pages.finding import SearchText
from lexbuild.web.pages.sentences import LONGEST_TEXT
from lexbuild.web.pages.sketches import SenseId
from lexbuild.web.parameters import check_api_parameters
from lexbuild.web.site import ENCODING, Here


class Refusal(BaseModel):
    error: str


class ListedEntry(BaseModel):
    lemma: str
    pos: PartOfSpeech
    frequency: int
    status: str
    assignee: str | None
    summary: list[str]


class PageOfEntries(BaseModel):
    total: int
    pages: int
    page: int
    entries: list[ListedEntry]


class PageOfLines(BaseModel):
    total: int
    pages: int
    page: int
    lines: list[FoundLine]


class FoundEntry(BaseModel):
    lemma: str
    pos: PartOfSpeech
    frequency: int
    form: str | None
    exact: bool


def _refusal(meaning: str) -> dict[str, Any]:
    return {"model": Refusal, "description": meaning}


# This only describes the scheme. The gate has checked the token before any route is reached.
_BEARER = HTTPBearer(auto_error=False, description="The workbench's key, or an account's token.")

router = APIRouter(
    prefix="/api",
    dependencies=[Depends(_BEARER), Depends(check_api_parameters)],
    responses={
        400: _refusal("A parameter is unknown or not valid, or no lexicon has been built."),
        401: _refusal("The key or token is missing or wrong."),
        # With this, FastAPI leaves out its own 422, which is never sent.
        "4XX": _refusal("Any other refusal, such as 421 for a host name that is not served."),
        503: _refusal("The database did not answer."),
    },
)

Limit = Annotated[int, Query(ge=1, le=500)]


@router.get("/entries", response_model=PageOfEntries)
def list_entries(
    request: Request,
    filters: BrowseFilters,
    order: EntryOrder = "frequency",
    page: PageNumber = 1,
    limit: Limit = PAGE_SIZE,
) -> dict[str, Any]:
    """A page of entries. It takes the filters of the page Browse, under the same names."""
    with reading(request) as connection:
        listing = browse(connection, filters, order, number=page, size=limit)
    found = listing.page
    # A program that pages until there is no more must not be given the last page again.
    entries = _listing_as_json(listing) if found.number == page else []
    return {"total": found.total, "pages": found.last, "page": page, "entries": entries}


def _listing_as_json(listing: Listing) -> list[dict[str, Any]]:
    return [
        {
            "lemma": entry.lemma,
            "pos": entry.pos,
            "frequency": entry.frequency,
            "status": entry.status,
            "assignee": entry.assignee,
            "summary": listing.summaries.get(entry.headword, []),
        }
        for entry in listing.page.items
    ]


@router.get(
    "/entries/{lemma:path}",
    response_model=list[Entry],
    responses={404: _refusal("The lexicon has no such entry.")},
)
def read_entry(request: Request, lemma: str) -> JSONResponse:
    """The verb, the noun or both, as `lexbuild show --json` prints them."""
    with reading(request) as connection:
        try:
            return JSONResponse([asdict(entry) for entry in look_up(connection, lemma)])
        except LexbuildError as error:
            raise HTTPException(404, error.page_message) from None


@router.get("/sketch/{lemma:path}", response_model=list[Sketch])
def read_sketch(
    request: Request,
    lemma: str,
    other: str | None = None,
    pos: str | None = None,
    sense: SenseId = None,
    other_sense: SenseId = None,
    limit: Limit = USUAL_LIMIT,
) -> JSONResponse:
    """A word sketch, or two side by side, as `lexbuild sketch --json` prints them."""
    with reading(request) as connection:
        sketches = sketch_words(
            connection, lemma, other, pos=pos, sense=sense, other_sense=other_sense, limit=limit
        )
    return JSONResponse([asdict(sketch) for sketch in sketches])


@router.get("/concordance/{lemma:path}", response_model=PageOfLines)
def list_lines(
    request: Request,
    lemma: str,
    filters: Annotated[LineFilters, Depends()],
    pos: str | None = None,
    order: LineOrder = "sample",
    page: PageNumber = 1,
    limit: Limit = PAGE_SIZE,
) -> dict[str, Any]:
    """A page of an entry's lines. It takes the filters of the page Concordance."""
    with reading(request) as connection:
        found = find_lines(connection, lemma, pos, filters, order, number=page, size=limit)
    lines = found.items if found.number == page else []
    return {"total": found.total, "pages": found.last, "page": page, "lines": lines}


@router.get("/search", response_model=list[FoundEntry])
def search_entries(
    request: Request, site: Here, q: SearchText, limit: Limit = 10
) -> list[dict[str, Any]]:
    """The entries whose lemma, inflected form or expression starts so, whatever the accents."""
    forms = site.forms()
    with reading(request) as connection:
        return [match._asdict() for match in search(connection, forms, q)[:limit]]


@router.get("/neighbours", response_model=list[Neighbour], dependencies=[ENCODING])
def find_neighbours(
    site: Here,
    q: Annotated[str, Query(max_length=LONGEST_TEXT)],
    limit: Limit = 10,
    all_lemmas: bool = False,
) -> list[dict[str, Any]]:
    """The contexts nearest to an occurrence id, or to a sentence with one word in brackets."""
    neighbours = site.lexicon.similar(q, limit=limit, all_lemmas=all_lemmas)
    return [asdict(neighbour) for neighbour in neighbours]
