"""Draw the verbs of each step of training, with some uses and definitions of their senses."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from random import Random
from typing import NamedTuple

from lexbuild.methods.tuning.recipe import TuningRecipe

_SENSES_PER_VERB = 4
_DEFINITIONS_PER_VERB = 6
_USES_PER_VERB = 12
_FREQUENT = 100
"""A verb is drawn as the square root of its number of uses, counted up to this many."""


@dataclass(eq=False)
class SenseRows:
    """The words that show one sense, as rows of `LocatedWords`."""

    uses: list[int] = field(default_factory=list)
    definitions: list[int] = field(default_factory=list)
    synonym_definitions: list[int] = field(default_factory=list)


class DrawnVerb(NamedTuple):
    row: int
    entry: int
    """The same number for the uses and definitions that were drawn together for one verb."""
    inventory: int
    sense: int
    is_definition: bool = False


class SenseInventory:
    """One source's verbs, each with its senses.

    It `is_complete` if a verb whose uses are all of one sense really has one meaning.
    """

    def __init__(
        self, entries: list[list[SenseRows]], verbs_per_step: int, is_complete: bool = False
    ) -> None:
        self.entries = entries
        self.verbs_per_step = verbs_per_step
        sizes = [_telling_uses(senses, is_complete) for senses in entries]
        self.chances = list(accumulate(min(size, _FREQUENT) ** 0.5 for size in sizes))


def _telling_uses(senses: list[SenseRows], is_complete: bool) -> int:
    """How many of a verb's uses show where its senses part, or that they do not."""
    sizes = [len(sense.uses) for sense in senses]
    if is_complete:
        return sum(sizes)
    return sum(sizes) - max(sizes) if max(sizes) > 1 else 0


class VerbSampler:
    def __init__(self, inventories: Sequence[SenseInventory], recipe: TuningRecipe) -> None:
        self.inventories = inventories
        self.recipe = recipe
        self.random = Random(recipe.seed)

    def draw(self) -> list[DrawnVerb]:
        verbs: list[DrawnVerb] = []
        for number, inventory in enumerate(self.inventories):
            for index in self._choose(inventory.chances, inventory.verbs_per_step):
                senses = inventory.entries[index]
                verbs += self._labelled(senses, inventory=number, entry=len(verbs))
        return verbs

    def _labelled(self, senses: list[SenseRows], inventory: int, entry: int) -> list[DrawnVerb]:
        """Uses of a few senses, with their definitions and those of some other senses."""
        shuffled = self.random.sample(senses, len(senses))
        used = [sense for sense in shuffled if sense.uses][:_SENSES_PER_VERB]
        unused = [sense for sense in shuffled if sense not in used]
        uses_per_sense = _USES_PER_VERB // max(len(used), 2)
        under_synonyms = self.random.random() < self.recipe.synonym_share

        drawn = []
        for number, sense in enumerate((used + unused)[:_DEFINITIONS_PER_VERB]):
            of_sense = partial(DrawnVerb, entry=entry, inventory=inventory, sense=number)
            if sense in used:
                drawn += [of_sense(row) for row in self._some(sense.uses, uses_per_sense)]
            definitions = sense.definitions
            if under_synonyms and sense.synonym_definitions:
                definitions = sense.synonym_definitions
            drawn += [of_sense(row, is_definition=True) for row in self._some(definitions, 1)]
        return drawn

    def _choose(self, chances: list[float], count: int) -> set[int]:
        return set(self.random.choices(range(len(chances)), cum_weights=chances, k=count))

    def _some(self, rows: list[int], count: int) -> list[int]:
        return self.random.sample(rows, min(count, len(rows)))
