"""What holds for any Universal Dependencies language. Packs override what they know better."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import ClassVar

from lexbuild.languages.generic.grammar import Grammar
from lexbuild.languages.generic.idiom_words import IdiomWords
from lexbuild.languages.generic.tree import Tree
from lexbuild.model.sentence import Token

_WORD = re.compile(r"[^\W\d_][^\s\d.,;:!?()\[\]{}<>/\\|=+*&@#%$\"«»]*(?: \w+)*")
# The three-letter codes by which Tatoeba and translation memories name languages.
_LONG_CODES = {
    "ca": ("cat",),
    "de": ("deu", "ger"),
    "en": ("eng",),
    "es": ("spa",),
    "fr": ("fra", "fre"),
    "it": ("ita",),
    "nl": ("nld", "dut"),
    "pt": ("por",),
    "ro": ("ron", "rum"),
}


@cache
def common_words_by_language() -> dict[str, frozenset[str]]:
    listed = tomllib.loads((files(__name__) / "common_words.toml").read_text("utf-8"))
    return {code: frozenset(words.split()) for code, words in listed.items()}


@lru_cache(maxsize=100_000)
def _listed_lemma(word: str, code: str) -> str:
    import simplemma

    with suppress(ValueError):  # It has no dictionary for the language.
        return simplemma.lemmatize(word, code) if word else word
    return word


class Language:
    parser: ClassVar[str | None] = None
    """The default spaCy model."""
    abbreviations: ClassVar[frozenset[str]] = frozenset("dr mr mrs prof sr sra".split())
    """Lower-case words whose full stop does not end a sentence."""
    common_words: frozenset[str] = frozenset()
    """Function words, to notice text in another language. By default, from common_words.toml."""
    joins_left: ClassVar[re.Pattern[str]] = re.compile(r"[,.…)\]}”;:!?%]+")
    """Tokens that are written with no space before them."""
    joins_right: ClassVar[re.Pattern[str]] = re.compile(r"[(\[{“¿¡]|\w+'")
    headword_pronouns: ClassVar[tuple[str, ...]] = ()
    """What dictionaries write beside the headword of a pronominal verb."""
    words_before_headwords: ClassVar[tuple[str, ...]] = ()
    """Those pronouns, and any other small words that are no part of a verb's lemma."""
    grammar: ClassVar[Grammar] = Grammar()
    idiom_words: ClassVar[IdiomWords] = IdiomWords()

    def __init__(self, code: str) -> None:
        self.code = code
        self.common_words = self.common_words or common_words_by_language().get(code, frozenset())

    @property
    def long_codes(self) -> tuple[str, ...]:
        return _LONG_CODES.get(self.code, ())

    def is_named_by(self, tag: str) -> bool:
        """Whether a tag such as fr, FR-ca or fra stands for this language."""
        code = re.split("[-_]", tag.strip().lower())[0]
        return code == self.code or code in self.long_codes

    @cached_property
    def has_word_list(self) -> bool:
        import simplemma

        try:
            simplemma.is_known("a", self.code)
        except ValueError:
            return False
        return True

    def knows(self, word: str) -> bool:
        """Whether the language's word list has this form."""
        import simplemma

        if not self.has_word_list:
            return False
        return simplemma.is_known(word, self.code) or simplemma.is_known(word.lower(), self.code)

    def has_hyphen_between(self, word: str, following: str) -> bool:
        """Whether grammar joins the two with a hyphen, as it does a French verb and its pronoun."""
        return False

    def may_be_compound(self, first: str, second: str) -> bool:
        """Whether both are words. A short one is more likely a syllable that looks like a word."""
        return len(first) > 3 and len(second) > 2 and self.knows(first) and self.knows(second)

    def tokenise(self, text: str) -> list[tuple[int, int]] | None:
        """The spans of a sentence's words, or None to leave that to the parser."""
        return None

    def parser_spelling(self, form: str) -> str:
        """A word as the parser's training data would have spelt it."""
        return form

    def correct_parse(self, tokens: list[Token]) -> list[Token]:
        """Turn a parser's output into Universal Dependencies, mending its known mistakes."""
        return tokens

    def lemmatise(self, form: str, pos: str, feats: str) -> str | None:
        """The lemma of a word, or None to leave that to the parser."""
        return None

    def possible_verbs(self, word: str) -> set[str]:
        """The verbs that a lower-case word may be a form of. None, if the word is unknown."""
        listed = _listed_lemma(word, self.code)
        return set() if listed == word else {listed.lower()}

    def verb_in(self, phrase: str) -> str | None:
        """The verb of a lower-case phrase that has only pronouns and auxiliaries besides it."""
        return None

    def dictionary_lemma(self, token: Token) -> str:
        """The lemma of a verb or noun, mended if it is missing or still inflected."""
        return _listed_lemma(token.form.lower(), self.code) if token.lemma == "_" else token.lemma

    def is_headword(self, lemma: str, pos: str, forms: Mapping[str, int]) -> bool:
        """Whether a lemma seen with these lower-case forms is a word, and not tagging debris."""
        return bool(_WORD.fullmatch(lemma))

    def mend_clauses(self, tree: Tree) -> None:
        """Relabel a tree before its valency is read, wherever form knows better than a parser."""

    def mood(self, tree: Tree, clause: int) -> str | None:
        """The mood of the clause that a word heads, as a value of UD's `Mood`."""
        words = [*(child for child in tree.children[clause] if tree.pos[child] == "AUX"), clause]
        return next(filter(None, (tree.tokens[word].feature("Mood") for word in words)), None)

    def third_person(self, lemma: str) -> str | None:
        """The present tense that patterns are written in, or None to take it from the corpus."""
        return None

    def cite(self, verb: str, pronominal: bool = False, clitic: str = "") -> str:
        """A form of a verb with the clitics that belong to it."""
        return " ".join(filter(None, [clitic, verb, "(refl)" * pronominal]))
