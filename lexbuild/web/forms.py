"""Read the forms of templates/forms as changes.

To add a form, write its template and a function that reads it, and list that in `FORMS`.
A function returns no change if the editor has left the form as it was.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection

from lexbuild.curation.conflicts import Versions
from lexbuild.errors import LexbuildError
from lexbuild.model import changes
from lexbuild.model.changes import Change
from lexbuild.model.headword import HEADWORD_POS, NOUN, VERB, PartOfSpeech
from lexbuild.web import frame_forms, link_forms, outline_forms, teaching_forms
from lexbuild.web.sent_form import SentForm


class DecisionForm(NamedTuple):
    read: Callable[[SentForm], list[Change]]
    parts_of_speech: tuple[PartOfSpeech, ...] = (VERB,)
    needs_entry: bool = True
    needs_sense: bool = False
    touches_one_sense: bool = False
    """If so, other editors' work on the entry's other senses is no conflict."""
    choices: Callable[[Connection, SentForm, Path], dict[str, Any]] | None = None
    """Reads what else the template needs, from the lexicon and from the settings file."""

    def versions_read(self, sent: SentForm) -> Versions:
        """The version of the sense, or of the entry, that the editor was looking at."""
        if "version" not in sent:
            return {}
        subject = sent.number("sense") if self.touches_one_sense else sent.headword
        return {subject: sent.number("version")}


def _all_untouched(*values: object) -> bool:
    return all(value in (None, {}) for value in values)


def _edit_sense(sent: SentForm) -> list[Change]:
    edited: dict[str, Any] = {"status": sent.changed("status")}
    for field in changes.SENSE_FIELDS:
        read = sent.changed_list if field.is_list else sent.changed
        edited[field.name] = read(field.name)
    edited["translations"] = outline_forms.changed_translations(sent)
    edited["fields"] = outline_forms.changed_fields(sent)
    change = changes.EditSense(sent.number("sense"), **edited)
    return [] if _all_untouched(*edited.values()) else [change]


def _set_status(sent: SentForm) -> list[Change]:
    return [changes.EditSense(sent.number("sense"), status=sent.text("status"))]


def _merge_senses(sent: SentForm) -> list[Change]:
    return [changes.MergeSenses(sent.number("sense"), others=sent.numbers("other"))]


def _split_sense(sent: SentForm) -> list[Change]:
    lines = sent.getlist("line")
    frame = None if lines else (sent.text("by") or None)
    return [changes.SplitSense(sent.number("sense"), occurrences=lines, frame=frame)]


def _move_lines(sent: SentForm) -> list[Change]:
    return [changes.MoveOccurrences(sent.number("to"), occurrences=sent.lines)]


def _add_sense(sent: SentForm) -> list[Change]:
    change = changes.AddSense(
        sent.headword.lemma,
        gloss=sent.text("gloss") or None,
        label=sent.text("label") or None,
        occurrences=sent.getlist("line"),
        examples=[line for line in sent.text("examples").splitlines() if line.strip()],
    )
    if not (change.gloss or change.label or change.examples or change.occurrences):
        raise LexbuildError("Give the sense a gloss, a label or an example.")
    return [change]


def _order_senses(sent: SentForm) -> list[Change]:
    return [changes.OrderSenses(sent.numbers("order"))]


def _pin_examples(sent: SentForm) -> list[Change]:
    return [changes.PinExample(line, text=sent.changed("text")) for line in sent.lines]


def _ban_examples(sent: SentForm) -> list[Change]:
    return [changes.BanExample(line) for line in sent.lines]


def _unpin_examples(sent: SentForm) -> list[Change]:
    return [changes.UnpinExample(line) for line in sent.lines]


def _unban_examples(sent: SentForm) -> list[Change]:
    return [changes.UnbanExample(line) for line in sent.lines]


def _write_example(sent: SentForm) -> list[Change]:
    return [changes.WriteExample(sent.number("sense"), text=sent.text("text"))]


def _correct_lines(sent: SentForm) -> list[Change]:
    lines = sent.lines
    frame = sent.changed("parse") or None
    fillers = {}
    for slot in sent.under("filler."):
        filler = sent.changed(f"filler.{slot}")
        if filler is not None:
            fillers[slot] = filler
    is_verb = sent.answer("is_verb")
    lemma = sent.changed("verb")
    if is_verb and lemma is None:
        lemma = sent.headword.lemma  # The line is put back here, whichever verb has it now.
    if _all_untouched(frame, fillers, lemma, is_verb):
        return []
    return [
        changes.CorrectOccurrence(line, frame=frame, fillers=fillers, lemma=lemma, is_verb=is_verb)
        for line in lines
    ]


def _set_supersenses(sent: SentForm) -> list[Change]:
    return [changes.SetSupersenses(sent.headword.lemma, sent.getlist("supersense"))]


def _edit_entry(sent: SentForm) -> list[Change]:
    change = changes.EditEntry(
        sent.headword.lemma,
        pos=sent.headword.pos,
        status=sent.changed("status"),
        assignee=sent.changed("assignee"),
        note=sent.changed("note"),
        hidden=sent.answer("hidden"),
    )
    if _all_untouched(change.status, change.assignee, change.note, change.hidden):
        return []
    return [change]


FORMS = {
    "sense": DecisionForm(
        _edit_sense,
        needs_sense=True,
        touches_one_sense=True,
        choices=outline_forms.choices_for_sense,
    ),
    "status": DecisionForm(_set_status, needs_sense=True, touches_one_sense=True),
    "merge": DecisionForm(_merge_senses, needs_sense=True),
    "split": DecisionForm(_split_sense, needs_sense=True, touches_one_sense=True),
    "move": DecisionForm(_move_lines),
    "add": DecisionForm(_add_sense, needs_entry=False),
    "redistribute": DecisionForm(teaching_forms.redistribute),
    "teach": DecisionForm(teaching_forms.answer),
    "add_idiom": DecisionForm(teaching_forms.add_idiom, choices=teaching_forms.choices_for_idiom),
    "idiom": DecisionForm(teaching_forms.edit_idiom, choices=teaching_forms.choices_for_idiom),
    "order": DecisionForm(_order_senses),
    "nest": DecisionForm(outline_forms.nest_sense, needs_sense=True),
    "refer": DecisionForm(
        outline_forms.add_references,
        needs_sense=True,
        touches_one_sense=True,
        choices=outline_forms.choices_for_reference,
    ),
    "unrefer": DecisionForm(
        outline_forms.remove_reference, needs_sense=True, touches_one_sense=True
    ),
    "frame": DecisionForm(
        frame_forms.edit_frame,
        needs_sense=True,
        touches_one_sense=True,
        choices=frame_forms.choices,
    ),
    "slot": DecisionForm(
        frame_forms.edit_slot, needs_sense=True, touches_one_sense=True, choices=frame_forms.choices
    ),
    "link": DecisionForm(frame_forms.link_frames, needs_sense=True, choices=frame_forms.choices),
    "dictionary_link": DecisionForm(
        link_forms.judge_link,
        needs_sense=True,
        touches_one_sense=True,
        choices=link_forms.choices_for_link,
    ),
    "pin": DecisionForm(_pin_examples),
    "ban": DecisionForm(_ban_examples),
    "unpin": DecisionForm(_unpin_examples),
    "unban": DecisionForm(_unban_examples),
    "write": DecisionForm(_write_example, needs_sense=True, touches_one_sense=True),
    "correct": DecisionForm(_correct_lines),
    "supersenses": DecisionForm(_set_supersenses, parts_of_speech=(NOUN,)),
    "gloss": DecisionForm(outline_forms.gloss_noun, parts_of_speech=(NOUN,)),
    "entry": DecisionForm(_edit_entry, parts_of_speech=HEADWORD_POS),
}
"""By the name of the template."""
