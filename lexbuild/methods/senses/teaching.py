"""A small classifier for one verb, which learns its senses from the lines that editors placed.

A few lines are too few to draw a boundary alone. So each sense has a centre, which starts from what
is known of the sense, and then moves towards the lines that it attracts. What the centres still get
wrong about the placed lines is put right in the neighbourhood of each.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexbuild.methods.senses.centroids import Centroids
from lexbuild.model.analysis import Analysis
from lexbuild.model.vectors import Vectors

Labels = NDArray[np.intp]
Mask = NDArray[np.bool_]

# What a shared trait adds to the likeness of two lines, in units of their vectors' variance.
TRAIT_WEIGHTS = {"slot": 0.15, "construction": 0.3, "filler": 0.3, "type": 0.07}
_MOST_TRAITS = 300
ROUNDS = 6
PLACED_WEIGHT = 5
"""How many other lines a placed one counts for in the centre of its sense."""
# These four are in units of the variance of the verb's lines.
SOFTNESS = 0.04
"""A line is shared between two centres that are about this close to being equally near it."""
PRIOR = 0.08
"""How much harder a centre pulls when it has more lines."""
LEAST_LIKENESS = -0.05
"""Below this, a sense is less like some examples than the verb's average line, which is at 0."""
WIDTH = 0.5
"""How far around it a placed line corrects the others."""
# The rest have no unit. benchmarks/placing.py and teaching.py measure what they all do.
RIDGE = 0.1
"""The larger, the less a placed line corrects the others."""
TRUST = 0.5
"""How much the centres count, beside those corrections."""
INERTIA = 0.2
"""How much a line's present sense counts, against the centres."""
UNTAUGHT_INERTIA = 0.5
"""The same in a sense that has no placed line. Its lines then move only for a placed one."""
_MOST_CORRECTIONS = 1000


class Lesson(NamedTuple):
    """A verb's lines. Senses are numbered from 0, and each has a line at least."""

    points: Vectors
    senses: Labels
    """The present one of each line."""
    placed: Mask
    """Whether an editor chose the line's sense."""
    held: Mask
    """Whether it must stay in its sense. The placed lines are among these."""
    defined: Mask
    """By sense: whether its placed lines show what it is, better than its other lines do."""
    yielding: Mask
    """By sense: whether it may be shared out among the defined ones, if they account for it."""


def describe_lines(vectors: Vectors, analyses: Sequence[Analysis]) -> Vectors:
    """The direction of each line's vector, followed by its frame and fillers."""
    traits = [_traits(analysis) for analysis in analyses]
    counts = Counter(trait for own in traits for trait in sorted(own))
    shared = [trait for trait, count in counts.most_common(_MOST_TRAITS) if count > 1]
    columns = {trait: column for column, trait in enumerate(shared)}
    features = np.zeros((len(analyses), len(columns)), np.float32)
    for row, own in enumerate(traits):
        for kind, name in own & columns.keys():
            features[row, columns[kind, name]] = TRAIT_WEIGHTS[kind] ** 0.5
    vectors = vectors.astype(np.float32)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    # Encoders differ in how far apart they set lines, and traits must weigh the same for all.
    return np.hstack([_standardised(vectors / np.maximum(lengths, 1e-9)), features])


def _standardised(points: Vectors) -> Vectors:
    """Around their mean, with a total variance of 1."""
    return np.asarray((points - points.mean(0)) / max(float(points.var(0).sum()), 1e-9) ** 0.5)


def _traits(analysis: Analysis) -> set[tuple[str, str]]:
    """Each as its kind and its name."""
    is_reflexive = analysis.reflexive_pronoun is not None
    traits = {("construction", f"{is_reflexive} {analysis.impersonal} {analysis.idiom}")}
    for argument in analysis.arguments:
        if argument.slot != "subj":
            traits.add(("slot", argument.slot))
        if argument.has_listed_filler:
            traits.add(("filler", f"{argument.slot} {argument.filler}"))
        if argument.supersense:
            traits.add(("type", f"{argument.slot} {argument.supersense}"))
    return traits


def rate_senses(lesson: Lesson) -> Vectors:
    """How well each sense suits each line. A sense that is shared out suits none."""
    points = _standardised(lesson.points)
    present = np.eye(len(lesson.defined), dtype=np.float32)[lesson.senses]
    fixed = present * np.where(lesson.placed, PLACED_WEIGHT, 1)[:, None]
    # A defined sense starts from its examples alone, and any other from all of its lines.
    is_trusted = lesson.held | ~lesson.defined[lesson.senses]
    weights = fixed * is_trusted[:, None]
    is_open = ~(lesson.yielding & _is_accounted_for(points, present, weights, lesson.defined))

    for _ in range(ROUNDS):
        shares = _share_among_centres(points, weights, is_open)
        weights = np.where(lesson.held[:, None], fixed, shares)

    inertia = _inertia(lesson, has_a_home=is_trusted & is_open[lesson.senses])[:, None]
    shares = (1 - inertia) * shares + inertia * present
    ratings = _corrected(TRUST * shares, points, present, lesson.placed)
    return np.where(is_open, ratings, -np.inf)


def _inertia(lesson: Lesson, has_a_home: Mask) -> Vectors:
    """How much each line clings to its present sense, if that is worth anything."""
    is_taught = np.isin(lesson.senses, lesson.senses[lesson.placed])
    return np.where(has_a_home, np.where(is_taught, INERTIA, UNTAUGHT_INERTIA), 0.0)


def _is_accounted_for(points: Vectors, present: Vectors, weights: Vectors, defined: Mask) -> Mask:
    """By sense: whether its lines are, on the whole, like those placed in some defined sense."""
    if not defined.any():
        return np.zeros(len(defined), bool)
    means = present.T @ points / present.sum(0)[:, None]
    examples = weights[:, defined].T @ points / weights[:, defined].sum(0)[:, None]
    return np.asarray((means @ examples.T).max(1) > LEAST_LIKENESS)


def _share_among_centres(points: Vectors, weights: Vectors, is_open: Mask) -> Vectors:
    """`weights` has that of each line in each sense's centre."""
    sizes = weights.sum(0) + 1e-9
    centres = Centroids(weights.T @ points / sizes[:, None], sizes)
    pull = (centres.similarities(points) + PRIOR * np.log(sizes)) / SOFTNESS
    pull[:, ~is_open] = -np.inf
    odds = np.exp(pull - pull.max(1, keepdims=True))
    return np.asarray(odds / odds.sum(1, keepdims=True))


def _corrected(shares: Vectors, points: Vectors, present: Vectors, placed: Mask) -> Vectors:
    """Spread the errors on the placed lines to their like, by ridge regression."""
    rows = np.flatnonzero(placed)[:_MOST_CORRECTIONS]
    closeness = Centroids(points[rows], sizes=np.ones(len(rows), int)).similarities(points)
    likeness = np.exp((closeness - 1) / WIDTH)
    errors = present[rows] - shares[rows]
    spread = np.linalg.solve(likeness[rows] + RIDGE * np.eye(len(rows)), errors)
    return np.asarray(shares + likeness @ spread)


def margins(ratings: Vectors) -> Vectors:
    """How far each line's best sense is ahead of its second. With one sense, that is its rating."""
    ranked = np.sort(np.hstack([np.zeros((len(ratings), 1)), ratings]), axis=1)
    return np.asarray(ranked[:, -1] - ranked[:, -2])
