"""The words that best tell what a sense is, from which its label is made."""

from collections import defaultdict
from collections.abc import Sequence

from lexbuild.model.entry import Sense, SenseFrame
from lexbuild.model.frames import slots_of

_FILLERS_IN_A_LABEL = 3
_FILLERS_WEIGHED = 30
"""Of each slot. The others are not typical enough of it to tell anything."""
_WEAK_SLOTS = ("subj", "xcomp", "ccomp")
_WEIGHT_OF_A_WEAK_SLOT = 0.3
_ACCIDENT = 0.7
"""Taken off each filler's count, since one that was seen once may be there by accident."""


def telling_fillers(frames: Sequence[SenseFrame]) -> dict[str, float]:
    """The fillers with their weighted counts, the most telling first.

    Subjects and infinitives count for less, since most verbs take the same ones.
    """
    scores: dict[str, float] = defaultdict(float)
    counts: dict[str, float] = defaultdict(float)
    for frame in frames:
        for slot in frame.slots:
            weight = _WEIGHT_OF_A_WEAK_SLOT if slot.name.startswith(_WEAK_SLOTS) else 1.0
            for filler in slot.fillers[:_FILLERS_WEIGHED]:
                repeats = filler.frequency - _ACCIDENT
                scores[filler.lemma] += weight * repeats * max(filler.log_dice, 1)
                counts[filler.lemma] += weight * filler.frequency
    ranked = sorted(scores, key=lambda lemma: (-scores[lemma], lemma))
    return {lemma: counts[lemma] for lemma in ranked}


def plain_label(form: str, frames: Sequence[SenseFrame]) -> str:
    """For a sense that no build has labelled: *voler (montre, argent)*."""
    fillers = list(telling_fillers(frames))[:_FILLERS_IN_A_LABEL]
    return f"{form} ({', '.join(fillers)})" if fillers else form


def usual_construction(sense: Sense) -> str:
    """The sense's form, with the preposition that most of its occurrences have: *se plier à*."""
    shares: dict[str, float] = defaultdict(float)
    for frame in sense.frames:
        for preposition in _prepositions(frame.frame):
            shares[preposition] += frame.share
    for preposition in sorted(shares):
        spelt = preposition.replace("_", " ")
        if shares[preposition] > 0.5 and spelt not in sense.form.split():
            return f"{sense.form} {spelt}"
    return sense.form


def is_mostly_pronominal(sense: Sense) -> bool:
    return sum(frame.share for frame in sense.frames if "refl" in slots_of(frame.frame)) > 0.5


def _prepositions(frame: str) -> set[str]:
    prepositions = set()
    for slot in frame.split("+"):
        kind, _, word = slot.partition(":")
        if word and kind != "prt":
            prepositions.add(word)
    return prepositions
