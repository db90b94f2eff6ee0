"""What has been learnt about a verb."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from lexbuild.valency.clause import Clause
from lexbuild.valency.frame import frame_of
from lexbuild.valency.use import Use


class VerbFrame(NamedTuple):
    frame: str
    frequency: int
    share: float
    """Of the occurrences that have an accepted frame; for a rejected frame, of all with a frame."""
    accepted: bool
    reason: str | None
    """Why it was rejected."""
    voices: dict[str, int]
    auxiliary: str | None
    mood: str | None
    """Of the that-clause: indicative, subjunctive or both."""


class Idiom(NamedTuple):
    form: str
    kind: Literal["idiom", "light verb", "fixed clitic"]
    frequency: int
    frames: tuple[VerbFrame, ...]


class Verb(NamedTuple):
    """`Verb(lemma)` is a verb of which nothing is known: it analyses clauses by their form alone."""

    lemma: str
    frames: tuple[VerbFrame, ...] = ()
    idioms: tuple[Idiom, ...] = ()

    def analyse(self, clause: Clause, noun_types: Mapping[str, str]) -> Use:
        if clause.voice is None:
            return Use()
        frame = frame_of(["subj", *(argument.slot for argument in clause.arguments)])
        slots = tuple(a._replace(supersense=noun_types.get(a.filler, "")) for a in clause.arguments)
        return Use(frame, None, slots, True, clause.voice, clause.auxiliary)

    def to_json(self) -> dict[str, Any]:
        return {"lemma": self.lemma, "frames": self.frames}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Verb":
        return cls(data["lemma"], tuple(VerbFrame(*frame) for frame in data["frames"]))
