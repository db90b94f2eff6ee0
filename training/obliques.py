"""Fit the classifier of arguments and adjuncts: `python -m training.obliques --home FOLDER`.

The home needs the reference corpus, and no build. It prints its figures, by cross-validation on
verbs that the fit has not seen.
"""

import csv
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Annotated, NamedTuple

import numpy as np
import typer
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from lexbuild.languages import load_language
from lexbuild.methods.nouns.likely_classes import likely_classes
from lexbuild.methods.valency import Background, Clause, obliques, read_clauses
from lexbuild.methods.valency.learning import sort_clauses
from lexbuild.methods.valency.obliques import Features, ObliqueWeights
from lexbuild.methods.valency.sorting import SortedArguments, with_types
from lexbuild.model.arguments import Argument
from lexbuild.model.sentence import Occurrence, Sentence
from training.corpus import query_corpus

_LABELS = Path(__file__).parent / "labels" / "obliques.tsv"
_SHIPPED = Path(obliques.__file__).with_name(obliques.WEIGHTS_FILE)
_FRENCH = load_language("fr")
_LINES_PER_VERB = 200
_SIZES_OF_RARE_VERBS = (2, 5, 10, 25, 60)
# How freely each regression may fit, as scikit-learn's C.
_CLAUSE_FREEDOM = 0.15
_HABITS_FREEDOM = 1.0
_LEAST_WEIGHT = 0.01
_FEWEST_OF_A_PHRASE = 6

_Clauses = dict[str, dict[Occurrence, SortedArguments]]
"""By verb."""


class LabelledOblique(NamedTuple):
    lemma: str
    arguments: SortedArguments
    oblique: Argument
    is_argument: bool
    is_random: bool
    """Whether it was drawn at random, and not for being hard."""


class _Fit(NamedTuple):
    weights: dict[str, float]
    held_out_scores: NDArray[np.float64]


def main(
    home: Annotated[Path, typer.Option(exists=True, file_okay=False)], weights: Path = _SHIPPED
) -> None:
    with _LABELS.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    background, clauses = _read_clauses(home, rows)
    labelled = _find_labelled(rows, clauses)
    looseness = _looseness(background)

    features = [
        obliques.clause_features(one.oblique, one.arguments, _FRENCH.grammar, looseness)
        for one in labelled
    ]
    by_clause = _fit(features, labelled, _CLAUSE_FREEDOM)
    fitted = ObliqueWeights(clause=by_clause.weights, habits={}, looseness=looseness)
    by_habits = _fit_habits(labelled, by_clause, clauses, fitted)
    fitted = fitted._replace(habits=by_habits.weights)
    text = json.dumps(fitted._asdict(), ensure_ascii=False, indent=0, sort_keys=True)
    weights.write_text(text + "\n", encoding="utf-8")

    figures = {
        "labelled": len(labelled),
        "accuracy_by_form": _accuracy(by_clause, labelled),
        "accuracy": _accuracy(by_habits, labelled),
    }
    print(json.dumps(figures))


def _read_clauses(home: Path, rows: Sequence[dict[str, str]]) -> tuple[Background, _Clauses]:
    """Those of the labelled verbs, outside their idioms."""
    lemmas = sorted({row["lemma"] for row in rows})
    found = query_corpus(
        home,
        "oblique_sentences.sql",
        ids=[Occurrence.parse(row["occurrence_id"]).sentence_id for row in rows],
        lemmas=lemmas,
        lines_per_verb=_LINES_PER_VERB,
    )
    noun_types = {noun: classes[0] for noun, classes in likely_classes("fr").items()}
    background = Background()
    by_verb: dict[str, list[Clause]] = {lemma: [] for lemma in lemmas}
    for text, tokens in zip(found["text"], found["tokens"], strict=True):
        for clause in read_clauses(Sentence.unpack(text, tokens), _FRENCH):
            background.add(clause)
            if clause.lemma in by_verb and clause.voice is not None:
                by_verb[clause.lemma].append(with_types(clause, noun_types))

    clauses: _Clauses = defaultdict(dict)
    for lemma, own in by_verb.items():
        sorted_verb = sort_clauses(lemma, own, background, _FRENCH, noun_types)
        for clause, arguments in zip(own, sorted_verb.arguments, strict=True):
            if arguments.anchor is None:
                clauses[lemma][clause.occurrence] = arguments
    return background, clauses


