"""What a user's own encoder learns from, what it is checked on, and what it must leave alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexbuild.errors import LexbuildError
from lexbuild.methods.encoding.definitions import definition_text
from lexbuild.methods.encoding.tokenizers import Tokenizer
from lexbuild.methods.tuning.drawing import SenseRows
from lexbuild.methods.tuning.words import LocatedWords, Rows
from lexbuild.model.headword import VERB
from lexbuild.model.sentence import Sentence
from lexbuild.model.vectors import Target, targets_of

FEWEST_DIVIDED_VERBS = 5
FEWEST_LINES = 4
"""A verb is *divided* if two of its senses have this many lines. One in this many is held out."""
_MOST_CHECKED_VERBS = 100
_MOST_CHECKED_SENTENCES = 150
_LONGEST_TEXT = 200
"""In characters. The rest of an ordinary sentence is dropped, so that one window holds it."""


class VerbInText(NamedTuple):
    text: str
    verb: Target


class ApprovedSense(NamedTuple):
    """A sense, with the lines that editors have approved or placed in it, in a random order."""

    lines: list[VerbInText]
    gloss: str | None = None


ApprovedVerbs = dict[str, list[ApprovedSense]]
"""By lemma."""


class CheckedSense(NamedTuple):
    taught: list[int]
    held_out: list[int]


class Material(NamedTuple):
    """All its numbers are rows of `words`."""

    words: LocatedWords
    is_verb: NDArray[np.bool_]
    """For each of the words."""
    taught_verbs: list[list[SenseRows]]
    checked_verbs: list[list[CheckedSense]]
    kept_sentences: list[Rows]
    """For each of some ordinary sentences, the nouns and other verbs, which must not move."""
    checked_words: Rows
    """The same words of other sentences, which show afterwards whether they did."""


def require_enough(verbs: ApprovedVerbs) -> None:
    divided = sum(map(_is_divided, verbs.values()))
    if divided < FEWEST_DIVIDED_VERBS:
        raise LexbuildError(
            f"There are too few approved senses to train on. It takes {FEWEST_DIVIDED_VERBS} verbs "
            f"that each have two senses with {FEWEST_LINES} approved or placed lines or more, and "
            f"this lexicon has {divided}. Approve senses with: lexbuild sense approve"
        )


def make_material(
    verbs: ApprovedVerbs, sentences: Sequence[Sentence], tokenizer: Tokenizer
) -> Material:
    """`sentences` are a random sample of the corpus."""
    texts = _Texts()
    taught_verbs: list[list[SenseRows]] = []
    checked_verbs: list[list[CheckedSense]] = []
    for lemma, senses in verbs.items():
        rows = [texts.add_sense(lemma, sense) for sense in senses]
        if _is_divided(senses) and len(checked_verbs) < _MOST_CHECKED_VERBS:
            checked_verbs.append([_hold_out(sense) for sense in rows])
        taught_verbs.append(rows)

    ordinary = []
    for sentence in sentences:
        words = _words_to_keep(sentence, verbs)
        if words:
            ordinary.append(np.array(texts.add(sentence.text[:_LONGEST_TEXT], words)))
    if len(ordinary) < 2:
        raise LexbuildError(
            "Training needs sentences with nouns or other verbs, so as to keep those in place, and "
            "the corpus has too few. Run: lexbuild corpus add"
        )
    checked = min(len(ordinary) // 2, _MOST_CHECKED_SENTENCES)
    return Material(
        words=LocatedWords.in_texts(tokenizer, texts.texts, texts.targets),
        is_verb=np.array([word.pos == VERB for words in texts.targets for word in words]),
        taught_verbs=taught_verbs,
        checked_verbs=checked_verbs,
        kept_sentences=ordinary[checked:],
        checked_words=np.concatenate(ordinary[:checked]),
    )


class _Texts:
    """Gathers texts, and numbers their words."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.targets: list[list[Target]] = []
        self.word_count = 0

    def add(self, text: str, targets: list[Target]) -> list[int]:
        self.texts.append(text)
        self.targets.append(targets)
        first = self.word_count
        self.word_count += len(targets)
        return list(range(first, self.word_count))

    def add_sense(self, lemma: str, sense: ApprovedSense) -> SenseRows:
        rows = SenseRows()
        for line in sense.lines:
            rows.uses += self.add(line.text, [line.verb])
        if sense.gloss:
            headword = Target(start=0, end=len(lemma), pos=VERB)
            rows.definitions += self.add(definition_text(lemma, sense.gloss), [headword])
        return rows


def _is_divided(senses: list[ApprovedSense]) -> bool:
    return sum(len(sense.lines) >= FEWEST_LINES for sense in senses) >= 2


def _hold_out(sense: SenseRows) -> CheckedSense:
    """Take some of the sense's uses out of it."""
    held_out = sense.uses[FEWEST_LINES - 1 :: FEWEST_LINES]
    sense.uses = [row for row in sense.uses if row not in held_out]
    return CheckedSense(taught=sense.uses, held_out=held_out)


def _words_to_keep(sentence: Sentence, taught: ApprovedVerbs) -> list[Target]:
    verbs = [token for token in sentence.tokens if token.pos == VERB]
    taught_starts = {verb.start for verb in verbs if verb.lemma in taught}
    return [
        word
        for word in targets_of(sentence)
        if word.end <= _LONGEST_TEXT and word.start not in taught_starts
    ]
