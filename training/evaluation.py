"""Measure verb vectors and noun classes on the development sets. Figures are percentages."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from sklearn.metrics import roc_auc_score

from lexbuild.methods.nouns.inventory import grouped
from lexbuild.methods.tuning.network import TrainableNetwork
from lexbuild.methods.tuning.words import Rows
from lexbuild.model.supersenses import FINE, GROUP_OF, GROUPS, OUTSIDE
from training.clustering import Numbers, Vectors, agreement, cluster
from training.words import Words

Figures = dict[str, float]
Reader = Callable[[Rows], Vectors]

CUTS = [round(0.15 + 0.025 * step, 3) for step in range(25)]
_CORPUS_LINES = {"frenchsemeval_dev": 200, "mclwic": 100, "modern_dev": 100}


@dataclass(frozen=True)
class Verb:
    """A verb's labelled uses, clustered among any corpus lines."""

    uses: pd.DataFrame
    vectors: Vectors
    senses: Numbers
    clusters: dict[float, Numbers]
    """Of the labelled uses, by cut."""
    cluster_counts: dict[float, int]
    """By cut, corpus lines included."""


def evaluate(network: TrainableNetwork, words: Words, cut: float | None = None) -> Figures:
    @torch.no_grad()
    def verb_vectors(rows: Rows) -> Vectors:
        return network.verb_vectors(network.read(words.located, rows)).numpy(force=True)

    @torch.no_grad()
    def noun_chances(rows: Rows) -> Vectors:
        return (
            network.noun_logits(network.read(words.located, rows)).softmax(dim=1).numpy(force=True)
        )

    return measure_verbs(words, verb_vectors, cut) | measure_nouns(words, noun_chances)


def measure_verbs(words: Words, read: Reader, cut: float | None = None) -> Figures:
    """With no cut given, the one that is best on the mean of all the figures that depend on it."""
    cuts = CUTS if cut is None else [cut]
    alone = _cluster_verbs(words, read, "frenchsemeval_dev", cuts)
    in_corpus = _cluster_verbs(words, read, "frenchsemeval_dev", cuts, in_corpus=True)
    modern = _cluster_verbs(words, read, "modern_dev", cuts, in_corpus=True)
    pairs = _cluster_verbs(words, read, "mclwic", cuts, in_corpus=True)
    english = _cluster_verbs(words, read, "semcor_dev", cuts)
    foreign = _cluster_verbs(words, read, "foreign_verbs", cuts)

    def figures_at(cut: float) -> Figures:
        return {
            **_cluster_scores("frenchsemeval_alone", alone, cut),
            **_cluster_scores("frenchsemeval_in_corpus", in_corpus, cut),
            **_cluster_scores("semcor", english, cut),
            **_cluster_scores("modern", modern, cut),
            "pairs_by_clusters": _pairs_by_clusters(pairs, cut),
            "one_sense_whole": _share_whole(
                [verb for verb in modern if not verb.senses.any()], cut
            ),
        }

    best = max(cuts, key=lambda cut: sum(figures_at(cut).values()))
    return {
        "cut": best,
        **figures_at(best),
        "several_senses_whole": _share_whole([verb for verb in modern if verb.senses.any()], best),
        **_pairs_by_threshold(pairs, best),
        "frenchsemeval_auc": _same_sense_auc(alone),
        "semcor_auc": _same_sense_auc(english),
        "modern_auc": _same_sense_auc(modern),
        "foreign_auc": _same_sense_auc(foreign),
        **_cluster_scores("foreign", foreign, best),
        **_links("semcor_gloss", english, words, read, best, "wordnet_definitions"),
        **_links(
            "semcor_gloss_examples",
            english,
            words,
            read,
            best,
            "wordnet_definitions",
            "wordnet_examples",
        ),
        **_links(
            "modern_gloss",
            [verb for verb in modern if verb.senses.any()],
            words,
            read,
            best,
            "modern_definitions",
        ),
    }


def measure_nouns(words: Words, read: Reader) -> Figures:
    """`six` forces a choice among the six classes; `seven` also allows none of them."""
    figures = {}
    groups = np.array(list(GROUPS))
    for source in ("frsemcor_dev", "streusle_dev", "spanish_nouns"):
        nouns = words.of(source)
        chances = read(nouns.index.to_numpy())
        gold = nouns["label"].map(GROUP_OF).fillna(OUTSIDE).to_numpy()
        six = groups[grouped(chances)[:, groups != OUTSIDE].argmax(axis=1)]
        seven = groups[grouped(chances).argmax(axis=1)]
        fine = np.array(FINE)[chances.argmax(axis=1)]
        name = source.removesuffix("_dev")
        figures[f"{name}_six"] = _percent((six == gold)[gold != OUTSIDE])
        figures[f"{name}_seven"] = _percent(seven == gold)
        figures[f"{name}_fine"] = _percent(fine == nouns["label"].to_numpy())
    return figures


