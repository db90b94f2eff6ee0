"""Run a build from the sample to its publication."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic
from typing import NamedTuple
from uuid import uuid4

from sqlalchemy import Connection

from lexbuild.corpus.catalogue import choose_language
from lexbuild.digests import digest
from lexbuild.errors import LexbuildError
from lexbuild.home import Home
from lexbuild.languages import Language, load_language
from lexbuild.methods.encoding.remote import AnyEncoder, choose_encoder
from lexbuild.methods.encoding.tuned import is_tuned
from lexbuild.model.headword import VERB
from lexbuild.pipeline import dictionary_links, record
from lexbuild.pipeline.encoding import encode_samples
from lexbuild.pipeline.entries import write_entries
from lexbuild.pipeline.imported_senses import imported_definitions
from lexbuild.pipeline.indexing import write_indexes
from lexbuild.pipeline.inputs import inputs_digest
from lexbuild.pipeline.nouns import describe_nouns
from lexbuild.pipeline.publishing import hold_or_publish
from lexbuild.pipeline.retention import prune
from lexbuild.pipeline.revising import noun_rulings, revise, verb_versions
from lexbuild.pipeline.run import Run
from lexbuild.pipeline.sampling import Plan, plan_build, still_holds
from lexbuild.pipeline.steering import EditsByEntry, encode_placed, read_all_edits
from lexbuild.pipeline.verbs import describe_verbs
from lexbuild.pipeline.workings import (
    Workings,
    foundation_digest,
    published_workings,
    save_workings,
)
from lexbuild.progress import Progress
from lexbuild.settings import Settings
from lexbuild.store.corpora import list_corpora
from lexbuild.store.database import Database
from lexbuild.store.decisions import last_decision_id
from lexbuild.store.dictionaries import dictionary_names
from lexbuild.tagging.vector_cache import open_store


class Built(NamedTuple):
    id: int
    verbs: int
    senses: int
    nouns: int
    encoded_sentences: int
    """Those whose vectors were not cached."""
    missing_headwords: list[str]
    seconds: float

    @property
    def summary(self) -> str:
        published = (
            f"Published build {self.id} in {self.seconds:,.0f} s: {self.verbs:,} verbs with "
            f"{self.senses:,} senses, and {self.nouns:,} nouns."
        )
        if self.missing_headwords:
            return f"Not in the corpus: {', '.join(self.missing_headwords)}.\n{published}"
        return published


@dataclass(frozen=True)
class _Begun:
    """A build that is planned and on record, and has done no work yet."""

    id: int
    token: str
    home: Home
    settings: Settings
    language: Language
    plan: Plan
    encoder_key: str
    scratch: Path
    foundation: str
    earlier: Workings | None
    """The published build's, if this one differs from it only in editors' decisions."""


class _Encoded(NamedTuple):
    new_sentences: int
    edited: EditsByEntry
    """The decisions that steer the build, which are those made until the encoding ended."""
    last_decision_id: int


def build_lexicon(
    database: Database, settings: Settings, progress: Progress, full: bool = False
) -> Built:
    """Raises Held if the build would lose too much of the lexicon. A `full` one copies no entry."""
    started = monotonic()
    with database.writer() as connection:
        language = _language_of_corpus(connection)
        encoder = choose_encoder(settings)
        build = _begin(connection, database.home, settings, language, encoder.key, full)
        with _recording_failure(connection, database, build.id, progress):
            with record.reporting(database, build.id) as report:
                progress = replace(progress, listener=report)
                encoded = _encode(connection, build, encoder, progress)
                del encoder  # Its weights would otherwise stay in memory beside the workers.
                run = _open_run(connection, build, progress)
                if build.earlier and not encoded.new_sentences:
                    report("Copying entries", 0)
                    workings = revise(run, build.earlier, encoded.edited)
                else:
                    workings = _describe(run, encoded.edited, report)
                save_workings(build.home, build.foundation, workings)
                report("Publishing", 0)
            held = hold_or_publish(connection, build.id, encoded.last_decision_id, settings)
        shutil.rmtree(build.scratch)
        prune(connection, database.home, settings)
    if held:
        raise held
    return _outcome(build, encoded, workings, seconds=monotonic() - started)


def _language_of_corpus(connection: Connection) -> Language:
    if not list_corpora(connection):
        raise LexbuildError(
            "There is no corpus to build from.", at_prompt="Run: lexbuild corpus add PATH"
        )
    return load_language(choose_language(connection, None))


def _begin(
    connection: Connection,
    home: Home,
    settings: Settings,
    language: Language,
    encoder_key: str,
    full: bool,
) -> _Begun:
    inputs = inputs_digest(connection, settings)
    foundation = foundation_digest(connection, inputs, encoder_key)
    earlier = None if full else published_workings(connection, home, foundation)
    if earlier and not still_holds(connection, earlier.plan, settings):
        earlier = None
    plan = earlier.plan if earlier else plan_build(connection, settings, language, encoder_key)
    work = digest(inputs, encoder_key, plan.entries, sorted(plan.deep_samples.items()))
    scratch = _scratch_folder(home, work)
    token = uuid4().hex
    build_id = record.begin(
        connection,
        settings,
        token=token,
        language=language.code,
        encoder_key=encoder_key,
        inputs=inputs,
        deep_samples=plan.deep_samples,
    )
    return _Begun(
        id=build_id,
        token=token,
        home=home,
        settings=settings,
        language=language,
        plan=plan,
        encoder_key=encoder_key,
        scratch=scratch,
        foundation=foundation,
        earlier=earlier,
    )


def _scratch_folder(home: Home, name: str) -> Path:
    """What a stopped build has left there serves the next one, if that has the same inputs."""
    own = home.folder("scratch") / f"build-{name}"
    for other in list(own.parent.glob("build-*")):
        if other != own:
            shutil.rmtree(other, ignore_errors=True)
    own.mkdir(exist_ok=True)
    return own


@contextmanager
def _recording_failure(
    connection: Connection, database: Database, build_id: int, progress: Progress
) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        record.fail(connection, database, build_id, error)
        progress.say("The build stopped. The previous lexicon, if any, is still in place.")
        raise


def _encode(
    connection: Connection, build: _Begun, encoder: AnyEncoder, progress: Progress
) -> _Encoded:
    new_sentences = encode_samples(connection, build.home, encoder, build.plan, progress)
    if is_tuned(build.encoder_key):
        verbs = [entry.lemma for entry in build.plan.entries if entry.pos == VERB]
        names = dictionary_names(connection)
        dictionary_links.encode_dictionaries(
            connection, build.home, encoder, names, verbs, build.language, progress
        )
    # Encoding can take hours, and what was decided meanwhile should steer this build.
    last_decision = last_decision_id(connection)
    edited = read_all_edits(connection)
    encode_placed(connection, build.home, encoder, edited, progress)
    if is_tuned(build.encoder_key):
        attested = [edits for entry, edits in edited.items() if entry.lemma in build.plan.verbs]
        definitions = imported_definitions(attested)
        dictionary_links.cache_texts(connection, build.home, encoder, definitions, progress)
    return _Encoded(new_sentences, edited, last_decision_id=last_decision)


def _open_run(connection: Connection, build: _Begun, progress: Progress) -> Run:
    return Run(
        id=build.id,
        token=build.token,
        home=build.home,
        connection=connection,
        settings=build.settings,
        language=build.language,
        plan=build.plan,
        encoder_key=build.encoder_key,
        vectors=open_store(connection, build.home.folder("vectors"), build.encoder_key),
        progress=progress,
        scratch=build.scratch,
    )


def _describe(run: Run, edited: EditsByEntry, report: record.Reporter) -> Workings:
    """Describe every entry, and write the indexes."""
    report("Describing nouns", 0)
    counts = write_entries(run)
    noun_types = describe_nouns(run)
    verbs = describe_verbs(run, counts, noun_types, edited)
    dictionary_links.link_new_verbs(run, run.plan.verbs, edited)
    report("Indexing contexts", 0)
    write_indexes(run)
    return Workings(
        build_id=run.id,
        token=run.token,
        plan=run.plan,
        counts=counts,
        noun_types=noun_types,
        background=verbs.background,
        verbs=verbs.by_lemma,
        verb_versions=verb_versions(edited),
        noun_rulings=noun_rulings(edited),
    )


def _outcome(build: _Begun, encoded: _Encoded, workings: Workings, seconds: float) -> Built:
    entries = build.plan.entries
    verbs = sum(entry.pos == VERB for entry in entries)
    found = {entry.lemma.casefold() for entry in entries}
    headwords = build.settings.headwords or ()
    return Built(
        id=build.id,
        verbs=verbs,
        senses=sum(len(verb.profiles) for verb in workings.verbs.values()),
        nouns=len(entries) - verbs,
        encoded_sentences=encoded.new_sentences,
        missing_headwords=[lemma for lemma in headwords if lemma.casefold() not in found],
        seconds=seconds,
    )
