"""Changes to how senses stand to one another: under another sense, or referring to one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

REFERENCE_KINDS = ("synonym", "antonym", "see also")


@dataclass(frozen=True)
class NestSense:
    """Make a sense a sub-sense. If it has sub-senses of its own, they go under the parent too."""

    sense: int
    parent: int | None = None
    """None makes it a main sense again."""


@dataclass(frozen=True)
class AddReference:
    """Refer from a sense to another, of any verb. It replaces an earlier reference to that one."""

    sense: int
    target: int
    kind: str = "see also"
    """One of `REFERENCE_KINDS`."""


@dataclass(frozen=True)
class RemoveReference:
    sense: int
    target: int
    former_ids: Sequence[int] = field(default=(), kw_only=True)
    """Given when the decision is recorded: the senses that were merged into the target."""
