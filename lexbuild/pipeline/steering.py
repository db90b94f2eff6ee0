"""Apply the part of editors' decisions that takes vectors, and so has to wait for a build.

Occurrences that editors placed in a sense draw similar ones into it, and a noun's edited
supersenses type the slots that it fills. Everything else that a decision does is in `drafting`.

Induction itself never sees a decision, so undoing one gives back exactly what was induced.
"""

from collections.abc import Mapping

import numpy as np
from sqlalchemy import Connection

from lexbuild.drafting.edits import Edits, Placement
from lexbuild.drafting.grouping import Grouping
from lexbuild.drafting.lessons import senses_defined_by_hand
from lexbuild.drafting.nouns import allowed_fine
from lexbuild.home import Home
from lexbuild.methods.encoding.remote import AnyEncoder
from lexbuild.methods.senses.centroids import centroids_of_parts
from lexbuild.methods.senses.steering import REACH, WRITTEN_REACH, Anchors, draw
from lexbuild.model.headword import Headword
from lexbuild.model.sentence import Occurrence
from lexbuild.model.vectors import Occurrences, Vectors
from lexbuild.pipeline.identities import SenseId, Unregistered
from lexbuild.pipeline.imported_senses import LineEvidence, draw_to_imported, imported_senses
from lexbuild.pipeline.noun_types import NounTypes
from lexbuild.progress import Progress
from lexbuild.store.decisions import read_histories
from lexbuild.store.sentences import known_sentences
from lexbuild.tagging.vector_cache import cache_verbs

EditsByEntry = Mapping[Headword, Edits]

_PAST_ALL_IDS = 2**31
_NEW_USAGE = 0.25
"""A cluster's share of older occurrences is under this part of the verb's, if it is a new usage."""


def read_all_edits(connection: Connection) -> EditsByEntry:
    """The edits of every entry that has a decision in force."""
    by_entry = {}
    for headword, history in read_histories(connection).items():
        edits = Edits(headword.lemma, history)
        if edits.decisions:
            by_entry[headword] = edits
    return by_entry


def encode_placed(
    connection: Connection,
    home: Home,
    encoder: AnyEncoder,
    edited: EditsByEntry,
    progress: Progress,
) -> None:
    """Encode every placed occurrence, even one outside the sample or that an editor wrote."""
    placed = [occurrence for edits in edited.values() for occurrence in edits.placed]
    # A placement outlives the purge of its sentence, but can no longer be encoded.
    known = known_sentences(connection, [occurrence.sentence_id for occurrence in placed])
    placed = [occurrence for occurrence in placed if occurrence.sentence_id in known]
    if placed:
        cache_verbs(connection, home.folder("vectors"), encoder, placed, progress)


def with_editors_supersenses(
    types: NounTypes, nouns: Mapping[str, Occurrences], edited: EditsByEntry
) -> NounTypes:
    """A noun fills slots only with the fine supersenses that its editor allows.

    If its usual one is not allowed, the first that is takes its place. An occurrence whose own
    supersense is not allowed gets the usual one.
    """
    by_lemma, classes = dict(types.by_lemma), types.classes.copy()
    for edits in edited.values():
        lemma, allowed = edits.lemma, allowed_fine(edits.supersenses)
        if allowed and types.names and lemma in nouns:
            if by_lemma.get(lemma) not in allowed:
                by_lemma[lemma] = allowed[0]
            rows = np.searchsorted(types.keys, nouns[lemma].keys)
            barred = ~np.isin(classes[rows], [types.names.index(name) for name in allowed])
            classes[rows[barred]] = types.names.index(by_lemma[lemma])
    return types._replace(by_lemma=by_lemma, classes=classes)


def steer(
    induced: Mapping[Occurrence, SenseId], points: Mapping[Occurrence, Vectors], edits: Edits
) -> dict[Occurrence, Placement]:
    """The occurrences to draw into another sense, each with the placement that draws it.

    `points` has the induced occurrences and the placed ones.
    """
    numbered = {occurrence: _as_number(sense) for occurrence, sense in induced.items()}
    grouping = Grouping(numbered, edits, drawn={})

    if edits.guesses.decision:
        drawn = _follow_redistribution(grouping, points)
        # Earlier placements have had their effect, and later ones are corrections to that.
        later = {
            occurrence: placement
            for occurrence, placement in edits.placed.items()
            if placement.decision > edits.guesses.decision
        }
        drawn |= _draw_towards(later, Grouping(numbered, edits, drawn), points, defined_by_hand=[])
    else:
        # A cluster of this build may mix senses that editors keep apart. Its strays go back to
        # their senses, and take with them the new occurrences that resemble them.
        sorted_out = _draw_towards(grouping.strays, grouping, points, defined_by_hand=[])
        drawn = {one: found for one, found in sorted_out.items() if one not in edits.sighted}
        drawn |= _draw_towards(edits.placed, grouping, points, senses_defined_by_hand(grouping))
    return {one: placement for one, placement in drawn.items() if not edits.is_settled(one)}


