"""Give senses, on demand, to the occurrences of verbs that the build did not encode."""

from collections.abc import Iterable
from itertools import compress

import numpy as np
from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.methods.senses.centroids import Centroids
from lexbuild.model.analysis import Analysis
from lexbuild.model.headword import VERB
from lexbuild.model.sentence import Occurrence
from lexbuild.model.typed_text import one_line
from lexbuild.model.vectors import Spans, Vectors, occurrence_keys
from lexbuild.parallel import batched
from lexbuild.progress import Progress
from lexbuild.store.assignments import (
    lines_without_sense,
    record_assignments,
    verbs_with_lines_without_sense,
)
from lexbuild.store.builds import require_published
from lexbuild.store.decisions import lock_decisions
from lexbuild.store.headwords import find_headword
from lexbuild.store.vector_files import VectorStore
from lexbuild.tagging.assigned_lines import apply_assignments
from lexbuild.tagging.edited_verb import EditedVerb
from lexbuild.tagging.model import PublishedModel, SensePoints
from lexbuild.tagging.vector_cache import cache_verbs, open_store

_AT_ONCE = 2000


def assign_senses(
    connection: Connection,
    model: PublishedModel,
    lemma: str | None,
    limit: int | None,
    progress: Progress,
) -> int:
    """Assign the lines of one verb, or else of every verb, and count them. `limit` is by verb."""
    if limit is not None and limit < 1:
        raise LexbuildError("The number of occurrences must be 1 or more.")
    if lemma is None:
        lemmas = verbs_with_lines_without_sense(connection, model.build.id)
    else:
        lemmas = [find_headword(connection, model.build.id, one_line(lemma), VERB).lemma]
    verbs = model.verbs(connection, lemmas)
    if lemma is not None and not verbs:
        raise LexbuildError(f"{lemmas[0]} has no sense with occurrences to compare others with.")
    if not verbs:
        return 0

    # All the verbs are encoded first, so that a sentence with several is read only once.
    pending = {
        name: _as_spans(lines_without_sense(connection, model.build.id, name, limit))
        for name in verbs
    }
    spans = np.concatenate(list(pending.values()))
    store = _encode(connection, model, spans, progress)
    assigned = 0
    with progress.bar("Giving senses", len(spans), "occurrences") as bar:
        for name in verbs:
            assigned += _assign_verb(connection, model, name, store, limit)
            bar.update(len(pending[name]))
    return assigned


def _assign_verb(
    connection: Connection,
    model: PublishedModel,
    lemma: str,
    store: VectorStore,
    limit: int | None,
) -> int:
    """Each line is likened to the nearest occurrence of its sense, and follows it from then on."""
    # Encoding can take an hour, so the verb is read again, as editors have left it by now.
    verb = model.verbs(connection, [lemma]).get(lemma)
    pending = lines_without_sense(connection, model.build.id, lemma, limit)
    is_encoded = store.contains(occurrence_keys(list(pending), VERB))
    encoded = list(compress(pending, is_encoded))
    if verb is None or not encoded:
        return 0
    edited = model.edited_verb(connection, lemma)
    known = model.sense_points(connection, edited)

    likened_to: dict[Occurrence, Occurrence] = {}
    for batch in batched(encoded, _AT_ONCE):
        analyses = [_analysis(edited, occurrence, pending[occurrence]) for occurrence in batch]
        points = model.points(store.read(occurrence_keys(batch, VERB)), analyses)
        nearest = _nearest_in_senses(points, verb.nearest_senses(points), known)
        likened_to.update(zip(batch, nearest, strict=True))
    sense_of_known = {
        occurrence: edited.induced_sense(occurrence) or sense_id
        for occurrence, sense_id in zip(known.occurrences, known.sense_ids, strict=True)
    }

    lock_decisions(connection)
    record_assignments(connection, lemma, likened_to, sense_of_known)
    # Another build may have been published while these lines were encoded.
    apply_assignments(connection, require_published(connection).id, lemma)
    connection.commit()
    return len(likened_to)


def _nearest_in_senses(
    points: Vectors, sense_ids: list[int], known: SensePoints
) -> list[Occurrence]:
    """For each point, the nearest of the known occurrences that have its sense."""
    each_alone = Centroids(means=known.points, sizes=np.ones(len(known.occurrences), int))
    has_the_sense = np.array(sense_ids)[:, None] == known.sense_ids
    closeness = np.where(has_the_sense, each_alone.similarities(points), -np.inf)
    return [known.occurrences[row] for row in closeness.argmax(axis=1)]


def _analysis(verb: EditedVerb, occurrence: Occurrence, packed: str | None) -> Analysis:
    return Analysis.unpack(packed) if packed else verb.analysis(occurrence)


def _as_spans(occurrences: Iterable[Occurrence]) -> Spans:
    """A corpus may have many millions, which take far less memory in an array."""
    return np.array(list(occurrences), np.int64).reshape(-1, 3)


def _encode(
    connection: Connection, model: PublishedModel, occurrences: Spans, progress: Progress
) -> VectorStore:
    """A store that has their vectors. The encoder is loaded only if some are not cached."""
    folder = model.home.folder("vectors")
    store = open_store(connection, folder, model.build.encoder)
    if store.contains(occurrence_keys(occurrences, VERB)).all():
        return store
    cache_verbs(connection, folder, model.encoder, occurrences, progress)
    return open_store(connection, folder, model.encoder.key)
