"""Link each sense to the nearest senses of other verbs.

An encoder knows a rare verb mostly by its spelling, and puts all such verbs close together. So a
neighbour counts for more if it shares fillers and valency, and for less if it looks alike, has
little evidence, or lies in a crowd.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexbuild.methods.senses.space import unit
from lexbuild.model.vectors import Vectors
from lexbuild.parallel import batched

_CANDIDATES = 30
_LINKS = 5
_LEAST_SIMILARITY = 0.5
# What each of these adds to the strength of a link, or takes from it.
_CROWD = 0.35
_FILLERS = 0.6
_VALENCY = 0.1
_SPELLING = 0.2
_RARITY = 0.6
_LIKENESS_BY_CHANCE = 0.4
# One filler in common, each seen once, is a coincidence.
_FILLER_PRIOR = 100


class SenseProfile(NamedTuple):
    """What linking and labelling need to know of a sense."""

    lemma: str
    form: str
    citation: str
    """The lemma, with its reflexive pronoun if the sense has one."""
    construction: str
    """The form with its usual preposition, or the idiom that the sense mostly is."""
    pattern: str
    """That of its commonest frame, with a tilde for the verb, or "" if it has none."""
    centroid: Vectors
    valency: Vectors
    size: int
    fillers: dict[str, float]
    """With their counts, the most telling first."""


class SenseLink(NamedTuple):
    sense: int
    """The index of the other sense."""
    similarity: float
    """The cosine of the two centroids."""
    strength: float


def link_senses(senses: Sequence[SenseProfile]) -> list[list[SenseLink]]:
    """For each sense, one sense each of a few other verbs, as indexes, the strongest first."""
    candidates, similarities = _nearest(unit(np.stack([sense.centroid for sense in senses])))
    crowding = similarities.sum(1) / _CANDIDATES
    rarity = [_RARITY / (sense.size + 2) for sense in senses]
    doubt = (_CROWD * crowding + rarity).tolist()
    fillers = _weighted_fillers(senses)
    valencies = np.stack([sense.valency for sense in senses])
    links = []
    for row, sense in enumerate(senses):
        others = candidates[row]
        valency_gaps = np.square(valencies[others] - valencies[row]).sum(1)
        near = zip(others.tolist(), similarities[row].tolist(), valency_gaps.tolist(), strict=True)
        found = []
        for other, similarity, valency_gap in near:
            if senses[other].lemma != sense.lemma and similarity >= _LEAST_SIMILARITY:
                strength = similarity + _FILLERS * _product(fillers[row], fillers[other])
                strength -= doubt[row] + doubt[other] + _VALENCY * valency_gap
                found.append(SenseLink(other, similarity, strength))
        links.append(_best_by_verb(sense, found, senses))
    return links


def _nearest(centroids: Vectors) -> tuple[NDArray[np.intp], Vectors]:
    """For each centroid, the indexes of the nearest ones, and its similarities to them."""
    count = min(_CANDIDATES, len(centroids))
    indexes, values = [], []
    for rows in batched(range(len(centroids)), 1000):
        similarities = centroids[rows] @ centroids.T
        nearest = np.sort(np.argpartition(similarities, -count)[:, -count:])
        indexes.append(nearest)
        values.append(np.take_along_axis(similarities, nearest, axis=1))
    return np.vstack(indexes), np.vstack(values)


def _best_by_verb(
    sense: SenseProfile, found: list[SenseLink], senses: Sequence[SenseProfile]
) -> list[SenseLink]:
    """The strongest link to each verb, weakened if that verb is spelt much like this one."""
    by_verb: dict[str, SenseLink] = {}
    for link in sorted(found, key=lambda link: -link.strength)[: 2 * _LINKS]:
        lemma = senses[link.sense].lemma
        if lemma not in by_verb:
            alike = max(0, _likeness(sense.lemma, lemma) - _LIKENESS_BY_CHANCE)
            by_verb[lemma] = link._replace(strength=link.strength - _SPELLING * alike)
    return sorted(by_verb.values(), key=lambda link: -link.strength)[:_LINKS]


def _likeness(one: str, other: str) -> float:
    """The longest run of letters in common, as a share of the shorter word."""
    shared = SequenceMatcher(None, f"^{one}", f"^{other}").find_longest_match().size
    return shared / min(len(one), len(other))


def _weighted_fillers(senses: Sequence[SenseProfile]) -> list[dict[str, float]]:
    """Each sense's fillers as a vector, in which those that few senses have weigh most."""
    senses_with = Counter(filler for sense in senses for filler in sense.fillers)
    weighted = []
    for sense in senses:
        weights = {
            filler: count**0.5 * (1 + log(len(senses) / senses_with[filler]))
            for filler, count in sense.fillers.items()
        }
        length = (_product(weights, weights) + _FILLER_PRIOR) ** 0.5
        weighted.append({filler: weight / length for filler, weight in weights.items()})
    return weighted


def _product(one: Mapping[str, float], other: Mapping[str, float]) -> float:
    return sum(one[filler] * other[filler] for filler in sorted(one.keys() & other.keys()))
