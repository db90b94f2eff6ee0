"""Look for the phrases of an idiom around one occurrence of its verb.

A phrase counts if it stands next to the verb, or if the parse ties it to the verb. Parsers are
often wrong about idioms, so either is enough.
"""

from collections.abc import Iterator
from typing import NamedTuple

from lexbuild.languages import Language
from lexbuild.languages.generic.tree import NOMINAL, Tree
from lexbuild.methods.idioms.wording import FixedPhrase, FixedWord, Side, Wording
from lexbuild.model.sentence import Occurrence, Sentence, Token

_MOST_INSERTED = 2
_INSERTED_IN_A_PHRASE = ("ADJ", "ADV")
_BETWEEN_VERB_AND_PHRASE = ("ADV", "PRON", "PART")
_BETWEEN_PHRASE_AND_VERB = ("ADV", "PRON", "PART", "AUX")


class IdiomMatch(NamedTuple):
    fixed: list[Token]
    """The idiom's own words, which fill no slot."""
    complements: dict[str, Token]
    """What follows each preposition that the idiom leaves open."""


def match_idiom(
    wording: Wording, occurrence: Occurrence, sentence: Sentence, language: Language
) -> IdiomMatch | None:
    verbs = [
        index
        for index, token in enumerate(sentence.tokens)
        if (token.start, token.end) == (occurrence.start, occurrence.end)
    ]
    return _Matcher(sentence, verbs[0], language).match(wording) if verbs else None


