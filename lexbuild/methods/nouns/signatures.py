"""Signatures: one score from 0 to 1 for each class, independent of the other classes' scores."""

import numpy as np

from lexbuild.methods.nouns.arrays import Matrix

STRONG = 0.5
_STRONG_MEMBERSHIP = 0.3


def sigmoid(logits: Matrix) -> Matrix:
    probabilities: Matrix = (1 + np.tanh(logits / 2)) / 2
    return probabilities


def to_scores(memberships: Matrix) -> Matrix:
    """Training gives each example one class, so a noun with two facets gets half of each. Stretch
    that half into a strong score, and flatten the noise near 0."""
    chance = 1 / memberships.shape[1]
    cubes = memberships**3
    scores: Matrix = cubes / (cubes + max(_STRONG_MEMBERSHIP, chance) ** 3)
    return scores


def lexical_signature(scores: Matrix, power: int) -> Matrix:
    """The mean of a noun's occurrences' scores, each score `a` weighted by (1 − 2a)^(2·power)."""
    weights = (1 - 2 * scores.astype(np.float64)) ** (2 * power)
    weights[:, weights.sum(axis=0) == 0] = 1
    signature: Matrix = np.average(scores, axis=0, weights=weights)
    return signature


def disagreement(lexical: Matrix, context: Matrix) -> Matrix:
    """How far each context calls for a class that its noun is not strong in, and against the
    noun's own. It is 0 unless the context is strong in the one and not in the other."""
    rows = np.arange(len(lexical))
    # Each of these picks one cell in every row.
    own = (rows, lexical.argmax(axis=1))
    called = (rows, context.argmax(axis=1))
    strong = np.minimum(lexical[own], context[called]) >= STRONG
    weak = np.maximum(lexical[called], context[own]) < STRONG
    gap = (context[called] - lexical[called]) * (lexical[own] - context[own])
    return np.where(strong & weak, gap, 0)
