"""Read a senses table as a spreadsheet saved it."""

import csv
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile, is_zipfile

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

from lexbuild.errors import LexbuildError
from lexbuild.exchange.sense_fields import editable_columns, is_detail_column
from lexbuild.exchange.table_rows import TableRow
from lexbuild.files import read_delimited, read_lines
from lexbuild.model.sentence import normalise
from lexbuild.spreadsheets import from_text

SENSES_FILE = "senses.tsv"

_ENCRYPTED = 0x1
_LARGEST_PACKED_TABLE = 200_000_000
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_SAVED_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""The first of these that can decode a file is taken."""
# A spreadsheet may save 1234 as 1 234, as 1,234 or as 1234.00.
_SENSE_ID = re.compile(r"(?P<whole>[0-9]{1,3}(?:[ ,.'][0-9]{3})+|[0-9]+)(?:[.,]0{1,2})?")

_Sheet = Iterable[Sequence[object]]
"""Lines of cells."""


class NoSensesTable(LexbuildError):
    """The file can be read, but holds something else."""


def read_edited_table(path: Path, encoding: str | None = None) -> list[TableRow]:
    """`path` may be the folder or the zip of a TSV export."""
    if path.is_dir():
        path = path / SENSES_FILE
    try:
        for sheet in _sheets_in(path, encoding):
            lines = enumerate(sheet, 1)
            for _, line in lines:  # A title may stand above the header.
                header = [_column_name(cell) for cell in line]
                if "sense_id" in header:
                    return _read_rows(path, header, lines)
    except (OSError, BadZipFile, zlib.error, CalamineError, csv.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise LexbuildError(f"{path} cannot be read: {cause}.") from None
    raise NoSensesTable(
        f"{path} has no column sense_id. Import the senses table of lexbuild export xlsx or tsv."
    )


def _sheets_in(path: Path, encoding: str | None) -> list[_Sheet]:
    if path.suffix.lower() == ".zip":
        return _sheets_in_archive(path, encoding)
    if path.suffix.lower() in _WORKBOOKS or is_zipfile(path):
        return _sheets_in_workbook(path)
    return [_delimited(path, encoding)]


def _sheets_in_archive(path: Path, encoding: str | None) -> list[_Sheet]:
    with ZipFile(path) as archive, TemporaryDirectory() as folder:
        # An archive that was packed again often holds a folder.
        found = [member for member in archive.infolist() if _is_senses_file(member.filename)]
        if not found:
            raise NoSensesTable(f"{path} holds no {SENSES_FILE}.")
        # Some tools add a new version after the old one, under the same name.
        if len({member.filename for member in found}) > 1:
            raise LexbuildError(f"{path} holds more than one {SENSES_FILE}. Unpack the right one.")
        latest = found[-1]
        if latest.flag_bits & _ENCRYPTED or latest.file_size > _LARGEST_PACKED_TABLE:
            raise LexbuildError(f"{SENSES_FILE} in {path} has a password or is huge. Unpack it.")
        unpacked = Path(archive.extract(latest, folder))
        try:
            return [_delimited(unpacked, encoding)]
        except LexbuildError as error:
            message = str(error).replace(str(unpacked), f"{SENSES_FILE} in {path}")
            raise LexbuildError(message) from None


def _is_senses_file(member: str) -> bool:
    return PurePosixPath(member).name == SENSES_FILE


def _sheets_in_workbook(path: Path) -> list[_Sheet]:
    with (
        path.open("rb") as file,
        CalamineWorkbook.from_filelike(file) as book,
    ):
        sheets = (
            book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        )
        return [sheet.to_python(skip_empty_area=False) for sheet in sheets]


def _delimited(path: Path, encoding: str | None) -> _Sheet:
    if encoding is None:
        matches = charset_normalizer.from_path(path, cp_isolation=_SAVED_ENCODINGS, threshold=1)
        # Its own favourite can be cp1252 for good UTF-8, since any bytes are valid in that.
        possible = {name for match in matches for name in match.could_be_from_charset}
        encoding = next((name for name in _SAVED_ENCODINGS if name in possible), "utf-8")
    return read_delimited("".join(read_lines(path, encoding)), "sense[_ ]id")


def _column_name(cell: object) -> str:
    return normalise(str(cell)).casefold().replace(" ", "_")


def _find_columns(path: Path, header: list[str]) -> dict[str, int]:
    """The position of each column that an import reads."""
    editable = [*editable_columns(), *filter(is_detail_column, header)]
    wanted = ["sense_id", "revision", "lemma", *editable]
    for name in wanted:
        if header.count(name) > 1:
            raise LexbuildError(f"{path} has two columns named {name}. Rename one.")
    if "revision" not in header:
        raise LexbuildError(
            f"{path} lacks the column revision, which tells your edits from other people's. "
            "Export the senses again, and keep that column."
        )
    if not any(name in header for name in editable):
        raise LexbuildError(f"{path} has none of the columns {', '.join(editable)}.")
    return {name: header.index(name) for name in wanted if name in header}


def _read_rows(
    path: Path, header: list[str], lines: Iterator[tuple[int, Sequence[object]]]
) -> list[TableRow]:
    columns = _find_columns(path, header)
    width = len(header)
    rows = []
    for number, line in lines:
        texts = [normalise(from_text(_text(cell))) for cell in line]
        if not any(texts):
            continue
        place = f"{path}, row {number}"
        if len(texts) <= max(columns.values()) or any(texts[width:]):
            raise LexbuildError(f"{place} has {len(texts)} cells, where the header has {width}.")
        cells = {name: texts[position] for name, position in columns.items()}
        sense_id = _parse_sense_id(cells.pop("sense_id"), place)
        revision = _parse_revision(cells.pop("revision"), place)
        lemma = cells.pop("lemma", None)
        if "status" in cells:
            cells["status"] = cells["status"].lower()
        rows.append(
            TableRow(number=number, sense_id=sense_id, revision=revision, lemma=lemma, cells=cells)
        )
    return rows


def _parse_sense_id(cell: str, place: str) -> int:
    found = _SENSE_ID.fullmatch(cell)
    if not found:
        raise LexbuildError(f"{place}: {cell!r} is not a sense id. A table cannot add senses.")
    return int(re.sub("[^0-9]", "", found["whole"]))


def _parse_revision(cell: str, place: str) -> str:
    revision = cell.lower()
    if not re.fullmatch("r[0-9a-f]{12}", revision):
        raise LexbuildError(f"{place}: the revision {revision!r} is not the exported one.")
    return revision


def _text(cell: object) -> str:
    """A workbook holds every number as a float."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