class _Matcher:
    """Words are known by their index among the sentence's tokens."""

    def __init__(self, sentence: Sentence, verb: int, language: Language) -> None:
        self.tree = Tree(sentence.tokens)
        self.verb = verb
        self.grammar = language.grammar
        self.small = language.idiom_words
        self.found = [verb]
        """The words of the idiom so far."""
        # The tokens of a contraction share a span, and the first stands for them all.
        by_start: dict[int, int] = {}
        for index, token in enumerate(sentence.tokens):
            by_start.setdefault(token.start, index)
        self.spelling = {
            index: sentence.text[start : sentence.tokens[index].end].lower().removeprefix("-")
            for start, index in by_start.items()
        }

    def match(self, wording: Wording) -> IdiomMatch | None:
        tree = self.tree
        match = IdiomMatch(fixed=[], complements={})
        for phrase in wording.phrases:
            words = self._find(phrase)
            if words is None and phrase.opens_slot and self._has_pronoun_for(phrase.opens_slot):
                continue
            if words is None:
                return None
            self.found += words
            if not phrase.opens_slot:
                match.fixed.extend(tree.tokens[word] for word in words)
            elif tree.pos[tree.heads[words[0]]] in NOMINAL:
                match.complements[phrase.opens_slot] = tree.tokens[tree.heads[words[0]]]
        return match

    def _find(self, phrase: FixedPhrase) -> list[int] | None:
        for words in self._stretches(phrase):
            if self._is_adjacent(phrase, words) or self._is_attached(phrase, words):
                return words
        return None

    def _stretches(self, phrase: FixedPhrase) -> Iterator[list[int]]:
        """Wherever the sentence has the phrase, with perhaps an adjective or two in it."""
        free = [word for word in self.spelling if word not in self.found]
        for place, first in enumerate(free):
            if not self._is(phrase.words[0], first):
                continue
            if phrase.is_clitic and self.tree.pos[first] != "PRON":
                continue
            words = [first]
            for word in free[place + 1 : place + len(phrase.words) + _MOST_INSERTED]:
                if len(words) == len(phrase.words) or first < self.verb < word:
                    break
                if self._is(phrase.words[len(words)], word):
                    words.append(word)
                elif self.tree.pos[word] not in _INSERTED_IN_A_PHRASE:
                    break
            if len(words) == len(phrase.words):
                yield words

    def _is(self, wanted: FixedWord, word: int) -> bool:
        spelling = self.spelling[word]
        if wanted.any_determiner:
            # The last is for *pas de décision*.
            is_partitive = (
                self.grammar.contractions.get(spelling, spelling) in self.grammar.genitive
            )
            return self.tree.pos[word] in ("DET", "NUM") or is_partitive
        if spelling in wanted.spellings:
            return True
        if wanted.inflects and spelling.removesuffix("s") in wanted.spellings:
            return True
        may_vary = wanted.inflects or self.tree.pos[word] == "ADJ"
        return may_vary and wanted.is_telling and self.tree.lemma(word) in wanted.spellings

    def _is_adjacent(self, phrase: FixedPhrase, words: list[int]) -> bool:
        """Whether only adverbs and pronouns part it from the rest of the idiom."""
        if words[0] > self.verb:
            previous = max(word for word in self.found if word < words[0])
            is_close = self._has_only(_BETWEEN_VERB_AND_PHRASE, previous, words[0])
            return is_close and phrase.side is not Side.BEFORE
        is_close = self._has_only(_BETWEEN_PHRASE_AND_VERB, words[-1], self.verb)
        return is_close and phrase.side is not Side.AFTER

    def _has_only(self, allowed: tuple[str, ...], left: int, right: int) -> bool:
        between = [word for word in range(left + 1, right) if word in self.spelling]
        return all(self.tree.pos[word] in allowed or word in self.found for word in between)

    def _is_attached(self, phrase: FixedPhrase, words: list[int]) -> bool:
        tree = self.tree
        head = self._head_of(words)
        if phrase.opens_slot:
            return tree.heads[tree.heads[head]] in self.found
        if phrase.side is not Side.AFTER:
            is_on_its_side = phrase.side is Side.EITHER or head < self.verb
            return is_on_its_side and tree.heads[head] == self.verb
        if phrase.is_prepositional:
            # *Mettre un plan en œuvre* is often parsed as if it were a kind of plan.
            governor = tree.heads[head]
            is_under_object = (
                tree.relations[governor] == "obj" and tree.heads[governor] == self.verb
            )
            return governor in self.found or is_under_object
        if phrase.is_bare:
            return not self._has_article(head) and self._is_object(head, words)
        return self._is_object(head, words) or self._is_antecedent_of_object(head)

    def _head_of(self, words: list[int]) -> int:
        """The last of a phrase's words that depends on nothing within it."""
        stretch = range(words[0], words[-1] + 1)
        outward = [word for word in stretch if self.tree.heads[word] not in stretch]
        return outward[-1] if outward else words[-1]

    def _has_article(self, noun: int) -> bool:
        small = self.small
        articles = small.possessives | small.indefinite_articles | small.other_determiners
        return any(self.spelling.get(child) in articles for child in self.tree.children[noun])

    def _is_object(self, head: int, words: list[int]) -> bool:
        """Or the subject of a passive, even through a modal: *la décision doit être prise*."""
        tree = self.tree
        if tree.relations[head].startswith("nsubj"):
            governor = tree.heads[self.verb] if tree.relations[self.verb] == "xcomp" else self.verb
            return self._is_passive() and tree.heads[head] in (self.verb, governor)
        # In *casser la vitre avec sa pipe*, it is in another phrase. *Pas de décision* is not.
        preposition = tree.child(head, "case")
        is_oblique = preposition is not None and (
            preposition not in words or tree.relations[head] != "obj"
        )
        return tree.heads[head] in self.found and not is_oblique

    def _is_antecedent_of_object(self, noun: int) -> bool:
        """*La décision qu'il a prise*, *la décision prise*, *une décision à prendre*."""
        tree = self.tree
        if noun + 2 == self.verb and tree.words[noun + 1] == self.grammar.dative:
            return tree.child(self.verb, "obj") is None  # Parsers often attach this one elsewhere.
        if tree.heads[self.verb] != noun or not tree.relations[self.verb].startswith("acl"):
            return False
        direct = tree.child(self.verb, "obj")
        if direct is not None:
            return tree.words[direct] in self.grammar.relative_pronouns
        subject = tree.child(self.verb, "nsubj")
        is_the_subject = (
            subject is not None and tree.words[subject] in self.grammar.relative_pronouns
        )
        return self._is_passive() or not is_the_subject

    def _is_passive(self) -> bool:
        has_auxiliary = self.tree.child(self.verb, "aux:pass") is not None
        return has_auxiliary or self.tree.has(self.verb, "Voice=Pass")

    def _has_pronoun_for(self, preposition: str) -> bool:
        """*Il en tient compte* has the *de* of *tenir compte de*."""
        for word, spelling in self.spelling.items():
            is_dative = (
                preposition == self.grammar.dative and spelling in self.small.dative_pronouns
            )
            if not is_dative and self.grammar.oblique_pronouns.get(spelling) != preposition:
                continue
            if self.tree.pos[word] != "PRON" or self.tree.relations[word].startswith("nsubj"):
                continue
            is_close = word < self.verb and self._has_only(
                _BETWEEN_PHRASE_AND_VERB, word, self.verb
            )
            if is_close or self.tree.heads[word] in self.found:
                return True
        return False
