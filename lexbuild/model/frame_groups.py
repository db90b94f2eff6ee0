"""Gather the frames of a sense that a dictionary prints as one.

*Dire qqch*, *dire que…*, *dire qqch à qqn* and *dire à qqn que…* are four frames, and one group:
*dire (à qqn) qqch / que…*. Groups are only a way of showing frames, and are never stored.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from lexbuild.model.entry import Example, Filler, SenseFrame, Slot, Verb
from lexbuild.model.frames import FrameKey, reduced, slots_of
from lexbuild.model.supersenses import ANIMATE

ALWAYS_REQUIRED = ("subj", "expl", "refl")
COMMON = 0.25
"""From this share of a slot's fillers, a type or a realisation is worth printing."""
_MAIN_GROUPS = 3
_LEAST_MAIN_SHARE = 0.08
_LEAST_RATIO = 0.1
"""A frame that is this much rarer than another does not get into the other's pattern."""
_OTHER_SUBJECTS = 0.5
"""Two frames whose shares of animate subjects are this far apart do not have the same subject."""


class Position(NamedTuple):
    """A place in a pattern, with the slots that can take it."""

    slots: list[Slot]
    optional: bool = False


@dataclass(frozen=True)
class FrameGroup:
    frames: list[SenseFrame]
    """The commonest comes first."""
    positions: list[Position]
    """Each slot sums up those of its name in all the frames."""

    @property
    def idiom(self) -> str | None:
        return self.frames[0].idiom

    @property
    def frequency(self) -> int:
        return sum(frame.frequency for frame in self.frames)

    @property
    def share(self) -> float:
        return sum(frame.share for frame in self.frames)

    @property
    def slots(self) -> list[Slot]:
        return [slot for position in self.positions for slot in position.slots]

    @property
    def examples(self) -> list[Example]:
        """The pinned ones, then the best of each frame, then the second best, and so on."""
        ranked = [
            (rank, example) for frame in self.frames for rank, example in enumerate(frame.examples)
        ]
        ranked.sort(key=lambda pair: (not pair[1].pinned, pair[0]))
        return [example for _, example in ranked]

    @property
    def editors_pattern(self) -> str | None:
        return _editors_pattern(self.frames)

    @property
    def auxiliary(self) -> str | None:
        return next((one.auxiliary for one in self._sources("auxiliary") if one.auxiliary), None)

    @property
    def mood(self) -> str | None:
        return next((one.mood for one in self._sources("mood") if one.mood), None)

    @property
    def voices(self) -> dict[str, int]:
        voices: Counter[str] = Counter()
        for frame in self._sources("voices"):
            voices.update(frame.voices)
        return dict(voices.most_common())

    @property
    def corrected(self) -> set[str]:
        return {fact for frame in self.frames for fact in frame.corrected}

    def frames_with(self, slot: str) -> list[SenseFrame]:
        return [frame for frame in self.frames if slot in slots_of(frame.frame)]

    def is_optional(self, slot: str) -> bool:
        optional = [position for position in self.positions if position.optional]
        return any(one.name == slot for position in optional for one in position.slots)

    def _sources(self, fact: str) -> list[SenseFrame]:
        """The frames in which an editor has set a fact, or else all of them."""
        return [frame for frame in self.frames if fact in frame.corrected] or self.frames


def group_frames(frames: Sequence[SenseFrame]) -> list[FrameGroup]:
    """Each frame is in one group. The commonest group comes first."""
    gatherings: list[list[SenseFrame]] = []
    for frame in sorted(frames, key=lambda frame: (-len(frame.slots), -frame.frequency)):
        fitting = [members for members in gatherings if _belongs_with(frame, members)]
        if fitting:
            max(fitting, key=_frequency).append(frame)
        else:
            gatherings.append([frame])

    ranks = {frame.key: rank for rank, frame in enumerate(frames)}
    groups = [
        FrameGroup(sorted(members, key=lambda frame: ranks[frame.key]), _positions(members))
        for members in gatherings
    ]
    return sorted(groups, key=lambda group: (-group.frequency, ranks[group.frames[0].key]))


