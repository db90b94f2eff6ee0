"""A worker's share of the verbs. Each is analysed, clustered, recognised, steered and drafted."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sqlalchemy import URL, Connection

from lexbuild.drafting.edits import Edits, Placement
from lexbuild.drafting.verbs import draft_verb
from lexbuild.drafting.wording import is_mostly_pronominal, telling_fillers, usual_construction
from lexbuild.languages import load_language
from lexbuild.methods.dictionaries.fits import Construction
from lexbuild.methods.senses.features import with_valency
from lexbuild.methods.senses.induction import Induced, induce
from lexbuild.methods.senses.labels import with_tilde
from lexbuild.methods.senses.links import SenseProfile
from lexbuild.methods.senses.steering import VALENCY_WEIGHT
from lexbuild.methods.valency import (
    Clause,
    analyse_occurrence,
)
from lexbuild.model.analysis import Analysis
from lexbuild.model.drafts import VerbDraft
from lexbuild.model.entry import Sense
from lexbuild.model.evidence import InducedSense, LemmaCount, Line, Quotation, VerbEvidence
from lexbuild.model.headword import VERB
from lexbuild.model.sentence import Occurrence
from lexbuild.model.valency import Valency
from lexbuild.model.vectors import Occurrences, Vectors, occurrence_keys
from lexbuild.pipeline.clauses import Location, load_clauses
from lexbuild.pipeline.identities import SenseId, recognise
from lexbuild.pipeline.imported_senses import LineEvidence
from lexbuild.pipeline.sharing import load_shared
from lexbuild.pipeline.steering import steer, steer_with_definitions
from lexbuild.pipeline.verb_contexts import AnalysedVerb, CorpusFacts, analyse_verb
from lexbuild.settings import Settings, is_tuned_encoder
from lexbuild.store.database import open_engine
from lexbuild.store.registry import PastSenses, read_past_senses
from lexbuild.store.sentences import read_quotations


@dataclass(frozen=True)
class ShardInputs:
    """What all shards need."""

    url: URL
    settings: Settings
    corpus: CorpusFacts
    frequencies: dict[str, int]
    """By lemma, whatever its part of speech."""


class VerbTask(NamedTuple):
    counts: LemmaCount
    encoded: Occurrences
    edits: Edits

    @property
    def lemma(self) -> str:
        return self.edits.lemma


class Shard(NamedTuple):
    shared: Path
    verbs: list[VerbTask]
    clauses: list[Location]


class InducedVerb(NamedTuple):
    """Only the main process gives ids. Until then, a verb's senses go by their cluster's number,
    in the draft and in the lines, and that number is their index in these lists."""

    draft: VerbDraft
    valency: Valency
    lines: dict[Occurrence, Line]
    drawn: dict[Occurrence, Placement]
    """The occurrences that those which editors placed draw into their senses."""
    clustering: Induced
    ids: list[SenseId]
    profiles: list[SenseProfile]
    former_senses: dict[Occurrence, int]
    """The id of each occurrence's sense when the verb was last built."""
    fillers: frozenset[str]
    """Those of all its clauses, adjuncts included."""


class _Material(NamedTuple):
    """All that is read for one verb, before the work starts."""

    clauses: list[Clause]
    occurrences: list[Occurrence]
    """The encoded ones, with the sample first."""
    quotations: dict[int, Quotation]
    past: PastSenses


def induce_shard(shard: Shard) -> list[InducedVerb]:
    shared: ShardInputs = load_shared(shard.shared)
    clauses: dict[str, list[Clause]] = {task.lemma: [] for task in shard.verbs}
    for clause in load_clauses(shard.clauses):
        clauses[clause.lemma].append(clause)
    verbs = []
    with open_engine(shared.url).connect() as connection:
        for task in shard.verbs:
            material = _read_material(connection, task, clauses.pop(task.lemma))
            verbs.append(_induce_verb(shared, task, material))
    return verbs


def _read_material(connection: Connection, task: VerbTask, clauses: list[Clause]) -> _Material:
    occurrences = task.encoded.spans()
    sentence_ids = {occurrence.sentence_id for occurrence in [*occurrences, *task.edits.placed]}
    return _Material(
        clauses=clauses,
        occurrences=occurrences,
        quotations=read_quotations(connection, sentence_ids),
        past=read_past_senses(connection, task.lemma),
    )


def _induce_verb(shared: ShardInputs, task: VerbTask, material: _Material) -> InducedVerb:
    analysed = analyse_verb(
        shared.corpus,
        task.lemma,
        frequency=task.counts.frequency,
        clauses=material.clauses,
        encoded=task.encoded,
        sentences={one: quotation.sentence for one, quotation in material.quotations.items()},
        was_split=len(set(material.past.latest.values())) > 1,
    )
    clustering = induce(analysed.contexts, task.encoded.sampled, shared.settings)

    clusters = dict(zip(material.occurrences, clustering.clusters.tolist(), strict=True))
    ids = recognise(clusters, material.past, task.edits)
    drawn = {}
    if task.edits.senses:
        induced = {occurrence: ids[cluster] for occurrence, cluster in clusters.items()}
        drawn = _steer(shared, task, material, analysed, induced)

    evidence = _evidence(shared, task, material, analysed, clustering)
    # The build stores what it induced. Publishing it then replays the editors' decisions.
    draft = draft_verb(evidence, Edits(task.lemma), load_language(shared.corpus.language))
    assert draft.entry is not None
    by_cluster = sorted(draft.entry.senses, key=lambda sense: sense.id)
    return InducedVerb(
        draft=draft,
        valency=analysed.valency,
        lines=_all_lines(evidence, draft, analysed),
        drawn=drawn,
        clustering=clustering,
        ids=ids,
        profiles=[_profile(shared, task.lemma, sense, clustering) for sense in by_cluster],
        former_senses=material.past.latest,
        fillers=frozenset(one.filler for clause in material.clauses for one in clause.arguments),
    )


