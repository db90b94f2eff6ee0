"""The page that asks about a verb's least sure lines, one at a time."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from lexbuild.model.headword import VERB
from lexbuild.tagging.teaching import TaughtVerb
from lexbuild.web.numbering import NUMBERING, keep_numbers
from lexbuild.web.pages.common import reading, require_outline, typed_headword
from lexbuild.web.rendering import render
from lexbuild.web.site import Editor, Here, in_turn

router = APIRouter()

_LINES_SHOWN = 6


@router.get("/teach/{lemma:path}", dependencies=[in_turn("teaching", at_once=2)])
def teach_page(
    request: Request,
    site: Here,
    _: Editor,
    lemma: str,
    skipped: str = "",
    numbering: Annotated[str, Query(pattern=NUMBERING)] = "",
) -> Response:
    """`skipped` has the ids of the lines that the editor has passed over, parted by spaces."""
    with reading(request) as connection:
        entry = require_outline(connection, typed_headword(lemma, VERB))
        taught = TaughtVerb(connection, site.lexicon.model(connection), entry.lemma)
    entry, numbering = keep_numbers(entry, numbering)
    passed_over = set(skipped.split())
    doubts = [doubt for doubt in taught.doubts() if doubt.line.occurrence_id not in passed_over]
    return render(
        request,
        "teach.html",
        entry=entry,
        doubts=doubts[:_LINES_SHOWN],
        lines=taught.lines(),
        skipped=skipped,
        numbering=numbering,
    )
