"""Keep the record of a build up to date: its start, its progress, its failure."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from time import monotonic

import psycopg
from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from lexbuild.errors import LexbuildError
from lexbuild.settings import Settings
from lexbuild.store import build_status
from lexbuild.store.database import Database
from lexbuild.store.decisions import lock_decisions
from lexbuild.store.registry import release_unused_sense_ids

_SECONDS_BETWEEN_REPORTS = 1

Reporter = Callable[[str, float], None]
"""Takes a stage's name, and the share of it that is done."""


def begin(
    connection: Connection,
    settings: Settings,
    *,
    token: str,
    language: str,
    encoder_key: str,
    inputs: str,
    deep_samples: Mapping[str, int],
) -> int:
    """Commit a new, running build, and return its id."""
    # We hold the writer's lock, so any other build that looks alive was killed.
    build_status.fail_running_builds(connection, "The process was killed.")
    # A second try then gives its senses the same ids as the first would have.
    lock_decisions(connection)
    release_unused_sense_ids(connection)
    build_id = build_status.add_running_build(
        connection,
        token=token,
        language=language,
        encoder_key=encoder_key,
        inputs=inputs,
        settings=asdict(settings),
        deep_samples=deep_samples,
    )
    connection.commit()
    return build_id


@contextmanager
def reporting(database: Database, build_id: int) -> Iterator[Reporter]:
    """Report on a connection of its own, since nobody sees the build's until it is published."""
    last_stage, last_time = "", 0.0

    def report(stage: str, share: float) -> None:
        nonlocal last_stage, last_time
        if stage != last_stage or monotonic() - last_time > _SECONDS_BETWEEN_REPORTS:
            last_stage, last_time = stage, monotonic()
            build_status.record_progress(connection, build_id, stage, share)

    with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        try:
            yield report
        finally:
            connection.invalidate()  # The server may have closed it meanwhile.


def fail(connection: Connection, database: Database, build_id: int, error: BaseException) -> None:
    connection.invalidate()  # It may have been interrupted in the middle of a COPY.
    # If the database itself is what failed, the next build marks this one.
    with suppress(SQLAlchemyError, psycopg.Error, LexbuildError), database.engine.begin() as other:
        build_status.fail_build(other, build_id, _reason(error))


def _reason(error: BaseException) -> str:
    cause = getattr(error, "orig", error)  # SQLAlchemy's own message quotes the statement.
    if isinstance(cause, KeyboardInterrupt):
        return "Interrupted."
    if isinstance(cause, LexbuildError):
        return cause.page_message  # The page Builds lists it.
    return str(cause) or repr(cause)
