"""Sort a clause's arguments into those that surely fill slots and those that might."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from lexbuild.methods.valency.ambiguity import Leanings, settle
from lexbuild.methods.valency.background import phrase_of
from lexbuild.methods.valency.clause import Clause
from lexbuild.methods.valency.idioms import anchors
from lexbuild.model.arguments import Argument, Cue
from lexbuild.model.frames import frame_of


class SortedArguments(NamedTuple):
    anchor: str | None
    """The fixed part of an idiom, which fills no slot."""
    core: tuple[Argument, ...]
    candidates: tuple[Argument, ...]
    """Obliques that nothing in the sentence shows to be adjuncts, one for each slot."""
    verb_start: int
    passive: bool

    def frame(self, *obliques: Argument) -> str:
        return frame_of(argument.slot for argument in (*self.core, *obliques))


def sort_arguments(
    clause: Clause,
    leanings: Leanings,
    idioms: Container[str],
    adverbials: Container[str],
) -> SortedArguments:
    """`idioms` holds the anchors of the verb's idioms. Evident adjuncts are left out."""
    arguments = settle(clause, leanings)
    anchor, fixed = _find_idiom(arguments, idioms)
    core: dict[str, Argument] = {}
    candidates: dict[str, Argument] = {}
    for argument in arguments:
        if argument is fixed or argument.cues & Cue.FIXED:
            continue
        if argument.cues & Cue.NOMINAL:
            if fixed is not None and fixed.slot == "obj" and not argument.cues & Cue.DEEP:
                # What hangs on the object of an idiom is the idiom's: *tenir compte de*.
                argument = argument._replace(cues=(argument.cues & ~Cue.NOMINAL) | Cue.LABELLED)
            elif argument.slot == "ccomp":
                continue
        if not _is_doubtful(argument):
            core.setdefault(argument.slot, argument)
        elif not _is_adjunct(argument, adverbials):
            rival = candidates.get(argument.slot)
            if rival is None or _remoteness(argument) < _remoteness(rival):
                candidates[argument.slot] = argument
    in_free_slots = [argument for slot, argument in candidates.items() if slot not in core]
    return SortedArguments(
        anchor=anchor,
        core=tuple(core.values()),
        candidates=tuple(in_free_slots),
        verb_start=clause.start,
        passive=clause.voice == "passive",
    )


def _find_idiom(
    arguments: list[Argument], idioms: Container[str]
) -> tuple[str | None, Argument | None]:
    """The anchor of the clause's idiom, and the argument that is its fixed part."""
    for anchor, argument in anchors(arguments):
        if anchor in idioms:
            return anchor, argument
    return None, None


def with_types(clause: Clause, noun_types: Mapping[str, str]) -> Clause:
    """Give the clause's nouns their usual supersenses."""
    return clause._replace(arguments=tuple(_typed(one, noun_types) for one in clause.arguments))


def _typed(argument: Argument, noun_types: Mapping[str, str]) -> Argument:
    if argument.realisation != "noun" or argument.supersense:
        return argument
    supersense = noun_types.get(argument.filler)
    return argument._replace(supersense=supersense) if supersense else argument


def _remoteness(argument: Argument) -> int:
    """Of two phrases for one slot, the one that the parser put nearer to the verb is kept."""
    if argument.cues & Cue.DEEP:
        return 2
    return 1 if argument.cues & Cue.NOMINAL else 0


def _is_doubtful(argument: Argument) -> bool:
    if argument.realisation == "reflexive":
        return False
    if argument.slot == "attr":
        return bool(argument.marker or argument.cues & Cue.DETACHED)
    return argument.slot.startswith(("obl", "xcomp:")) or bool(argument.cues & Cue.DETACHED)


def _is_adjunct(argument: Argument, adverbials: Container[str]) -> bool:
    if argument.cues & (Cue.DETACHED | Cue.TEMPORAL):
        return True
    return argument.realisation == "noun" and phrase_of(argument) in adverbials
