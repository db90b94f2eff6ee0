"""Record the edits made to an exported senses table as decisions, all or none."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection

from lexbuild.curation.field_checks import FieldChecker, tidy_translations
from lexbuild.curation.service import record, sign
from lexbuild.errors import LexbuildError
from lexbuild.exchange.edited_table import read_edited_table
from lexbuild.exchange.long_cells import refuse_if_cut
from lexbuild.exchange.revisions import cell_value
from lexbuild.exchange.sense_fields import FIELD_PREFIX, TRANSLATION_PREFIX
from lexbuild.exchange.table_rows import TableRow
from lexbuild.files import printable
from lexbuild.model.changes import EditSense
from lexbuild.model.decisions import about_sense
from lexbuild.model.entry import SENSE_STATUSES
from lexbuild.model.headword import VERB, Headword
from lexbuild.model.sentence import normalise
from lexbuild.model.typed_text import one_of
from lexbuild.store.builds import require_published
from lexbuild.store.database import Database
from lexbuild.store.decisions import lock_decisions, read_history
from lexbuild.store.exchange import SenseOfVerb, remember_imported_rows, senses_by_id

_PROBLEMS_LISTED = 20

_Senses = Mapping[int, SenseOfVerb]


class EditedCell(NamedTuple):
    old: str
    new: str


class EditedRow(NamedTuple):
    row: int
    sense_id: int
    lemma: str
    cells: dict[str, EditedCell]
    """By column."""


def import_senses(
    database: Database,
    path: Path,
    author: str | None,
    reason: str,
    encoding: str | None,
    preview: bool,
) -> list[EditedRow]:
    rows = read_edited_table(path, encoding)
    attribution = sign(author, reason or f"Edited in {printable(path.name)}.")
    with database.engine.begin() as connection:
        # Held from the comparison to the commit, so that no decision slips in between.
        lock_decisions(connection)
        require_published(connection)
        senses = senses_by_id(connection)
        checker = FieldChecker(connection, database.home.settings_file)
        edits = _find_edits(connection, path, rows, senses, checker)
        if preview:
            return edits
        if edits:
            versions: dict[Any, int] = {
                edit.sense_id: senses[edit.sense_id].sense.version for edit in edits
            }
            wanted = [_change(edit, checker) for edit in edits]
            record(connection, wanted, attribution, versions, settings_file=checker.settings_file)
        edited = [row for row in rows if row.is_edited(row.present_cells(senses))]
        remember_imported_rows(connection, [(row.sense_id, row.fingerprint) for row in edited])
    return edits


def _find_edits(
    connection: Connection, path: Path, rows: list[TableRow], senses: _Senses, checker: FieldChecker
) -> list[EditedRow]:
    """One for each edited sense. The error lists every row that cannot be imported."""
    edits: dict[int, EditedRow] = {}
    problems = []
    for row in rows:
        try:
            edit = _compare(connection, row, senses)
            if edit is not None:
                _change(edit, checker)  # So that a bad value is reported with its row.
        except LexbuildError as error:
            problems.append(f"Row {row.number}: {error}")
            continue
        if edit is None:
            continue
        first = edits.setdefault(row.sense_id, edit)
        if first.cells != edit.cells:
            problems.append(
                f"Row {row.number}: Row {first.row} edits sense {row.sense_id} too, in another way."
            )
    if problems:
        raise _refusal(path, problems)
    return list(edits.values())


def _compare(connection: Connection, row: TableRow, senses: _Senses) -> EditedRow | None:
    """None if the row has nothing new. Its revision tells whether it or the lexicon has changed."""
    present = row.present_cells(senses)
    wanted = row.laid_over(present)
    if wanted == present or not row.is_edited(present):
        return None
    if row.sense_id not in senses:
        raise LexbuildError(
            f"Conflict: the lexicon has no sense {row.sense_id}. It may have been merged, hidden "
            "or lost in a build since the export."
        )
    lemma = senses[row.sense_id].lemma
    cells = {
        column: EditedCell(old=present[column], new=wanted[column])
        for column in present
        if present[column] != wanted[column]
    }
    edit = EditedRow(row=row.number, sense_id=row.sense_id, lemma=lemma, cells=cells)
    for column, cell in cells.items():
        refuse_if_cut(column, cell=cell.new, present=cell.old)
    _check_accents([row.lemma or "", *(cell.new for cell in cells.values())])
    if row.lemma is not None and row.lemma != normalise(lemma):
        raise LexbuildError(f"Sense {row.sense_id} belongs to {lemma!r}, not to {row.lemma!r}.")
    if not row.was_exported_with(present):
        raise _conflict(connection, edit)
    one_of(wanted["status"], SENSE_STATUSES, "The status")
    return edit


def _check_accents(texts: Iterable[str]) -> None:
    """UTF-8 that a spreadsheet opened as Windows text would pass for an edit of every accent."""
    for text in texts:
        try:
            meant = text.encode("cp1252").decode()
        except UnicodeError:
            continue
        if meant != text:
            raise LexbuildError(
                f"{text!r} looks like {meant!r} in the wrong encoding. Open the table as "
                "UTF-8, or edit the workbook of lexbuild export xlsx."
            )


def _conflict(connection: Connection, edit: EditedRow) -> LexbuildError:
    differences = "; ".join(
        f"its {column} is {cell.old!r}, and yours {cell.new!r}"
        for column, cell in edit.cells.items()
    )
    message = (
        f"Conflict: sense {edit.sense_id} of {edit.lemma} has changed since the export: "
        f"{differences}."
    )
    decisions = about_sense(read_history(connection, Headword(edit.lemma, VERB)), edit.sense_id)
    if decisions:
        message += f" Its last decision is {decisions[-1].author}'s."
    return LexbuildError(f"{message} Delete the row, or take it from a new export.")


def _change(edit: EditedRow, checker: FieldChecker) -> EditSense:
    values: dict[str, Any] = {}
    fields, translations = {}, {}
    for column, cell in edit.cells.items():
        if column.startswith(FIELD_PREFIX):
            fields[column.removeprefix(FIELD_PREFIX)] = cell.new
        elif column.startswith(TRANSLATION_PREFIX):
            translations[column.removeprefix(TRANSLATION_PREFIX)] = cell.new
        else:
            values[column] = cell_value(column, cell.new)
    values["translations"] = tidy_translations(translations)
    return checker.check(EditSense(edit.sense_id, fields=fields, **values))


def _refusal(path: Path, problems: list[str]) -> LexbuildError:
    lines = [f"Nothing was imported from {path}.", *problems[:_PROBLEMS_LISTED]]
    if len(problems) > _PROBLEMS_LISTED:
        lines.append(f"And {len(problems) - _PROBLEMS_LISTED:,} more.")
    return LexbuildError("\n  ".join(lines))
