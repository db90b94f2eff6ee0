"""A verb with its candidate arguments, as they would stand in an active main clause."""

from typing import NamedTuple

from lexbuild.model.arguments import Argument, Voice
from lexbuild.model.sentence import Occurrence


class Clause(NamedTuple):
    lemma: str
    language: str
    """Its code."""
    sentence_id: int
    start: int
    end: int
    voice: Voice | None
    """None where the clause says nothing of valency: a bare participle, or no syntax."""
    auxiliary: str
    arguments: tuple[Argument, ...]

    @property
    def occurrence(self) -> Occurrence:
        return Occurrence(self.sentence_id, self.start, self.end)
