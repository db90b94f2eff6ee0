"""Check that a shortened example is still a quotation, and find its verb and arguments."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from lexbuild.errors import LexbuildError
from lexbuild.model.entry import ArgumentSpan
from lexbuild.model.sentence import Occurrence

_WORD = re.compile(r"\w+")


def keyword_start(sentence: str, word: Occurrence, excerpt: str) -> int:
    """Where the verb is in an excerpt. Only punctuation and case may be new in it."""
    if excerpt == sentence:
        return word.start
    before, after = _words(sentence[: word.start]), _words(sentence[word.end :])
    keyword = re.escape(sentence[word.start : word.end])
    for found in re.finditer(keyword, excerpt, re.IGNORECASE):
        left, right = _words(excerpt[: found.start()]), _words(excerpt[found.end() :])
        if _is_part(left, before) and _is_part(right, after):
            return found.start()
    raise LexbuildError(
        f"A shortened example may only leave words out of « {sentence} », and must keep its verb. "
        "To reword it, write an example."
    )


def spans_in_excerpt(
    sentence: str, spans: Iterable[ArgumentSpan], excerpt: str
) -> tuple[ArgumentSpan, ...]:
    """Each runs from the first to the last of its words that the excerpt keeps, if it keeps any."""
    old_words, new_words = list(_WORD.finditer(sentence)), list(_WORD.finditer(excerpt))
    matcher = SequenceMatcher(
        a=[word[0].casefold() for word in old_words],
        b=[word[0].casefold() for word in new_words],
        autojunk=False,
    )
    kept = [
        (old_words[block.a + step], new_words[block.b + step])
        for block in matcher.get_matching_blocks()
        for step in range(block.size)
    ]
    moved = []
    for span in spans:
        words = [new for old, new in kept if span.start <= old.start() < span.end]
        if words:
            moved.append(ArgumentSpan(span.slot, words[0].start(), words[-1].end()))
    return tuple(moved)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _is_part(part: list[str], whole: list[str]) -> bool:
    remaining = iter(whole)
    return all(word in remaining for word in part)
