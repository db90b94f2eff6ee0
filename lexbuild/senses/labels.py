"""Link the senses of different verbs, and name each sense after its neighbours and fillers."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexbuild.encoding.vectors import Vectors
from lexbuild.parallel import batched
from lexbuild.senses.space import unit

_CANDIDATES = 30
_LINKS = 5
_SYNONYMS = 2
_FILLERS = 3
_LEAST_SIMILARITY = 0.5
# Below this, a neighbour is as often unrelated as not, and would mislead in a label.
_SYNONYM_SIMILARITY = 0.62
# A neighbour's similarity is discounted until about this many occurrences stand behind it.
_EVIDENCE_PRIOR = 3


class Profile(NamedTuple):
    """What labelling needs to know of a sense."""

    lemma: str
    form: str
    centroid: Vectors
    size: int
    fillers: list[str]
    """The most telling first."""


class Link(NamedTuple):
    sense: int
    similarity: float


def link_senses(senses: Sequence[Profile]) -> list[list[Link]]:
    """For each sense, the nearest senses of other verbs, one per verb, as indexes."""
    centroids = unit(np.stack([sense.centroid for sense in senses]))
    sizes = np.array([sense.size for sense in senses], np.float32)
    trust = np.sqrt(sizes / (sizes + _EVIDENCE_PRIOR))
    links = []
    for rows in batched(range(len(senses)), 1000):
        for row, similarities in zip(rows, centroids[rows] @ centroids.T, strict=True):
            scores = -similarities * trust
            best = np.argpartition(scores, min(_CANDIDATES, len(senses)) - 1)[:_CANDIDATES]
            by_verb: dict[str, Link] = {}
            for other in sorted(best.tolist(), key=lambda n: (scores[n], n)):
                lemma, similarity = senses[other].lemma, float(similarities[other])
                if lemma != senses[row].lemma and similarity >= _LEAST_SIMILARITY:
                    by_verb.setdefault(lemma, Link(other, similarity))
            links.append(list(by_verb.values())[:_LINKS])
    return links


def label_senses(senses: Sequence[Profile], links: Sequence[Sequence[Link]]) -> list[str]:
    """Near-synonyms, then typical fillers. No two senses of a verb get the same label."""
    labels: list[str] = []
    given: Counter[tuple[str, str]] = Counter()
    for sense, near in zip(senses, links, strict=True):
        close = [senses[other].form for other, cosine in near if cosine >= _SYNONYM_SIMILARITY]
        synonyms = ", ".join(close[:_SYNONYMS])
        fillers = ", ".join(sense.fillers[:_FILLERS])
        label = (synonyms or sense.form) + f" ({fillers})" * bool(fillers)
        given[sense.lemma, label] += 1
        repeats = given[sense.lemma, label]
        labels.append(label if repeats == 1 else f"{label} [{repeats}]")
    return labels
