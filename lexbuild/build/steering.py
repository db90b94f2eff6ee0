"""What decisions do during a build, where vectors are at hand. Replays do all the rest.

Induction itself never sees a decision, so undoing one gives back exactly what was induced.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from sqlalchemy import Connection

from lexbuild.build.nouns import NounTypes
from lexbuild.build.sampling import Occurrences
from lexbuild.build.vector_cache import cache_verbs
from lexbuild.curation import log
from lexbuild.curation.membership import is_settled, membership, strays
from lexbuild.curation.supersenses import allowed_fine
from lexbuild.curation.verdicts import Claim, Verdicts
from lexbuild.encoding.vectors import Vectors
from lexbuild.home import Home
from lexbuild.progress import Progress
from lexbuild.senses.identity import match_senses
from lexbuild.senses.steering import Anchors, draw
from lexbuild.sentence import Headword, Occurrence

if TYPE_CHECKING:
    from lexbuild.encoding.encoder import Encoder

Curated = Mapping[Headword, Verdicts]


def read_verdicts(connection: Connection) -> Curated:
    """Of the entries that have a decision in force."""
    histories = log.histories(connection).items()
    every = {entry: Verdicts(entry.lemma, history) for entry, history in histories}
    return {entry: verdicts for entry, verdicts in every.items() if verdicts.decisions}


def encode_placed(
    connection: Connection, home: Home, encoder: "Encoder", curated: Curated, progress: Progress
) -> None:
    """Whether or not they are in the sample, or even in the corpus."""
    placed = [word for verdicts in curated.values() for word in verdicts.placed]
    if placed:
        cache_verbs(connection, home.folder("vectors"), encoder, placed, progress)


def with_supersenses(
    types: NounTypes, nouns: Mapping[str, Occurrences], curated: Curated
) -> NounTypes:
    """A noun fills slots only with the supersenses that its editor allows."""
    by_lemma, classes = dict(types.by_lemma), types.classes.copy()
    for (lemma, _), verdicts in curated.items():
        allowed = allowed_fine(verdicts.supersenses)
        if allowed and types.names and lemma in nouns:
            if by_lemma.get(lemma) not in allowed:
                by_lemma[lemma] = allowed[0]
            rows = np.searchsorted(types.keys, nouns[lemma].keys)
            barred = ~np.isin(classes[rows], [types.names.index(name) for name in allowed])
            classes[rows[barred]] = types.names.index(by_lemma[lemma])
    return types._replace(by_lemma=by_lemma, classes=classes)


def identify(
    clusters: Mapping[Occurrence, int], previous: Mapping[Occurrence, int], verdicts: Verdicts
) -> dict[int, int]:
    """Old ids for clusters. A curated sense that a build lost gets its id back when it returns."""
    matched = match_senses(clusters, previous)
    unmatched = {word: cluster for word, cluster in clusters.items() if cluster not in matched}
    taken = {*matched.values(), *verdicts.made}
    lost = {
        w: hold.claim.sense for w, hold in verdicts.held.items() if hold.claim.sense not in taken
    }
    return matched | match_senses(unmatched, lost)


def steer(
    induced: Mapping[Occurrence, int], points: Mapping[Occurrence, Vectors], verdicts: Verdicts
) -> dict[Occurrence, Claim]:
    """The occurrences to draw to another sense. `points` has the placed ones too."""
    senses = membership(induced, {}, verdicts)
    free = {w: verdicts.resolve(s) for w, s in senses.items() if w not in verdicts.placed}
    # Where this build cuts across curated senses, their old occurrences sort out the new ones.
    drawn = _draw(free, strays(induced, verdicts), points, verdicts)
    drawn = {word: claim for word, claim in drawn.items() if word not in verdicts.held}
    drawn |= _draw(free, verdicts.placed, points, verdicts)
    return {word: claim for word, claim in drawn.items() if not is_settled(word, verdicts)}


def _draw(
    senses: Mapping[Occurrence, int],
    claims: Mapping[Occurrence, Claim],
    points: Mapping[Occurrence, Vectors],
    verdicts: Verdicts,
) -> dict[Occurrence, Claim]:
    leaders = [word for word in sorted(claims) if not verdicts.excludes(word)]
    if not leaders or not senses:
        return {}
    targets = [verdicts.resolve(claims[word].sense) for word in leaders]
    imported = [sense for sense, verdict in verdicts.senses.items() if verdict.outside_id]
    anchors = Anchors(
        np.stack([points[word] for word in leaders]), np.array(targets), np.isin(targets, imported)
    )
    labels = np.array(list(senses.values()))
    is_open = ~np.isin(labels, list(verdicts.senses))
    followed = draw(np.stack([points[word] for word in senses]), labels, anchors, is_open)
    return {w: claims[leaders[n]] for w, n in zip(senses, followed.tolist(), strict=True) if n >= 0}
