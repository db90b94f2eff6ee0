"""How far one occurrence can be trusted as a witness of its frame. A clear one weighs 1."""

from lexbuild.methods.valency.obliques import WeighedOblique
from lexbuild.methods.valency.sorting import SortedArguments
from lexbuild.model.arguments import Argument, Cue

_SOFTENING = 0.7
"""Doubtful obliques count for more than their chance, since it is their sum that is tested."""
_UNSORTED = 0.8
"""The factor for an oblique from a parser that does not tell arguments from adjuncts."""

# Factors for the core of a clause.
_PROVABLY_TRANSITIVE = 1.6
_ODD_OBJECT = 0.25
_WEAK_OBJECT = 0.5
_QUOTATION = 0.4
_UNFINISHED = 0.75
_THING_AS_SUBJECT = 1.6


def oblique_weight(oblique: WeighedOblique) -> float:
    weight = float(oblique.chance**_SOFTENING)
    return weight * _UNSORTED if oblique.argument.cues & Cue.UNSORTED else weight


def core_weight(arguments: SortedArguments) -> float:
    subject = arguments.core[0]
    weight = 1.0
    complements = [
        argument for argument in arguments.core if argument.slot not in ("subj", "expl", "refl")
    ]
    if not complements:
        if subject.cues & Cue.UNFINISHED:
            weight *= _UNFINISHED
        # A transitive verb that lost its object to the parser mostly has a person for subject.
        is_thing = subject.realisation == "noun" and subject.supersense != "person"
        if is_thing and len(arguments.core) == 1:
            weight *= _THING_AS_SUBJECT
    for argument in complements:
        if argument.realisation == "quotation":
            weight *= _QUOTATION
        elif argument.slot == "obj":
            weight *= _object_weight(argument, subject, arguments.passive)
    return weight


def _object_weight(direct: Argument, subject: Argument, passive: bool) -> float:
    """A noun after the verb may be an adjunct or the subject; *le* and a passive leave no doubt."""
    if direct.cues & Cue.AMBIGUOUS:
        return _ODD_OBJECT
    if passive or direct.realisation == "clitic":
        return _PROVABLY_TRANSITIVE
    if direct.realisation == "pronoun":
        return 1.0 if direct.supersense == "person" else _WEAK_OBJECT
    if direct.realisation != "noun":
        return _ODD_OBJECT
    measures = direct.supersense in ("time", "quantity")
    if measures or direct.cues & Cue.BARE or subject.realisation == "unspoken":
        return _WEAK_OBJECT
    return 1.0