def main_groups(groups: Sequence[FrameGroup]) -> list[FrameGroup]:
    """Those that are worth showing at first sight: the common ones, and those of editors."""
    main = []
    for rank, group in enumerate(groups):
        is_common = rank < _MAIN_GROUPS and group.share >= _LEAST_MAIN_SHARE
        is_edited = group.corrected or any(slot.corrected for slot in group.slots)
        is_pinned = any(example.pinned for example in group.examples)
        if rank == 0 or is_common or is_edited or is_pinned or not group.frequency:
            main.append(group)
    return main


def alternation_texts(verb: Verb, group: FrameGroup) -> list[str]:
    """Such as *causative alternation with 2. [artifact] casse*."""
    described = {
        (sense.id, frame.frame, frame.idiom): f"{sense.number}. {frame.pattern}"
        for sense in verb.senses
        for frame in sense.frames
    }
    texts = []
    for frame in group.frames:
        for link in frame.alternations:
            other = described[link.other_sense_id, link.other_frame, link.other_idiom]
            texts.append(f"{link.kind} alternation with {other}")
    return texts


def with_optional_slots(frames: Sequence[SenseFrame]) -> list[SenseFrame]:
    """Mark the slots that a sense can do without, but for those that an editor has ruled on."""
    by_key = {frame.key: frame for frame in frames}
    marked = []
    for frame in frames:
        slots = []
        for slot in frame.slots:
            shorter = by_key.get(FrameKey(reduced(frame.frame, slot.name), frame.idiom))
            optional = shorter is not None and _is_left_out(slot, frame, shorter)
            slots.append(slot if "optional" in slot.corrected else replace(slot, optional=optional))
        marked.append(replace(frame, slots=slots))
    return marked


def animate_share(slot: Slot) -> float | None:
    """How much of what fills a slot is people and animals. None if it has no type."""
    if not slot.supersenses:
        return None
    return sum(share for name, share in slot.supersenses.items() if name in ANIMATE)


def _is_left_out(slot: Slot, frame: SenseFrame, shorter: SenseFrame) -> bool:
    """*Paul mange* leaves out an object. *La branche casse* does not: it has made it a subject."""
    if slot.name in ALWAYS_REQUIRED:
        return False
    if slot.name != "obj":
        return True
    with_object, without_object = animate_share(frame.slots[0]), animate_share(shorter.slots[0])
    if with_object is None or without_object is None:
        return True
    return with_object - without_object <= _OTHER_SUBJECTS


def _frequency(frames: Sequence[SenseFrame]) -> int:
    return sum(frame.frequency for frame in frames)


def _editors_pattern(frames: Sequence[SenseFrame]) -> str | None:
    for frame in frames:
        if "pattern" in frame.corrected:
            return frame.pattern
    return None


def _belongs_with(frame: SenseFrame, members: Sequence[SenseFrame]) -> bool:
    """No member has fewer slots than `frame`, and the first has all that the group has."""
    fullest = members[0]
    if frame.idiom != fullest.idiom:
        return False
    if "pattern" in frame.corrected:
        return frame.pattern == _editors_pattern(members)
    if len(frame.slots) < len(fullest.slots):
        return any(_shortens(frame, member, members) for member in members)
    if _editors_pattern(members) or _is_negligible([frame], beside=members):
        return False
    return _replaced_slot(frame, fullest) is not None


def _is_negligible(frames: Sequence[SenseFrame], beside: Sequence[SenseFrame]) -> bool:
    """Frames with no line at all are an editor's, and so are not negligible."""
    return 0 < _frequency(frames) < _LEAST_RATIO * _frequency(beside)


def _shortens(frame: SenseFrame, member: SenseFrame, members: Sequence[SenseFrame]) -> bool:
    """Whether `frame` is `member` without one of its optional slots."""
    for slot in member.slots:
        if slot.optional and reduced(member.frame, slot.name) == frame.frame:
            is_common_enough = _frequency(members) >= _LEAST_RATIO * frame.frequency
            return "optional" in slot.corrected or is_common_enough
    return False


