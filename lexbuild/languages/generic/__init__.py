"""What holds for any Universal Dependencies language. Packs override what they know better."""

import re
from collections.abc import Mapping
from typing import ClassVar

from lexbuild.languages.generic.grammar import Grammar
from lexbuild.languages.generic.tree import Tree
from lexbuild.sentence import Token

_WORD = re.compile(r"[^\W\d_][^\s\d.,;:!?()\[\]{}<>/\\|=+*&@#%$\"«»]*(?: \w+)*")


class Language:
    parser: ClassVar[str | None] = None
    """The default spaCy model."""
    abbreviations: ClassVar[frozenset[str]] = frozenset()
    """Lower-case words whose full stop does not end a sentence."""
    common_words: ClassVar[frozenset[str]] = frozenset()
    """Function words that any page of the language is full of, to notice text in another one."""
    grammar: ClassVar[Grammar] = Grammar()

    def __init__(self, code: str) -> None:
        self.code = code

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

    def dictionary_lemma(self, token: Token) -> str:
        """The lemma of a verb or noun, mended if it is missing or still inflected."""
        return token.form.lower() if token.lemma == "_" else token.lemma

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
