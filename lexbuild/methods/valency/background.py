"""What the verbs of a corpus do on the whole, against which each one is judged."""

from collections import Counter

from lexbuild.methods.valency.clause import Clause
from lexbuild.model.arguments import Argument, Cue

_DETACHED_SHARE_OF_AN_ADVERBIAL = 0.3
_FEWEST_DETACHED = 3


def phrase_of(argument: Argument) -> str:
    """Tells *en effet* from *à cet effet*, and *tenir compte* from *tenir les comptes*."""
    determiner = "" if argument.cues & Cue.BARE else "+"
    return f"{argument.slot} {determiner}{argument.filler}"


class Background:
    def __init__(self) -> None:
        self.slots: Counter[str] = Counter()
        """Clauses that have each slot close to the verb. Every clause has `subj` or `expl`."""
        self.phrases: Counter[str] = Counter()
        self.detached: Counter[str] = Counter()
        """Phrases set off from their verb, as only adjuncts can be."""

    def add(self, clause: Clause) -> None:
        for argument in clause.arguments:
            if argument.cues & (Cue.DEEP | Cue.GENITIVE):
                continue
            detached = argument.cues & Cue.DETACHED
            if not detached:
                self.slots[argument.slot] += 1
            if argument.realisation == "noun" and argument.slot != "subj":
                phrase = phrase_of(argument)
                self.phrases[phrase] += 1
                if detached:
                    self.detached[phrase] += 1
                if argument.cues & Cue.BARE and argument.slot == "obj":
                    self.slots["bare obj"] += 1

    def update(self, other: "Background") -> None:
        self.slots.update(other.slots)
        self.phrases.update(other.phrases)
        self.detached.update(other.detached)

    def rate(self, slot: str) -> float:
        """The share of all clauses that have the slot."""
        return (self.slots[slot] + 1) / (self.slots["subj"] + self.slots["expl"] + 20)

    def is_adverbial(self, phrase: str) -> bool:
        """*En effet* and *dans ce cas* often open a sentence, so they are adjuncts anywhere."""
        detached = self.detached[phrase]
        return detached >= max(
            _FEWEST_DETACHED, _DETACHED_SHARE_OF_AN_ADVERBIAL * self.phrases[phrase]
        )

    @property
    def has_articles(self) -> bool:
        """Where most objects are bare, a bare noun is no sign of an idiom."""
        return self.slots["bare obj"] < self.slots["obj"] / 3
