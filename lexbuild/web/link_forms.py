"""The form that confirms or refuses a link to an outside dictionary, or adopts its gloss."""

from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.model.changes import Change, ConfirmLink, RefuseLink
from lexbuild.model.typed_text import one_of
from lexbuild.store.dictionaries import senses_by_dictionary
from lexbuild.store.sense_links import read_links
from lexbuild.web.sent_form import SentForm


def judge_link(sent: SentForm) -> list[Change]:
    """The field `outside` has a dictionary's name, a tab, and the id of its sense if any."""
    verdict = one_of(sent.text("verdict"), ("adopt", "confirm", "refuse"), "The verdict")
    dictionary, _, outside_id = sent.text("outside").partition("\t")
    if not dictionary:
        raise LexbuildError("Choose one of the dictionary's senses.")
    sense = sent.number("sense")
    if not outside_id:
        return [RefuseLink(sense, dictionary, every_sense=True)]
    if verdict == "refuse":
        return [RefuseLink(sense, dictionary, outside_id)]
    return [ConfirmLink(sense, dictionary, outside_id, adopt=verdict == "adopt")]


def choices_for_link(connection: Connection, sent: SentForm, _settings: Path) -> dict[str, Any]:
    lemma = sent.headword.lemma
    return {
        "listed": senses_by_dictionary(connection, lemma),
        "links": read_links(connection, lemma),
    }
