"""A verb with its candidate arguments, as they would stand in an active main clause."""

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
    """The pronoun (*lui*, *y*, *à lui*) or conjunction (*que*, *à ce que*) that shows the slot."""
    cues: int = 0


class Clause(NamedTuple):
    lemma: str
    sentence_id: int
    start: int
    end: int
    voice: Voice | None
    """None where the clause says nothing of valency: a bare participle, or no syntax."""
    auxiliary: str
    arguments: tuple[Argument, ...]
