"""Which senses are under which. There are two levels, whatever is decided or undone."""


class Nesting:
    def __init__(self) -> None:
        self.parents: dict[int, int] = {}
        """By the id of each sub-sense. No parent is itself a sub-sense."""

    def nest(self, sense: int, parent: int | None) -> None:
        """Put a sense and its sub-senses under another, or make it a main sense again."""
        if parent is None:
            self.parents.pop(sense, None)
            return
        if parent == sense:
            return  # They were two senses when this was decided, and are merged now.
        if self.parents.get(parent) == sense:
            del self.parents[parent]
        main_sense = self.parents.get(parent, parent)
        for moved in [sense, *self.sub_senses(sense)]:
            self.parents[moved] = main_sense

    def merge(self, keeper: int, other: int) -> None:
        """The sub-senses of the sense that goes are now under the keeper, or beside it."""
        self.nest(other, keeper)
        del self.parents[other]

    def split(self, sense: int, new_sense: int) -> None:
        """Both halves of a sub-sense stay under its parent."""
        if sense in self.parents:
            self.parents[new_sense] = self.parents[sense]

    def sub_senses(self, sense: int) -> list[int]:
        return [child for child, parent in self.parents.items() if parent == sense]
