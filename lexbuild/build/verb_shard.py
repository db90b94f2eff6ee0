"""A worker's share of the verbs: their frames, their senses, and each sense's description."""

import json
import pickle
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sqlalchemy import URL, Connection

from lexbuild.build.clauses import Location, load_clauses
from lexbuild.build.nouns import NounTypes
from lexbuild.build.sampling import Occurrences
from lexbuild.build.senses import Member, Row, describe
from lexbuild.db.arrays import Arrays
from lexbuild.db.database import driver, open_engine
from lexbuild.db.sentences import read_cited
from lexbuild.encoding.vectors import VectorStore, occurrence_keys
from lexbuild.languages import load_language
from lexbuild.senses.features import with_valency
from lexbuild.senses.identity import match_senses
from lexbuild.senses.induction import induce
from lexbuild.senses.labels import Profile
from lexbuild.senses.space import Space, unit
from lexbuild.sentence import Occurrence
from lexbuild.settings import Settings
from lexbuild.valency import Background, Clause, Use, Verb, learn_verb


class Shared(NamedTuple):
    """What all shards need. It reaches each worker once, through a file."""

    url: URL
    previous_build: int | None
    language: str
    settings: Settings
    vectors: VectorStore
    space: Space
    background: Background
    noun_types: NounTypes
    frequencies: dict[str, int]


class Shard(NamedTuple):
    shared: Path
    verbs: dict[str, Occurrences]
    clauses: list[Location]


class InducedSense(NamedTuple):
    previous_id: int | None
    profile: Profile
    reflexive: str | None
    share: float
    confidence: float
    rows: dict[str, list[Row]]


class Placed(NamedTuple):
    """An occurrence as it is stored; only encoded ones have a sense, as an index."""

    occurrence: Occurrence
    sampled: bool
    sense: int | None
    typicality: float | None
    margin: float | None
    frame: str | None
    idiom: str | None
    analysis: str


class InducedVerb(NamedTuple):
    valency: Verb
    sample_size: int
    senses: list[InducedSense]
    """The most frequent first."""
    arrays: Arrays
    placed: list[Placed]


def induce_shard(shard: Shard) -> list[InducedVerb]:
    shared = _load(shard.shared)
    clauses: dict[str, list[Clause]] = {lemma: [] for lemma in shard.verbs}
    for clause in load_clauses(shard.clauses):
        clauses[clause.lemma].append(clause)
    with open_engine(shared.url).connect() as connection:
        return [
            _induce_verb(connection, shared, lemma, clauses.pop(lemma), encoded)
            for lemma, encoded in shard.verbs.items()
        ]


@lru_cache(maxsize=1)
def _load(path: Path) -> Shared:
    shared: Shared = pickle.loads(path.read_bytes())
    return shared


def _induce_verb(
    connection: Connection, shared: Shared, lemma: str, clauses: list[Clause], encoded: Occurrences
) -> InducedVerb:
    language, types = load_language(shared.language), shared.noun_types.by_lemma
    valency = learn_verb(lemma, clauses, shared.background, language, types)
    uses = {Occurrence(c.sentence_id, c.start, c.end): valency.analyse(c, types) for c in clauses}
    spans = encoded.spans()
    evidence = _typed_in_context(
        spans, [uses.pop(span, Use()) for span in spans], shared.noun_types
    )

    raw = shared.vectors.read(encoded.keys)
    contexts = shared.space.project(raw)
    points = with_valency(contexts, evidence, shared.space)
    induced = induce(points, raw, encoded.sampled, shared.space, shared.settings)
    typicality, margin = (fit.tolist() for fit in induced.centroids.fit(points, induced.clusters))
    previous = _previous_senses(connection, shared.previous_build, lemma)
    matched = match_senses(dict(zip(spans, induced.clusters.tolist(), strict=True)), previous)

    sentences = read_cited(connection, encoded.sentences.tolist())
    placed = [
        Placed(span, False, None, None, None, use.frame, use.idiom, _json(use))
        for span, use in uses.items()
    ]
    senses = []
    for cluster, confidence in enumerate(induced.confidence.tolist()):
        rows = np.flatnonzero(induced.clusters == cluster).tolist()
        members = [Member(spans[n], evidence[n], n < encoded.sampled, typicality[n]) for n in rows]
        share = sum(member.sampled for member in members) / encoded.sampled
        frequency = max(round(share * len(clauses)), len(members))
        sense = describe(lemma, members, sentences, language, shared.frequencies, frequency)
        placed += [
            Placed(span, sampled, cluster, fit, margin[n], final.frame, final.idiom, _json(use))
            for n, (span, use, sampled, fit), final in zip(
                rows, members, sense.valency.uses, strict=True
            )
        ]
        centroid, fillers = unit(contexts[rows].mean(0)), sense.telling_fillers()
        profile = Profile(lemma, sense.valency.display, centroid, len(rows), fillers)
        old_id = matched.get(cluster)
        senses.append(
            InducedSense(old_id, profile, sense.valency.se, share, confidence, sense.rows)
        )
    arrays = {**induced.centroids._asdict(), "tree": induced.tree}
    return InducedVerb(valency, encoded.sampled, senses, arrays, sorted(placed))


def _typed_in_context(spans: Sequence[Occurrence], uses: list[Use], types: NounTypes) -> list[Use]:
    """Give each noun filler the supersense that it has in its sentence."""
    if not len(types.keys):
        return uses
    fillers = [
        Occurrence(span.sentence_id, slot.start, slot.end)
        for span, use in zip(spans, uses, strict=True)
        for slot in use.slots
    ]
    keys = occurrence_keys(fillers, "NOUN")
    places = np.searchsorted(types.keys, keys).clip(max=len(types.keys) - 1)
    found = iter(np.where(types.keys[places] == keys, types.classes[places], -1).tolist())
    return [
        use._replace(
            slots=tuple(
                slot if (index := next(found)) < 0 else slot._replace(supersense=types.names[index])
                for slot in use.slots
            )
        )
        for use in uses
    ]


def _previous_senses(
    connection: Connection, build_id: int | None, lemma: str
) -> Mapping[Occurrence, int]:
    query = """SELECT sentence_id, span_start, span_end, sense_id FROM lexbuild.verb_use
               WHERE build_id = %s AND lemma = %s AND sense_id IS NOT NULL"""
    rows = driver(connection).execute(query, (build_id, lemma))
    return {Occurrence(*row[:3]): row[3] for row in rows}


def _json(use: Use) -> str:
    return json.dumps(use.to_json(), ensure_ascii=False, separators=(",", ":"))
