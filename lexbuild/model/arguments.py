"""An argument: a phrase that fills a slot of a verb in one sentence."""

from typing import Literal, NamedTuple

Voice = Literal["active", "passive", "causative", "middle"]
Realisation = Literal[
    "noun",
    "name",
    "pronoun",
    "clitic",
    "reflexive",
    "adjective",
    "adverb",
    "infinitive",
    "gerund",
    "clause",
    "question",
    "quotation",
    "unspoken",
]
_LEXICAL = ("noun", "name", "infinitive", "gerund")


class Cue:
    """What the sentence shows about an argument, as bits: `enum.Flag` is too slow for this."""

    DETACHED = 1 << 0
    """Set off by a comma, or placed before the subject."""
    DISTANT = 1 << 1
    """Another oblique stands between it and the verb."""
    NOMINAL = 1 << 2
    """The parser gave it to the object rather than to the verb."""
    LABELLED = 1 << 3
    """The parser took it for an argument."""
    AMBIGUOUS = 1 << 4
    """Listed as an oblique, though its form suits an object too."""
    TEMPORAL = 1 << 5
    BARE = 1 << 6
    """A noun with no determiner."""
    PLURAL = 1 << 7
    RECIPROCAL = 1 << 8
    SUBJUNCTIVE = 1 << 9
    INDICATIVE = 1 << 10
    BORROWED = 1 << 11
    """A subject that is written with another verb."""
    UNFINISHED = 1 << 12
    """On a subject: the clause may well have a complement that the parser lost."""
    AFTER_TIME = 1 << 13
    """An adjunct of time stands between it and the verb."""
    FIXED = 1 << 14
    """A clitic that refers to nothing."""
    DIRECT = 1 << 15
    """Ambiguous, and taken for an object by the parser."""
    GENITIVE = 1 << 16
    """Under the object and of a kind that nouns take, so seldom the verb's."""
    UNSORTED = 1 << 17
    """The parser does not say whether obliques are arguments."""
    ADJUNCTS = 1 << 18
    """On a subject: the clause has phrases that were left out of its frame."""
    DEEP = 1 << 19
    """The parser gave it to a noun other than the object."""
    DEFINITE = 1 << 20
    COMPLEMENTED = 1 << 21
    """Its noun has a genitive of its own, as in *à la suite de*."""
    PERCEIVED = 1 << 22
    """On an object: it follows *voir passer* or *laisser partir*, and may be the subject."""
    DATIVE = 1 << 23
    """On a reflexive pronoun: it stands for a dative, as in *ils se parlent*."""


class Argument(NamedTuple):
    """What fills a slot, or might: a clause's arguments still include its adjuncts."""

    slot: str
    realisation: Realisation
    filler: str = ""
    """The lemma of the head word; empty if unspoken."""
    start: int = -1
    end: int = -1
    supersense: str = ""
    marker: str = ""
    """The pronoun (*lui*, *y*, *à lui*) or conjunction (*que*, *à ce que*) that shows the slot.
    For an infinitive, the slot that controls it; for a reflexive, its slot if it is a dative."""
    cues: int = 0
    wording: str = ""
    """The whole phrase, if it is as stiff as those of idioms are: *en œuvre*, *l'air*."""

    @property
    def is_personal_clitic(self) -> bool:
        return self.realisation == "clitic" and self.supersense == "person"

    @property
    def has_listed_filler(self) -> bool:
        """Whether its head counts among its slot's fillers. A pronoun or a clause does not."""
        if self.realisation == "adjective":
            return self.slot == "attr"
        return self.realisation in _LEXICAL