def _steer(
    shared: ShardInputs,
    task: VerbTask,
    material: _Material,
    analysed: AnalysedVerb,
    induced: dict[Occurrence, SenseId],
) -> dict[Occurrence, Placement]:
    points = _steering_points(shared.corpus, task, material, analysed)
    if not is_tuned_encoder(shared.settings.encoder):
        return steer(induced, points, task.edits)
    constructions = {
        occurrence: Construction(analysis.frame, analysis.idiom)
        for occurrence, analysis in zip(material.occurrences, analysed.encoded, strict=True)
    }
    evidence = LineEvidence(shared.corpus.vectors, constructions)
    return steer_with_definitions(induced, points, task.edits, evidence)


def _steering_points(
    corpus: CorpusFacts, task: VerbTask, material: _Material, analysed: AnalysedVerb
) -> dict[Occurrence, Vectors]:
    """Where the encoded occurrences lie, and those that editors placed outside the sample."""
    points = dict(zip(material.occurrences, analysed.contexts.points, strict=True))
    # A placement outlives the purge of its sentence, but then draws nothing.
    unsampled = [
        occurrence
        for occurrence in task.edits.placed
        if occurrence not in points and occurrence.sentence_id in material.quotations
    ]
    if unsampled:
        language, types = load_language(corpus.language), corpus.noun_types.by_lemma
        analyses = []
        for occurrence in unsampled:
            sentence = material.quotations[occurrence.sentence_id].sentence
            analysis = analyse_occurrence(analysed.valency, occurrence, sentence, language, types)
            analyses.append(analysis)
        projected = corpus.space.project(corpus.vectors.read(occurrence_keys(unsampled, VERB)))
        points |= zip(unsampled, with_valency(projected, analyses, corpus.space), strict=True)

    weights = np.ones(analysed.contexts.points.shape[1], np.float32)
    weights[corpus.space.dimensions :] = VALENCY_WEIGHT
    return {occurrence: point * weights for occurrence, point in points.items()}


def _evidence(
    shared: ShardInputs,
    task: VerbTask,
    material: _Material,
    analysed: AnalysedVerb,
    clustering: Induced,
) -> VerbEvidence:
    typicalities, margins = clustering.centroids.fit(analysed.contexts.points, clustering.clusters)
    lines = {}
    for row, occurrence in enumerate(material.occurrences):
        # A line that is another word must give its sense neither a frame nor an example.
        is_mistaken = clustering.is_mistaken[row]
        analysis = Analysis() if is_mistaken else analysed.encoded[row]
        lines[occurrence] = Line(
            packed_analysis=analysis.pack(),
            frame=analysis.frame,
            idiom=analysis.idiom,
            sense_id=clustering.clusters.item(row),
            sampled=row < task.encoded.sampled,
            typicality=None if is_mistaken else typicalities.item(row),
            margin=margins.item(row),
        )
    senses = {
        cluster: InducedSense(label=None, confidence=confidence)
        for cluster, confidence in enumerate(clustering.confidence.tolist())
    }
    return VerbEvidence(
        valency=analysed.valency,
        count=task.counts,
        lines=lines,
        senses=senses,
        quotations=material.quotations,
        frequencies=shared.frequencies,
    )


def _all_lines(
    evidence: VerbEvidence, draft: VerbDraft, analysed: AnalysedVerb
) -> dict[Occurrence, Line]:
    """The encoded lines with their frames as their senses read them, and all the other lines."""
    lines = dict(evidence.lines)
    for reread in draft.curated_lines:
        line = lines[reread.occurrence]
        lines[reread.occurrence] = line._replace(frame=reread.frame, idiom=reread.idiom)
    for occurrence, analysis in analysed.others.items():
        lines[occurrence] = Line(analysis.pack(), frame=analysis.frame, idiom=analysis.idiom)
    return lines


def _profile(shared: ShardInputs, lemma: str, sense: Sense, clustering: Induced) -> SenseProfile:
    cluster = sense.id
    mean = clustering.centroids.means[cluster]
    centroid, valency = np.split(mean, [shared.corpus.space.dimensions])
    fillers = telling_fillers(sense.frames)
    language = load_language(shared.corpus.language)
    pattern = sense.frames[0].pattern if sense.frames else ""
    return SenseProfile(
        lemma=lemma,
        form=sense.form,
        citation=language.cite(lemma, pronominal=is_mostly_pronominal(sense)),
        construction=usual_construction(sense),
        pattern=with_tilde(pattern, language.third_person(lemma) or lemma),
        centroid=centroid,
        valency=valency,
        size=clustering.centroids.sizes.item(cluster),
        # Names are not counted in the corpus, and would make poor labels.
        fillers={word: count for word, count in fillers.items() if word in shared.frequencies},
    )
