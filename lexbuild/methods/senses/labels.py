"""Name each sense by what tells it from its siblings: near-synonyms, then typical fillers.

A wrong word misleads more than none, so a synonym is given only on good evidence. Without one, a
label shows how the sense is built, with a tilde for the headword: *se ~ à (réaction)*.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence, Set

from lexbuild.methods.senses.constants import shipped_constants
from lexbuild.methods.senses.links import SenseLink, SenseProfile
from lexbuild.methods.senses.space import unit
from lexbuild.methods.senses.thesaurus import SynonymSet, Thesaurus

_SYNONYMS = 2
_FILLERS = 3
_ONE_SUBJECT = 0.5
# In spreads. A definition that is farther from a sense is too often that of another meaning.
_FARTHEST_DEFINITION = 0.85
# Below this, a neighbour is as often unrelated as not, and would mislead in a label.
_LEAST_STRENGTH_OF_A_NEIGHBOUR = 0.35

Scores = Mapping[str, float]
"""Words, the best first, each with how well it suits a sense."""


def label_senses(
    senses: Sequence[SenseProfile],
    links: Sequence[Sequence[SenseLink]],
    thesaurus: Thesaurus,
    antonyms: Mapping[str, Set[str]],
) -> list[str]:
    """No two senses of a verb get the same label."""
    # Opposites are used alike, so neighbours are trusted only where a list can rule them out.
    neighbours = [_neighbours(own, senses) if antonyms else {} for own in links]
    filler_shares = [_filler_shares(sense) for sense in senses]
    siblings: dict[str, list[int]] = {}
    for row, sense in enumerate(senses):
        siblings.setdefault(sense.lemma, []).append(row)

    labels = []
    given: Counter[tuple[str, str]] = Counter()
    for row, sense in enumerate(senses):
        own_siblings = siblings[sense.lemma]
        if sense.citation in thesaurus:
            synonyms = _of_nearest_definition(sense, thesaurus[sense.citation])
        else:
            synonyms = _most_its_own(neighbours, row, own_siblings)
        barred = {sense.lemma, *antonyms.get(sense.lemma, ())}
        label = _write_label(
            sense,
            synonyms=[synonym for synonym in synonyms if barred.isdisjoint(_words(synonym))],
            fillers=_most_its_own(filler_shares, row, own_siblings),
        )
        given[sense.lemma, label] += 1
        repeats = given[sense.lemma, label]
        labels.append(label if repeats == 1 else f"{label} [{repeats}]")
    return labels


def with_tilde(phrase: str, verb: str) -> str:
    """*s'attendre à* gives *s'~ à*."""
    return re.sub(rf"\b{re.escape(verb)}\b", "~", phrase)


def _words(phrase: str) -> list[str]:
    return re.findall(r"[\w-]+", phrase)


def _of_nearest_definition(sense: SenseProfile, sets: Sequence[SynonymSet]) -> list[str]:
    """Two senses of a verb may get the same words, which tells an editor that they may be one."""
    direction = unit(sense.centroid)
    nearest = max(sets, key=lambda synonyms: float(synonyms.vector @ direction))
    distance = 1 - nearest.vector @ direction
    return nearest.words if distance <= _FARTHEST_DEFINITION * shipped_constants().spread else []


def _neighbours(links: Sequence[SenseLink], senses: Sequence[SenseProfile]) -> Scores:
    return {
        senses[link.sense].form: link.strength
        for link in links
        if link.strength >= _LEAST_STRENGTH_OF_A_NEIGHBOUR
    }


def _filler_shares(sense: SenseProfile) -> Scores:
    return {
        filler: count / sense.size
        for filler, count in sense.fillers.items()
        if filler != sense.lemma
    }


def _write_label(sense: SenseProfile, synonyms: list[str], fillers: list[str]) -> str:
    """Such as *dérober, prendre (montre, argent)*."""
    name = ", ".join(synonyms[:_SYNONYMS]) or with_tilde(sense.construction, sense.lemma)
    shown = [filler for filler in fillers if sense.fillers[filler] > 1]
    if not shown and not synonyms:
        # A filler that was seen once is better than nothing, unless it was only a subject.
        shown = [filler for filler in fillers if sense.fillers[filler] > _ONE_SUBJECT]
    if shown:
        return f"{name} ({', '.join(shown[:_FILLERS])})"
    if name == "~" and sense.pattern:
        return sense.pattern
    return name


def _most_its_own(scores: Sequence[Scores], row: int, siblings: list[int]) -> list[str]:
    """A sense's words, less those that a sibling has a better claim to."""
    return [
        word
        for word, score in scores[row].items()
        if all(scores[sibling].get(word, 0) <= score for sibling in siblings)
    ]
