"""lexbuild sql, and lexbuild db."""

import os
import shutil
from typing import Annotated

import typer

from lexbuild.cli.options import open_lexicon
from lexbuild.cli.output import Format, print_rows
from lexbuild.db.server import conninfo, program

app = typer.Typer(help="Manage the database.", no_args_is_help=True)


def sql(
    query: Annotated[str | None, typer.Argument(help="Without one, psql starts.")] = None,
    style: Annotated[Format, typer.Option("--format")] = Format.TABLE,
) -> None:
    """Query the views of the schema lexicon, read-only."""
    lexicon = open_lexicon()
    if query is not None:
        with lexicon.stream_sql(query) as result:
            print_rows(result.columns, result.rows, style)
        return
    url = lexicon.database.reader_url
    # On the command line, the password would show in the list of processes.
    secret = url.password or url.query.get("password")
    public = url._replace(password=None).difference_update_query(["password"])
    environment = os.environ | {"PGCLIENTENCODING": "UTF8"}
    environment |= {"PGPASSWORD": str(secret)} if secret else {}
    psql = shutil.which("psql") or str(program("psql"))
    os.execve(psql, [psql, conninfo(public)], environment)


@app.command()
def url() -> None:
    """Print a read-only address for psql, R or pandas. It holds a password."""
    from urllib.parse import quote, urlencode

    reader = open_lexicon().database.reader_url.set(drivername="postgresql")
    # libpq does not read + as a space.
    query = urlencode(reader.query, doseq=True, quote_via=quote)
    print(f"{reader.set(query={}).render_as_string(hide_password=False)}?{query}")


@app.command()
def stop() -> None:
    """Stop the embedded server. The next command starts it again."""
    print("Stopped." if open_lexicon().stop() else "No embedded server is running.")
