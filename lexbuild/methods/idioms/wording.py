"""Read the dictionary form of an idiom as the phrases that a sentence must have beside the verb.

*Casser du sucre sur le dos de qqn* has two: *du sucre* and *sur le dos*.
"""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from lexbuild.errors import LexbuildError
from lexbuild.languages import Language

_OPTIONAL_PART = re.compile(r"\([^()]*\)")
_WORD = re.compile(r"\w[\w'-]*|/")
_SOMEBODY = "_somebody_"
_SOMETHING = "_something_"
_FREE_SLOTS = (_SOMEBODY, _SOMETHING)


class Side(Enum):
    """Where a phrase stands, when nothing has moved it."""

    BEFORE = auto()
    AFTER = auto()
    EITHER = auto()


@dataclass(frozen=True)
class FixedWord:
    spellings: frozenset[str]
    any_determiner: bool = False
    inflects: bool = False
    """Whether it may be in the plural too."""
    is_telling: bool = False
    """Whether it is no grammatical word."""


@dataclass(frozen=True)
class FixedPhrase:
    words: tuple[FixedWord, ...]
    side: Side
    is_prepositional: bool = False
    is_bare: bool = False
    """It has no determiner, and *tenir le compte* is not *tenir compte*."""
    is_clitic: bool = False
    opens_slot: str = ""
    """The preposition, if the phrase is only that, with a free complement."""


@dataclass(frozen=True)
class Wording:
    phrases: tuple[FixedPhrase, ...]
    is_pronominal: bool

    @property
    def telling_spellings(self) -> frozenset[str]:
        """Every sentence with the idiom has one of these. Empty if all its words are small ones."""
        telling = [word for phrase in self.phrases for word in phrase.words if word.is_telling]
        if not telling:
            return frozenset()
        return max(telling, key=lambda word: min(map(len, word.spellings))).spellings


def read_wording(lemma: str, form: str, language: Language) -> Wording:
    """Raises LexbuildError if the form lacks the verb, or has nothing else."""
    small = language.idiom_words
    words = _split(form, language)
    verb = _find_verb(lemma, words, language)
    if verb is None:
        raise LexbuildError(f"« {form} » has no form of {lemma}. Give the idiom with its verb.")

    before = [word for word in words[:verb] if word not in small.ignored]
    is_pronominal = not small.reflexive_clitics.isdisjoint(before)
    before = [word for word in before if word not in small.reflexive_clitics]
    phrases = []
    while before and before[-1] in small.clitics:
        clitic = _fixed_word(before.pop(), language)
        phrases.append(FixedPhrase((clitic,), Side.EITHER, is_clitic=True))
    phrases += _phrases(before, Side.BEFORE, language)
    phrases += _phrases(words[verb + 1 :], Side.AFTER, language)
    if not phrases:
        raise LexbuildError(
            f"« {form} » has no fixed word beside its verb, so it is a sense and not an idiom."
        )
    return Wording(tuple(phrases), is_pronominal)


def _split(form: str, language: Language) -> list[str]:
    """The words, without those in brackets. Alternatives make one word: *bon/ferme*."""
    small = language.idiom_words
    text = _OPTIONAL_PART.sub(" ", form.lower())
    for mark, spellings in ((_SOMEBODY, small.somebody), (_SOMETHING, small.something)):
        for spelling in spellings:
            text = re.sub(rf"\b{re.escape(spelling)}\b(?!')", mark, text)
    spans = language.tokenise(text) or [match.span() for match in _WORD.finditer(text)]

    words: list[str] = []
    for start, end in spans:
        word = text[start:end]
        if words and (word == "/" or words[-1].endswith("/")):
            words[-1] += word
        elif re.search(r"\w", word):
            words.append(word)
    return [_SOMETHING if _SOMETHING in word else word.strip("-/") for word in words]


def _find_verb(lemma: str, words: list[str], language: Language) -> int | None:
    for index, word in enumerate(words):
        if lemma.lower() in word.split("/"):
            return index
    for index, word in enumerate(words):
        if word == language.third_person(lemma) or lemma in language.possible_verbs(word):
            return index
    return None


def _phrases(words: list[str], side: Side, language: Language) -> list[FixedPhrase]:
    phrases: list[FixedPhrase] = []
    for group in _groups(words, language):
        fixed = [word for word in group if word not in _FREE_SLOTS]
        names_an_owner = group[-1] == _SOMEBODY and set(fixed) <= language.grammar.genitive
        if fixed and names_an_owner and phrases:
            phrases[-1] = _with_any_owner(phrases[-1], language)
        elif fixed:
            phrases.append(_phrase(fixed, side, language))
    return phrases


def _groups(words: list[str], language: Language) -> list[list[str]]:
    """A preposition starts a group, a free slot ends one, and a negation stands alone."""
    small = language.idiom_words
    groups: list[list[str]] = [[]]
    for word in words:
        if word in small.prepositions or word in small.negations:
            groups.append([])
        groups[-1].append(word)
        if word in _FREE_SLOTS or word in small.negations:
            groups.append([])
    return [group for group in groups if group]


def _phrase(words: list[str], side: Side, language: Language) -> FixedPhrase:
    small = language.idiom_words
    first = words[0]
    if first in small.negations:
        return FixedPhrase((FixedWord(small.negations),), Side.EITHER)
    if words == [first] and first in small.prepositions and side is Side.AFTER:
        return _open_preposition(first, language)

    # *Casser leurs pipes* is the idiom, but *se casser le pied* is not *casser les pieds*.
    inflects = any(word in small.possessives or word in small.indefinite_articles for word in words)
    determiners = small.possessives | small.indefinite_articles | small.other_determiners
    return FixedPhrase(
        words=tuple(replace(_fixed_word(word, language), inflects=inflects) for word in words),
        side=side,
        is_prepositional=first in small.prepositions and first not in determiners,
        is_bare=first not in small.prepositions and first not in determiners,
    )


def _open_preposition(typed: str, language: Language) -> FixedPhrase:
    contractions = language.grammar.contractions
    preposition = contractions.get(typed, typed)
    contracted = [form for form, within in contractions.items() if within == preposition]
    word = FixedWord(frozenset([preposition, *contracted]))
    return FixedPhrase((word,), Side.AFTER, is_prepositional=True, opens_slot=preposition)


def _fixed_word(word: str, language: Language) -> FixedWord:
    small = language.idiom_words
    if word in small.possessives:
        return FixedWord(small.possessives)
    if word in small.indefinite_articles:
        return FixedWord(frozenset(), any_determiner=True)
    spellings = set()
    for alternative in word.split("/"):
        spellings |= {alternative, alternative.replace("œ", "oe"), alternative.replace("oe", "œ")}
        spellings |= small.variants.get(alternative, frozenset())
    is_small = word in small.prepositions | small.other_determiners | small.clitics
    return FixedWord(frozenset(spellings), is_telling=not is_small)


def _with_any_owner(phrase: FixedPhrase, language: Language) -> FixedPhrase:
    """*Sur le dos de qqn* may also be *sur son dos*."""
    small = language.idiom_words
    words = [
        replace(word, spellings=word.spellings | small.possessives)
        if word.spellings & small.other_determiners
        else word
        for word in phrase.words
    ]
    return replace(phrase, words=tuple(words))