def _follow_redistribution(
    grouping: Grouping, points: Mapping[Occurrence, Vectors]
) -> dict[Occurrence, Placement]:
    """Give each occurrence that is new since the redistribution the sense of those like it.

    A cluster that has hardly any of the older occurrences is a new usage, and is left alone.
    """
    edits = grouping.edits
    decided = edits.occurrences
    clustered = [one for one in grouping.induced if one in grouping.origins]
    clusters = np.array([grouping.induced[occurrence] for occurrence in clustered])
    senses = np.array([grouping.sense_of(occurrence) for occurrence in clustered])
    is_known = np.array([occurrence in decided for occurrence in clustered], bool)
    is_model = is_known & ~np.isin(senses, list(edits.idioms))
    if not is_model.any():
        return {}
    located = np.stack([points[occurrence] for occurrence in clustered])
    centroids, sense_ids = centroids_of_parts(
        located[is_model], senses[is_model], clusters[is_model]
    )
    nearest = centroids.assign(located)

    drawn = {}
    for cluster in np.unique(clusters):
        members = clusters == cluster
        if is_known[members].mean() >= _NEW_USAGE * is_known.mean():
            for row in np.flatnonzero(members & ~is_known):
                drawn[clustered[row]] = Placement(sense_ids[nearest[row]], edits.guesses.decision)
    return drawn


def steer_with_definitions(
    induced: Mapping[Occurrence, SenseId],
    points: Mapping[Occurrence, Vectors],
    edits: Edits,
    evidence: LineEvidence,
) -> dict[Occurrence, Placement]:
    """`steer`, for an encoder that can match a use with a definition.

    Imported senses first take the clusters that fit them. Their written examples then draw no more.
    """
    imported = {edits.resolve(sense.placement.sense) for sense in imported_senses(edits)}
    if not imported or edits.guesses.decision:  # A redistribution has shared the lines out since.
        return steer(induced, points, edits)
    numbered = {occurrence: _as_number(sense) for occurrence, sense in induced.items()}
    matched = draw_to_imported(Grouping(numbered, edits, drawn={}), evidence)
    without_examples = {
        occurrence: point
        for occurrence, point in points.items()
        if occurrence in induced or edits.resolve(edits.placed[occurrence].sense) not in imported
    }
    return matched | steer(induced, without_examples, edits)


def _as_number(sense: SenseId) -> int:
    """Arrays need numbers. No decision names an unregistered sense, so any unused one serves."""
    return _PAST_ALL_IDS + sense.cluster if isinstance(sense, Unregistered) else sense


def _draw_towards(
    placements: Mapping[Occurrence, Placement],
    grouping: Grouping,
    points: Mapping[Occurrence, Vectors],
    defined_by_hand: list[int],
) -> dict[Occurrence, Placement]:
    """The unplaced occurrences that resemble some of these anchors more than their own sense.

    Each is returned with the placement of the anchor that it follows.
    """
    edits = grouping.edits
    free = [occurrence for occurrence in grouping.origins if occurrence not in edits.placed]
    anchored = [
        occurrence
        for occurrence in sorted(placements)
        if occurrence in points
        and not edits.excludes(occurrence)
        and edits.resolve(placements[occurrence].sense) not in edits.idioms
    ]
    if not free or not anchored:
        return {}
    senses = np.array([grouping.sense_of(occurrence) for occurrence in free])
    targets = np.array([edits.resolve(placements[anchor].sense) for anchor in anchored])
    is_placed = np.array([anchor in edits.placed for anchor in anchored])

    # A sense is *defined* by examples that an editor picked one by one to show what it is, or that
    # came from a dictionary. Those can take whole clusters. Other anchors take only what is near.
    imported = [sense for sense, own in edits.senses.items() if "outside_id" in own.written]
    defined = imported + defined_by_hand
    anchors = Anchors(
        points=np.stack([points[anchor] for anchor in anchored]),
        senses=targets,
        defining=np.isin(targets, defined) & is_placed,
    )
    # A sense that editors have worked on is shared out only if they have defined it anew.
    may_be_shared_out = np.isin(senses, defined) | ~np.isin(senses, list(edits.senses))
    # Unless some sense was defined by hand, any defining examples are a dictionary's.
    reach = REACH if defined_by_hand else WRITTEN_REACH
    followed = draw(
        np.stack([points[occurrence] for occurrence in free]),
        senses,
        anchors,
        yielding=may_be_shared_out,
        reach=reach,
    )
    return {
        occurrence: placements[anchored[index]]
        for occurrence, index in zip(free, followed.tolist(), strict=True)
        if index >= 0
    }
