"""Fit the constants of links to dictionaries: `python -m training.dictionary_links`.

SemCor's training verbs are clustered, and compared with WordNet's glosses and examples. Each is
tried with its whole entry, and then without each of its attested senses in turn. Neither the order
nor the counts of WordNet's senses are used.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import typer
from scipy.optimize import minimize
from scipy.special import softmax

from lexbuild.methods.dictionaries.constants import CONSTANTS_FILE
from lexbuild.methods.dictionaries.fits import SenseVectors, clues
from lexbuild.methods.encoding.encoder import Encoder
from lexbuild.methods.encoding.tuned import shipped_tuning
from lexbuild.model.headword import VERB
from lexbuild.model.vectors import Target
from lexbuild.settings import Settings
from training import sources
from training.clustering import Numbers, Vectors, cluster

_FEWEST_LINES = 20
_MOST_LINES = 40
_FALSE_REPORTS = 0.12
"""The share of lines that may be reported as missing although the dictionary has their sense."""
_SHRINKAGE = 0.001


class LinkedVerb(NamedTuple):
    lines: Vectors
    gold: Numbers
    """The index of each line's sense."""
    senses: list[SenseVectors]


class ClusterTrial(NamedTuple):
    """One cluster, against an entry that may lack a sense."""

    clues: pd.DataFrame
    """A row for each of the entry's senses."""
    shares: Vectors
    """The weight of its lines that have each of those senses, and last of those that have none."""
    is_entry_whole: bool


def main(data: Path = Path("../shared/data"), verbs: int = 150) -> None:
    encoder = Encoder.for_settings(Settings())
    uses = sources.semcor_uses(data)
    counts = uses["lemma"].value_counts().sort_index()
    lemmas = [one for one in counts.index[counts >= _FEWEST_LINES] if "_" not in one]
    chosen = lemmas[:: max(len(lemmas) // verbs, 1)]
    uses = uses[uses["lemma"].isin(chosen)].sample(frac=1, random_state=0)
    uses = uses.groupby("lemma").head(_MOST_LINES)
    entries = sources.read_table(data / "senses/wordnet-verbs.tsv.xz")
    entries = entries[entries["lemma"].isin(chosen)]
    tables = [uses, sources.definitions(entries), sources.wordnet_examples(entries)]
    fit_and_write(list(gather_verbs(*(with_vectors(encoder, table) for table in tables))))


def with_vectors(encoder: Encoder, words: pd.DataFrame) -> pd.DataFrame:
    targets = [[Target(word.start, word.end, VERB)] for word in words.itertuples()]
    vectors = encoder.encode(list(words["text"]), targets).astype(np.float32)
    return words.assign(vector=list(vectors / np.linalg.norm(vectors, axis=1, keepdims=True)))


def gather_verbs(
    uses: pd.DataFrame, glosses: pd.DataFrame, examples: pd.DataFrame
) -> Iterator[LinkedVerb]:
    examples_of = examples.groupby("label")["vector"].agg(list).to_dict()
    for lemma, entry in glosses.groupby("lemma"):
        numbers = {label: number for number, label in enumerate(entry["label"])}
        own = uses[uses["lemma"] == lemma]
        labels = [label if "%" in label else f"{lemma}%{label}" for label in own["label"]]
        is_listed = [label in numbers for label in labels]
        senses = [
            SenseVectors(sense.vector, np.array(examples_of.get(sense.label, [])))
            for sense in entry.itertuples()
        ]
        if sum(is_listed) > 1:
            gold = np.array([numbers[label] for label in labels if label in numbers])
            yield LinkedVerb(np.stack(list(own["vector"][is_listed])), gold, senses)


def trials_of(verb: LinkedVerb) -> Iterator[ClusterTrial]:
    """The whole entry weighs as much as all the incomplete ones together."""
    cut = shipped_tuning().cut
    clusters = cluster(verb.lines, [cut])[cut]
    attested = np.unique(verb.gold).tolist()
    for removed in [None, *attested]:
        kept = [number for number in range(len(verb.senses)) if number != removed]
        if not kept:
            continue
        of_lines = clues(verb.lines, [verb.senses[number] for number in kept])
        weight = 1 / len(verb.lines) / (1 if removed is None else len(attested))
        for number in np.unique(clusters):
            members = clusters == number
            means = {name: clue[members].mean(axis=0) for name, clue in of_lines.items()}
            counts = [np.sum(verb.gold[members] == sense) for sense in [*kept, removed]]
            yield ClusterTrial(pd.DataFrame(means), weight * np.array(counts), removed is None)


def fit_and_write(verbs: list[LinkedVerb]) -> None:
    trials = [trial for verb in verbs for trial in trials_of(verb)]
    names = list(trials[0].clues)
    # No sense at all is a last choice, whose clues are all zero.
    tables = [np.vstack([trial.clues.to_numpy(), np.zeros(len(names))]) for trial in trials]

    def loss_and_gradient(weights: Vectors) -> tuple[float, Vectors]:
        loss, gradient = _SHRINKAGE * weights @ weights, 2 * _SHRINKAGE * weights
        for table, trial in zip(tables, trials, strict=True):
            chances = softmax(table @ weights)
            loss -= trial.shares @ np.log(chances + 1e-12)
            gradient += (chances * trial.shares.sum() - trial.shares) @ table
        return float(loss), gradient

    weights = minimize(loss_and_gradient, np.zeros(len(names)), jac=True).x.round(2)
    of_none = [softmax(table @ weights)[-1] for table in tables]
    missing_from = choose_threshold(trials, of_none)

    lines = ["# Written by `python -m training.dictionary_links`."]
    lines += [f"missing_from = {missing_from}", "", "[weights]"]
    lines += [f"{name} = {weight}" for name, weight in zip(names, weights, strict=True)]
    CONSTANTS_FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")
    print("\n".join(lines))


def choose_threshold(trials: list[ClusterTrial], of_none: list[float]) -> float:
    """The lowest that keeps false reports within bounds. A sense with no link is always missing."""
    rows = [
        {"chance": chance, "removed": trial.shares[-1], "listed": trial.shares[:-1].sum()}
        for trial, chance in zip(trials, of_none, strict=True)
        if not trial.is_entry_whole
    ]
    table = pd.DataFrame(rows)
    for hundredths in range(5, 51):
        shares = table[table["chance"] >= hundredths / 100].sum() / table.sum()
        if shares["listed"] <= _FALSE_REPORTS:
            break
    print(f"Reported: {shares['removed']:.0%} of removed lines, {shares['listed']:.0%} of others.")
    return hundredths / 100


if __name__ == "__main__":
    typer.run(main)
