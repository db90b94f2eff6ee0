"""The pages of verbs and nouns, and the parts of them that load afterwards."""

from fastapi import APIRouter, Depends, Request, Response

from lexbuild.lookup.spread import read_spread
from lexbuild.lookup.surroundings import read_surroundings
from lexbuild.model.headword import NOUN, VERB, Headword
from lexbuild.own_fields import read_own_fields
from lexbuild.store.entries import find_hidden_entry
from lexbuild.tagging.sense_map import map_senses
from lexbuild.web.pages.common import (
    PosInPath,
    queue_filters,
    reading,
    require_outline,
    typed_headword,
)
from lexbuild.web.rendering import render
from lexbuild.web.site import Here, in_turn

router = APIRouter()

_SIMILAR_NOUNS = 16


async def _place_in_queue(review: str = "", priority: str = "") -> None:
    """Declares what the bar above a verb needs, to lead on through the review queue."""


@router.get("/verb/{lemma:path}", dependencies=[Depends(_place_in_queue), Depends(queue_filters)])
def verb_page(request: Request, lemma: str) -> Response:
    return _entry_page(request, typed_headword(lemma, VERB), "verb.html")


@router.get("/noun/{lemma:path}")
def noun_page(request: Request, lemma: str) -> Response:
    return _entry_page(request, typed_headword(lemma, NOUN), "noun.html")


@router.get("/spread/{pos}/{lemma:path}", dependencies=[in_turn("spread", at_once=2)])
def spread(request: Request, pos: PosInPath, lemma: str) -> Response:
    with reading(request) as connection:
        entry = require_outline(connection, typed_headword(lemma, pos))
        facets = read_spread(connection, entry.headword)
    return render(request, "spread.html", entry=entry, facets=facets)


@router.get("/map/{lemma:path}", dependencies=[in_turn("map", at_once=2)])
def sense_map(request: Request, site: Here, lemma: str) -> Response:
    with reading(request) as connection:
        verb = require_outline(connection, typed_headword(lemma, VERB))
        dots = map_senses(connection, site.lexicon.model(connection), verb.lemma)
    return render(request, "map.html", entry=verb, dots=dots)


@router.get("/similar-nouns/{lemma:path}", dependencies=[in_turn("similar nouns", at_once=2)])
def similar_nouns(request: Request, site: Here, lemma: str) -> Response:
    with reading(request) as connection:
        noun = require_outline(connection, typed_headword(lemma, NOUN))
    signatures = site.signatures()
    nouns = signatures.nearest_to_noun(noun.lemma, _SIMILAR_NOUNS) if signatures else []
    return render(request, "similar_nouns.html", entry=noun, nouns=nouns)


def _entry_page(request: Request, headword: Headword, template: str) -> Response:
    with reading(request) as connection:
        around = read_surroundings(connection, headword)
        if around is None:
            hidden = find_hidden_entry(connection, headword)
            return render(request, "no_entry.html", 404, entry=headword, hidden=hidden)
    own_fields = read_own_fields(request.app.state.site.lexicon.home.settings_file)
    return render(request, template, entry=around.entry, around=around, own_fields=own_fields)
