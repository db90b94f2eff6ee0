"""English."""

import re

from lexbuild.languages.en import clauses, dependencies
from lexbuild.languages.en.grammar import GRAMMAR
from lexbuild.languages.en.idiom_words import IDIOM_WORDS
from lexbuild.languages.generic import Language
from lexbuild.languages.generic.tree import Tree
from lexbuild.model.sentence import Token


class English(Language):
    parser = "en_core_web_md"
    abbreviations = frozenset(
        """mr mrs ms messrs mme mlle dr prof st mt gen col capt maj sgt lt sen gov hon rev
        no vs cf fig p pp""".split()
    )
    joins_left = re.compile(Language.joins_left.pattern + "|(?i:n't|'(?:s|m|d|re|ve|ll)?)")
    joins_right = re.compile(r"[(\[{“$£]")
    words_before_headwords = ("to",)
    grammar = GRAMMAR
    idiom_words = IDIOM_WORDS

    def correct_parse(self, tokens: list[Token]) -> list[Token]:
        return dependencies.to_universal(tokens)

    def mend_clauses(self, tree: Tree) -> None:
        clauses.mend_clauses(tree)

    def mood(self, tree: Tree, clause: int) -> None:
        """English verbs hardly select one."""

    def third_person(self, lemma: str) -> str:
        if lemma in ("be", "have"):
            return "is" if lemma == "be" else "has"
        stem = re.sub("(?<=[^aeiou])y$", "ie", lemma)
        return stem + ("es" if stem.endswith(("s", "x", "z", "ch", "sh", "do", "go")) else "s")


PACK = English
