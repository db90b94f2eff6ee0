"""What the verbs of a corpus do on the whole, against which each one is judged."""

from collections import Counter

from lexbuild.valency.clause import Clause


class Background:
    def __init__(self) -> None:
        self.slots: Counter[str] = Counter()

    def add(self, clause: Clause) -> None:
        self.slots.update(argument.slot for argument in clause.arguments)

    def update(self, other: "Background") -> None:
        self.slots.update(other.slots)
