"""What editors have decided about the form of an idiom. The rest is in its sense's edits."""

from dataclasses import dataclass

from lexbuild.model.idiom_changes import AddIdiom, EditIdiom


@dataclass
class IdiomEdits:
    sense: int
    """The id that it was given. That sense may since have been merged into another."""
    form: str
    kind: str
    induced_form: str | None
    """What builds call it, if one had found it before an editor did."""

    @classmethod
    def made_by(cls, change: AddIdiom | EditIdiom) -> "IdiomEdits":
        if isinstance(change, EditIdiom):
            form, is_induced = change.idiom, True
        else:
            form, is_induced = change.form, change.is_induced
        return cls(
            sense=change.new_sense,
            form=form,
            kind=change.kind or "idiom",
            induced_form=form if is_induced else None,
        )

    @property
    def names(self) -> set[str]:
        """A line that a build gives to an idiom of one of these forms is this one's."""
        return {self.form, self.induced_form or self.form}
