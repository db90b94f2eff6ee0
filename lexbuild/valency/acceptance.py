"""Decide which frames are valency: those seen more than adjuncts and parser errors explain.

Frames grow from their core one slot at a time, infinitives first. Each step, and then each frame,
is a one-sided test of the weighted count against the count expected from noise alone.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from lexbuild.languages.generic.grammar import Grammar
from lexbuild.valency.background import Background
from lexbuild.valency.frame import extended, reduced, slots_of

_Z = 1.645
"""The normal quantile of a one-sided test at 5%."""

_NOISE = {
    # Of a frame's uses, the share in which the parser loses a complement or invents an object.
    "lost": 0.18,
    "invented": 0.075,
    # Of a verb's uses, the share that has a given oblique for no reason at all.
    "stray": 0.004,
    # Adjuncts close to the verb, for each one that is visibly an adjunct.
    "adjunct": 0.5,
    "rival": 0.4,
    "accompanied": 0.1,
    "alternation": 17.0,
    "place": 3.7,
    "few": 40,
    "rate": 0.6,
    "accompanied2": 0.4,
    "cap": 1.3,
    "decisive": 0.4,
}
# Verbs differ in their taste for adjuncts. This is its spread, in standard deviations of a count.
_SPREAD = {
    "infinitive": 0.4,
    "purpose": 1.5,
    "locative": 0.55,
    "attr": 0.5,
    "other": 0.25,
    "second": 1.5,
    "rare core": 2.0,
}
# The share of a verb's uses that parser errors give to a frame, for a verb of the usual size.
_ERROR_RATES = {
    "subj": 0.013,
    "subj+obj": 0.006,
    "subj+refl": 0.012,
    "subj+xcomp": 0.009,
    "subj+ccomp": 0.04,
    "subj+refl+obj": 0.15,
    "expl": 0.02,
    "other": 0.07,
}
_USUAL_SIZE = 500
_SIZE_EXPONENT = 0.75
"""Below 1, so that a rare frame of a frequent verb needs a smaller share to be believed."""


class Observation(NamedTuple):
    frame: str
    weight: float
    candidates: Mapping[str, float]
    """The weight of each slot that might extend the frame."""


class Verdict(NamedTuple):
    evidence: float
    needed: float

    @property
    def accepted(self) -> bool:
        return self.evidence > self.needed


def judge_frames(
    observations: Sequence[Observation],
    adjuncts: Mapping[str, int],
    background: Background,
    grammar: Grammar,
) -> dict[str, Verdict]:
    """A verdict on every frame considered. `adjuncts` counts the verb's evident ones by slot."""
    return _Judge(len(observations), adjuncts, background, grammar).judge(observations)


