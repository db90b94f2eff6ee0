"""Remove a corpus, say where it is still quoted, and purge it from those places if asked to."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from lexbuild.curation.checks import WRITTEN
from lexbuild.errors import LexbuildError
from lexbuild.home import Home
from lexbuild.store import purging
from lexbuild.store.backup import is_backup
from lexbuild.store.corpora import list_corpora
from lexbuild.store.database import Database
from lexbuild.store.decisions import lock_decisions
from lexbuild.store.withdrawing import withdraw_corpus


@dataclass(frozen=True)
class Removed:
    """Where a removed corpus is still quoted or, after a purge, where it was."""

    corpus: str
    purged: bool
    sentences: int
    """How many of its sentences are stored, less those that another corpus has too."""
    shared_sentences: int
    """Those that another corpus has too. A purge leaves them."""
    examples: int
    """In the published lexicon."""
    builds: list[int]
    releases: list[str]
    decisions: list[int]
    written_examples: list[int]
    """The decisions in which an editor wrote one of its sentences. A purge leaves them."""
    downloads: list[Path]
    """The workbench's cached exports, any of which may quote it."""
    backups: list[Path]
    """Those in the home, any of which may hold it. A purge leaves them."""


def remove_corpus(database: Database, name: str, purge: bool) -> Removed:
    with database.writer() as connection:
        _check_corpus(connection, name, purge)
        if purge:
            # Nobody may pin or release a sentence between our finding it and our deleting it.
            lock_decisions(connection)
        withdraw_corpus(connection, name)
        text = purging.find_text(connection, name)
        removed = Removed(
            corpus=name,
            purged=purge,
            sentences=len(text.own),
            shared_sentences=len(text.shared),
            examples=purging.count_published_examples(connection, text.own),
            builds=purging.builds_quoting(connection, text.own),
            releases=purging.releases_quoting(connection, text.own),
            decisions=purging.decisions_citing(connection, text.own),
            written_examples=purging.decisions_writing(connection, text.written),
            downloads=sorted(database.home.folder("downloads").iterdir()),
            backups=_find_backups(database.home),
        )
        if purge:
            # The next build is then a full one, in which the purged text steers nothing.
            _empty(database.home.folder("workings"))
            purging.purge_text(connection, name, text, written_credit=WRITTEN)
        connection.commit()
        if purge:
            _empty(database.home.folder("downloads"))
            _empty(database.home.folder("scratch"))
    return removed


def _check_corpus(connection: Connection, name: str, purge: bool) -> None:
    """A corpus that was removed earlier can still be purged."""
    names = [corpus.name for corpus in list_corpora(connection)]
    if name in names:
        return
    text = purging.find_text(connection, name)
    if purge and (text.own or text.shared or purging.was_ever_built_from(connection, name)):
        return
    listed = ", ".join(map(repr, names)) or "none"
    message = f"There is no corpus named {name!r}. The corpora are: {listed}."
    if text.own:
        message += " It was removed, but is still quoted. To erase its text, add --purge."
    raise LexbuildError(message)


def _find_backups(home: Home) -> list[Path]:
    files = [*home.path.glob("*"), *home.path.glob("backups/**/*")]
    return sorted(file for file in files if file.is_file() and is_backup(file))


def _empty(folder: Path) -> None:
    for path in folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
