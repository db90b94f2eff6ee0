"""Write one state of the lexicon in one format."""

from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from lexbuild.errors import LexbuildError
from lexbuild.exchange import FORMATS
from lexbuild.exchange.destination import Destination
from lexbuild.exchange.edition import Edition
from lexbuild.exchange.imprint import read_imprint
from lexbuild.exchange.protection import Protection
from lexbuild.exchange.selection import Selection
from lexbuild.own_fields import read_own_fields
from lexbuild.progress import Progress
from lexbuild.store.database import Database


class Exported(NamedTuple):
    path: Path
    entries: int
    missing_lemmas: list[str]
    """Those that were asked for, and that the lexicon lacks."""


def export_lexicon(
    database: Database,
    format: str,
    path: Path,
    selection: Selection,
    *,
    release: str | None,
    overwrite: bool,
    progress: Progress,
) -> Exported:
    if format not in FORMATS:
        raise LexbuildError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    selection.check_format(format)
    own_fields = read_own_fields(database.home.settings_file)
    imprint = read_imprint(database.home.settings_file)
    destination = Destination(path, protection=None if overwrite else Protection(database))
    with database.snapshot(release) as connection:
        edition = Edition(connection, imprint, selection, own_fields)
        if not edition.headwords:
            raise LexbuildError("No entry passes the filters, so nothing was written.")
        written = import_module(FORMATS[format]).write(edition, destination)
    for note in [*destination.notes, *edition.notes]:
        progress.say(note)
    return Exported(path=path, entries=written, missing_lemmas=edition.missing_lemmas)
