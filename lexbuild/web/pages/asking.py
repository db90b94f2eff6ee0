"""The form that asks the concordance by structure, with choices in the place of a notation."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from lexbuild.errors import LexbuildError
from lexbuild.lookup.concordance import Concordance
from lexbuild.model.conditions import ANY_SLOT, SlotCondition
from lexbuild.model.headword import VERB
from lexbuild.model.supersenses import FINE
from lexbuild.model.typed_text import split_items
from lexbuild.store.builds import require_published
from lexbuild.store.corpora import list_corpora
from lexbuild.store.entries import read_frame_names
from lexbuild.store.line_filters import LineFilters, slot_conditions
from lexbuild.store.sketches import count_filled_slots, read_voices
from lexbuild.store.spread import list_facet_values
from lexbuild.web.pages.common import PosInPath, reading, require_outline, typed_headword
from lexbuild.web.parameters import takes_any_parameter
from lexbuild.web.rendering import address, redirect, render
from lexbuild.web.sent_form import SentForm

router = APIRouter()

_BLANK_CONDITIONS = 2
_VALUES_SUGGESTED = 200
_OWN_FIELDS = (
    "slot",
    "filler",
    "supersense",
    "where",
    "frame",
    "voice",
    "corpus",
    "facet",
    "value",
)


@router.get("/ask/{pos}/{lemma:path}")
def ask_form(
    request: Request, pos: PosInPath, lemma: str, typed: Annotated[LineFilters, Depends()]
) -> Response:
    with reading(request) as connection:
        entry = require_outline(connection, typed_headword(lemma, pos))
        filters = Concordance(connection, entry.headword).understand(typed)
        build_id = require_published(connection).id
        filled = count_filled_slots(connection, build_id, entry.headword)
        frames = read_frame_names(connection, entry.lemma) if entry.pos == VERB else []
        voices = read_voices(connection, build_id, entry.headword)
        corpora = [corpus.name for corpus in list_corpora(connection)]
        facets = list_facet_values(connection, limit=_VALUES_SUGGESTED)
    conditions = slot_conditions(filters, entry.pos)
    slots = sorted(filled, key=lambda slot: (-filled[slot], slot))
    return render(
        request,
        "ask.html",
        entry=entry,
        filters=filters,
        kept={name: value for name, value in asdict(filters).items() if _is_kept(name, value)},
        conditions=conditions + [SlotCondition(slot="")] * _BLANK_CONDITIONS,
        slots=slots,
        supersenses=FINE,
        frames=frames,
        voices=voices,
        corpora=corpora,
        facets=facets,
    )


def _is_kept(name: str, value: object) -> bool:
    """The form hands on the filters that it has no field for."""
    return bool(value) and name not in _OWN_FIELDS


@router.get("/asked/{pos}/{lemma:path}", dependencies=[Depends(takes_any_parameter)])
def open_concordance(request: Request, pos: PosInPath, lemma: str) -> Response:
    sent = SentForm(request.query_params.multi_items())
    conditions = [_condition(sent, row) for row in sent.under("slot.")]
    filters = {name: value for name, value in sent.items() if "." not in name}
    filters["where"] = "; ".join(str(condition) for condition in conditions if condition)
    if not sent.text("value"):
        filters.pop("facet", None)
    return redirect(request, address("", f"/concordance/{pos}", lemma, **filters))


def _condition(sent: SentForm, row: str) -> SlotCondition | None:
    """None for a row that was left blank."""
    slot, supersense = sent.text(f"slot.{row}"), sent.text(f"supersense.{row}")
    typed = sent.text(f"fillers.{row}")
    if set(typed) & set(";=[]"):
        raise LexbuildError(f"{typed!r} is not a word. Put a comma between two words.")
    fillers = tuple(split_items(typed.replace("|", ","), ","))
    if not (slot or fillers or supersense):
        return None
    absent = sent.answer(f"has.{row}") is False
    return SlotCondition(slot or ANY_SLOT, fillers, supersense, absent)
