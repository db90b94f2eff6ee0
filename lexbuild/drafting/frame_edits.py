"""What editors have decided about one frame of a sense."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from lexbuild.model.changes import EditFrame
from lexbuild.model.frame_changes import FRAME_FACTS, SLOT_FACTS, EditSlot
from lexbuild.model.sense_texts import field_text

Facts = dict[str, Any]


@dataclass
class FrameEdits:
    accepted: bool | None = None
    pattern: str | None = None
    types: dict[str, Sequence[str]] = field(default_factory=dict)
    """Supersenses, by slot."""
    facts: Facts = field(default_factory=dict)
    """Those of `FRAME_FACTS` that editors have set."""
    slots: dict[str, Facts] = field(default_factory=dict)
    """By slot, those of `SLOT_FACTS` that editors have set."""
    linked: bool = False
    """Whether it has been named in an alternation."""
    spared: set[int] = field(default_factory=set)
    """Of a rejected frame: the senses merged in since, whose own frames nobody rejected."""
    needs_lines: bool = False
    """After a split, the edits may belong to either half. They hold where the frame has lines."""

    @property
    def is_kept(self) -> bool:
        """To correct a frame is to accept it, unless it has been rejected."""
        if self.needs_lines:
            return False
        if self.accepted is None:
            has_facts = self.facts or any(self.slots.values())
            return bool(self.pattern or self.types or has_facts or self.linked)
        return self.accepted

    @property
    def is_rejected(self) -> bool:
        return self.accepted is False

    def apply(self, change: EditFrame) -> None:
        self.needs_lines = False
        if change.pattern is not None:
            self.pattern = change.pattern or None
        if change.accepted is not None:
            self.accepted = change.accepted
            self.spared = set()
        every_type = {**self.types, **change.types}
        self.types = {slot: types for slot, types in every_type.items() if types}
        _write(self.facts, change, FRAME_FACTS)

    def apply_to_slot(self, change: EditSlot) -> None:
        types = {} if change.types is None else {change.slot: change.types}
        self.apply(EditFrame(change.sense, change.frame, types=types))
        self._accept_if_spared()
        _write(self.slots.setdefault(change.slot, {}), change, SLOT_FACTS)

    def link(self) -> None:
        self.linked = True
        self.needs_lines = False
        self._accept_if_spared()

    def _accept_if_spared(self) -> None:
        """A rejected frame that a merge has brought back must show what is then written for it."""
        if self.is_rejected and self.spared:
            self.accepted, self.spared = True, set()

    def for_a_sense_split_off(self) -> "FrameEdits":
        """Its grammar holds there too. Its pattern, types and roles were about the meaning."""
        inherited = deepcopy(self)
        inherited.pattern, inherited.types, inherited.linked = None, {}, False
        for facts in inherited.slots.values():
            facts.pop("role", None)
        inherited.needs_lines = True
        return inherited

    def absorb(self, other: "FrameEdits") -> list[str]:
        """A frame that either sense kept is kept. Returns the other's facts that give way."""
        if other.is_kept and self.is_rejected:
            self.accepted = True
        elif not self.is_kept:
            if self.accepted is None:
                self.accepted = other.accepted
            self.spared |= other.spared
        elif other.accepted:
            self.accepted = True
        self.needs_lines = self.needs_lines and not other.is_kept
        self.linked = self.linked or other.linked
        self.types = other.types | self.types
        self.pattern = self.pattern or other.pattern
        lost = _absorb(self.facts, other.facts)
        for slot, facts in other.slots.items():
            lost += [f"{slot}, {fact}" for fact in _absorb(self.slots.setdefault(slot, {}), facts)]
        return lost


def _write(facts: Facts, change: EditFrame | EditSlot, names: Sequence[str]) -> None:
    """None leaves a fact as it is, and an empty value gives the corpus's back."""
    for name in names:
        value = getattr(change, name)
        if value or value is False:
            facts[name] = value
        elif value is not None:
            facts.pop(name, None)


def _absorb(own: Facts, theirs: Facts) -> list[str]:
    lost = []
    for name, value in theirs.items():
        if own.setdefault(name, value) != value:
            text = str(value).lower() if isinstance(value, bool) else field_text(value)
            lost.append(f"{name} {text}")
    return lost
