"""Analyse an occurrence again, once editors have said which frames its sense has."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lexbuild.methods.valency.background import phrase_of
from lexbuild.methods.valency.clause import Clause
from lexbuild.model.analysis import Analysis
from lexbuild.model.arguments import Argument, Cue
from lexbuild.model.frames import FrameKey, slot_order, slots_of
from lexbuild.model.valency import Valency

_NEVER_AN_ARGUMENT = Cue.DETACHED | Cue.TEMPORAL | Cue.GENITIVE | Cue.DEEP | Cue.FIXED
_MAY_BE_ADJUNCTS = ("obl", "xcomp:", "attr")


class FrameRulings(NamedTuple):
    """What editors have ruled on the frames of one sense."""

    accepted: frozenset[FrameKey]
    rejected: frozenset[FrameKey]
    listed: frozenset[FrameKey]
    """The sense's other frames, which can take the lines of a rejected one."""


class Refitter:
    """Fits the clauses of one verb to other frames than the build gave them."""

    def __init__(self, valency: Valency, noun_types: Mapping[str, str]) -> None:
        self.valency = valency
        self.noun_types = noun_types
        self._known = {frame.key for frame in valency.all_frames if frame.accepted}

    def follow(self, rulings: FrameRulings, analysis: Analysis, clause: Clause) -> Analysis:
        """The fullest frame that the rulings give the clause; failing that, the one that it has."""
        if analysis.frame is None:
            return analysis
        is_rejected = analysis.frame_key in rulings.rejected
        wanted = rulings.accepted | rulings.listed if is_rejected else rulings.accepted
        keys = [key for key in wanted - rulings.rejected if key.idiom == analysis.idiom]
        keys.sort(key=lambda key: (-len(slots_of(key.frame)), key not in rulings.accepted, key))
        for key in keys:
            if key == analysis.frame_key:
                break
            fitted = self.fit(analysis, clause, key.frame)
            if fitted and (is_rejected or self._improves(fitted, analysis, rulings)):
                return fitted
        return analysis

    def fit(self, analysis: Analysis, clause: Clause, frame: str) -> Analysis | None:
        """The analysis under this frame, or None if the clause cannot have it."""
        slots = slots_of(frame)
        for reading in _readings(analysis, clause):
            left_out = [one for one in reading.arguments if one.slot not in slots]
            by_slot = {one.slot: one for one in self.spare_phrases(reading, clause)}
            by_slot |= {one.slot: one for one in reading.arguments}
            if slots <= by_slot.keys() and all(map(_may_be_adjunct, left_out)):
                arguments = tuple(by_slot[slot] for slot in sorted(slots, key=slot_order))
                return reading._replace(frame=frame, arguments=arguments, accepted=True)
        return None

    def spare_phrases(self, analysis: Analysis, clause: Clause) -> list[Argument]:
        """The phrases that an analysis leaves out, though nothing shows them to be adjuncts."""
        used = _spans(analysis)
        spare: dict[str, Argument] = {}
        for phrase in clause.arguments:
            if (phrase.start, phrase.end) in used or phrase.cues & _NEVER_AN_ARGUMENT:
                continue
            if not _may_be_adjunct(phrase) or (phrase.wording and self._is_fixed(phrase, analysis)):
                continue
            if phrase.realisation == "noun":
                if phrase_of(phrase) in self.valency.adverbials:
                    continue
                supersense = phrase.supersense or self.noun_types.get(phrase.filler, "")
                phrase = phrase._replace(supersense=supersense)
            spare.setdefault(phrase.slot, phrase._replace(wording=""))
        return list(spare.values())

    def _is_fixed(self, phrase: Argument, analysis: Analysis) -> bool:
        """Whether it is part of the idiom itself, as *en œuvre* is of *mettre en œuvre*."""
        return phrase.wording in (analysis.idiom or "")

    def _improves(self, fitted: Analysis, analysis: Analysis, rulings: FrameRulings) -> bool:
        """A line may gain a complement. It is read otherwise only for a frame that is new to the
        verb, since the build has already weighed the others."""
        if not _spans(analysis) <= _spans(fitted):
            return False
        if slots_of(analysis.frame or "") < slots_of(fitted.frame or ""):
            return True
        return fitted.frame_key not in self._known and analysis.frame_key not in rulings.accepted


def _readings(analysis: Analysis, clause: Clause) -> Iterator[Analysis]:
    """The analysis itself, then those in which *se*, *du pain* or *me* has its other slot."""
    yield analysis
    if analysis.pronominal:
        yield analysis.as_plain(analysis.plain_kind())
        yield analysis.as_plain("dative")
    elif analysis.reflexive_pronoun:
        yield analysis.as_pronominal()
    for phrase in clause.arguments:
        if phrase.cues & Cue.AMBIGUOUS:
            yield _with_other_slot(analysis, phrase)


def _with_other_slot(analysis: Analysis, ambiguous: Argument) -> Analysis:
    arguments = []
    for argument in analysis.arguments:
        other = ambiguous.slot if argument.slot == "obj" else "obj"
        is_the_phrase = (argument.start, argument.end) == (ambiguous.start, ambiguous.end)
        if is_the_phrase and analysis.argument_in(other) is None:
            argument = argument._replace(slot=other)
        arguments.append(argument)
    return analysis._replace(arguments=tuple(arguments))


def _may_be_adjunct(argument: Argument) -> bool:
    return argument.slot.startswith(_MAY_BE_ADJUNCTS)


def _spans(analysis: Analysis) -> set[tuple[int, int]]:
    return {(argument.start, argument.end) for argument in analysis.arguments}