def _find_labelled(rows: Sequence[dict[str, str]], clauses: _Clauses) -> list[LabelledOblique]:
    """A label is left out if its phrase is no longer read as a possible argument."""
    labelled = []
    for row in rows:
        arguments = clauses[row["lemma"]].get(Occurrence.parse(row["occurrence_id"]))
        if arguments is None:
            continue
        for oblique in arguments.candidates:
            if (oblique.slot, oblique.start) == (row["slot"], int(row["filler_start"])):
                one = LabelledOblique(
                    lemma=row["lemma"],
                    arguments=arguments,
                    oblique=oblique,
                    is_argument=row["label"] == "argument",
                    is_random=row["draw"] == "random",
                )
                labelled.append(one)
    return labelled


def _looseness(background: Background) -> dict[str, float]:
    return {
        phrase: round(background.detached[phrase] / (count + 5), 2)
        for phrase, count in background.phrases.items()
        if phrase.startswith("obl") and count >= _FEWEST_OF_A_PHRASE
        if background.detached[phrase] > 1
    }


def _fit_habits(
    labelled: Sequence[LabelledOblique], by_clause: _Fit, clauses: _Clauses, fitted: ObliqueWeights
) -> _Fit:
    """Each random line is also shown as if its verb were rare, and as if it were seen once."""
    grammar = _FRENCH.grammar

    def scored(arguments: SortedArguments) -> tuple[SortedArguments, list[float]]:
        return arguments, obliques.clause_scores(arguments, grammar, fitted)

    all_scored = {lemma: [scored(one) for one in own.values()] for lemma, own in clauses.items()}
    habits = {lemma: obliques.count_habits(own) for lemma, own in all_scored.items()}
    random = Random(0)
    features, rare_features, rare_lines = [], [], []
    for one, score in zip(labelled, by_clause.held_out_scores.tolist(), strict=True):
        known = habits[one.lemma]
        features.append(obliques.habit_features(one.oblique, one.arguments, grammar, known, score))
        if not one.is_random:
            continue
        others = [pair for pair in all_scored[one.lemma] if pair[0] is not one.arguments]
        for size in (0, random.choice(_SIZES_OF_RARE_VERBS)):
            few = random.sample(others, min(size, len(others)))
            known = obliques.count_habits([*few, scored(one.arguments)])
            rare_features.append(
                obliques.habit_features(one.oblique, one.arguments, grammar, known, score)
            )
            rare_lines.append(one)
    return _fit([*features, *rare_features], [*labelled, *rare_lines], _HABITS_FREEDOM)


def _fit(features: Sequence[Features], lines: Sequence[LabelledOblique], freedom: float) -> _Fit:
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform(features)
    labels = [line.is_argument for line in lines]
    model = LogisticRegression(C=freedom, fit_intercept=False, max_iter=1000)
    scores = cross_val_predict(
        model,
        matrix,
        labels,
        groups=[line.lemma for line in lines],
        cv=GroupKFold(5),
        method="decision_function",
    )
    model.fit(matrix, labels)
    weights = {
        name: round(weight, 3)
        for name, weight in zip(vectoriser.feature_names_, model.coef_[0].tolist(), strict=True)
        if abs(weight) > _LEAST_WEIGHT
    }
    return _Fit(weights, held_out_scores=scores)


def _accuracy(fit: _Fit, labelled: Sequence[LabelledOblique]) -> float:
    """On the lines that were drawn at random, as a percentage."""
    hits = [
        (score > 0) == line.is_argument
        for line, score in zip(labelled, fit.held_out_scores[: len(labelled)], strict=True)
        if line.is_random
    ]
    return round(100 * float(np.mean(hits)), 1)


if __name__ == "__main__":
    typer.run(main)
