"""Changes to a verb's idioms. An idiom that an editor has worked on is a sense of the verb."""

from dataclasses import dataclass, field

IDIOM_KINDS = ("idiom", "light verb", "fixed clitic")


@dataclass(frozen=True)
class AddIdiom:
    """The idiom takes its lines from the whole corpus, now and after every build."""

    lemma: str
    form: str
    """As a dictionary cites it: *casser sa pipe*."""
    gloss: str | None = None
    kind: str | None = None
    """One of `IDIOM_KINDS`."""
    # These are given when the decision is recorded.
    new_sense: int = field(default=0, kw_only=True)
    is_induced: bool = field(default=False, kw_only=True)
    """Whether the verb had this idiom already, with no sense of its own."""


@dataclass(frozen=True)
class EditIdiom:
    lemma: str
    idiom: str
    """Its present form."""
    form: str | None = None
    gloss: str | None = None
    kind: str | None = None
    status: str | None = None
    """As for a sense. The lines of a rejected idiom go back to the plain verb."""
    # One of these is given when the decision is recorded.
    sense: int = field(default=0, kw_only=True)
    new_sense: int = field(default=0, kw_only=True)
    """An induced idiom gets a sense with the first decision about it."""

    @property
    def is_empty(self) -> bool:
        return all(value is None for value in (self.form, self.gloss, self.kind, self.status))
