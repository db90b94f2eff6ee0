"""Run a build from the sample to its publication."""

import shutil
from contextlib import suppress
from dataclasses import asdict
from time import monotonic
from typing import NamedTuple
from uuid import uuid4

import numpy as np
from sqlalchemy import Connection, func, select, text
from sqlalchemy.exc import SQLAlchemyError

from lexbuild.build.contexts import write_indexes
from lexbuild.build.entries import write_entries
from lexbuild.build.nouns import describe_nouns, seeds_to_sample
from lexbuild.build.run import Run
from lexbuild.build.sampling import Plan, make_plan
from lexbuild.build.vector_cache import encode_sentences, missing_sentences, open_store
from lexbuild.build.verbs import describe_verbs
from lexbuild.corpus.catalogue import choose_language, list_corpora
from lexbuild.db import tables
from lexbuild.db.database import Database
from lexbuild.encoding.encoder import Encoder
from lexbuild.errors import LexbuildError
from lexbuild.home import Home
from lexbuild.languages import load_language
from lexbuild.progress import Progress
from lexbuild.settings import Settings

_build = tables.build


class Built(NamedTuple):
    id: int
    verbs: int
    senses: int
    nouns: int
    encoded_sentences: int
    """Those whose vectors were not cached."""
    missing_headwords: list[str]
    seconds: float


def build_lexicon(home: Home, database: Database, settings: Settings, progress: Progress) -> Built:
    started = monotonic()
    with database.writer() as connection:
        if not list_corpora(connection):
            raise LexbuildError("There is no corpus to build from. Run: lexbuild corpus add PATH")
        language = load_language(choose_language(connection, None))
        encoder = Encoder.for_settings(settings)
        seeds = seeds_to_sample(settings, language, encoder.key)
        plan = make_plan(connection, settings, language, seeds)
        token = uuid4().hex
        build_id = _begin(connection, token, language.code, settings, encoder.key)
        try:
            encoded = _encode(connection, home, encoder, plan, progress)
            key = encoder.key
            del encoder  # Its weights would otherwise stay in memory beside the workers.
            vectors = open_store(connection, home.folder("vectors"), key)
            run = Run(
                build_id, token, home, connection, settings, language, plan, key, vectors, progress
            )
            write_entries(run)
            senses = describe_verbs(run, describe_nouns(run))
            write_indexes(run)
            _publish(connection, build_id)
        except BaseException as error:
            _record_failure(connection, database, build_id, error)
            progress.say("The build stopped. The previous lexicon, if any, is still in place.")
            raise
        _tidy(connection, home)
    verbs = sum(entry.pos == "VERB" for entry in plan.entries)
    found = {entry.lemma.casefold() for entry in plan.entries}
    missing = [lemma for lemma in settings.headwords or () if lemma.casefold() not in found]
    nouns = len(plan.entries) - verbs
    return Built(build_id, verbs, senses, nouns, encoded, missing, monotonic() - started)


def _begin(connection: Connection, token: str, language: str, settings: Settings, key: str) -> int:
    # We hold the writer's lock, so any other build that looks alive was killed.
    killed = _build.update().where(_build.c.status == "running")
    connection.execute(killed.values(status="failed", error="The process was killed."))
    row = _build.insert().values(
        token=token,
        status="running",
        language=language,
        settings=asdict(settings),
        encoder=key,
        corpora=[corpus._asdict() for corpus in list_corpora(connection)],
    )
    build_id = int(connection.execute(row.returning(_build.c.id)).scalar_one())
    connection.commit()
    return build_id


def _encode(
    connection: Connection, home: Home, encoder: Encoder, plan: Plan, progress: Progress
) -> int:
    needed = [*plan.verbs.values(), *plan.nouns.values()]
    total = len(np.unique(np.concatenate([found.sentences for found in needed])))
    missing = missing_sentences(open_store(connection, home.folder("vectors"), encoder.key), needed)
    progress.say(
        f"{len(plan.verbs):,} verbs and {len(plan.entries) - len(plan.verbs):,} nouns, sampled in "
        f"{total:,} sentences: {total - len(missing):,} are cached and {len(missing):,} are to be "
        f"encoded ({encoder.name}, {encoder.precision} on {encoder.device.type})."
    )
    encode_sentences(connection, home.folder("vectors"), encoder, missing, progress)
    return len(missing)


def _publish(connection: Connection, build_id: int) -> None:
    """Commit the stages' rows and the change of build together."""
    # Without statistics on the new rows, the first lookups would get very slow plans.
    connection.execute(text("ANALYZE " + ", ".join(table.fullname for table in tables.PER_BUILD)))
    previous = _build.update().where(_build.c.status == "published")
    connection.execute(previous.values(status="superseded"))
    this = _build.update().where(_build.c.id == build_id)
    connection.execute(this.values(status="published", finished_at=func.clock_timestamp()))
    connection.commit()


def _record_failure(
    connection: Connection, database: Database, build_id: int, error: BaseException
) -> None:
    connection.invalidate()  # It may have been interrupted in the middle of a COPY.
    reason = "Interrupted." if isinstance(error, KeyboardInterrupt) else str(error) or repr(error)
    failed = _build.update().where(_build.c.id == build_id, _build.c.status == "running")
    # If the database itself is what failed, the next build marks this one.
    with suppress(SQLAlchemyError), database.engine.begin() as other:
        other.execute(failed.values(status="failed", error=reason, finished_at=func.now()))


def _tidy(connection: Connection, home: Home) -> None:
    """Keep the rows and indexes of the published build and of the one before it."""
    finished = select(_build.c.id, _build.c.token).where(_build.c.status != "failed")
    kept = dict(connection.execute(finished.order_by(_build.c.id.desc()).limit(2)).tuples().all())
    for table in tables.PER_BUILD:
        connection.execute(table.delete().where(table.c.build_id < min(kept)))
    connection.commit()
    for folder in home.folder("index").iterdir():
        if folder.name not in kept.values():
            shutil.rmtree(folder, ignore_errors=True)
