"""What a build has learnt about a verb's frames, from all of its occurrences."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from lexbuild.model.entry import VerbFrame

IdiomKind = Literal["idiom", "light verb", "fixed clitic"]


class Idiom(NamedTuple):
    """An expression with frames of its own, such as *avoir lieu*."""

    form: str
    kind: IdiomKind
    frequency: int
    frames: tuple[VerbFrame, ...]


class Valency(NamedTuple):
    """`Valency(lemma)` knows nothing, so it analyses clauses by their form alone."""

    lemma: str
    frames: tuple[VerbFrame, ...] = ()
    """Those of the plain verb: the accepted ones, then the rejected ones."""
    idioms: tuple[Idiom, ...] = ()
    clause_count: int = 0
    """How many clauses it was learnt from."""
    weights: Mapping[str, Mapping[str, float]] = {}
    """The weight of each accepted frame, by the form of its idiom; under "" for the plain verb."""
    anchors: Mapping[str, str] = {}
    """The idiom that each fixed phrase belongs to."""
    leanings: Mapping[str, float] = {}
    """By context, how many times commoner an object is than an oblique."""
    adverbials: frozenset[str] = frozenset()
    """The phrases, such as *en effet*, that are adjuncts wherever they stand."""
    habits: Mapping[str, Mapping[str, float]] = {}
    """How often each slot has a likely argument, by the form of the idiom as `weights` are."""

    @property
    def all_frames(self) -> list[VerbFrame]:
        """Those of the plain verb, then those of each idiom."""
        return [*self.frames, *(frame for idiom in self.idioms for frame in idiom.frames)]
