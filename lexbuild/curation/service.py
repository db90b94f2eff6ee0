"""Record decisions. The command line, the Python API and imports all come through here."""

import getpass
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import Connection

from lexbuild.curation.batch import Batch
from lexbuild.curation.conflicts import Versions
from lexbuild.curation.field_checks import FieldChecker
from lexbuild.curation.redistribution import ModelLoader, with_guesses
from lexbuild.curation.replay import replay
from lexbuild.errors import LexbuildError
from lexbuild.model.changes import Change, Redistribute, Undo, sense_made
from lexbuild.model.decisions import Attribution, Decision
from lexbuild.model.entry import Entry
from lexbuild.model.headword import Headword
from lexbuild.model.typed_text import clean, one_line
from lexbuild.store import decisions as log
from lexbuild.store.database import Database
from lexbuild.store.entries import read_entries


@dataclass(frozen=True)
class Outcome:
    decisions: list[Decision]
    """As logged. `Undo(decisions[0].id)` takes back one; `Lexicon.undo` takes back all."""
    before: list[Entry] = field(default_factory=list)
    after: list[Entry] = field(default_factory=list)
    """The entries as they are and as they would be, in a preview only."""

    @property
    def redistributed(self) -> list[str]:
        """The ids of the occurrences that its redistributions moved."""
        changes = [decision.change for decision in self.decisions]
        return [
            one
            for change in changes
            if isinstance(change, Redistribute)
            for one in change.moved_from
        ]

    @property
    def new_senses(self) -> list[int]:
        made = (sense_made(decision.change) for decision in self.decisions)
        return [sense for sense in made if sense is not None]


def sign(author: str | None, reason: str = "") -> Attribution:
    """With no author, it is LEXBUILD_AUTHOR, or else the user's login."""
    name = one_line(author or os.environ.get("LEXBUILD_AUTHOR", ""))
    try:
        return Attribution(author=name or getpass.getuser(), reason=clean(reason))
    except (KeyError, OSError):
        raise LexbuildError("Decisions need an author. Set LEXBUILD_AUTHOR.") from None


def decide(
    database: Database,
    wanted: Iterable[Change],
    signature: Attribution,
    versions: Versions,
    preview: bool,
    load_model: ModelLoader,
) -> Outcome:
    """Record all the changes or none, in a transaction of their own."""
    with database.engine.connect() as connection:
        settings_file = database.home.settings_file
        wanted = with_guesses(connection, wanted, load_model)
        outcome = record(
            connection, wanted, signature, versions, preview, settings_file=settings_file
        )
        if not preview:
            connection.commit()
        return outcome


def record(
    connection: Connection,
    wanted: Iterable[Change],
    signature: Attribution,
    versions: Versions,
    preview: bool = False,
    *,
    settings_file: Path | None = None,
    on_refusal: Callable[[Change, LexbuildError], None] | None = None,
) -> Outcome:
    """Record changes inside the caller's transaction, which a preview must not commit.

    `wanted` is read one change at a time, while no other editor can decide anything. Without
    the settings file that declares them, the project's own fields are refused. With `on_refusal`,
    a change that cannot be made is handed to it, and the others go ahead.
    """
    log.lock_decisions(connection)
    batch = Batch(connection, signature, versions)
    for change in FieldChecker(connection, settings_file).check_all(wanted):
        try:
            batch.add(change)
        except LexbuildError as error:
            if on_refusal is None:
                raise
            on_refusal(change, error)
    decisions = log.read_batch(connection, batch.id)
    by_entry: dict[Headword, list[Decision]] = {}
    for decision in decisions:
        by_entry.setdefault(decision.entry, []).append(decision)
    headwords = list(by_entry)
    batch.check(headwords)

    before = _read(connection, headwords) if preview else []
    if batch.build_id is not None:
        for headword in headwords:
            history = batch.history_before(headword) + by_entry[headword]
            replay(connection, batch.build_id, headword, history)
    after = _read(connection, headwords) if preview else []
    return Outcome(decisions, before, after)


def undoing(connection: Connection, decision_id: int | None, author: str) -> list[Change]:
    """The changes that take back a decision and those recorded with it.

    With no id, that decision is the author's last.
    """
    if decision_id is None:
        decision_id = log.last_standing_decision(connection, author)
    if decision_id is None:
        raise LexbuildError(f"{author} has no decision to undo.", at_prompt="See: lexbuild history")
    standing = log.standing_in_batch_of(connection, decision_id)
    if decision_id not in standing:
        return [Undo(decision_id)]  # Its check will say what is wrong.
    return [Undo(one) for one in standing]


def _read(connection: Connection, headwords: Sequence[Headword]) -> list[Entry]:
    wanted = set(headwords)
    entries = read_entries(connection, [headword.lemma for headword in headwords])
    return [entry for entry in entries if entry.headword in wanted]
