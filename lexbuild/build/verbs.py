"""The verb stage: share the verbs out, give senses their ids and labels, and store everything."""

import json
import pickle
import shutil
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from uuid import uuid4

import numpy as np
from sqlalchemy import func, select

from lexbuild.build.clauses import file_clauses
from lexbuild.build.nouns import NounTypes
from lexbuild.build.run import Run
from lexbuild.build.sampling import Headword
from lexbuild.build.senses import SENSE_TABLES, Row
from lexbuild.build.spaces import learn_verb_space
from lexbuild.build.verb_shard import InducedSense, InducedVerb, Shard, Shared, induce_shard
from lexbuild.db import tables
from lexbuild.db.arrays import pack
from lexbuild.db.builds import find_published
from lexbuild.db.database import copy_rows
from lexbuild.parallel import map_in_order
from lexbuild.senses.labels import label_senses, link_senses
from lexbuild.valency import Verb

_OCCURRENCES_PER_SHARD = 10_000


def describe_verbs(run: Run, noun_types: NounTypes) -> int:
    """Returns the number of senses."""
    if not run.plan.verbs:
        return 0
    scratch = run.home.folder("scratch")
    writer = _Writer(run)
    try:
        shards = _prepare_shards(run, noun_types, scratch)
        with run.progress.bar("Inducing senses", len(run.plan.verbs), "verbs") as bar:
            for _, verbs in map_in_order(induce_shard, shards, len(shards) > 2):
                writer.write(verbs)
                bar.update(len(verbs))
    finally:
        shutil.rmtree(scratch)
    writer.finish()
    return len(writer.senses)


def _prepare_shards(run: Run, noun_types: NounTypes, scratch: Path) -> list[Shard]:
    lemmas = list(run.plan.verbs)
    sizes = [run.plan.frequencies[Headword(lemma, "VERB")] for lemma in lemmas]
    numbers = (np.cumsum(sizes) // _OCCURRENCES_PER_SHARD).tolist()
    shard_of = dict(zip(lemmas, numbers, strict=True))
    filed = file_clauses(run, shard_of, scratch)
    frequencies: Counter[str] = Counter()
    for (lemma, _), frequency in run.plan.frequencies.items():
        frequencies[lemma] += frequency
    previous = find_published(run.connection)
    shared = Shared(
        url=run.connection.engine.url,
        previous_build=previous.id if previous else None,
        language=run.language.code,
        settings=run.settings,
        vectors=run.vectors,
        space=learn_verb_space(run),
        background=filed.background,
        noun_types=noun_types,
        frequencies=dict(frequencies),
    )
    path = scratch / uuid4().hex
    path.write_bytes(pickle.dumps(shared))
    shards = {number: Shard(path, {}, filed.locations.get(number, [])) for number in numbers}
    for lemma, number in shard_of.items():
        shards[number].verbs[lemma] = run.plan.verbs[lemma]
    return list(shards.values())


class _Writer:
    """Ids are given here, in the order of the lemmas, so that they owe nothing to the workers."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.new_ids = count((run.connection.scalar(select(func.max(tables.sense.c.id))) or 0) + 1)
        self.senses: list[tuple[int, int, int, InducedSense]] = []
        """Each with its id, its rank and its verb's sample size."""

    def write(self, verbs: list[InducedVerb]) -> None:
        rows: dict[str, list[Row]] = {}
        for verb in verbs:
            for table, row in self._rows(verb):
                rows.setdefault(table, []).append(row)
        for name, table_rows in rows.items():
            table = tables.metadata.tables[f"{tables.metadata.schema}.{name}"]
            copy_rows(self.run.connection, table, table_rows)

    def _rows(self, verb: InducedVerb) -> Iterator[tuple[str, Row]]:
        build, lemma = self.run.id, verb.valency.lemma
        ids = [sense.previous_id or next(self.new_ids) for sense in verb.senses]
        for rank, (sense_id, sense) in enumerate(zip(ids, verb.senses, strict=True), 1):
            if sense.previous_id is None:
                yield tables.sense.name, (sense_id, lemma, build)
            for table in SENSE_TABLES:
                yield from ((table.name, (build, sense_id, *row)) for row in sense.rows[table.name])
            self.senses.append((sense_id, rank, verb.sample_size, sense._replace(rows={})))
        model = (json.dumps(verb.valency.to_json()), pack({**verb.arrays, "ids": np.array(ids)}))
        yield tables.induced_verb.name, (build, lemma, *model)
        for rank, row in enumerate(_frame_rows(verb.valency), 1):
            yield tables.verb_frame.name, (build, lemma, rank, *row)
        for occurrence, sampled, index, *facts in verb.placed:
            placed_in = None if index is None else ids[index]
            yield tables.verb_use.name, (build, lemma, *occurrence, sampled, placed_in, *facts)

    def finish(self) -> None:
        """Labels come last, since they name the senses of other verbs."""
        build, profiles = self.run.id, [sense.profile for *_, sense in self.senses]
        links = link_senses(profiles)
        labelled = zip(self.senses, label_senses(profiles, links), strict=True)
        rows = []
        for (sense_id, rank, sample_size, sense), label in labelled:
            names = (sense.profile.form, sense.reflexive, label, None, "induced")
            figures = (sense.share, sample_size, sense.confidence)
            rows.append((build, sense_id, sense.profile.lemma, rank, *names, *figures))
        copy_rows(self.run.connection, tables.verb_sense, rows)
        ids = [sense_id for sense_id, *_ in self.senses]
        similar = (
            (build, sense_id, ids[link.sense], link.similarity)
            for sense_id, near in zip(ids, links, strict=True)
            for link in near
        )
        copy_rows(self.run.connection, tables.similar_sense, similar)


def _frame_rows(verb: Verb) -> Iterator[Row]:
    subentries = [(idiom.form, idiom.kind, idiom.frames) for idiom in verb.idioms]
    for form, kind, frames in [(None, None, verb.frames), *subentries]:
        for frame in frames:
            verdict = (frame.frequency, frame.share, frame.accepted, frame.reason)
            facts = (json.dumps(frame.voices), frame.auxiliary, frame.mood)
            yield (form, kind, frame.frame, *verdict, *facts)
