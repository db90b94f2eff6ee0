"""Changes to the slots of a frame, and to the links between frames."""

from collections.abc import Sequence
from dataclasses import dataclass

NONE = "none"
"""Says that a frame or a slot has no such fact, where an empty text gives the corpus's back."""

ROLES = (
    "agent",
    "cause",
    "experiencer",
    "stimulus",
    "patient",
    "theme",
    "result",
    "recipient",
    "beneficiary",
    "instrument",
    "location",
    "source",
    "goal",
    "topic",
    "attribute",
    "value",
)
"""The semantic roles that are offered. An editor may write any other."""
FUNCTIONS = ("dative", "locative", "source", "measure", "manner", "other")
MOODS = ("indicative", "subjunctive", "both")
PASSIVES = ("passive", "middle", "causative")
"""The voices that move a frame's arguments: *être vendu*, *se vendre*, *faire vendre*."""
ALTERNATIONS = ("causative", "pronominal", "locative", "dative", "reciprocal", "impersonal")
"""The kinds of alternation that are offered. An editor may write any other."""

FRAME_FACTS = ("auxiliary", "mood", "passives")
"""The fields of `EditFrame` that replace what the corpus shows of a frame as a whole."""
SLOT_FACTS = ("role", "function", "optional", "control", "realisations", "pronominalisation")
"""The fields of `EditSlot` that the record `Slot` has under the same names."""


@dataclass(frozen=True)
class EditSlot:
    """The frame then stays in the sense, attested or not."""

    sense: int
    frame: str
    slot: str
    idiom: str | None = None
    role: str | None = None
    function: str | None = None
    optional: bool | None = None
    control: str | None = None
    """For an infinitive: the slot that supplies its subject, or `unspoken`."""
    realisations: Sequence[str] | None = None
    pronominalisation: str | None = None
    types: Sequence[str] | None = None


@dataclass(frozen=True)
class LinkFrames:
    """Say that two frames of a verb alternate. Both then stay in their senses, attested or not."""

    sense: int
    frame: str | None
    other_sense: int
    other_frame: str | None = None
    """Either frame is by default the first of its sense."""
    kind: str = "causative"
    """An empty one takes the link away."""
    idiom: str | None = None
    other_idiom: str | None = None
