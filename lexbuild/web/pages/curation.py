"""Forms for decisions, and undo."""

from typing import Annotated
from urllib.parse import urlsplit

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from lexbuild.curation.conflicts import Conflict
from lexbuild.curation.service import Outcome
from lexbuild.drafting.edits import Edits
from lexbuild.errors import LexbuildError
from lexbuild.lookup.concordance import Concordance
from lexbuild.model import changes
from lexbuild.model.entry import Entry, Sense, SenseFrame, Verb
from lexbuild.model.frames import FrameKey
from lexbuild.model.supersenses import FINE, GROUPS
from lexbuild.store.decisions import read_history, version_of_entry
from lexbuild.store.entries import read_entry
from lexbuild.web.all_found import with_lines_found
from lexbuild.web.forms import FORMS
from lexbuild.web.history import tell
from lexbuild.web.pages.common import reading
from lexbuild.web.parameters import takes_any_parameter
from lexbuild.web.rendering import local_path, redirect, render
from lexbuild.web.sent_form import SentForm
from lexbuild.web.site import Editor, Here, Site, in_turn

router = APIRouter()

_DECIDING = in_turn("deciding", at_once=2)
_MOVES_SHOWN = 60


async def _sent(request: Request) -> SentForm:
    form = await request.form(max_files=0, max_fields=5000)
    return SentForm([(name, str(value).replace("\0", "")) for name, value in form.multi_items()])


async def _known(kind: str) -> str:
    if kind not in FORMS:
        raise HTTPException(404)
    return kind


Sent = Annotated[SentForm, Depends(_sent)]
FormName = Annotated[str, Depends(_known)]


@router.get("/decide/{kind}", dependencies=[Depends(takes_any_parameter)])
def open_form(request: Request, _: Editor, kind: FormName) -> Response:
    return _show_form(request, kind, SentForm(request.query_params.multi_items()))


@router.post("/decide/{kind}", dependencies=[_DECIDING])
def decide(request: Request, site: Here, editor: Editor, kind: FormName, sent: Sent) -> Response:
    form = FORMS[kind]
    is_preview = "preview" in sent
    try:
        wanted = form.read(_with_all_lines(site, sent))
        if not wanted:
            raise LexbuildError("Nothing was changed.")
        outcome = site.lexicon.decide(
            *wanted,
            author=editor.name,
            reason=sent.text("reason"),
            versions=form.versions_read(sent),
            preview=is_preview,
        )
    except Conflict as conflict:
        if conflict.decision is None:
            return _show_form(request, kind, sent, status=409, error=conflict.page_message)
        return _show_form(request, kind, sent, status=409, conflict=conflict)
    except LexbuildError as error:
        return _show_form(request, kind, sent, status=400, error=error.page_message)
    if is_preview:
        return _show_form(request, kind, sent, preview=outcome)
    return _go_back(request, sent, outcome)


def _with_all_lines(site: Site, sent: SentForm) -> SentForm:
    with site.snapshot() as connection:
        return with_lines_found(connection, sent)


@router.post("/undo", dependencies=[_DECIDING])
def undo(request: Request, site: Here, editor: Editor, sent: Sent) -> Response:
    decision_id = sent.number("decision") if "decision" in sent else None
    try:
        outcome = site.lexicon.undo(decision_id, author=editor.name)
    except Conflict as conflict:
        if conflict.decision is None:
            raise
        raise HTTPException(
            409,
            f"Nothing was recorded, as that would replace decision {conflict.decision.id}, by "
            f"{conflict.decision.author}: {tell(conflict.decision.change)}. Undo that one first, "
            "or make your change again in its form.",
        ) from None
    return _go_back(request, sent, outcome)


def _go_back(request: Request, sent: SentForm, outcome: Outcome) -> Response:
    """Return to the page that the form was opened from, which will say what was done."""
    back = urlsplit(local_path(sent.text("back")))
    done = f"done={outcome.decisions[0].batch_id}"
    query = f"{back.query}&{done}" if back.query else done
    return redirect(request, back._replace(query=query).geturl())


def _show_form(
    request: Request,
    kind: str,
    sent: SentForm,
    *,
    status: int = 200,
    error: str | None = None,
    conflict: Conflict | None = None,
    preview: Outcome | None = None,
) -> Response:
    """Show a form with the entry as it is now, and with whatever the editor had typed."""
    form = FORMS[kind]
    headword = sent.headword
    if headword.pos not in form.parts_of_speech:
        raise LexbuildError(f"The form {kind} is not for a {headword.pos.lower()}.")
    with reading(request) as connection:
        entry = read_entry(connection, headword)
        entry_version = version_of_entry(connection, headword)
        # A verb's history can be long, and only the form of a noun's classes needs one.
        history = read_history(connection, headword) if kind == "supersenses" else []
        ids = sent.getlist("line") or (preview.redistributed[:_MOVES_SHOWN] if preview else [])
        lines = Concordance(connection, headword).named(ids) if entry and ids else []
        settings_file = request.app.state.site.lexicon.home.settings_file
        choices = form.choices(connection, sent, settings_file) if form.choices else {}
    sense = _chosen_sense(entry, sent)

    version: int | str
    if conflict:
        # The editor is told of the other's work, so the form may now be sent over it.
        version = max(entry_version, conflict.version)
    elif "version" in sent:
        version = sent.text("version")
    elif sense and form.touches_one_sense:
        version = sense.version
    else:
        version = entry_version

    is_gone = (form.needs_entry and entry is None) or (form.needs_sense and sense is None)
    return render(
        request,
        "forms/gone.html" if is_gone else f"forms/{kind}.html",
        max(status, 404) if is_gone else status,
        kind=kind,
        sent=sent,
        entry=entry,
        sense=sense,
        frame=_chosen_frame(sense, sent),
        lines=lines,
        line_count=sent.number("found") if "found" in sent else len(lines),
        version=version,
        back=local_path(sent.text("back")),
        error=error,
        conflict=conflict,
        preview=preview,
        sense_fields=changes.SENSE_FIELDS,
        groups=GROUPS,
        types=FINE,
        # The scores cannot tell which classes were ticked: a coarse one leaves fine scores alone.
        decided_supersenses=Edits(headword.lemma, history).supersenses,
        **choices,
    )


def _chosen_sense(entry: Entry | None, sent: SentForm) -> Sense | None:
    if not isinstance(entry, Verb):
        return None
    senses = {str(sense.id): sense for sense in entry.senses}
    return senses.get(sent.text("sense"))


def _chosen_frame(sense: Sense | None, sent: SentForm) -> SenseFrame | None:
    if sense is None:
        return None
    frames = {frame.key: frame for frame in sense.frames}
    return frames.get(FrameKey(sent.text("frame"), sent.text("idiom") or None))
