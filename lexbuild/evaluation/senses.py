"""Score induced senses against gold senses, or against pairs judged same or different."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from sklearn.metrics import adjusted_rand_score

Key = Sequence[Mapping[str, str]]
Senses = Mapping[str, Hashable]
"""By token name. A token without a sense counts against the system."""


class SenseScore(NamedTuple):
    """Percentages, averaged over verbs."""

    precision: float
    recall: float
    bcubed: float
    ari: float
    """Over the verbs that have several gold senses."""
    one_sense_bcubed: float
    senses: float


class PairScore(NamedTuple):
    accuracy: float
    one_sense_accuracy: float


def score_senses(key: Key, senses: Senses) -> SenseScore:
    verbs: dict[str, list[tuple[str, Hashable]]] = {}
    for row in key:
        found = senses.get(row["token"], row["token"])
        verbs.setdefault(row["lemma"], []).append((row["sense"], found))
    groups = list(verbs.values())
    polysemous = [group for group in groups if len({gold for gold, _ in group}) > 1]
    return SenseScore(
        *_bcubed(groups),
        ari=100 * fmean(map(_adjusted_rand, polysemous)) if polysemous else 0.0,
        one_sense_bcubed=_bcubed([[(gold, 0) for gold, _ in group] for group in groups])[2],
        senses=fmean(len({found for _, found in group}) for group in groups),
    )


def score_pairs(key: Key, senses: Senses) -> PairScore:
    right = 0
    for row in key:
        first, second = senses.get(row["first"]), senses.get(row["second"])
        right += None not in (first, second) and (first == second) == (row["same"] == "T")
    return PairScore(100 * right / len(key), 100 * fmean(row["same"] == "T" for row in key))


def _counts(pairs: Sequence[tuple[str, Hashable]]) -> list[Counter[Hashable]]:
    return [Counter(pairs), *map(Counter, zip(*pairs, strict=True))]


def _bcubed(groups: Sequence[Sequence[tuple[str, Hashable]]]) -> tuple[float, float, float]:
    precisions, recalls = [], []
    for pairs in groups:
        both, gold, found = _counts(pairs)
        precisions.append(fmean(both[pair] / found[pair[1]] for pair in pairs))
        recalls.append(fmean(both[pair] / gold[pair[0]] for pair in pairs))
    precision, recall = 100 * fmean(precisions), 100 * fmean(recalls)
    return precision, recall, 2 * precision * recall / (precision + recall)


def _adjusted_rand(pairs: Sequence[tuple[str, Hashable]]) -> float:
    return float(adjusted_rand_score(*zip(*((g, repr(f)) for g, f in pairs), strict=True)))
