"""Find the classes that a noun's occurrences fall in, and how two of them relate."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lexbuild.methods.nouns.arrays import Matrix
from lexbuild.methods.nouns.inventory import are_akin, can_be_facets
from lexbuild.methods.nouns.signatures import STRONG
from lexbuild.model.noun_description import ClassPair

_LEAST_SHARE = 0.03
_FEWEST_OCCURRENCES = 3
_MOST_READINGS = 3
_FACETS_TOGETHER = 0.35
_CLEAR = 0.75
_ABSENT = 0.2


class Expectation(NamedTuple):
    """What the language's lists say of a noun. Of an unlisted one they say nothing."""

    classes: Sequence[str] = ()
    has_no_facets: bool = False

    def includes(self, first: int, second: int, classes: Sequence[str]) -> bool:
        """Whether both classes are listed, or shades of them."""
        listed = [classes.index(name) for name in self.classes]
        has_first = any(are_akin(first, other, classes) for other in listed)
        has_second = any(are_akin(second, other, classes) for other in listed)
        return has_first and has_second

    def allows_facets(self, first: int, second: int, classes: Sequence[str]) -> bool:
        if not self.classes:
            return True
        return self.includes(first, second, classes) and not self.has_no_facets


UNLISTED = Expectation()


def find_readings(
    scores: Matrix, classes: Sequence[str], expected: Expectation = UNLISTED
) -> list[int]:
    """The noun's best class, then those that it shows as another facet or as another sense."""
    best = int(scores.mean(axis=0).argmax())
    least = max(_FEWEST_OCCURRENCES, _LEAST_SHARE * len(scores))
    counts = (scores >= STRONG).sum(axis=0)
    readings = [best]
    for other in np.argsort(-counts, kind="stable").tolist():
        if counts[other] < least:
            break
        is_new = not any(are_akin(other, reading, classes) for reading in readings)
        if is_new and _count_witnesses(scores, best, other, classes, expected) >= least:
            readings.append(other)
    return readings[:_MOST_READINGS]


def _count_witnesses(
    scores: Matrix, first: int, second: int, classes: Sequence[str], expected: Expectation
) -> int:
    """A model that does not know a noun hesitates between classes, and that is not polysemy. So
    an occurrence counts only if one of the two classes is clear in it."""
    pair = scores[:, [first, second]]
    clear = pair.max(axis=1) >= _CLEAR
    if _relate(scores, first, second, classes, expected).kind == "facets":
        return int(np.sum(clear & (pair[:, 1] >= STRONG)))
    # Two senses each need occurrences of their own, so the count is that of the rarer.
    # Senses that the list does not know need purer ones.
    limit = STRONG if expected.includes(first, second, classes) else _ABSENT
    exclusive = clear & (pair.min(axis=1) < limit)
    return int(np.bincount(pair[exclusive].argmax(axis=1), minlength=2).min())


def relate(
    scores: Matrix,
    readings: Sequence[int],
    classes: Sequence[str],
    expected: Expectation = UNLISTED,
) -> list[ClassPair]:
    """How each two of a noun's readings stand to one another."""
    pairs = combinations(readings, 2)
    return [_relate(scores, first, second, classes, expected) for first, second in pairs]


def _relate(
    scores: Matrix, first: int, second: int, classes: Sequence[str], expected: Expectation
) -> ClassPair:
    strong = scores[:, second] >= STRONG
    together = float(np.mean(scores[strong, first] >= STRONG))
    # A model that hesitates between two senses also finds both in one occurrence, so the scores
    # alone do not show facets.
    are_facets = (
        together >= _FACETS_TOGETHER
        and can_be_facets(first, second, classes)
        and expected.allows_facets(first, second, classes)
    )
    kind = "facets" if are_facets else "senses"
    return ClassPair(
        classes[first], classes[second], kind, share=float(strong.mean()), together=together
    )


def clearest(
    scores: Matrix, reading: int, classes: Sequence[str], pairs: Sequence[ClassPair], count: int
) -> list[int]:
    """The occurrences that best show a class. The noun's other facets may show a little in them;
    any other class is the sign of another sense."""
    allowed = []
    for pair in pairs:
        if pair.kind == "facets" and classes[reading] in (pair.first, pair.second):
            allowed += [classes.index(pair.first), classes.index(pair.second)]
    rivals = np.sqrt(scores)  # Scores flatten the faint traces that matter here.
    rivals[:, allowed] = scores[:, allowed] / 4
    rivals[:, reading] = 0
    own = scores[:, reading]
    margins = own - rivals.max(axis=1)
    fitting = np.flatnonzero(own >= min(STRONG, own.max()))
    clearest_first = fitting[np.argsort(-margins[fitting], kind="stable")]
    return [int(row) for row in clearest_first[:count]]
