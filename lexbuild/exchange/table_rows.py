"""A row of a senses table that has come back, and how it compares with the lexicon."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.digests import digest
from lexbuild.exchange.long_cells import stands_for
from lexbuild.exchange.revisions import Cells, comparable_cells, revision_of
from lexbuild.exchange.sense_fields import BASIC_COLUMNS
from lexbuild.store.exchange import SenseOfVerb, imported_fingerprints, senses_by_id


class TableRow(NamedTuple):
    number: int
    """As the spreadsheet shows it."""
    sense_id: int
    revision: str
    lemma: str | None
    cells: Cells
    """Those of the editable columns that the table has."""

    @property
    def fingerprint(self) -> str:
        """The same for one edit of one exported row, in whichever file it stands."""
        return digest(self.sense_id, self.revision, sorted(self.cells.items()))

    def present_cells(self, senses: Mapping[int, SenseOfVerb]) -> Cells:
        """What the lexicon has now. A field or a language that the sense lacks is empty."""
        found = senses.get(self.sense_id)
        return dict.fromkeys(self.cells, "") | dict(
            comparable_cells(found.sense if found else None)
        )

    def laid_over(self, present: Cells) -> Cells:
        """Its cells, with the present text for those that the table lacks or could not hold."""
        wanted = dict(present)
        for column, cell in self.cells.items():
            if not stands_for(cell, present[column]):
                wanted[column] = cell
        return wanted

    def was_exported_with(self, cells: Cells) -> bool:
        # A further column that the table lacks was either deleted from it, or added since.
        without_added_columns = {
            column: text
            for column, text in cells.items()
            if column in BASIC_COLUMNS or column in self.cells
        }
        return self.revision in (
            revision_of(self.sense_id, cells),
            revision_of(self.sense_id, without_added_columns),
        )

    def is_edited(self, present: Cells) -> bool:
        return not self.was_exported_with(self.laid_over(present))


class EditedRowCounts(NamedTuple):
    edited: int
    """The rows whose cells are not those that were exported."""
    waiting: int
    """Those of them that were never imported, and that differ from the lexicon."""


def count_edited_rows(connection: Connection, rows: list[TableRow]) -> EditedRowCounts:
    senses = senses_by_id(connection)
    imported = imported_fingerprints(connection)
    edited = waiting = 0
    for row in rows:
        present = row.present_cells(senses)
        if not row.is_edited(present):
            continue
        edited += 1
        if row.fingerprint not in imported and row.laid_over(present) != present:
            waiting += 1
    return EditedRowCounts(edited=edited, waiting=waiting)
