"""A word sketch: the words that go with a verb or a noun in the whole corpus, slot by slot."""

from dataclasses import dataclass

from lexbuild.model.headword import PartOfSpeech


@dataclass(frozen=True)
class Collocation:
    word: str
    frequency: int
    """The number of lines that have it."""
    log_dice: float | None
    """None for an idiom, and for a word that goes only with the other lemma of a comparison."""
    supersense: str | None = None
    """The one that it most often has in this slot."""
    verb: str | None = None
    """For an idiom in a noun's sketch, the verb that it belongs to."""


@dataclass(frozen=True)
class Relation:
    """One slot of a sketch, with its strongest collocations first."""

    slot: str
    heads: PartOfSpeech | None
    """None if the slot is the lemma's own. Otherwise the lemma fills it, and the collocations are
    the verbs, or the nouns, that have the slot."""
    frequency: int
    """The lines in which anything fills the slot, be it a pronoun; with `heads`, the sum of all
    the collocations."""
    distinct: int
    """How many collocations there are, listed or not."""
    collocations: list[Collocation]

    def by_supersense(self) -> dict[str | None, list[Collocation]]:
        """The group of the strongest collocation first, and the words of no supersense last."""
        groups: dict[str | None, list[Collocation]] = {}
        for collocation in self.collocations:
            groups.setdefault(collocation.supersense, []).append(collocation)
        return {name: groups[name] for name in sorted(groups, key=lambda name: name is None)}


@dataclass(frozen=True)
class Sketch:
    """In a comparison, the two sketches have the same relations and words, in the same order."""

    lemma: str
    pos: PartOfSpeech
    sense_id: int | None
    """If it is the sketch of one sense, it counts only the lines that have that sense."""
    frequency: int
    """The number of lines that it counts."""
    relations: list[Relation]
