"""The chance that an oblique is an argument of its verb, and not an adjunct or a noun's.

Two logistic regressions give it. The first looks at the clause alone. The second adds the verb's
habits: how often its other clauses have a likely argument in the same slot. Neither knows any
verb by name. `python -m training.obliques` fits them.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from math import exp, log, sqrt
from typing import NamedTuple

from lexbuild.languages.generic.grammar import Grammar
from lexbuild.methods.valency.background import phrase_of
from lexbuild.methods.valency.sorting import SortedArguments
from lexbuild.model.arguments import Argument, Cue
from lexbuild.model.frames import alternant

Features = dict[str, float]
Habits = Mapping[str, float]
"""How many of a verb's clauses have each core, and how many likely arguments each slot has there.

The keys are like `subj+obj` and `subj+obj obl:à`. `any` stands for all the cores together, and
`alone` for the lack of any oblique.
"""

WEIGHTS_FILE = "oblique_weights.json"
_ANY_CORE = "any"
_ALONE = "alone"
_CUES = {
    "distant": Cue.DISTANT,
    "after a time": Cue.AFTER_TIME,
    "bare": Cue.BARE,
    "definite": Cue.DEFINITE,
    "complemented": Cue.COMPLEMENTED,
    "plural": Cue.PLURAL,
    "ambiguous": Cue.AMBIGUOUS,
    "relative": Cue.BORROWED,
}
_UNSEEN_CLAUSES = 4
"""A verb's rates are counted as if it had this many more clauses, with no oblique."""
_LEAST_RATE = 0.01


class ObliqueWeights(NamedTuple):
    clause: Mapping[str, float]
    habits: Mapping[str, float]
    looseness: Mapping[str, float]
    """For the common phrases of French, the share that stands apart from any verb."""


class WeighedOblique(NamedTuple):
    argument: Argument
    chance: float
    """That it is an argument."""
    chance_by_form: float
    """The same, from its clause alone."""


@cache
def shipped_weights() -> ObliqueWeights:
    text = (files("lexbuild.methods.valency") / WEIGHTS_FILE).read_text("utf-8")
    return ObliqueWeights(**json.loads(text))


def kind_of(slot: str, grammar: Grammar) -> str:
    """A class of slots that every language has, so that what is learnt of French serves others."""
    name, _, preposition = slot.partition(":")
    if name == "xcomp":
        return "infinitive" if preposition in grammar.infinitive_markers else "purpose"
    if name != "obl":
        return name
    if preposition in grammar.genitive:
        return "genitive"
    if preposition not in grammar.locative:
        return "other"
    # French *à* serves for recipients, places and times alike.
    return "all-purpose" if preposition == grammar.dative else "locative"


def _attachment(oblique: Argument) -> str:
    """Where the parser put it, and as what. If it does not sort obliques, none is a modifier."""
    cues = oblique.cues
    if cues & Cue.NOMINAL:
        return "under a noun" if cues & Cue.DEEP else "under the object"
    return "argument" if cues & (Cue.LABELLED | Cue.UNSORTED) else "modifier"


def _shape(arguments: SortedArguments) -> str:
    slots = {argument.slot for argument in arguments.core}
    if "obj" in slots:
        return "transitive"
    if len(slots - {"subj", "expl", "refl"}) > 0:
        return "with a clause"
    return "pronominal" if "refl" in slots else "intransitive"


def clause_features(
    oblique: Argument, arguments: SortedArguments, grammar: Grammar, looseness: Mapping[str, float]
) -> Features:
    """What the clause alone shows of one of its obliques."""
    slot, kind = oblique.slot, kind_of(oblique.slot, grammar)
    attachment, shape = _attachment(oblique), _shape(arguments)
    traits = [attachment, shape, oblique.realisation, f"type {oblique.supersense}"]
    traits += [name for name, cue in _CUES.items() if oblique.cues & cue]
    if len(arguments.candidates) == 1:
        traits.append("alone")
    elif oblique is arguments.candidates[0]:
        traits.append("first")
    if arguments.passive:
        traits.append(f"passive {attachment}")
    for argument in arguments.core:
        if argument.slot == "obj" and not arguments.passive:
            traits.append("object after" if argument.start > oblique.start else "object before")
            traits.append(
                f"{attachment}, {'definite' if argument.cues & Cue.DEFINITE else 'other'}"
            )

    features = {"constant": 1.0, slot: 1.0, kind: 1.0, f"{attachment}, {shape}": 1.0}
    for trait in traits:
        features[trait] = features[f"{kind}, {trait}"] = features[f"{slot}, {trait}"] = 1.0
    features["distance"] = log(1 + abs(oblique.start - arguments.verb_start) / 10)
    if oblique.realisation == "noun":
        phrase = phrase_of(oblique)
        features[f"noun {oblique.filler}"] = features[f"phrase {phrase}"] = 1.0
        features["looseness"] = 3 * sqrt(looseness.get(phrase, 0))
    return features


