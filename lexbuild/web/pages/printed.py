"""An entry as the dictionary layout prints it. Its page loads this again after each decision."""

from dataclasses import replace

from fastapi import APIRouter, HTTPException, Request, Response

from lexbuild.exchange.html_templates import printed_entry
from lexbuild.model.entry import CrossReference, Verb
from lexbuild.own_fields import read_own_fields
from lexbuild.store.entries import read_entry
from lexbuild.web.pages.common import PosInPath, reading, typed_headword
from lexbuild.web.rendering import address, render
from lexbuild.web.site import Here

router = APIRouter()


@router.get("/printed/{pos}/{lemma:path}")
def printed(request: Request, site: Here, pos: PosInPath, lemma: str) -> Response:
    with reading(request) as connection:
        entry = read_entry(connection, typed_headword(lemma, pos))
    if entry is None:
        raise HTTPException(404, f"The lexicon has no {pos} {lemma!r}.")
    if isinstance(entry, Verb):
        entry = replace(entry, senses=[one for one in entry.senses if one.status != "rejected"])

    def link(target: CrossReference) -> str:
        page = address(request.scope["root_path"], "/verb", target.lemma)
        return f"{page}#sense-{target.sense_id}"

    article = printed_entry(
        entry,
        language=request.state.language,
        own_fields=read_own_fields(site.lexicon.home.settings_file),
        link=link,
        with_ids=False,  # The entry's page has given them to its own sections.
    )
    return render(request, "printed.html", entry=entry, article=article)
