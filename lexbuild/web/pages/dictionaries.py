"""The outside dictionaries, and what the corpus and each of them have that the other lacks."""

import csv
import io

from fastapi import APIRouter, Request, Response

from lexbuild.lookup.dictionary_gaps import GAP_COLUMNS, find_gaps, gap_rows, why_unlinked
from lexbuild.model.dictionaries import GAP_KINDS
from lexbuild.model.typed_text import one_line
from lexbuild.spreadsheets import as_text
from lexbuild.store.dictionaries import list_dictionaries, require_dictionary
from lexbuild.store.paging import page_of_list
from lexbuild.web.pages.common import PAGE_SIZE, PageNumber, reading
from lexbuild.web.rendering import render
from lexbuild.web.site import in_turn

router = APIRouter()

_COMPARING = in_turn("comparing", at_once=2)


@router.get("/dictionaries")
def dictionaries(request: Request) -> Response:
    with reading(request) as connection:
        listed = list_dictionaries(connection)
    return render(request, "dictionaries.html", dictionaries=listed)


@router.get("/dictionaries/compare", dependencies=[_COMPARING])
def compare(
    request: Request, name: str = "", kind: str = GAP_KINDS[0], page: PageNumber = 1
) -> Response:
    with reading(request) as connection:
        dictionary = require_dictionary(connection, one_line(name))
        gaps = find_gaps(connection, dictionary.name, kind)
        warning = why_unlinked(connection, dictionary.name)
    return render(
        request,
        "compare.html",
        dictionary=dictionary,
        kind=kind,
        kinds=GAP_KINDS,
        page=page_of_list(gaps, number=page, size=PAGE_SIZE),
        warning=warning,
    )


@router.get("/dictionaries/download", dependencies=[_COMPARING])
def download(request: Request, name: str = "") -> Response:
    with reading(request) as connection:
        gaps = find_gaps(connection, one_line(name))
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(GAP_COLUMNS)
    for row in gap_rows(gaps):
        writer.writerow([as_text(cell) if isinstance(cell, str) else cell for cell in row])
    # Spreadsheets read a file as UTF-8 only if it begins with a byte-order mark.
    return Response(
        table.getvalue().encode("utf-8-sig"),
        media_type="text/csv",
        headers={"Content-Disposition": 'attachment; filename="comparison.csv"'},
    )