def habit_features(
    oblique: Argument, arguments: SortedArguments, grammar: Grammar, habits: Habits, score: float
) -> Features:
    """What the verb's other clauses show. `score` is the log odds from the clause alone."""
    core, slot = arguments.frame(), oblique.slot
    kind = kind_of(slot, grammar)
    own = _chance(score)  # A clause must not vouch for itself.

    def rate(context: str, without: float) -> float:
        count = max(habits.get(f"{context} {slot}", 0) - without, 0)
        return count / (habits.get(context, 0) + _UNSEEN_CLAUSES)

    other_core = alternant(core)
    rates = {
        "same core": rate(core, own),
        "any core": rate(_ANY_CORE, own),
        "alternant": rate(other_core, 0) if other_core != core else 0,
    }
    # The fewer clauses a verb has, the less it matters that they lack the slot.
    ignorance = 1 / sqrt(1 + habits.get(_ANY_CORE, 0) / _UNSEEN_CLAUSES)
    features = {"constant": 1.0, kind: 1.0, _attachment(oblique): 1.0, "score": score}
    features["ignorance"] = features[f"{kind}, ignorance"] = ignorance
    features["score, ignorance"] = score * ignorance
    # A verb that is hardly ever alone with this core needs something: *prétendre à*.
    clauses = habits.get(_ANY_CORE, 0)
    alone = (habits.get(f"{core} {_ALONE}", 0) + 1) / (clauses + _UNSEEN_CLAUSES)
    features["alone"] = features[f"{_shape(arguments)}, alone"] = log(alone) / 3
    features[_shape(arguments)] = 1.0
    for name, value in rates.items():
        features[name] = features[f"{kind}, {name}"] = log(1 + value / _LEAST_RATE) / 3
        features[f"{name}, ignorance"] = features[name] * ignorance
    return features


def score_of(features: Features, weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0) * value for name, value in features.items())


def _chance(score: float) -> float:
    return 1 / (1 + exp(-score))


def clause_scores(
    arguments: SortedArguments, grammar: Grammar, weights: ObliqueWeights
) -> list[float]:
    """The log odds of each of a clause's candidates, from the clause alone."""
    return [
        score_of(clause_features(oblique, arguments, grammar, weights.looseness), weights.clause)
        for oblique in arguments.candidates
    ]


def count_habits(clauses: Iterable[tuple[SortedArguments, list[float]]]) -> dict[str, float]:
    """Each clause comes with its `clause_scores`."""
    habits: dict[str, float] = defaultdict(float)
    for arguments, scores in clauses:
        for context in (arguments.frame(), _ANY_CORE):
            habits[context] += 1
            if not arguments.candidates:
                habits[f"{context} {_ALONE}"] += 1
            for oblique, score in zip(arguments.candidates, scores, strict=True):
                habits[f"{context} {oblique.slot}"] += _chance(score)
    return {key: round(count, 2) for key, count in habits.items() if count >= 0.5}


def weigh_obliques(
    arguments: SortedArguments, scores: list[float], grammar: Grammar, habits: Habits
) -> list[WeighedOblique]:
    """Each of a clause's candidates, with its chances. `scores` are its `clause_scores`."""
    weighed = []
    for oblique, score in zip(arguments.candidates, scores, strict=True):
        if oblique.is_personal_clitic:
            chance = 1.0  # *Lui* is never an adjunct.
        else:
            features = habit_features(oblique, arguments, grammar, habits, score)
            chance = _chance(score_of(features, shipped_weights().habits))
        weighed.append(WeighedOblique(oblique, chance=chance, chance_by_form=_chance(score)))
    return weighed