def _replaced_slot(frame: SenseFrame, fullest: SenseFrame) -> Slot | None:
    """The one slot of `fullest` that `frame` realises in another way, if that is all it does."""
    lost = [slot for slot in fullest.slots if slot.name not in slots_of(frame.frame)]
    gained = [slot for slot in frame.slots if slot.name not in slots_of(fullest.frame)]
    if len(lost) != 1 or len(gained) != 1:
        return None
    (old,), (new,) = lost, gained
    both_places = old.function == "locative" and new.function == "locative"
    return old if both_places or _stands_for(old, new) or _stands_for(new, old) else None


def _stands_for(clause: Slot, other: Slot) -> bool:
    """Whether a clause or an infinitive can take the place of another slot."""
    kind, _, preposition = clause.name.partition(":")
    other_kind, _, other_preposition = other.name.partition(":")
    if kind not in ("ccomp", "xcomp"):
        return False
    if other_kind in ("ccomp", "xcomp"):
        return True
    if (animate_share(other) or 0) > 1 - COMMON:  # No clause stands for a person.
        return False
    if other_kind == "obl" and other.function in (None, "other"):
        return kind == "ccomp" or preposition == other_preposition
    return other_kind == "obj"


def _positions(members: Sequence[SenseFrame]) -> list[Position]:
    fullest = members[0]
    names = {slot.name: [slot.name] for slot in fullest.slots}
    for frame in members:
        replaced = _replaced_slot(frame, fullest)
        for slot in frame.slots:
            if not any(slot.name in taken for taken in names.values()):
                names.setdefault(replaced.name if replaced else slot.name, []).append(slot.name)

    positions = []
    for alternatives in names.values():
        slots = [_summed_slot(name, members) for name in alternatives]
        is_left_out = any(slots_of(frame.frame).isdisjoint(alternatives) for frame in members)
        is_declared = any(slot.optional and "optional" in slot.corrected for slot in slots)
        slots.sort(key=lambda slot: slot.name.startswith(("xcomp", "ccomp")))
        positions.append(Position(slots, optional=is_left_out or is_declared))
    return positions


def _summed_slot(name: str, members: Sequence[SenseFrame]) -> Slot:
    """The slots of this name in all the frames. A fact that an editor gave to one holds for all."""
    commonest_first = sorted(members, key=lambda frame: -frame.frequency)
    holders = [frame for frame in commonest_first if name in slots_of(frame.frame)]
    slots = [slot for frame in holders for slot in frame.slots if slot.name == name]
    if len(slots) == 1:
        return slots[0]

    realisations: Counter[str] = Counter()
    prepositions: Counter[str] = Counter()
    for slot in slots:
        realisations.update(slot.realisations)
        prepositions.update(slot.prepositions)
    summed = replace(
        slots[0],
        pronominalisation=next(filter(None, (slot.pronominalisation for slot in slots)), None),
        realisations=dict(realisations.most_common()),
        prepositions=dict(prepositions.most_common()),
        supersenses=_summed_types(slots, [max(frame.frequency, 1) for frame in holders]),
        fillers=_summed_fillers(slots),
        corrected=sorted({fact for slot in slots for fact in slot.corrected}),
    )
    for slot in reversed(slots):
        summed = replace(summed, **{fact: getattr(slot, fact) for fact in slot.corrected})
    return summed


def _summed_types(slots: Sequence[Slot], weights: Sequence[int]) -> dict[str, float]:
    types: dict[str, float] = {}
    for slot, weight in zip(slots, weights, strict=True):
        for name, share in slot.supersenses.items():
            types[name] = types.get(name, 0.0) + weight * share
    total = sum(types.values())
    ranked = sorted(types, key=lambda name: (-types[name], name))
    return {name: types[name] / total for name in ranked}


def _summed_fillers(slots: Sequence[Slot]) -> list[Filler]:
    """A filler keeps the best logDice that it has in any of the frames."""
    fillers: dict[str, Filler] = {}
    for slot in slots:
        for filler in slot.fillers:
            known = fillers.get(filler.lemma, replace(filler, frequency=0))
            fillers[filler.lemma] = Filler(
                lemma=filler.lemma,
                frequency=known.frequency + filler.frequency,
                log_dice=max(known.log_dice, filler.log_dice),
            )
    return sorted(fillers.values(), key=lambda filler: (-filler.log_dice, filler.lemma))
