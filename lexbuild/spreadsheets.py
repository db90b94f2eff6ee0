"""Keep text from being run as a formula when a table is opened in a spreadsheet."""

import re

# French dialogue starts with a dash. Apostrophes before it are escaped too, to stay reversible.
_FORMULA = re.compile(r"'*[=+\-@\t\r\n]")


def as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
