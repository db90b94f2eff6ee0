"""What editors' decisions let a verb's classifier learn from, and which lines it may move."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexbuild.drafting.grouping import Grouping
from lexbuild.methods.senses.steering import defined_senses
from lexbuild.methods.senses.teaching import Lesson, margins, rate_senses
from lexbuild.model.sentence import Occurrence
from lexbuild.model.vectors import Vectors

_NO_SENSE = 0


class Guess(NamedTuple):
    likely_senses: list[int]
    """The likeliest first."""
    margin: float

    @property
    def sense(self) -> int:
        return self.likely_senses[0]


def guess_senses(
    occurrences: Sequence[Occurrence], points: Vectors, grouping: Grouping
) -> dict[Occurrence, Guess]:
    """For those of the occurrences that may move. Each has a sense, and a row of `points`."""
    edits = grouping.edits
    present = [grouping.sense_of(occurrence) for occurrence in occurrences]
    sense_ids, senses = np.unique(np.array(present), return_inverse=True)
    held = np.array([_is_held(occurrence, grouping) for occurrence in occurrences])
    placed = np.array([one in edits.placed and one not in edits.cut_off for one in occurrences])
    # The sentences of a sense's examples may have been purged.
    with_examples = sense_ids[senses[placed]]
    defined = np.intersect1d(senses_defined_by_hand(grouping), with_examples)
    lesson = Lesson(
        points=points,
        senses=senses,
        placed=placed,
        held=held,
        defined=np.isin(sense_ids, defined),
        yielding=~np.isin(sense_ids, list(edits.senses)),
    )
    ratings = rate_senses(lesson)
    # A sense that an editor has worked on is never emptied: its lines stay as they are.
    outcome = np.where(held, senses, ratings.argmax(1))
    held |= ~lesson.yielding[senses] & ~np.isin(senses, outcome)
    likely_senses = sense_ids[np.argsort(-ratings, axis=1, kind="stable")].tolist()
    line_margins = margins(ratings).tolist()
    return {
        occurrences[row]: Guess(likely_senses[row], line_margins[row])
        for row in np.flatnonzero(~held).tolist()
    }


def _is_held(occurrence: Occurrence, grouping: Grouping) -> bool:
    edits = grouping.edits
    sense_edits = edits.senses.get(grouping.sense_of(occurrence) or _NO_SENSE)
    is_approved = sense_edits is not None and sense_edits.status == "approved"
    return is_approved or occurrence in edits.placed or edits.is_settled(occurrence)


def senses_defined_by_hand(grouping: Grouping) -> list[int]:
    """Those whose examples an editor picked one by one, to show what the verb's senses are."""
    edits = grouping.edits
    picked = [
        occurrence
        for occurrence in sorted(edits.picked - edits.cut_off)
        if occurrence in grouping.origins and grouping.sense_of(occurrence) not in edits.idioms
    ]
    # Both halves of a split by frame or by tree have only placed lines, but they are not new.
    others = [one for one in grouping.origins if one not in edits.placed or one in edits.cut_off]
    if not picked or not others:
        return []
    return defined_senses(
        senses=np.array([grouping.sense_of(occurrence) for occurrence in others]),
        targets=np.array([grouping.sense_of(occurrence) for occurrence in picked]),
        origins=np.array([_sense_before_placing(occurrence, grouping) for occurrence in picked]),
    )


def _sense_before_placing(occurrence: Occurrence, grouping: Grouping) -> int:
    edits = grouping.edits
    if occurrence in edits.split_into:
        return edits.resolve(edits.split_into[occurrence])
    if occurrence in edits.sighted:
        return edits.resolve(edits.sighted[occurrence].placement.sense)
    return edits.resolve(grouping.induced.get(occurrence) or _NO_SENSE)
