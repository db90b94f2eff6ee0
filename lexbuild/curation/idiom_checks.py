"""Check the changes that add and edit idioms."""

from dataclasses import replace

from lexbuild.curation.open_entry import OpenEntry
from lexbuild.drafting.idiom_edits import IdiomEdits
from lexbuild.errors import LexbuildError
from lexbuild.methods.idioms.wording import read_wording
from lexbuild.model.entry import SENSE_STATUSES
from lexbuild.model.idiom_changes import IDIOM_KINDS, AddIdiom, EditIdiom
from lexbuild.model.sentence import search_key
from lexbuild.model.typed_text import one_line, one_of, parse_choice
from lexbuild.store.idioms import read_idiom_kinds
from lexbuild.store.registry import register_sense

_LONGEST_FORM = 200


def add_idiom(entry: OpenEntry, change: AddIdiom) -> AddIdiom:
    induced = read_idiom_kinds(entry.connection, entry.build_id, entry.lemma)
    same = [form for form in induced if form.casefold() == one_line(change.form).casefold()]
    form = same[0] if same else _new_form(entry, change.form)
    _require_free(entry, form)
    return AddIdiom(
        entry.lemma,
        form,
        gloss=None if change.gloss is None else one_line(change.gloss),
        kind=_kind(change.kind) or induced.get(form, "idiom"),
        new_sense=register_sense(entry.connection, entry.lemma),
        is_induced=form in induced,
    )


def edit_idiom(entry: OpenEntry, change: EditIdiom) -> EditIdiom:
    if change.is_empty:
        raise LexbuildError("Nothing to change was given (EditIdiom).")
    if change.status is not None:
        one_of(change.status, SENSE_STATUSES, "An idiom's status")
    induced = read_idiom_kinds(entry.connection, entry.build_id, entry.lemma)
    edited = {name: idiom for idiom in entry.edits.idioms.values() for name in idiom.names}
    name = _find_name(entry, change.idiom, sorted({*edited, *induced}))
    idiom = edited.get(name)

    form = None if change.form is None else _new_form(entry, change.form)
    if form is not None:
        _require_free(entry, form, but=idiom)
    tidied = EditIdiom(
        entry.lemma,
        idiom=idiom.form if idiom else name,
        form=form,
        gloss=None if change.gloss is None else one_line(change.gloss),
        kind=_kind(change.kind),
        status=change.status,
    )
    if idiom is None:
        new_sense = register_sense(entry.connection, entry.lemma)
        return replace(tidied, kind=tidied.kind or induced[name], new_sense=new_sense)
    keeper = entry.edits.resolve(idiom.sense)
    if keeper != idiom.sense:
        raise LexbuildError(
            f"« {idiom.form} » was merged into sense {keeper}. Edit that sense, or undo the merge."
        )
    return replace(tidied, sense=idiom.sense)


def require_plain(entry: OpenEntry, sense: int, action: str) -> None:
    if sense in entry.edits.idioms:
        form = entry.edits.idioms[sense].form
        raise LexbuildError(f"Sense {sense} is the idiom « {form} », which cannot be {action}.")


def check_distinct_idioms(entry: OpenEntry) -> None:
    """An undo or a redo may bring back a form that another idiom has taken since."""
    for idiom in entry.edits.idioms.values():
        for name in idiom.names:
            _require_free(entry, name, but=idiom)


def _new_form(entry: OpenEntry, typed: str) -> str:
    form = one_line(typed)
    if len(form) > _LONGEST_FORM:
        raise LexbuildError(f"An idiom can have at most {_LONGEST_FORM} characters.")
    read_wording(entry.lemma, form, entry.language)  # It refuses what cannot be looked for.
    return form


def _require_free(entry: OpenEntry, form: str, but: IdiomEdits | None = None) -> None:
    for idiom in entry.edits.idioms.values():
        if idiom is not but and form.casefold() in {name.casefold() for name in idiom.names}:
            state = ", and it is rejected" if entry.edits.is_rejected(idiom.sense) else ""
            raise LexbuildError(
                f"{entry.lemma} has the idiom « {idiom.form} » already, as sense "
                f"{idiom.sense}{state}. Edit that one."
            )


def _find_name(entry: OpenEntry, typed: str, names: list[str]) -> str:
    """As it is typed, or else whatever its case and accents."""
    typed = one_line(typed)
    if typed in names:
        return typed
    alike = [name for name in names if search_key(name) == search_key(typed)]
    if len(alike) != 1:
        raise LexbuildError(
            f"{entry.lemma} has no idiom « {typed} ».",
            at_prompt=f"For its idioms, run: lexbuild idiom list {entry.lemma}",
            on_page="Open the entry again.",
        )
    return alike[0]


def _kind(typed: str | None) -> str | None:
    return None if typed is None else parse_choice(typed, IDIOM_KINDS, "An idiom's kind")
