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
    change = changes.EditIdiom(
        sent.headword.lemma,
        idiom=sent.text("idiom"),
        form=sent.changed("form"),
        gloss=sent.changed("gloss"),
        kind=sent.changed("idiom_kind"),
        status=sent.changed("status"),
    )
    return [] if change.is_empty else [change]


def choices_for_idiom(_connection: Connection, _sent: SentForm, _file: Path) -> dict[str, Any]:
    return {"idiom_kinds": IDIOM_KINDS}


def redistribute(sent: SentForm) -> list[Change]:
    return [changes.Redistribute(sent.headword.lemma)]


def answer(sent: SentForm) -> list[Change]:
    return [changes.MoveOccurrences(sent.number("to"), sent.lines), *redistribute(sent)]
