"""French."""

import re
from collections.abc import Mapping

from lexbuild.languages.fr import (
    clauses,
    conjugation,
    hyphens,
    lemmas,
    tagging,
    verb_phrases,
    words,
)
from lexbuild.languages.fr.grammar import GRAMMAR
from lexbuild.languages.fr.idiom_words import IDIOM_WORDS
from lexbuild.languages.generic import Language
from lexbuild.languages.generic.tree import Tree
from lexbuild.model.sentence import Token


class French(Language):
    parser = "fr_core_news_md"
    abbreviations = words.ABBREVIATIONS
    joins_left = re.compile(r"[,.…)\]}”]+|-[^\W\d][\w'-]*")
    joins_right = re.compile(r"[(\[{“]|-?\w+'|-t-")
    headword_pronouns = ("se", "s'")
    words_before_headwords = ("se", "s'", "en", "y")
    grammar = GRAMMAR
    idiom_words = IDIOM_WORDS

    def knows(self, word: str) -> bool:
        lower = word.lower()
        return lower in hyphens.UNLISTED_WORDS or lemmas.is_listed(lower) or super().knows(word)

    def may_be_compound(self, first: str, second: str) -> bool:
        return hyphens.has_affix(first.lower(), second) or super().may_be_compound(first, second)

    def has_hyphen_between(self, word: str, following: str) -> bool:
        return hyphens.has_hyphen_between(word.lower(), following)

    def tokenise(self, text: str) -> list[tuple[int, int]]:
        return words.tokenise(text)

    def parser_spelling(self, form: str) -> str:
        return words.PARSER_SPELLING.get(form, form)

    def correct_parse(self, tokens: list[Token]) -> list[Token]:
        return tagging.correct_parse(tokens)

    def lemmatise(self, form: str, pos: str, feats: str) -> str:
        return lemmas.lemmatise(form, pos, feats)

    def possible_verbs(self, word: str) -> set[str]:
        return set(lemmas.possible_verbs(word))

    def verb_in(self, phrase: str) -> str | None:
        return verb_phrases.verb_in(phrase)

    def dictionary_lemma(self, token: Token) -> str:
        return lemmas.dictionary_lemma(token.form, token.lemma, token.pos, token.feats)

    def is_headword(self, lemma: str, pos: str, forms: Mapping[str, int]) -> bool:
        return super().is_headword(lemma, pos, forms) and lemmas.is_word(lemma, pos, forms)

    def mend_clauses(self, tree: Tree) -> None:
        clauses.mend_clauses(tree)

    def mood(self, tree: Tree, clause: int) -> str | None:
        return conjugation.mood(tree, clause)

    def third_person(self, lemma: str) -> str:
        return conjugation.third_person(lemma)

    def cite(self, verb: str, pronominal: bool = False, clitic: str = "") -> str:
        return conjugation.cite(verb, pronominal, clitic)


PACK = French
