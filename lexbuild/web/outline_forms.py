"""Read and fill the forms for sub-senses, references, translations, own fields and noun glosses."""

from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.lookup.entries import look_up_verb
from lexbuild.model import changes
from lexbuild.model.changes import Change
from lexbuild.model.outline_changes import REFERENCE_KINDS
from lexbuild.model.typed_text import one_line
from lexbuild.own_fields import read_own_fields
from lexbuild.store.cross_references import propose_references
from lexbuild.store.sense_details import translation_languages
from lexbuild.web.sent_form import SentForm


def nest_sense(sent: SentForm) -> list[Change]:
    if "parent" not in sent:
        raise LexbuildError("Choose a sense.")
    parent = sent.changed("parent")
    if parent is None:
        return []
    return [changes.NestSense(sent.number("sense"), sent.number("parent") if parent else None)]


def add_references(sent: SentForm) -> list[Change]:
    sense, kind = sent.number("sense"), sent.text("relation")
    wanted: list[Change] = []
    for target in dict.fromkeys(sent.numbers("target")):
        wanted.append(changes.AddReference(sense, target, kind))
        if sent.answer("both_ways"):
            wanted.append(changes.AddReference(target, sense, kind))
    if not wanted:
        raise LexbuildError("Tick the senses to refer to.")
    return wanted


def remove_reference(sent: SentForm) -> list[Change]:
    return [changes.RemoveReference(sent.number("sense"), sent.number("target"))]


def gloss_noun(sent: SentForm) -> list[Change]:
    gloss = sent.changed("gloss")
    if gloss is None:
        return []
    return [changes.GlossNoun(sent.headword.lemma, sent.text("supersense"), gloss)]


def changed_translations(sent: SentForm) -> dict[str, str] | None:
    """Of the languages that the form listed, and of one more that the editor may have named."""
    translations = {}
    for language in sent.under("translation."):
        typed = sent.changed(f"translation.{language}")
        if typed is not None:
            translations[language] = typed
    if sent.text("other_translation").strip():
        language = one_line(sent.text("other_language")).lower()
        if sent.text(f"translation.{language}").strip():
            raise LexbuildError(f"The form has a line for {language}. Write them all there.")
        translations[language] = sent.text("other_translation")
    return translations or None


def changed_fields(sent: SentForm) -> dict[str, str] | None:
    """A list of values is a row of boxes, of which a browser sends those that are ticked."""
    fields = {}
    for name in sent.under("was.field."):
        typed = sent.getlist(f"field.{name}")
        if _filled(typed) != _filled(sent.getlist(f"was.field.{name}")):
            fields[name] = ", ".join(typed)
    return fields or None


def _filled(texts: list[str]) -> set[str]:
    return {one_line(text) for text in texts} - {""}


def choices_for_sense(connection: Connection, _: SentForm, settings_file: Path) -> dict[str, Any]:
    return {
        "own_fields": read_own_fields(settings_file),
        "translation_languages": translation_languages(connection),
    }


def choices_for_reference(connection: Connection, sent: SentForm, _: Path) -> dict[str, Any]:
    """The proposed senses, and those of any verb that the editor has asked for."""
    other_verb, not_found = None, None
    if sent.text("verb").strip():
        try:
            other_verb = look_up_verb(connection, sent.text("verb").strip())
        except LexbuildError as error:
            not_found = error.page_message
    return {
        "proposals": propose_references(connection, sent.headword.lemma),
        "other_verb": other_verb,
        "not_found": not_found,
        "reference_kinds": REFERENCE_KINDS,
    }
