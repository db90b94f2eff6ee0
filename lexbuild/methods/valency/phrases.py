"""Describe a noun phrase: its filler, its preposition, and what its form says of its type."""

import re
from sys import intern

from lexbuild.languages import Language
from lexbuild.languages.generic.tree import NOMINAL, Tree
from lexbuild.model.arguments import Argument, Cue, Realisation
from lexbuild.model.sentence import Token

_REALISATIONS: dict[str, Realisation] = {
    "NOUN": "noun",
    "PROPN": "name",
    "ADJ": "adjective",
    "VERB": "adjective",
    "ADV": "adverb",
}
_YEAR = re.compile(r"1\d{3}|20\d\d")
_PREPOSITION = re.compile(r"[^\W\d][\w'-]*")
_DIRECT_CASES = ("Nom", "Acc")


def is_first_or_second_person(token: Token) -> bool:
    return token.feature("Person") in ("1", "2")


class Phrases:
    """The noun phrases of one sentence."""

    def __init__(self, text: str, tree: Tree, language: Language) -> None:
        self.text = text
        self.tree = tree
        self.language = language
        self.grammar = language.grammar

    def argument(self, slot: str, word: int, cues: int = 0, marker: str = "") -> Argument:
        """The phrase that a word heads, as what fills a slot."""
        tree = self.tree
        head = self.content_word(word)
        token = tree.tokens[head]
        realisation = _REALISATIONS.get(tree.pos[head], "pronoun")
        is_plural = "Number=Plur" in token.feats
        filler = form = tree.words[head]
        supersense = wording = ""
        if realisation == "noun":
            filler = self.language.dictionary_lemma(token)
            if filler in self.grammar.time_nouns:
                supersense = "time"
                if not self._is_topic(slot, cues):
                    cues |= Cue.TEMPORAL
            elif form in self.grammar.titles:
                supersense = "person"
            if head == word and self._is_bare(head):
                cues |= Cue.BARE
            if slot != "subj":
                cues |= self._form_of_noun(head)
            if head == word and slot != "subj" and not is_plural:
                wording = self._wording(head)
        elif realisation == "name":
            filler = token.form
            supersense = self._type_of_name(head, slot)
        elif token.pos == "NUM" and _YEAR.fullmatch(form):
            supersense = "time"
            cues |= Cue.TEMPORAL
        elif token.pos == "NUM":
            supersense = "quantity"
        elif form in self.grammar.person_pronouns or self._is_speaker(head):
            supersense = "person"
        if (
            is_plural
            or form in self.grammar.plural_pronouns
            or tree.child(head, "conj") is not None
        ):
            cues |= Cue.PLURAL
        return Argument(
            intern(slot),
            realisation,
            intern(filler),
            token.start,
            token.end,
            supersense,
            marker,
            cues,
            wording,
        )

    def content_word(self, word: int) -> int:
        """The word that says what a phrase is about: an antecedent, or what a quantifier counts."""
        tree = self.tree
        if self.is_relative(word):
            for ancestor in tree.ancestors(word):
                if tree.relations[ancestor] in ("acl:relcl", "acl"):
                    antecedent = tree.heads[ancestor]
                    return antecedent if 0 <= antecedent < word else word
        elif tree.words[word] in self.grammar.quantifiers:
            for child in tree.children[word]:
                if child > word and self.preposition(child) in self.grammar.genitive:
                    return child
        return word

    def is_relative(self, word: int) -> bool:
        tree = self.tree
        return tree.words[word] in self.grammar.relative_pronouns or tree.has(word, "PronType=Rel")

    def preposition(self, word: int, relations: tuple[str, ...] = ("case",)) -> str:
        """What introduces a phrase, with `_` between words.

        It is empty if nothing does, and `?` if what does is not made of words.
        """
        tree = self.tree
        forms = []
        for child in tree.children[word]:
            if tree.relations[child] in relations:
                forms.append(tree.words[child])
                for part in tree.children[child]:
                    if tree.relations[part] == "fixed":
                        forms.append(tree.words[part])
        if not forms:
            return ""
        forms[-1] = self.grammar.contractions.get(forms[-1], forms[-1])
        joined = "_".join(forms).replace("'_", "'").replace(" ", "_")
        return joined if _PREPOSITION.fullmatch(joined) else "?"

    def oblique_case(self, word: int) -> str:
        """The case that stands for a preposition, in a language that declines its nouns."""
        case = self.tree.tokens[word].feature("Case")
        if case is None or case in _DIRECT_CASES:
            return ""
        return self.grammar.dative if "Dat" in case else case.partition(",")[0].lower()

    def _is_speaker(self, word: int) -> bool:
        return self.tree.pos[word] == "PRON" and is_first_or_second_person(self.tree.tokens[word])

    def _is_topic(self, slot: str, cues: int) -> bool:
        """*Se souvenir du jour* says what, where *à midi* and *de nuit* say when."""
        return bool(cues & Cue.LABELLED) and slot.removeprefix("obl:") in self.grammar.genitive

    def _is_bare(self, noun: int) -> bool:
        """Whether it has no determiner, not even one within its preposition, as in *au*."""
        tree = self.tree
        if tree.child(noun, "det", "nummod", "nmod:poss") is not None:
            return False
        case = tree.child(noun, "case")
        return case is None or not tree.has(case, "PronType=Art")

    def _form_of_noun(self, noun: int) -> int:
        """The cues that a noun has from its article and its own complements."""
        tree = self.tree
        cues = 0
        for child in tree.children[noun]:
            if child < noun:
                is_article = tree.words[child] in self.grammar.definite_articles
                if is_article or tree.has(child, "Definite=Def"):
                    cues |= Cue.DEFINITE
            elif (
                tree.relations[child] == "nmod" and self.preposition(child) in self.grammar.genitive
            ):
                cues |= Cue.COMPLEMENTED
        return cues

    def _wording(self, noun: int) -> str:
        """The phrase as written, if the noun has only a preposition or a definite article."""
        tree = self.tree
        first = tree.left_edge(noun)
        if noun - first > 2 or tree.child(noun, "amod", "conj", "compound") is not None:
            return ""
        for word in range(first, noun):
            if tree.pos[word] != "ADP" and tree.words[word] not in self.grammar.definite_articles:
                return ""
        return intern(self.text[tree.tokens[first].start : tree.tokens[noun].end].lower())

    def _type_of_name(self, name: int, slot: str) -> str:
        tree = self.tree
        form = tree.tokens[name].form
        if tree.words[name] in self.grammar.titles or tree.words[name - 1] in self.grammar.titles:
            return "person"
        if form.isupper() and len(form) > 1:
            return "institution"
        if self.grammar.bare_names_are_people and tree.child(name, "det") is None:
            is_full_name = tree.pos[name + 1] in NOMINAL and tree.heads[name + 1] == name
            if slot in ("subj", "obj") or is_full_name:
                return "person"
        return ""
