"""The senses that a verb's last redistribution gave to its unplaced occurrences."""

from collections.abc import Mapping
from functools import cached_property

from lexbuild.model.sentence import Occurrence


class Guesses:
    """`Guesses()` stands for a verb that has no redistribution."""

    def __init__(self, decision: int = 0, by_id: Mapping[str, int] | None = None) -> None:
        self.decision = decision
        self._by_id = by_id or {}

    @cached_property
    def senses(self) -> dict[Occurrence, int]:
        """Read on demand, since a verb may have had many redistributions before its last."""
        return {Occurrence.parse(name): sense for name, sense in self._by_id.items()}

    def outdates(self, occurrence: Occurrence, decision: int) -> bool:
        """Whether an occurrence's sense was guessed after that decision."""
        return decision < self.decision and occurrence in self.senses