class _Judge:
    def __init__(
        self, size: int, adjuncts: Mapping[str, int], background: Background, grammar: Grammar
    ) -> None:
        self.size, self.adjuncts, self.background = size, adjuncts, background
        self.locatives = {f"obl:{preposition}" for preposition in grammar.locative}
        self.infinitives = {f"xcomp:{marker}" for marker in grammar.infinitive_markers}
        self.dative = f"obl:{grammar.dative}"
        self.verdicts: dict[str, Verdict] = {}

    def judge(self, observations: Sequence[Observation]) -> dict[str, Verdict]:
        groups: dict[str, list[Observation]] = defaultdict(list)
        for observation in observations:
            groups[observation.frame].append(observation)
        cores = set(groups)
        for kinds in (("xcomp", "attr"), ("obl",), ("obl",)):
            self._grow(groups, kinds)

        evidence = Counter[str]()
        for frame, group in groups.items():
            evidence[frame] = sum(  # type: ignore[assignment]
                o.weight
                * (
                    _NOISE["accompanied" if frame in ("subj", "subj+refl") else "accompanied2"]
                    if o.candidates and frame in cores
                    else 1
                )
                for o in group
            )
        for frame in groups:
            richer = max((evidence[f] for f in groups if _adds_one_slot(f, frame)), default=0)
            expected = _NOISE["lost"] * richer
            if frame in cores:
                expected += self._error_count(frame)
                expected += (
                    _NOISE["invented"]
                    * evidence[reduced(frame, "obj")]
                    * ("obj" in slots_of(frame))
                )
            self.verdicts[frame] = self._verdict(evidence[frame], expected)
        if groups and not any(self.verdicts[frame].accepted for frame in groups):
            # A rare verb still has a frame: the best that was seen.
            best = max(groups, key=evidence.__getitem__)
            self.verdicts[best] = Verdict(evidence[best], 0)
        return self.verdicts

    def _grow(self, groups: dict[str, list[Observation]], kinds: tuple[str, ...]) -> None:
        """Move each observation that has a slot worth accepting to the frame with that slot."""
        evidence: dict[str, dict[str, float]] = defaultdict(dict)
        for frame, group in groups.items():
            weights = evidence[frame]
            for observation in group:
                discount = (
                    _NOISE["rival"] if len(observation.candidates) > 1 and "obl" in kinds else 1
                )
                for slot, weight in observation.candidates.items():
                    if slot.startswith(kinds):
                        weights[slot] = weights.get(slot, 0) + weight * discount
        sizes = {frame: len(group) for frame, group in groups.items()}
        moved = []
        for frame, size in sizes.items():
            accepted = set()
            for slot, weight in evidence[frame].items():
                if (grown := extended(frame, slot)) not in self.verdicts or "obl:" in frame:
                    verdict = self._verdict(weight, self._expected(frame, slot, size, evidence))
                    if verdict.accepted:
                        accepted.add(slot)
                    if verdict.accepted or grown not in self.verdicts:
                        self.verdicts[grown] = verdict
            staying = []
            for observation in groups[frame]:
                if slots := accepted.intersection(observation.candidates):
                    slot = max(sorted(slots), key=evidence[frame].__getitem__)
                    others = {s: w for s, w in observation.candidates.items() if s != slot}
                    moved.append(
                        Observation(extended(frame, slot), observation.candidates[slot], others)
                    )
                else:
                    staying.append(observation)
            groups[frame] = staying
        for observation in moved:
            groups[observation.frame].append(observation)

    def _expected(
        self, frame: str, slot: str, size: int, evidence: Mapping[str, Mapping[str, float]]
    ) -> float:
        """How often the slot would be seen with this frame, were it no argument."""

        def weight_in(other: str) -> float:
            return evidence[other].get(slot, 0) if other != frame and other in evidence else 0

        # A rare verb is held against the corpus's rate, a frequent one against its own adjuncts.
        own = self.size / (self.size + _NOISE["few"])
        expected = (
            own * self._spread(frame, slot) * sqrt(size)
            + (1 - own) * _NOISE["rate"] * self.background.rate(slot) * size
            + _NOISE["stray"] * self.size
            + _NOISE["adjunct"] * self.adjuncts.get(slot, 0) * size / self.size
            + _NOISE["lost"] * weight_in(extended(frame, "obj"))
            + _NOISE["invented"] * weight_in(reduced(frame, "obj"))
        )
        # *Attacher X à* vouches for *s'attacher à*, and *poser sur* for *poser sous*.
        support = _NOISE["alternation"] * weight_in(_alternant(frame)) / (self.size + 10)
        if slot in self.locatives:
            places = self.locatives - {self.dative}
            pooled = sum(w for other, w in evidence[frame].items() if other in places)
            support += _NOISE["place"] * pooled / (size + 10)
        return expected / (1 + support)

    def _spread(self, frame: str, slot: str) -> float:
        if slot.startswith("xcomp"):
            spread = _SPREAD["infinitive" if slot in self.infinitives else "purpose"]
        elif slot == "attr":
            spread = _SPREAD["attr"]
        else:
            spread = _SPREAD["locative" if slot in self.locatives else "other"]
        if "obl:" in frame:
            return _SPREAD["second"]
        return spread * (
            1
            if frame in ("subj", "subj+obj", "subj+refl")
            or (slot == self.dative and "refl" not in frame)
            else _SPREAD["rare core"]
        )

    def _error_count(self, frame: str) -> float:
        rate = _ERROR_RATES.get(
            "expl" if frame.startswith("expl") else frame, _ERROR_RATES["other"]
        )
        return float(
            rate * self.size * min((self.size / _USUAL_SIZE) ** (_SIZE_EXPONENT - 1), _NOISE["cap"])
        )

    def _verdict(self, evidence: float, expected: float) -> Verdict:
        needed = min(expected + _Z * sqrt(expected), _NOISE["decisive"] * self.size)
        return Verdict(round(evidence, 2), round(needed, 2))


def _adds_one_slot(richer: str, frame: str) -> bool:
    added = slots_of(richer) - slots_of(frame)
    return len(added) == 1 and slots_of(richer) > slots_of(frame) and "refl" not in added


def _alternant(frame: str) -> str:
    """The pronominal frame that matches a transitive one, and the reverse."""
    slots = slots_of(frame)
    if ("refl" in slots) == ("obj" in slots):
        return frame
    old, new = ("refl", "obj") if "refl" in slots else ("obj", "refl")
    return extended(reduced(frame, old), new)
