"""Our own table, as TSV or CSV: lemma, id, gloss, examples and frames."""

import csv
import re
from collections.abc import Iterator

from lexbuild.errors import LexbuildError
from lexbuild.exchange.dictionaries.source import (
    DictionaryFile,
    DictionaryFormat,
    Row,
    WrittenSense,
)
from lexbuild.files import delimited_rows, find_delimiter
from lexbuild.model.dictionaries import BadRow
from lexbuild.model.typed_text import one_line
from lexbuild.spreadsheets import from_text

_COLUMNS = ("lemma", "id", "gloss", "examples", "frames")
_SYNONYMS = {
    "headword": "lemma",
    "outside_id": "id",
    "definition": "gloss",
    "example": "examples",
    "frame": "frames",
}
_BETWEEN_ITEMS = re.compile(r"[|\n]")


def read(file: DictionaryFile) -> Iterator[Row]:
    """A sense may have several rows, and a cell several items, parted by | or line breaks."""
    rows = _rows(file)
    names = _header(file, rows)
    for line, cells in rows:
        if _column_names(cells) == names:  # Two tables were joined.
            continue
        place = f"line {line}"
        row = dict(zip(names, (from_text(cell) for cell in cells), strict=False))
        # The senses table of an export has an outside id only for the senses that were imported.
        sense_id = one_line(row.get("id", "")) or one_line(row.get("sense_id", ""))
        if any(cell.strip() for cell in cells[len(names) :]):
            yield BadRow(place, "The row has more cells than the table has columns.")
        elif not one_line(row.get("lemma", "")) or not sense_id:
            yield BadRow(place, "A row needs a lemma and an id.")
        else:
            yield WrittenSense(
                place=place,
                headword=row["lemma"],
                id=sense_id,
                gloss=row.get("gloss"),
                examples=_BETWEEN_ITEMS.split(row.get("examples", "")),
                frames=_BETWEEN_ITEMS.split(row.get("frames", "")),
                credit=row.get("gloss_source"),
            )


def _header(file: DictionaryFile, rows: Iterator[tuple[int, list[str]]]) -> list[str]:
    """Read on to the header, above which a title may stand."""
    for _, cells in rows:
        names = _column_names(cells)
        if "lemma" in names and "id" in names:
            for name in _COLUMNS:
                if names.count(name) > 1:
                    raise LexbuildError(f"{file.path} has two columns for {name}. Rename one.")
            return names
    raise LexbuildError(
        f"{file.path} is not Wiktextract, WN-LMF, TEI, LMF, Dicovalence or the Lefff. If it is a "
        f"table, its first line must name columns: {', '.join(_COLUMNS)}."
    )


def _rows(file: DictionaryFile) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with its line."""
    beginning = "\n".join(file.beginning().splitlines())
    reader = delimited_rows(file.lines(), find_delimiter(beginning, "lemma|headword") or "\t")
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise LexbuildError(
            f"{file.path}, line {reader.line_num}: {error}. A cell that starts with a quotation "
            "mark must be quoted whole, with its own marks doubled."
        ) from None


def _column_names(cells: list[str]) -> list[str]:
    names = [one_line(cell).lower().replace(" ", "_") for cell in cells]
    return [_SYNONYMS.get(name, name) for name in names]


FORMAT = DictionaryFormat("a table", recognises=lambda _beginning: True, read=read)
