"""Give the senses that `sense import` made the clusters that fit them.

They are matched as a dictionary's senses are linked: by gloss, examples and frames. A cluster that
more likely than not has none of them is left as a sense of its own.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from lexbuild.drafting.edits import Edits, Placement
from lexbuild.drafting.grouping import Grouping
from lexbuild.methods.dictionaries.choosing import chances_of
from lexbuild.methods.dictionaries.fits import Construction, SenseVectors, fit_lines
from lexbuild.methods.dictionaries.texts import definition, text_keys
from lexbuild.model.changes import AddSense
from lexbuild.model.decisions import in_force
from lexbuild.model.dictionaries import OutsideSense
from lexbuild.model.frames import slots_of
from lexbuild.model.headword import VERB
from lexbuild.model.sentence import Occurrence, Sentence
from lexbuild.model.vectors import Vectors, occurrence_keys
from lexbuild.store.vector_files import VectorStore

# Comparisons report a sense as missing on a mere doubt. Here that would leave right senses empty.
_NONE_FITS = 0.5


class ImportedSense(NamedTuple):
    placement: Placement
    """Its id, and the decision that added it."""
    described: OutsideSense
    """With the gloss and the frames that it has now."""


class LineEvidence(NamedTuple):
    """What it takes to compare a verb's lines with its imported senses."""

    vectors: VectorStore
    constructions: Mapping[Occurrence, Construction]


def imported_senses(edits: Edits) -> list[ImportedSense]:
    """Those that are not rejected. Of several that were merged, the first stands for all."""
    found: dict[int, ImportedSense] = {}
    for decision in in_force(edits.history):
        change = decision.change
        if not isinstance(change, AddSense) or not change.outside_id:
            continue
        sense = edits.resolve(change.new_sense)
        if sense in found or edits.is_rejected(sense):
            continue
        own = edits.senses[sense]
        frames = [key.frame for key, frame in own.frames.items() if frame.is_kept]
        described = OutsideSense(
            outside_id=change.outside_id,
            headword=edits.lemma,
            verb=edits.lemma,
            pronominal=bool(frames) and all("refl" in slots_of(frame) for frame in frames),
            gloss=own.written.get("gloss"),
            frames=frames,
        )
        found[sense] = ImportedSense(Placement(change.new_sense, decision.id), described)
    return list(found.values())


def imported_definitions(edited: Iterable[Edits]) -> list[Sentence]:
    """The texts to encode before the senses are matched."""
    return [
        definition(edits.lemma, sense.described.gloss)
        for edits in edited
        for sense in imported_senses(edits)
        if sense.described.gloss
    ]


def draw_to_imported(grouping: Grouping, evidence: LineEvidence) -> dict[Occurrence, Placement]:
    """The lines of senses that nobody has edited, each with the imported sense that it joins."""
    edits = grouping.edits
    clusters = defaultdict(list)
    for occurrence in evidence.constructions:
        sense = grouping.sense_of(occurrence)
        if sense is not None and sense not in edits.senses:
            clusters[sense].append(occurrence)

    senses, vectors = [], []
    for imported in imported_senses(edits):
        own_vectors = _vectors_of(imported, edits, evidence.vectors)
        if own_vectors or imported.described.frames:
            senses.append(imported)
            vectors.append(own_vectors)
    if not senses or not clusters:
        return {}

    lines = [line for members in clusters.values() for line in members]
    rows = fit_lines(
        edits.lemma,
        constructions=[evidence.constructions[line] for line in lines],
        points=evidence.vectors.read(occurrence_keys(lines, VERB)),
        senses=[sense.described for sense in senses],
        vectors=vectors,
    )
    fits = dict(zip(lines, rows, strict=True))
    drawn = {}
    for members in clusters.values():
        columns = _share_out(np.array([fits[line] for line in members]))
        for line, column in zip(members, columns, strict=False):
            drawn[line] = senses[column].placement
    return drawn


def _vectors_of(sense: ImportedSense, edits: Edits, store: VectorStore) -> SenseVectors | None:
    """Its examples are all the lines that were placed in it. None if it has no text at all."""
    own = edits.resolve(sense.placement.sense)
    placed = [
        occurrence
        for occurrence, placement in edits.placed.items()
        if edits.resolve(placement.sense) == own and not edits.excludes(occurrence)
    ]
    keys = occurrence_keys(placed, VERB)
    keys = keys[store.contains(keys)]  # A placement outlives the purge of its sentence.
    gloss = sense.described.gloss
    if gloss is None:
        return SenseVectors(None, store.read(keys)) if len(keys) else None
    [gloss_vector] = store.read(text_keys([definition(edits.lemma, gloss)]))
    return SenseVectors(gloss_vector, store.read(keys))


def _share_out(fits: Vectors) -> list[int]:
    """For each line of a cluster, the column of its sense. It is empty if no sense fits."""
    of_cluster = fits.mean(axis=0)
    chances = chances_of({str(column): fit for column, fit in enumerate(of_cluster.tolist())})
    if chances.of_none >= _NONE_FITS:
        return []
    # A dictionary is often finer than the clusters, so a line may differ from its cluster.
    return list((fits + of_cluster).argmax(axis=1).tolist())
