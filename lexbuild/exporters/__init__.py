"""Write the lexicon in formats that other tools read."""

from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from lexbuild.errors import LexbuildError
from lexbuild.exporters.edition import Edition

# Each module has a function `write(edition, path)`, which returns how many entries it wrote.
FORMATS = {
    "tsv": "lexbuild.exporters.tsv",
    "jsonld": "lexbuild.exporters.jsonld",
    "lmf": "lexbuild.exporters.lmf",
    "wn-lmf": "lexbuild.exporters.wn_lmf",
    "tei": "lexbuild.exporters.tei",
    "html": "lexbuild.exporters.html",
    "xlsx": "lexbuild.exporters.xlsx",
}


class Exported(NamedTuple):
    path: Path
    entries: int
    missing_lemmas: list[str]
    """Those that were asked for, and that the lexicon lacks."""


def export(edition: Edition, format: str, path: Path) -> Exported:
    if format not in FORMATS:
        raise LexbuildError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    if not edition.headwords:
        raise LexbuildError("No entry passes the filters, so nothing was written.")
    written = import_module(FORMATS[format]).write(edition, path)
    return Exported(path, written, edition.missing_lemmas)
