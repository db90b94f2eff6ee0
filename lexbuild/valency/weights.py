"""How far one occurrence can be trusted as a witness of its frame. A clear one weighs 1."""

from lexbuild.valency.clause import Argument, Cue
from lexbuild.valency.sorting import Sorted

_OBLIQUE = {
    "unlabelled": 0.3,
    "unsorted": 0.8,
    "under the object": 0.35,
    "distant": 0.55,
    "after a time": 0.2,
    "vague": 0.8,
    "place name or clitic": 0.55,
    "relative": 0.4,
    "stressed pronoun": 2.0,
}
_CORE = {
    "provably transitive": 1.6,
    "odd object": 0.25,
    "weak object": 0.5,
    "quotation": 0.4,
    "unfinished": 0.75,
    "thing as subject": 1.6,
}
_MANNERS = ("attribute", "feeling")


def oblique_weight(argument: Argument) -> float:
    cues, weight = argument.cues, 1.0
    if argument.realisation == "clitic":
        is_dative = argument.supersense == "person" and not cues & Cue.AMBIGUOUS
        return 1.0 if is_dative else _OBLIQUE["place name or clitic"]
    if cues & Cue.NOMINAL:
        weight *= _OBLIQUE["under the object"]
    elif cues & Cue.UNSORTED:
        weight *= _OBLIQUE["unsorted"]
    elif not cues & Cue.LABELLED:
        weight *= _OBLIQUE["unlabelled"]
    if cues & Cue.DISTANT:
        weight *= _OBLIQUE["distant"]
    if cues & Cue.AFTER_TIME:
        weight *= _OBLIQUE["after a time"]
    if argument.realisation == "pronoun":
        # Adjuncts of place, time and manner are seldom pronouns: *compter sur lui*.
        return weight * _OBLIQUE["stressed pronoun"]
    if argument.realisation == "name":
        weight *= _OBLIQUE["place name or clitic"]
    if cues & Cue.BORROWED:
        weight *= _OBLIQUE["relative"]
    if cues & (Cue.AMBIGUOUS | Cue.BARE) or argument.supersense in _MANNERS:
        weight *= _OBLIQUE["vague"]
    return weight


def core_weight(arguments: Sorted, passive: bool) -> float:
    subject, weight = arguments.core[0], 1.0
    complements = [a for a in arguments.core if a.slot not in ("subj", "expl", "refl")]
    if not complements:
        if subject.cues & Cue.UNFINISHED:
            weight *= _CORE["unfinished"]
        # A transitive verb that lost its object to the parser mostly has a person for subject.
        if len(arguments.core) == 1 and subject.realisation == "noun":
            weight *= 1.0 if subject.supersense == "person" else _CORE["thing as subject"]
    for argument in complements:
        if argument.realisation == "quotation":
            weight *= _CORE["quotation"]
        elif argument.slot == "obj":
            weight *= _object_weight(argument, subject, passive)
    return weight


def _object_weight(direct: Argument, subject: Argument, passive: bool) -> float:
    """A noun after the verb may be an adjunct or the subject; *le* and a passive leave no doubt."""
    if direct.cues & Cue.AMBIGUOUS:
        return _CORE["odd object"]
    if passive or direct.realisation == "clitic":
        return _CORE["provably transitive"]
    if direct.realisation != "noun":
        return _CORE["odd object"]
    measures = direct.supersense in ("time", "quantity")
    if measures or direct.cues & Cue.BARE or subject.realisation == "unspoken":
        return _CORE["weak object"]
    return 1.0
