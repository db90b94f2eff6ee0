"""Tell whether a row of the senses table was changed, by its editor or in the lexicon.

Each row is exported with a revision, which is a hash of its editable cells.
"""

from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

from lexbuild.exchange.sense_fields import (
    BASIC_COLUMNS,
    detail_cells,
    editable_columns,
    list_columns,
)
from lexbuild.model.entry import Sense
from lexbuild.model.sentence import normalise

Cells = Mapping[str, str]
"""Texts, by editable column."""


def sense_row(sense: Sense) -> dict[str, Any]:
    """A sense's values by column, for a table that may come back."""
    revision = revision_of(sense.id, comparable_cells(sense))
    return vars(sense) | _editable_cells(sense) | {"sense_id": sense.id, "revision": revision}


def comparable_cells(sense: Sense | None) -> Cells:
    """Without the differences that come from saving a file. A sense that is gone has empty ones."""
    if sense is None:
        return dict.fromkeys(editable_columns(), "")
    return {column: normalise(text or "") for column, text in _editable_cells(sense).items()}


def revision_of(sense_id: int, cells: Cells) -> str:
    """A further column counts only once it is filled, so that adding one changes no revision."""
    lines = [str(sense_id), *(cells[column] for column in BASIC_COLUMNS)]
    for column in sorted(cells.keys() - BASIC_COLUMNS):
        if cells[column]:
            lines.append(f"{column}={cells[column]}")
    digest = blake2b("\n".join(lines).encode(), digest_size=6).hexdigest()
    return f"r{digest}"  # Without a letter, a spreadsheet could take it for a number.


def cell_value(column: str, cell: str) -> str | list[str]:
    """What an edited cell means for the sense's field."""
    if column in list_columns():
        return [label.strip() for label in cell.split(",") if label.strip()]
    return cell


def _editable_cells(sense: Sense) -> dict[str, str | None]:
    cells = {column: getattr(sense, column) for column in editable_columns()}
    for column in list_columns() & cells.keys():
        cells[column] = ", ".join(cells[column])
    return cells | detail_cells(sense)
