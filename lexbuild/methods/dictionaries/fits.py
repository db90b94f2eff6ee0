"""How well each line of a verb fits each of a dictionary's senses.

A fit is the logarithm of the odds of that sense against none of the dictionary's.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexbuild.methods.dictionaries.constants import shipped_constants
from lexbuild.model.dictionaries import OutsideSense
from lexbuild.model.frames import slots_of
from lexbuild.model.outside_frames import allows
from lexbuild.model.vectors import Vectors

# These are set by judgement: no training set has both senses and frames.
_FRAME_ALONE = 1.5
"""The fit of a sense that is known only by its frames, to a line that has one of them."""
_RIGHT_FRAME = 0.5
_WRONG_FRAME = -0.5
_WRONG_FRAME_ALONE = -3.0
_WRONG_PRONOUN = -2.0
_NOT_THE_EXPRESSION = -8.0
"""So that an expression's sense fits only a group of lines of which most have the expression."""

# A short entry says little of how near a line is to glosses at large, so some are imagined.
_IMAGINED_GLOSSES = 4
_USUAL_COSINE = 0.45


class SenseVectors(NamedTuple):
    """A dictionary's sense, which must have a gloss or an example."""

    gloss: Vectors | None
    examples: Vectors


class Construction(NamedTuple):
    """What a build read in a line."""

    frame: str | None
    idiom: str | None


def clues(lines: Vectors, senses: Sequence[SenseVectors]) -> dict[str, Vectors]:
    """By name, what tells how well texts fit: a row for each line, a column for each sense."""
    points = _unit(lines)
    glosses, examples = [], []
    for sense in senses:
        # Whichever a sense lacks, the other stands in for it.
        typical = _unit(sense.examples).mean(axis=0) if len(sense.examples) else sense.gloss
        examples.append(typical)
        glosses.append(typical if sense.gloss is None else sense.gloss)
    by_gloss = points @ _unit(np.array(glosses)).T
    by_examples = points @ _unit(np.array(examples)).T
    total = by_gloss.sum(axis=1, keepdims=True) + _IMAGINED_GLOSSES * _USUAL_COSINE
    ones = np.ones_like(by_gloss)
    return {
        "constant": ones,
        "gloss": by_gloss,
        "examples": by_examples,
        "nearer_of_the_two": np.maximum(by_gloss, by_examples),
        "has_examples": ones * [len(sense.examples) > 0 for sense in senses],
        # To be near one gloss means less for a line that is near them all.
        "all_glosses": ones * total / (len(senses) + _IMAGINED_GLOSSES),
    }


def fit_lines(
    lemma: str,
    constructions: Sequence[Construction],
    points: Vectors | None,
    senses: Sequence[OutsideSense],
    vectors: Sequence[SenseVectors | None],
) -> Vectors:
    """A row for each line, a column for each sense. `points` is needed if any sense has vectors."""
    have_texts = [own is not None for own in vectors]
    fits = _frame_fits(lemma, constructions, senses, have_texts)
    if points is not None and any(have_texts):
        weights = shipped_constants().weights
        for name, clue in clues(points, [own for own in vectors if own is not None]).items():
            fits[:, have_texts] += weights[name] * clue
    return fits


def _frame_fits(
    lemma: str,
    lines: Sequence[Construction],
    senses: Sequence[OutsideSense],
    have_texts: Sequence[bool],
) -> Vectors:
    """What the lines' constructions add to the fits of texts."""
    tells_pronominals = any(sense.pronominal for sense in senses)
    by_construction = {
        line: [
            _frame_fit(lemma, line, sense, has_texts, tells_pronominals)
            for sense, has_texts in zip(senses, have_texts, strict=True)
        ]
        for line in set(lines)
    }
    return np.array([by_construction[line] for line in lines])


def _frame_fit(
    lemma: str, line: Construction, sense: OutsideSense, has_texts: bool, tells_pronominals: bool
) -> float:
    if sense.headword != lemma:
        is_it = sense.headword.replace("_", " ") in _expressions(lemma, line)
        return 0.0 if is_it else _NOT_THE_EXPRESSION
    if line.frame is None:
        return 0.0
    if any(allows(frame, line.frame) for frame in sense.frames):
        return _RIGHT_FRAME if has_texts else _FRAME_ALONE
    if not has_texts:
        return _WRONG_FRAME_ALONE
    if tells_pronominals and sense.pronominal != ("refl" in slots_of(line.frame)):
        return _WRONG_PRONOUN
    return _WRONG_FRAME if sense.frames else 0.0


def _expressions(lemma: str, line: Construction) -> set[str]:
    """The headwords under which a dictionary may have the line: *give up*, *compter sur*."""
    found = set()
    for slot in slots_of(line.frame or ""):
        marker = slot.partition(":")[2].replace("_", " ")
        if marker:
            found.add(f"{lemma} {marker}")
            found.add(f"{line.idiom} {marker}")
    return found | {line.idiom or ""}


def _unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled
