"""Decide which frames are valency: those seen more than adjuncts and parser errors explain.

Frames grow from their core one slot at a time, infinitives first. Each step, and then each frame,
is a one-sided test of a weighted count against the Poisson count expected from noise alone.
The rates were set on French parsed by spaCy; none of them depends on the verb.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from lexbuild.languages.generic.grammar import Grammar
from lexbuild.methods.valency.background import Background
from lexbuild.model.frames import alternant, extended, reduced, slots_of

_Z = 1.645
"""The normal quantile of a one-sided test at 5%."""
_DECISIVE_SHARE = 0.4
"""A frame with this share of a verb's clauses needs no test."""

# Parser errors, as shares of the frame that they spoil.
_LOSES_ONLY_COMPLEMENT = 0.18
_LOSES_ONE_COMPLEMENT = 0.08
_INVENTS_OBJECT = 0.075
_INVENTS_OBJECT_BEFORE_OBLIQUE = 0.075
# Parser errors, as shares of all the clauses of a verb of the usual size.
_STRAY_OBLIQUE = 0.004
_STRAY_CORE = {
    "subj": 0.0065,
    "subj+obj": 0.006,
    "subj+refl": 0.012,
    "subj+xcomp": 0.009,
    "subj+ccomp": 0.04,
    "subj+refl+obj": 0.15,
}
_STRAY_IMPERSONAL = 0.02
_STRAY_PARTICLE = 0.002
_STRAY_OTHER = 0.055
_USUAL_SIZE = 500

# Adjuncts. A verb has those that it visibly has, and more by its own taste. The spread of that
# taste among verbs is counted in standard deviations.
_HIDDEN_ADJUNCTS = 0.25
_SPREAD = {"infinitive": 0.6, "purpose": 1.5, "locative": 0.4, "attr": 0.5, "other": 0.25}
_SPREAD_OF_SECOND_OBLIQUE = 1.5
_SPREAD_BY_UNUSUAL_CORE = 3
_USUAL_CORES = ("subj", "subj+obj", "subj+refl")
_FEW_CLAUSES = 40
_CORPUS_ADJUNCTS = 0.4
"""The weight of adjuncts among all the obliques of a corpus."""

_ALTERNATION_SUPPORT = 8.5
_RIVAL = 0.4
"""What is left of an oblique's weight when the clause has a likelier one."""
_ACCOMPANIED = {"subj": 0.1, "subj+refl": 0.2}
_ACCOMPANIED_OTHERWISE = 0.4
"""What is left of a core's weight when the clause also has an oblique that was refused."""


class Observation(NamedTuple):
    frame: str
    weight: float
    candidates: Mapping[str, float]
    """The weight of each slot that might extend the frame."""


class FrameTest(NamedTuple):
    """The weight of the clauses that show a frame, and the weight that noise could explain."""

    weight: float
    needed: float

    @property
    def accepted(self) -> bool:
        return self.weight > self.needed


_SlotWeights = Mapping[str, Mapping[str, float]]
"""By frame, the total weight of each slot that might extend it."""


def judge_frames(
    observations: Sequence[Observation],
    adjuncts: Mapping[str, int],
    background: Background,
    grammar: Grammar,
) -> dict[str, FrameTest]:
    """A test of every frame considered. `adjuncts` counts the verb's evident ones by slot."""
    noise = _Noise(len(observations), adjuncts, background, grammar)
    groups: dict[str, list[Observation]] = defaultdict(list)
    for observation in observations:
        groups[observation.frame].append(observation)
    cores = frozenset(groups)
    tests: dict[str, FrameTest] = {}
    for kinds in (("xcomp", "attr"), ("obl",), ("obl",)):
        _grow(groups, kinds, noise, tests)

    totals = {frame: _total(frame, group, frame in cores) for frame, group in groups.items()}
    for frame, total in totals.items():
        tests[frame] = noise.test(total, noise.for_frame(frame, totals, frame in cores))
    if totals and not any(tests[frame].accepted for frame in totals):
        # Even the rarest verb has a frame: the best that was seen.
        best = max(totals, key=totals.__getitem__)
        tests[best] = FrameTest(totals[best], 0)
    return tests


def _total(frame: str, group: Sequence[Observation], is_core: bool) -> float:
    """The weight of a frame's observations, less for those that also have a refused oblique."""
    accompanied = _ACCOMPANIED.get(frame, _ACCOMPANIED_OTHERWISE) if is_core else 1
    return sum(
        observation.weight * accompanied if observation.candidates else observation.weight
        for observation in group
    )


def _weigh_slots(group: Sequence[Observation], kinds: tuple[str, ...]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for observation in group:
        for slot, weight in observation.candidates.items():
            if slot.startswith(kinds):
                is_likeliest = weight == max(observation.candidates.values())
                totals[slot] += weight if is_likeliest or "obl" not in kinds else weight * _RIVAL
    return totals


def _grow(
    groups: dict[str, list[Observation]],
    kinds: tuple[str, ...],
    noise: "_Noise",
    tests: dict[str, FrameTest],
) -> None:
    """Move each observation that has a slot worth accepting to the frame with that slot."""
    slot_weights = {frame: _weigh_slots(group, kinds) for frame, group in groups.items()}
    moved = []
    for frame, weights in slot_weights.items():
        accepted = _accept_slots(frame, len(groups[frame]), slot_weights, noise, tests)
        staying = []
        for observation in groups[frame]:
            slots = accepted.intersection(observation.candidates)
            if not slots:
                staying.append(observation)
                continue
            heaviest = max(sorted(slots), key=weights.__getitem__)
            remaining = dict(observation.candidates)
            weight = remaining.pop(heaviest)
            moved.append(Observation(extended(frame, heaviest), weight, remaining))
        groups[frame] = staying
    for observation in moved:
        groups[observation.frame].append(observation)


def _accept_slots(
    frame: str, size: int, slot_weights: _SlotWeights, noise: "_Noise", tests: dict[str, FrameTest]
) -> set[str]:
    """The slots that extend a frame seen `size` times. The tests made are added to `tests`."""
    accepted = set()
    for slot, weight in slot_weights[frame].items():
        grown = extended(frame, slot)
        if grown in tests and "obl:" not in frame:
            continue  # It was refused in an earlier round.
        test = noise.test(weight, noise.for_slot(frame, slot, size, slot_weights))
        tests.setdefault(grown, test)
        if test.accepted:
            accepted.add(slot)
    return accepted


class _Noise:
    """The counts that one verb would show for frames that it does not have."""

    def __init__(
        self,
        clause_count: int,
        adjuncts: Mapping[str, int],
        background: Background,
        grammar: Grammar,
    ) -> None:
        self.clause_count = clause_count
        self.adjuncts = adjuncts
        self.background = background
        self.grammar = grammar

    def test(self, weight: float, expected: float) -> FrameTest:
        needed = min(expected + _Z * sqrt(expected), _DECISIVE_SHARE * self.clause_count)
        return FrameTest(round(weight, 3), round(needed, 3))

    def for_slot(self, frame: str, slot: str, size: int, slot_weights: _SlotWeights) -> float:
        """The weight that noise would give a slot beside a frame that was seen `size` times."""

        def weight_in(other: str) -> float:
            if other == frame or other not in slot_weights:
                return 0
            return slot_weights[other].get(slot, 0)

        # A rare verb is held against the corpus's rate, a frequent one against its own adjuncts.
        own = self.clause_count / (self.clause_count + _FEW_CLAUSES)
        expected = (
            own * self._spread(frame, slot) * sqrt(size)
            + (1 - own) * _CORPUS_ADJUNCTS * self.background.rate(slot) * size
            + _HIDDEN_ADJUNCTS * self.adjuncts.get(slot, 0) * size / self.clause_count
            + _STRAY_OBLIQUE * self.clause_count
            + _LOSES_ONLY_COMPLEMENT * weight_in(extended(frame, "obj"))
            + _INVENTS_OBJECT_BEFORE_OBLIQUE * weight_in(reduced(frame, "obj"))
        )
        # *Attacher une chose à* vouches for *s'attacher à*, and the reverse.
        support = _ALTERNATION_SUPPORT * weight_in(alternant(frame)) / (self.clause_count + 10)
        return expected / (1 + support)

    def for_frame(self, frame: str, totals: Mapping[str, float], is_core: bool) -> float:
        """The weight that parser errors would give a frame, from the verb's other frames."""
        richer = max((totals[other] for other in totals if _adds_one(other, frame)), default=0)
        expected = richer * (_LOSES_ONLY_COMPLEMENT if frame == "subj" else _LOSES_ONE_COMPLEMENT)
        if not is_core:
            return expected
        if "obj" in slots_of(frame):
            expected += _INVENTS_OBJECT * totals.get(reduced(frame, "obj"), 0)
        rate = _stray_rate(frame)
        # The more clauses a verb has, the smaller the share at which a frame can be believed.
        return expected + rate * self.clause_count * min(
            sqrt(sqrt(_USUAL_SIZE / self.clause_count)), 1.3
        )

    def _spread(self, frame: str, slot: str) -> float:
        if "obl:" in frame:
            return _SPREAD_OF_SECOND_OBLIQUE
        kind, _, preposition = slot.partition(":")
        if kind == "xcomp":
            kind = "infinitive" if preposition in self.grammar.infinitive_markers else "purpose"
        elif kind == "obl":
            kind = "locative" if preposition in self.grammar.locative else "other"
        is_recipient = slot == f"obl:{self.grammar.dative}" and "refl" not in slots_of(frame)
        is_usual = frame in _USUAL_CORES or is_recipient or "prt:" in frame or "expl" in frame
        return _SPREAD[kind] * (1 if is_usual else _SPREAD_BY_UNUSUAL_CORE)


def _stray_rate(frame: str) -> float:
    if "expl" in slots_of(frame):
        return _STRAY_IMPERSONAL
    # A particle is a word on the page, which a parser can hardly invent.
    return _STRAY_PARTICLE if "prt:" in frame else _STRAY_CORE.get(frame, _STRAY_OTHER)


def _adds_one(richer: str, frame: str) -> bool:
    added = slots_of(richer) - slots_of(frame)
    return len(added) == 1 and slots_of(richer) > slots_of(frame) and "refl" not in added
