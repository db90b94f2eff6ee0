"""`python -m training.senses`: fit the constants of sense induction to the shipped encoder.

It writes constants.toml and the French thesaurus into the package, and prints the figures.
"""

import json
import pickle
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from lexbuild.methods.encoding.encoder import Encoder
from lexbuild.methods.senses.constants import CONSTANTS_FILE, Constants, shipped_constants
from lexbuild.methods.senses.space import unit, usual_distance
from lexbuild.methods.senses.thesaurus import save_thesaurus, thesaurus_file
from lexbuild.model.headword import VERB
from lexbuild.model.sentence import Occurrence
from lexbuild.model.vectors import Target, Vectors
from lexbuild.settings import TUNED_ENCODER
from training.sense_data import LabelledSet, load_sets
from training.sense_measures import Trials, judge_senses, measure, overall, sureness_figures
from training.thesaurus import make_synonym_sets

# For each constant that is searched for: its step, and the least value that it may have.
# Valency keeps some weight whatever the sets say: they have too few impersonal verbs and idioms.
_SEARCHED = {
    "least_gap": (0.04, 0.0),
    "rare_verb_gap": (0.06, 0.0),
    "chance": (0.15, 0.0),
    "branch_height": (0.08, 0.5),
    "valency_weight": (0.25, 0.25),
}
_LEAST_GAIN = 0.3
"""A step that gains less than this only follows the accidents of the sets."""
_FOLDS = 5


def main(
    home: Annotated[Path, typer.Option(help="A home with the reference corpus.")],
    work: Annotated[Path, typer.Option(help="Where the lines and their vectors are kept.")],
    data: Annotated[Path, typer.Option(help="The public data.")] = Path("../shared/data"),
) -> None:
    """Fit the constants of sense induction, write them into the package, and print the figures."""
    encoder = Encoder(TUNED_ENCODER)
    sets = load_sets(data, home, work)
    vectors = encode_sets(encoder, sets, work)
    trials = Trials(sets, vectors)

    by_verb = [
        np.stack([vectors[one] for one in verb.occurrences]) for verb in sets["modern"].verbs
    ]
    spread = usual_distance([unit(own.astype(np.float32)) for own in by_verb])
    constants = search(trials, shipped_constants()._replace(spread=round(spread, 3)))
    constants, confidence_figures = fit_confidence(trials, constants)
    write_constants(constants)
    save_thesaurus(make_synonym_sets(encoder), thesaurus_file("fr"), encoder.key)

    figures = measure(trials, constants) | confidence_figures | sureness_figures(trials, constants)
    print(json.dumps(constants._asdict() | figures, indent=2))
    print_what_each_part_gains(trials, constants)


def encode_sets(
    encoder: Encoder, sets: dict[str, LabelledSet], work: Path
) -> dict[Occurrence, Vectors]:
    """The vectors are kept in `work`, under the digest of the weights."""
    path = work / f"verb_vectors_{encoder.identity.content}.pickle"
    if not path.exists():
        texts: dict[Occurrence, str] = {}
        for labelled in sets.values():
            for verb in labelled.verbs:
                texts |= {one: labelled.sentences[one.sentence_id].text for one in verb.occurrences}
        print(f"Encoding {len(texts):,} lines.", flush=True)
        targets = [[Target(one.start, one.end, VERB)] for one in texts]
        encoded = encoder.encode(list(texts.values()), targets)
        path.write_bytes(pickle.dumps(dict(zip(texts, encoded, strict=True))))
    vectors: dict[Occurrence, Vectors] = pickle.loads(path.read_bytes())
    return vectors


def search(trials: Trials, constants: Constants) -> Constants:
    """Move one constant at a time, a step up or down, as long as the overall score gains."""
    best_score = overall(measure(trials, constants))
    tried = [constants]
    has_moved = True
    while has_moved:
        has_moved = False
        for name, (step, least) in _SEARCHED.items():
            for change in (step, -step):
                value = round(getattr(constants, name) + change, 3)
                candidate = constants._replace(**{name: value})
                if value < least or candidate in tried:
                    continue
                tried.append(candidate)
                score = overall(measure(trials, candidate))
                if score >= best_score + _LEAST_GAIN:
                    print(f"{name} = {value}: {score:.2f}", flush=True)
                    constants, best_score, has_moved = candidate, score, True
    return constants


def fit_confidence(trials: Trials, constants: Constants) -> tuple[Constants, dict[str, float]]:
    """The area under the curve is measured on verbs that the weights were not fitted on."""
    judged = judge_senses(trials, constants)
    regression = LogisticRegression(C=10, fit_intercept=False)
    held_out = cross_val_predict(
        regression,
        judged.measures,
        judged.is_kept,
        groups=judged.lemmas,
        cv=GroupKFold(_FOLDS),
        method="decision_function",
    )
    [weights] = regression.fit(judged.measures, judged.is_kept).coef_
    figures = {
        "senses_judged": len(judged.is_kept),
        "senses_kept": round(100 * float(np.mean(judged.is_kept)), 1),
        "confidence_auc": round(100 * roc_auc_score(judged.is_kept, held_out), 1),
    }
    return constants._replace(confidence_weights=weights.round(2).tolist()), figures


def write_constants(constants: Constants) -> None:
    lines = ["# Written by `python -m training.senses`. constants.py says what each one means."]
    lines += [f"{name} = {value}" for name, value in constants._asdict().items()]
    CONSTANTS_FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")


def print_what_each_part_gains(trials: Trials, constants: Constants) -> None:
    """Each part is taken out in turn, and the gap between senses is then chosen again."""
    variants = {
        "as fitted": constants,
        "without valency": constants._replace(valency_weight=0),
        "without the allowance for chance": constants._replace(chance=0),
        "without the gap for rare verbs": constants._replace(rare_verb_gap=0),
    }
    for name, variant in variants.items():
        gaps = [variant.least_gap + change for change in (0, 0.08, 0.16)]
        best = max(overall(measure(trials, variant._replace(least_gap=gap))) for gap in gaps)
        print(f"Overall score {name}: {best:.1f}")


if __name__ == "__main__":
    typer.run(main)
