"""The concordance of an entry."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Request, Response

from lexbuild.lookup.concordance import Concordance
from lexbuild.store.concordance import LineOrder
from lexbuild.store.line_filters import LineFilters
from lexbuild.web.all_found import MOST_LINES, as_query_string
from lexbuild.web.numbering import NUMBERING, keep_numbers
from lexbuild.web.pages.common import (
    PAGE_SIZE,
    PageNumber,
    PosInPath,
    reading,
    require_outline,
    typed_headword,
)
from lexbuild.web.rendering import redirect, render
from lexbuild.web.site import ENCODING, Editor, Here

router = APIRouter()

_ASSIGNED_AT_ONCE = 200


@router.get("/concordance/{pos}/{lemma:path}")
def concordance_page(
    request: Request,
    pos: PosInPath,
    lemma: str,
    typed: Annotated[LineFilters, Depends()],
    order: LineOrder = "sample",
    page: PageNumber = 1,
    numbering: Annotated[str, Query(pattern=NUMBERING)] = "",
) -> Response:
    with reading(request) as connection:
        entry = require_outline(connection, typed_headword(lemma, pos))
        concordance = Concordance(connection, entry.headword)
        filters = concordance.understand(typed)
        lines = concordance.page(filters, order, number=page, size=PAGE_SIZE)
    entry, numbering = keep_numbers(entry, numbering)
    return render(
        request,
        "concordance.html",
        entry=entry,
        page=lines,
        filters=filters,
        conditions=filters.where.split("; ") if filters.where else [],
        filters_as_text=as_query_string(filters),
        most_lines=MOST_LINES,
        order=order,
        numbering=numbering,
        has_excluded_lines=concordance.has_excluded_lines,
        assigned_at_once=_ASSIGNED_AT_ONCE,
    )


@router.post("/assign", dependencies=[ENCODING])
def assign_senses(
    request: Request,
    site: Here,
    _: Editor,
    lemma: Annotated[str, Form()],
    back: Annotated[str, Form()] = "/",
) -> Response:
    site.lexicon.assign_senses(lemma, _ASSIGNED_AT_ONCE)
    return redirect(request, back)
