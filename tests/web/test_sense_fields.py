"""A text that is declared on a sense reaches the workbench and `show` with no code of its own."""

from dataclasses import dataclass

import pytest
from serving import texts, visiting

from lexbuild.cli.entry_text import entry_text
from lexbuild.model import changes
from lexbuild.model.entry import Sense
from lexbuild.model.fields import editor_fields, editor_text
from lexbuild.web.forms import FORMS
from lexbuild.web.history import tell
from lexbuild.web.sent_form import SentForm


@dataclass(frozen=True)
class EditSenseWithOrigin(changes.EditSense):
    origin: str | None = editor_text("Etymology")


@dataclass(frozen=True)
class SenseWithOrigin(Sense):
    origin: str | None = "Du latin <volare>."


@pytest.fixture(autouse=True)
def declared_origin(monkeypatch):
    monkeypatch.setattr(changes, "EditSense", EditSenseWithOrigin)
    monkeypatch.setattr(changes, "SENSE_FIELDS", editor_fields(EditSenseWithOrigin))
    monkeypatch.setattr("lexbuild.store.entries.Sense", SenseWithOrigin)


def test_a_new_text_is_shown_and_offered_for_editing(demo):
    [verb] = demo.entries("voler")
    assert "etymology: Du latin <volare>." in entry_text(verb, "fr")
    with visiting(demo) as web:
        page = web.page("/verb/voler")
        form = web.page("/decide/sense", lemma="voler", sense=verb.senses[0].id)
    assert texts(page, "//p[@class='note']") == ["Etymology Du latin <volare>."] * len(verb.senses)
    assert form.xpath("//input[@name='origin']/@value") == ["Du latin <volare>."]


def test_a_new_text_is_read_from_the_form_and_told_in_the_history():
    sent = SentForm({"sense": "7", "origin": "Du francique.", "was.origin": "Du latin."})
    [change] = FORMS["sense"].read(sent)
    assert change == EditSenseWithOrigin(7, origin="Du francique.")
    assert tell(change) == "Sense № 7: etymology “Du francique.”"
