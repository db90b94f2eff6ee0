"""Induce the development verbs' senses as a build does, and measure them, in percentages."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

import numpy as np

from lexbuild.evaluation.senses import score_pairs, score_senses
from lexbuild.methods.senses.centroids import Centroids
from lexbuild.methods.senses.confidence import describe_senses
from lexbuild.methods.senses.constants import Constants
from lexbuild.methods.senses.contexts import Clusters, Contexts
from lexbuild.methods.senses.induction import partition
from lexbuild.methods.senses.space import tuned_space
from lexbuild.methods.valency.examples import sure_members
from lexbuild.model.evidence import sureness
from lexbuild.model.sentence import Occurrence
from lexbuild.model.vectors import Vectors
from lexbuild.settings import Settings
from training.sense_data import LabelledSet, LabelledVerb

Figures = dict[str, float]

_WITH_SENSES = ("frenchsemeval_alone", "frenchsemeval_in_corpus", "semcor", "modern")
_SHARE_OF_A_CLEAR_SENSE = 0.2
# FrenchSemEval is measured twice, and the shares of verbs move far more than the other figures.
_WEIGHTS = {
    "frenchsemeval_alone_bcubed": 0.5,
    "frenchsemeval_alone_ari": 0.5,
    "one_meaning_whole": 0.5,
    "several_meanings_divided": 0.25,
}


class Trials(NamedTuple):
    sets: dict[str, LabelledSet]
    vectors: dict[Occurrence, Vectors]


class Outcome(NamedTuple):
    """One verb, with the senses that were induced for it."""

    verb: LabelledVerb
    contexts: Contexts
    clusters: Clusters
    gold: dict[int, str]
    """The sense of each labelled line, by its row. Empty for pairs."""

    def gold_in(self, cluster: int) -> Counter[str]:
        return Counter(sense for row, sense in self.gold.items() if self.clusters[row] == cluster)


class JudgedSenses(NamedTuple):
    measures: Vectors
    is_kept: list[bool]
    lemmas: list[str]


def induce_set(trials: Trials, name: str, constants: Constants) -> Iterator[Outcome]:
    labelled, settings = trials.sets[name], Settings()
    gold = {row["token"]: row["sense"] for row in labelled.key if "sense" in row}
    for verb in labelled.verbs:
        vectors = np.stack([trials.vectors[occurrence] for occurrence in verb.occurrences])
        contexts = Contexts.of(
            vectors,
            verb.analyses,
            verb.homographs,
            space=tuned_space(vectors.shape[1], constants),
            constants=constants,
            commonness=verb.commonness,
        )
        clusters = partition(contexts, settings.verb_sample, settings).clusters
        by_row = {row: gold[token] for token, row in verb.rows.items() if token in gold}
        yield Outcome(verb, contexts, clusters, by_row)


def measure(trials: Trials, constants: Constants) -> Figures:
    outcomes = {name: list(induce_set(trials, name, constants)) for name in trials.sets}
    figures: Figures = {}
    for name in _WITH_SENSES:
        score = score_senses(trials.sets[name].key, _senses_by_token(outcomes[name]))
        figures |= {f"{name}_bcubed": score.bcubed, f"{name}_ari": score.ari}
    pairs = score_pairs(trials.sets["pairs"].key, _senses_by_token(outcomes["pairs"]))
    figures["pairs"] = pairs.accuracy

    with_one = [one for one in outcomes["modern"] if len(set(one.gold.values())) == 1]
    with_several = [one for one in outcomes["modern"] if _count_clear_senses(one) > 1]
    figures["one_meaning_whole"] = 100 * fmean(one.clusters.max() == 0 for one in with_one)
    figures["several_meanings_divided"] = 100 * fmean(
        one.clusters.max() > 0 for one in with_several
    )
    return {name: round(figure, 1) for name, figure in figures.items()}


def overall(figures: Figures) -> float:
    return fmean(figures.values(), weights=[_WEIGHTS.get(name, 1) for name in figures])


def judge_senses(trials: Trials, constants: Constants) -> JudgedSenses:
    """An editor would keep a sense if most of its labelled lines have one meaning, and no other
    sense has more lines of that meaning. A sense with no labelled line is not judged."""
    measures, is_kept, lemmas = [], [], []
    for name in _WITH_SENSES:
        for outcome in induce_set(trials, name, constants):
            described = describe_senses(outcome.contexts, outcome.clusters)
            meanings = [outcome.gold_in(cluster) for cluster in range(len(described))]
            for own_measures, own in zip(described, meanings, strict=True):
                if not own:
                    continue
                [(meaning, count)] = own.most_common(1)
                is_first = count == max(others[meaning] for others in meanings)
                measures.append(own_measures)
                is_kept.append(is_first and count > own.total() / 2)
                lemmas.append(outcome.verb.lemma)
    return JudgedSenses(np.stack(measures), is_kept, lemmas)


def sureness_figures(trials: Trials, constants: Constants) -> Figures:
    """How often a line has its sense's main meaning, if it may be an example and if it may not."""
    sure: list[bool] = []
    unsure: list[bool] = []
    for name in _WITH_SENSES:
        for outcome in induce_set(trials, name, constants):
            points, clusters = outcome.contexts.points, outcome.clusters
            typicalities, margins = Centroids.of(points, clusters).fit(points, clusters)
            for cluster in set(clusters[list(outcome.gold)].tolist()):
                [(meaning, _)] = outcome.gold_in(cluster).most_common(1)
                rows = np.flatnonzero(clusters == cluster).tolist()
                scores = [sureness(typicalities[row], margins[row]) for row in rows]
                for row, is_sure in zip(rows, sure_members(scores), strict=True):
                    if row in outcome.gold:
                        (sure if is_sure else unsure).append(outcome.gold[row] == meaning)
    return {
        "sure_lines_in_main_meaning": round(100 * fmean(sure), 1),
        "other_lines_in_main_meaning": round(100 * fmean(unsure), 1),
    }


def _senses_by_token(outcomes: list[Outcome]) -> dict[str, int]:
    return {
        token: outcome.clusters.item(row)
        for outcome in outcomes
        for token, row in outcome.verb.rows.items()
    }


def _count_clear_senses(outcome: Outcome) -> int:
    counts = Counter(outcome.gold.values())
    return sum(count >= _SHARE_OF_A_CLEAR_SENSE * counts.total() for count in counts.values())
