"""Connect to a home's database, starting and migrating it as needed."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any, cast

import psycopg
from psycopg import sql
from sqlalchemy import (
    URL,
    Connection,
    Engine,
    NullPool,
    Table,
    create_engine,
    event,
    make_url,
    text,
)
from sqlalchemy.exc import ArgumentError

from lexbuild.errors import Busy, LexbuildError, Unavailable
from lexbuild.home import Home
from lexbuild.store import schema
from lexbuild.store.server import READER, Server, conninfo

_OLDEST_SERVER = 15
_WRITER_LOCK = 0x6C65_7862_0001
# Without this, a killed client's lock lasts as long as its last statement. Windows cannot do it.
_WATCH_CLIENT = """DO $$ BEGIN SET client_connection_check_interval = '1s';
                   EXCEPTION WHEN invalid_parameter_value THEN END $$"""
_GRANTS = """GRANT USAGE ON SCHEMA lexicon TO {role};
             GRANT SELECT ON ALL TABLES IN SCHEMA lexicon TO {role};
             ALTER DEFAULT PRIVILEGES IN SCHEMA lexicon GRANT SELECT ON TABLES TO {role}"""
_WIDER_RIGHTS = """
    SELECT FROM pg_roles WHERE pg_has_role(%s, oid, 'MEMBER') AND (
        has_schema_privilege(oid, 'lexbuild', 'USAGE') OR starts_with(rolname, 'pg_'))"""


class Database:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.server = None if home.database_url else Server(home.folder("database"))
        if self.server is None:
            url = _external_url(home.database_url or "", "LEXBUILD_DATABASE_URL")
        elif self.server.hosting.is_recorded:
            url = self.server.url() or self.server.start()
        else:
            url = self.server.start()
        self.engine = open_engine(url)
        event.listen(self.engine, "do_connect", self._connect)
        with self.engine.connect() as connection:
            if driver(connection).info.server_version // 10_000 < _OLDEST_SERVER:
                raise LexbuildError(f"lexbuild needs PostgreSQL {_OLDEST_SERVER} or newer.")
            schema.bring_up_to_date(connection, self._back_up)

    def _connect(self, _dialect: Any, _record: Any, _: Any, options: dict[str, Any]) -> Any:
        """A program that runs for days outlives the embedded server, and starts it again."""
        try:
            return psycopg.connect(**options)
        except psycopg.OperationalError as error:
            if self.server is None:
                raise Unavailable(
                    f"The database of LEXBUILD_DATABASE_URL cannot be reached: {error}"
                ) from None
        self.engine.url = self.server.start()
        options.update(self.engine.url.query)
        return psycopg.connect(**options)

    def _back_up(self, revision: str) -> None:
        from lexbuild.store.backup import write_backup

        name = f"revision-{revision}-{datetime.now():%Y%m%d-%H%M%S}.zip"
        path = self.home.folder("backups") / name
        print(f"Upgrading the database, after a backup to {path}.", file=sys.stderr)
        write_backup(self, path)

    @property
    def reader_url(self) -> URL:
        """For the SQL of whoever runs lexbuild.

        On an external server with no reader, this is the owner's role and password. An address to
        print, or to use for a visitor, comes from `confined_reader_url`.
        """
        if self.server:
            url = self.server.url(READER) or self.server.start(READER)
        elif self.home.reader_url:
            url = _external_url(self.home.reader_url, "LEXBUILD_READER_URL")
        else:
            url = self.engine.url
        options = "-c default_transaction_read_only=on -c search_path=lexicon,public"
        return url.update_query_dict({"options": f"{url.query.get('options', '')} {options}"})

    @cached_property
    def reader_is_confined(self) -> bool:
        """Whether the role of `reader_url` is fit for SQL written by someone we do not trust."""
        try:
            reader = psycopg.connect(conninfo(self.reader_url))
        except psycopg.OperationalError as error:
            raise Unavailable(f"The read-only role cannot connect: {error}") from None
        with reader:
            role = reader.execute("SELECT session_user").fetchall()[0][0]
            return _is_confined(reader, role)

    def confined_reader_url(self) -> URL:
        """The address of a role that can read the views, and nothing else."""
        if self.reader_is_confined:
            return self.reader_url
        cause = "This database has no read-only role."
        if self.home.reader_url:
            cause = "The role that was given for reading can do more than read the views."
        raise LexbuildError(
            cause,
            at_prompt="Have a new role made, run `lexbuild db grant ROLE`, and put its address in "
            "LEXBUILD_READER_URL.",
            on_page="Ask whoever runs this workbench to set one up.",
        )

    def grant_reading(self, role: str) -> None:
        with self.engine.begin() as connection:
            server = driver(connection)
            if not server.execute("SELECT FROM pg_roles WHERE rolname = %s", (role,)).rowcount:
                raise LexbuildError(f"The server has no role {role!r}. Have it made first.")
            if not _is_confined(server, role):
                raise LexbuildError(
                    f"The role {role} can already do more than read the views. Have a new one made."
                )
            server.execute(sql.SQL(_GRANTS).format(role=sql.Identifier(role)))

    @contextmanager
    def snapshot(self, release: str | None = None) -> Iterator[Connection]:
        """A connection that sees one state of the lexicon, whatever is published meanwhile."""
        with self.engine.connect() as connection:
            as_snapshot(connection)
            if release is not None:
                read_release(driver(connection), release)
            yield connection

    def writer(self) -> AbstractContextManager[Connection]:
        """The one connection that may change the corpus or build from it."""
        return self.alone(_WRITER_LOCK, "is building this lexicon or changing its corpora")

    @contextmanager
    def alone(self, lock: int, doing: str) -> Iterator[Connection]:
        with self.engine.connect() as connection:
            # One that has just ended keeps the lock until the server has closed its session.
            connection.execute(text("SET LOCAL lock_timeout = '5s'"))
            try:
                driver(connection).execute("SELECT pg_advisory_lock(%s)", (lock,))
            except psycopg.errors.LockNotAvailable:
                raise Busy(f"Another lexbuild {doing}. Try again when it has finished.") from None
            connection.execute(text(_WATCH_CLIENT))
            connection.commit()
            yield connection


def _is_confined(server: psycopg.Connection[Any], role: str) -> bool:
    return not server.execute(_WIDER_RIGHTS, (role,)).rowcount


def as_snapshot(connection: Connection) -> Connection:
    return connection.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)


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


def _external_url(given: str, variable: str) -> URL:
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise LexbuildError(f"{variable} must look like postgresql://user:password@host/database.")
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
