"""The closed classes of words that reading valency needs. A pack fills in those it has."""

from collections.abc import Mapping
from dataclasses import dataclass, field


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


@dataclass(frozen=True)
class Grammar:
    """Words are lower-case forms, except verbs and nouns, which are lemmas."""

    # Prepositions
    contractions: Mapping[str, str] = field(default_factory=dict)
    """The preposition within each contracted or elided form."""
    dative: str = "dat"
    """The preposition that a dative pronoun stands for."""
    source: frozenset[str] = frozenset()
    locative: frozenset[str] = frozenset()
    """Prepositions that alternate in one slot of place."""
    governed: frozenset[str] | None = None
    """The prepositions that a verb can select; None if any can be."""
    infinitive_markers: frozenset[str] = frozenset()
    """Prepositions that introduce a complement infinitive rather than an adverbial one."""
    predicative_markers: frozenset[str] = frozenset()
    genitive: frozenset[str] = frozenset()
    """Prepositions that, after a noun, belong to the noun."""

    # Pronouns and determiners
    clitics: bool = True
    """Whether object pronouns lean on the verb, and the reflexive one can belong to it."""
    oblique_pronouns: Mapping[str, str] = field(default_factory=dict)
    """The preposition within each pronoun that needs none."""
    cited_pronoun: str = ""
    """The personal pronoun that stands for all in an entry: *lui parler*, *penser à lui*."""
    person_pronouns: frozenset[str] = frozenset()
    plural_pronouns: frozenset[str] = frozenset()
    """Those that stand for several, though the parser may give them no number."""
    neuter_pronouns: frozenset[str] = frozenset()
    """Object pronouns that can stand for a clause."""
    anaphors: frozenset[str] = frozenset()
    """Words that need an earlier sentence to be understood."""
    relative_pronouns: frozenset[str] = frozenset()
    reciprocals: frozenset[str] = frozenset()
    quantifiers: frozenset[str] = frozenset()
    """Heads that only count their complement: *beaucoup de pommes* is filled by *pomme*."""
    definite_articles: frozenset[str] = frozenset()

    # Conjunctions
    complementiser: str = ""
    optional_complementiser: bool = True
    question_words: frozenset[str] = frozenset()

    # Nouns
    time_nouns: frozenset[str] = frozenset()
    titles: frozenset[str] = frozenset()
    bare_names_are_people: bool = False
    """Whether places and institutions take an article as subjects and objects."""

    # Verbs
    double_objects: bool = False
    """Whether a recipient can be a bare second object: *give her a book*."""
    gerund_complements: bool = True
    perfect_auxiliaries: frozenset[str] = frozenset()
    """Set only where verbs choose between several."""
    copulas: frozenset[str] = frozenset()
    light_verbs: frozenset[str] = frozenset()
    subject_control: frozenset[str] = frozenset()
    """Verbs whose subject, not their dative, is the subject of their infinitive."""
    object_control: frozenset[str] = frozenset()
    """Verbs whose subject is never the subject of their infinitive."""
    causative_verbs: frozenset[str] = frozenset()
    """Verbs whose bare infinitive may be followed by its own subject: *voir passer le train*."""
    intransitive_verbs: frozenset[str] = frozenset()
    """Verbs that are known never to take an object, whatever the corpus has of them."""
    motion_verbs: frozenset[str] = frozenset()
    """Verbs that may take an object, but never do after one of the `causative_verbs`."""
    mutual_dative_verbs: frozenset[str] = frozenset()
    """Verbs whose reflexive pronoun, with a plural subject, is a dative: *ils se parlent*."""
    dummy_subject: str = ""
