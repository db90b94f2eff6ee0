"""Make a build the lexicon, with every decision in it, and drop those that are no longer kept."""

import shutil

from sqlalchemy import Connection, func, select, text

from lexbuild.curation import log
from lexbuild.curation.replay import catch_up
from lexbuild.db import tables
from lexbuild.db.database import Database
from lexbuild.db.sentences import forget_evidence
from lexbuild.errors import LexbuildError
from lexbuild.home import Home

_KEPT_BUILDS = 2
_build = tables.build


def publish(connection: Connection, build_id: int) -> None:
    """Commit the build's rows and the change of build together."""
    # Without statistics on the new rows, replays and the first lookups would get very slow plans.
    connection.execute(text("ANALYZE " + ", ".join(table.fullname for table in tables.PER_BUILD)))
    catch_up(connection, build_id)
    # Editors wait only for the entries that they changed during the first pass.
    log.lock(connection)
    catch_up(connection, build_id)
    previous = _build.update().where(_build.c.status == "published")
    connection.execute(previous.values(status="superseded"))
    now = func.clock_timestamp()
    times = {"published_at": now, "finished_at": func.coalesce(_build.c.finished_at, now)}
    connection.execute(
        _build.update().where(_build.c.id == build_id).values(status="published", **times)
    )
    connection.commit()


def publish_again(database: Database, build_id: int) -> None:
    with database.writer() as connection:
        kept = connection.scalars(text("SELECT build_id FROM lexicon.build WHERE kept")).all()
        if build_id not in kept:
            listed = ", ".join(map(str, sorted(kept))) or "none"
            raise LexbuildError(f"Build {build_id} is not kept. The kept builds are: {listed}.")
        publish(connection, build_id)


def prune(connection: Connection, home: Home) -> None:
    """Keep the rows and indexes of the builds that were published last, and those of releases."""
    published = select(_build.c.id, _build.c.token).where(_build.c.published_at.is_not(None))
    builds = connection.execute(published.order_by(_build.c.published_at.desc())).all()
    dropped = [build.id for build in builds[_KEPT_BUILDS:]]
    for table in tables.PER_BUILD:
        connection.execute(table.delete().where(table.c.build_id.in_(dropped)))
    log.lock(connection)
    forget_evidence(connection)
    connection.commit()
    tokens = {build.token for build in builds[:_KEPT_BUILDS]}
    for folder in home.folder("index").iterdir():
        if folder.name not in tokens:
            shutil.rmtree(folder, ignore_errors=True)
