"""The texts by which the encoder knows a dictionary's sense: its gloss, and some examples."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexbuild.languages import Language
from lexbuild.methods.encoding.definitions import definition_text
from lexbuild.model.dictionaries import OutsideSense
from lexbuild.model.headword import VERB
from lexbuild.model.sentence import NO_SYNTAX, Sentence, Token
from lexbuild.model.vectors import Keys, keys_of, targets_of

_MOST_EXAMPLES = 6
_LONGEST_TEXT = 400
_WORD = re.compile(r"\w+(?:-\w+)*")
_MARKED = re.compile(r"([^\[\]]*)\[(\w+)\]([^\[\]]*)")


class SenseTexts(NamedTuple):
    """Each sentence has one token, which is the verb."""

    gloss: Sentence | None
    examples: list[Sentence]

    @property
    def all(self) -> list[Sentence]:
        return self.examples if self.gloss is None else [self.gloss, *self.examples]


def texts_of(sense: OutsideSense, language: Language) -> SenseTexts:
    """An example in which the verb cannot be found is passed over."""
    examples = []
    for text in sense.examples:
        example = _with_verb(text, sense.verb, language) if len(text) <= _LONGEST_TEXT else None
        if example is not None:
            examples.append(example)
        if len(examples) == _MOST_EXAMPLES:
            break
    gloss = definition(sense.headword, sense.gloss) if sense.gloss else None
    return SenseTexts(gloss, examples)


def definition(headword: str, gloss: str) -> Sentence:
    """The text that `encode_definitions` reads, as a sentence, so that its vector can be cached."""
    text = definition_text(headword.replace("_", " "), gloss[:_LONGEST_TEXT])
    return _lone_verb(text, 0, len(headword))


def text_keys(texts: Sequence[Sentence]) -> Keys:
    """What their vectors are cached under."""
    return keys_of(texts, [targets_of(text) for text in texts])


def _with_verb(text: str, verb: str, language: Language) -> Sentence | None:
    marked = _MARKED.fullmatch(text)
    if marked:
        before, word, after = marked.groups()
        return _lone_verb(before + word + after, len(before), len(before + word))
    for found in _WORD.finditer(text):
        # The whole of *sous-entend*, or the first part of *dit-il*.
        for word in dict.fromkeys([found[0], found[0].partition("-")[0]]):
            if word.lower() == verb or verb in language.possible_verbs(word.lower()):
                return _lone_verb(text, found.start(), found.start() + len(word))
    return None


def _lone_verb(text: str, start: int, end: int) -> Sentence:
    verb = Token(start, end, form="", lemma="", pos=VERB, feats="_", head=-1, relation=NO_SYNTAX)
    return Sentence(text, [verb])
