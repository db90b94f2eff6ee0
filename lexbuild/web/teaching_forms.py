"""Read and fill the forms for idioms, and for teaching a verb its senses."""

from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from lexbuild.model import changes
from lexbuild.model.changes import Change
from lexbuild.model.idiom_changes import IDIOM_KINDS
from lexbuild.web.sent_form import SentForm


def add_idiom(sent: SentForm) -> list[Change]:
    change = changes.AddIdiom(
        sent.headword.lemma,
        form=sent.text("form"),
        gloss=sent.text("gloss") or None,
        kind=sent.changed("idiom_kind"),
    )
    return [change]


def edit_idiom(sent: SentForm) -> list[Change]:
    edited = {
        "form": sent.changed("form"),
        "gloss": sent.changed("gloss"),
        "kind": sent.changed("idiom_kind"),
        "status": sent.changed("status"),
    }
    if all(value is None for value in edited.values()):
        return []
    return [changes.EditIdiom(sent.headword.lemma, sent.text("idiom"), **edited)]


def choices_for_idiom(_connection: Connection, _sent: SentForm, _file: Path) -> dict[str, Any]:
    return {"idiom_kinds": IDIOM_KINDS}


def redistribute(sent: SentForm) -> list[Change]:
    return [changes.Redistribute(sent.headword.lemma)]


def answer(sent: SentForm) -> list[Change]:
    return [changes.MoveOccurrences(sent.number("to"), sent.lines), *redistribute(sent)]
