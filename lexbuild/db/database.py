"""Connect to a home's database, starting and migrating it as needed."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

import psycopg
from sqlalchemy import URL, Connection, Engine, NullPool, Table, create_engine, make_url, text
from sqlalchemy.exc import ArgumentError, OperationalError

from lexbuild.db import schema
from lexbuild.db.server import READER, Server
from lexbuild.errors import LexbuildError
from lexbuild.home import Home

_OLDEST_SERVER = 15
_WRITER_LOCK = 0x6C65_7862_0001


class Database:
    def __init__(self, home: Home) -> None:
        self.server = None if home.database_url else Server(home.folder("database"))
        with self._first_connection(home) as connection:
            if driver(connection).info.server_version // 10_000 < _OLDEST_SERVER:
                raise LexbuildError(f"lexbuild needs PostgreSQL {_OLDEST_SERVER} or newer.")
            schema.bring_up_to_date(connection)

    def _first_connection(self, home: Home) -> Connection:
        url = self.server.url() if self.server else _external_url(home.database_url or "")
        try:
            if url is not None:
                self.engine = open_engine(url)
                return self.engine.connect()
        except OperationalError as error:
            if self.server is None:
                raise LexbuildError(
                    f"The database of LEXBUILD_DATABASE_URL cannot be reached: {error.orig}"
                ) from None
        assert self.server is not None
        self.server.start()
        self.engine = open_engine(cast(URL, self.server.url()))
        return self.engine.connect()

    @property
    def reader_url(self) -> URL:
        """For users' own SQL: on the embedded server, a role that can only read the views."""
        url = (self.server and self.server.url(READER)) or self.engine.url
        options = "-c default_transaction_read_only=on -c search_path=lexicon,public"
        return url.update_query_dict({"options": f"{url.query.get('options', '')} {options}"})

    @contextmanager
    def snapshot(self, release: str | None = None) -> Iterator[Connection]:
        """A connection that sees one state of the lexicon, whatever is published meanwhile."""
        with self.engine.connect() as connection:
            connection.execution_options(
                isolation_level="REPEATABLE READ", postgresql_readonly=True
            )
            if release is not None:
                read_release(driver(connection), release)
            yield connection

    @contextmanager
    def writer(self) -> Iterator[Connection]:
        """The one connection that may change the corpus or build from it."""
        with self.engine.connect() as connection:
            # A writer that has just ended keeps the lock until the server has closed its session.
            connection.execute(text("SET LOCAL lock_timeout = '5s'"))
            try:
                driver(connection).execute("SELECT pg_advisory_lock(%s)", (_WRITER_LOCK,))
            except psycopg.errors.LockNotAvailable:
                raise LexbuildError(
                    "Another lexbuild is building this lexicon or changing its corpora. "
                    "Try again when it has finished."
                ) from None
            connection.commit()
            yield connection


def read_release(database: psycopg.Connection[Any], name: str) -> None:
    """Make the views show a release, until the transaction ends."""
    names = [known for (known,) in database.execute("SELECT name FROM lexicon.release ORDER BY 1")]
    if name not in names:
        listed = ", ".join(names) or "none"
        raise LexbuildError(f"There is no release named {name!r}. The releases are: {listed}.")
    database.execute("SELECT set_config('lexbuild.release', %s, true)", (name,))


def open_engine(url: URL) -> Engine:
    # Without a pool, closing a connection ends its session and frees its locks.
    return create_engine(url, poolclass=NullPool, client_encoding="utf8")


def _external_url(given: str) -> URL:
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise LexbuildError(
            "LEXBUILD_DATABASE_URL must look like postgresql://user:password@host/database."
        )
    return url.set(drivername="postgresql+psycopg")


def driver(connection: Connection) -> psycopg.Connection[Any]:
    """The psycopg connection underneath, inside SQLAlchemy's transaction."""
    if not connection.in_transaction():
        connection.begin()
    return cast(psycopg.Connection[Any], connection.connection.driver_connection)


def copy_rows(connection: Connection, table: Table, rows: Iterable[Sequence[object]]) -> None:
    """Bulk-load rows that have every column of the table, in order."""
    columns = ", ".join(f'"{column.name}"' for column in table.columns)
    statement = f"COPY {table.fullname} ({columns}) FROM STDIN"
    with driver(connection).cursor() as cursor, cursor.copy(statement.encode()) as copy:
        for row in rows:
            copy.write_row(row)
