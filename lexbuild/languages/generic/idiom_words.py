"""The small words by which the dictionary form of an idiom says what may vary in it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class IdiomWords:
    """All are lower-case forms. Without them, an idiom's words are looked for as they are typed."""

    somebody: frozenset[str] = frozenset({"sb"})
    something: frozenset[str] = frozenset({"sth"})
    """These two stand for a free slot."""
    ignored: frozenset[str] = frozenset()
    """Words before the verb that a sentence may do without, such as *ne*."""
    prepositions: frozenset[str] = frozenset()
    possessives: frozenset[str] = frozenset()
    indefinite_articles: frozenset[str] = frozenset()
    """Any determiner may take their place."""
    other_determiners: frozenset[str] = frozenset()
    """The definite articles and the demonstratives."""
    negations: frozenset[str] = frozenset()
    reflexive_clitics: frozenset[str] = frozenset()
    clitics: frozenset[str] = frozenset()
    """The other pronouns that can be a fixed part of an idiom: *en vouloir*, *l'emporter*."""
    dative_pronouns: frozenset[str] = frozenset()
    variants: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """What else a word may be in a sentence: *le* is *l'* before a vowel."""
