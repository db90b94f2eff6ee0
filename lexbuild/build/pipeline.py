"""Run a build from the sample to its publication."""

from contextlib import suppress
from dataclasses import asdict
from time import monotonic
from typing import NamedTuple
from uuid import uuid4

import numpy as np
from sqlalchemy import Connection, func, text
from sqlalchemy.exc import SQLAlchemyError

from lexbuild.build.contexts import write_indexes
from lexbuild.build.entries import write_entries
from lexbuild.build.nouns import describe_nouns, seeds_to_sample
from lexbuild.build.publishing import prune, publish
from lexbuild.build.run import Run
from lexbuild.build.sampling import Plan, make_plan
from lexbuild.build.steering import encode_placed, read_verdicts
from lexbuild.build.vector_cache import encode_sentences, missing_sentences, open_store
from lexbuild.build.verbs import describe_verbs
from lexbuild.corpus.catalogue import choose_language, list_corpora
from lexbuild.curation import log
from lexbuild.db import tables
from lexbuild.db.database import Database
from lexbuild.encoding.encoder import Encoder
from lexbuild.errors import LexbuildError
from lexbuild.home import Home
from lexbuild.languages import load_language
from lexbuild.progress import Progress
from lexbuild.settings import Settings

_build = tables.build
_REWIND_SENSE_IDS = """SELECT setval(pg_get_serial_sequence('lexbuild.sense', 'id'),
                                     coalesce(max(id), 0) + 1, false) FROM lexbuild.sense"""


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
        shown = {entry for entry, found in read_verdicts(connection).items() if not found.hidden}
        plan = make_plan(connection, settings, language, seeds, shown)
        token = uuid4().hex
        build_id = _begin(connection, token, language.code, settings, encoder.key)
        try:
            encoded = _encode(connection, home, encoder, plan, progress)
            # Encoding can take hours, and what was decided meanwhile should steer this build too.
            curated = read_verdicts(connection)
            encode_placed(connection, home, encoder, curated, progress)
            key = encoder.key
            del encoder  # Its weights would otherwise stay in memory beside the workers.
            vectors = open_store(connection, home.folder("vectors"), key)
            run = Run(
                build_id, token, home, connection, settings, language, plan, key, vectors, progress
            )
            write_entries(run)
            senses = describe_verbs(run, describe_nouns(run), curated)
            write_indexes(run)
            publish(connection, build_id)
        except BaseException as error:
            _record_failure(connection, database, build_id, error)
            progress.say("The build stopped. The previous lexicon, if any, is still in place.")
            raise
        prune(connection, home)
    verbs = sum(entry.pos == "VERB" for entry in plan.entries)
    found = {entry.lemma.casefold() for entry in plan.entries}
    missing = [lemma for lemma in settings.headwords or () if lemma.casefold() not in found]
    nouns = len(plan.entries) - verbs
    return Built(build_id, verbs, senses, nouns, encoded, missing, monotonic() - started)


def _begin(connection: Connection, token: str, language: str, settings: Settings, key: str) -> int:
    # We hold the writer's lock, so any other build that looks alive was killed.
    killed = _build.update().where(_build.c.status == "running")
    connection.execute(killed.values(status="failed", error="The process was killed."))
    # No reader saw the ids that a failed build or a preview took, so a second try gets the same.
    log.lock(connection)
    connection.execute(text(_REWIND_SENSE_IDS))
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


def _record_failure(
    connection: Connection, database: Database, build_id: int, error: BaseException
) -> None:
    connection.invalidate()  # It may have been interrupted in the middle of a COPY.
    reason = "Interrupted." if isinstance(error, KeyboardInterrupt) else str(error) or repr(error)
    failed = _build.update().where(_build.c.id == build_id, _build.c.status == "running")
    # If the database itself is what failed, the next build marks this one.
    with suppress(SQLAlchemyError), database.engine.begin() as other:
        other.execute(failed.values(status="failed", error=reason, finished_at=func.now()))