def _cluster_verbs(
    words: Words, read: Reader, source: str, cuts: list[float], in_corpus: bool = False
) -> list[Verb]:
    lines = words.of(source)
    if in_corpus:
        corpus = words.of("corpus")
        corpus = corpus[(corpus["pos"] == "VERB") & corpus["lemma"].isin(set(lines["lemma"]))]
        lines = pd.concat([lines, corpus.groupby("lemma").head(_CORPUS_LINES[source])])
    vectors = read(lines.index.to_numpy())

    verbs = []
    for places in lines.groupby("lemma").indices.values():
        own = lines.iloc[places]
        is_labelled = (own["source"] == source).to_numpy()
        clusters = cluster(vectors[places], cuts)
        verb = Verb(
            uses=own[is_labelled],
            vectors=vectors[places][is_labelled],
            senses=pd.factorize(own["label"][is_labelled])[0],
            clusters={cut: found[is_labelled] for cut, found in clusters.items()},
            cluster_counts={cut: len(np.unique(found)) for cut, found in clusters.items()},
        )
        verbs.append(verb)
    return verbs


def _cluster_scores(name: str, verbs: list[Verb], cut: float) -> Figures:
    scores = pd.DataFrame([agreement(verb.senses, verb.clusters[cut]) for verb in verbs]).mean()
    bcubed = 2 * scores["precision"] * scores["recall"] / (scores["precision"] + scores["recall"])
    return {f"{name}_bcubed": _percent(bcubed), f"{name}_ari": _percent(scores["rand"])}


def _share_whole(verbs: list[Verb], cut: float) -> float:
    return _percent([verb.cluster_counts[cut] == 1 for verb in verbs])


def _same_sense_auc(verbs: list[Verb]) -> float:
    """How well cosines rank a verb's pairs of uses, whatever the cut."""
    areas = []
    for verb in verbs:
        first, second = np.triu_indices(len(verb.senses), 1)
        same = verb.senses[first] == verb.senses[second]
        if same.any() and not same.all():
            areas.append(roc_auc_score(same, (verb.vectors @ verb.vectors.T)[first, second]))
    return _percent(areas)


def _same_in_pairs(verb: Verb) -> list[bool]:
    """A verb's uses are the first words of its pairs, then the second words."""
    return [label == "T" for label in verb.uses["label"].iloc[: len(verb.uses) // 2]]


def _pairs_by_clusters(verbs: list[Verb], cut: float) -> float:
    hits = []
    for verb in verbs:
        first, second = np.split(verb.clusters[cut], 2)
        hits.extend((first == second) == _same_in_pairs(verb))
    return _percent(hits)


def _pairs_by_threshold(verbs: list[Verb], cut: float) -> Figures:
    same, cosines = [], []
    for verb in verbs:
        first, second = np.split(verb.vectors, 2)
        same.extend(_same_in_pairs(verb))
        cosines.extend((first * second).sum(axis=1))
    return {
        "pairs_by_threshold": _percent((1 - np.array(cosines) <= cut) == same),
        "pairs_auc": _percent(roc_auc_score(same, cosines)),
    }


def _links(
    name: str, verbs: list[Verb], words: Words, read: Reader, cut: float, *sources: str
) -> Figures:
    """How often the nearest dictionary sense is right, for a use alone and for its cluster.

    A dictionary sense is the mean of its texts in `sources`. Verbs of several words are left out.
    """
    by_lemma = {verb.uses["lemma"].iloc[0]: verb for verb in verbs}
    texts = words.of(*sources)
    texts = texts[texts["lemma"].isin({lemma for lemma in by_lemma if "_" not in lemma})]
    vectors = pd.DataFrame(read(texts.index.to_numpy()), index=[texts["lemma"], texts["label"]])

    by_use, by_cluster = [], []
    for lemma, entry in vectors.groupby("lemma"):
        verb = by_lemma[lemma]
        senses = entry.groupby("label").mean()
        labels = np.array([label.removeprefix(f"{lemma}%") for label in senses.index])
        cosines = verb.vectors @ senses.to_numpy().T / np.linalg.norm(senses, axis=1)
        cluster_cosines = (verb.clusters[cut][:, None] == verb.clusters[cut]) @ cosines
        gold = verb.uses["label"].to_numpy()
        by_use.append(np.mean(labels[cosines.argmax(axis=1)] == gold))
        by_cluster.append(np.mean(labels[cluster_cosines.argmax(axis=1)] == gold))
    return {f"{name}_by_use": _percent(by_use), f"{name}_by_cluster": _percent(by_cluster)}


def _percent(shares: object) -> float:
    return round(100 * float(np.mean(np.asarray(shares))), 1)
