"""What an editor can decide about a sense's links to outside dictionaries."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ConfirmLink:
    sense: int
    dictionary: str
    outside_id: str | None = None
    """By default, that of the sense's best link."""
    adopt: bool = False
    """Whether to take the dictionary's gloss too, with its credit, by an `EditSense`."""


@dataclass(frozen=True)
class RefuseLink:
    sense: int
    dictionary: str
    outside_id: str | None = None
    """By default, that of the sense's best link."""
    every_sense: bool = False
    """Whether the editor finds that none of the dictionary's senses is this one."""
