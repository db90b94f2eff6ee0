"""The senses as a workbook to edit and import, which opens with no encoding to choose."""

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from lexbuild.exchange import facts
from lexbuild.exchange.destination import Destination
from lexbuild.exchange.edition import Edition
from lexbuild.exchange.long_cells import LONGEST_CELL, TOO_LONG, fits_in_a_cell
from lexbuild.exchange.revisions import sense_row
from lexbuild.exchange.sense_fields import editable_columns
from lexbuild.model.entry import Sense, Verb
from lexbuild.model.headword import VERB, Headword
from lexbuild.spreadsheets import as_text

_WIDTHS = {
    "sense_id": 9,
    "lemma": 16,
    "rank": 6,
    "number": 8,
    "label": 28,
    "gloss": 45,
    "status": 11,
    "registers": 12,
    "domains": 12,
    "share": 7,
    "pattern": 40,
    "example": 70,
    "source": 25,
    "revision": 15,
}
_USUAL_WIDTH = 30
_OPTIONS = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
_LEFT_OUT = (
    "The workbook is for editing the senses of verbs. It has one pattern and one example of each, "
    "and no references, slots or nouns. The format tsv has them all."
)


def write(edition: Edition, destination: Destination) -> int:
    headwords = [headword for headword in edition.headwords if headword.pos == VERB]
    with destination.file() as draft:
        book = Workbook(draft, _OPTIONS | {"tmpdir": draft.parent})
        # The default is the time of writing, which would make every export differ.
        book.set_properties({"title": edition.imprint.title, "created": edition.built_at})
        _add_senses(book, edition, headwords, destination.notes)
        _add_about(book, edition)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError, which names the cause.
    destination.notes.append(_LEFT_OUT)
    return len(headwords)


def _add_senses(
    book: Workbook, edition: Edition, headwords: list[Headword], notes: list[str]
) -> None:
    editable = [*editable_columns(), *edition.detail_columns]
    columns = ["sense_id", "lemma", "rank", *editable]
    columns += ["share", "pattern", "example", "source", "number", "revision"]
    sheet = book.add_worksheet("senses")
    # In a cell of this format, what an editor types is neither a formula nor a date.
    text_format = book.add_format({"num_format": "@", "bg_color": "#fffbe6"})
    for number, column in enumerate(columns):
        width = _WIDTHS.get(column, _USUAL_WIDTH)
        sheet.set_column(number, number, width, text_format if column in editable else None)
    sheet.write_row(0, 0, columns, book.add_format({"bold": True}))
    line = 0
    for verb in edition.entries(headwords):
        assert isinstance(verb, Verb)
        for sense in verb.senses:
            line += 1
            sheet.write_row(line, 0, _row(verb, sense, columns, notes))
    sheet.freeze_panes(1, 2)
    sheet.autofilter(0, 0, line, len(columns) - 1)


def _row(verb: Verb, sense: Sense, columns: list[str], notes: list[str]) -> list[object]:
    """A text that is too long for a cell is left out, with a word about it in `notes`."""
    values = sense_row(sense) | {"lemma": verb.lemma}
    if sense.frames:
        values["pattern"] = sense.frames[0].pattern
    examples = facts.all_examples(sense)
    if examples:
        values["example"] = examples[0].sentence
        values["source"] = facts.citation(examples[0])
    row = []
    for column in columns:
        cell = values.get(column)
        if isinstance(cell, str):
            cell = as_text(cell)
            if not fits_in_a_cell(cell):
                cell = TOO_LONG
                notes.append(
                    f"The {column} of sense {sense.id} ({verb.lemma}) is longer than the "
                    f"{LONGEST_CELL:,} characters of a cell. The workbook has a notice instead."
                )
        row.append(cell)
    return row


def _add_about(book: Workbook, edition: Edition) -> None:
    """A long value, such as settings with many headwords, goes on in the cells to its right."""
    sheet = book.add_worksheet("about")
    about = vars(edition.imprint) | edition.provenance_texts | {"left_out": _LEFT_OUT}
    size = LONGEST_CELL // 2  # A character may count twice.
    for line, (name, value) in enumerate(about.items()):
        parts = [value[start : start + size] for start in range(0, len(value), size)]
        sheet.write_row(line, 0, [name, *parts])
