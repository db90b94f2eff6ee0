"""Choose what a printed entry shows: its headword, and a few of its patterns and examples."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexbuild.languages import Language
from lexbuild.languages.dictionary_patterns import DictionaryPattern, dictionary_patterns
from lexbuild.model.entry import Example, Sense, Verb
from lexbuild.model.sentence import search_key
from lexbuild.model.subentries import plain_senses

_MOST_PATTERNS = 3
_LEAST_SHARE = 0.15
"""A rarer pattern is printed only if an editor has worked on it."""
_MOST_EXAMPLES = 2
"""Of a sense in which no editor has pinned any."""
_SPACE_BESIDE_A_SIGN = re.compile("(?<=«) | (?=[»;:!?])")


class Construction(NamedTuple):
    pattern: str | None
    """None for the examples that are under none of the sense's frames."""
    examples: list[Example]


def with_tied_signs(text: str) -> str:
    """French sets some signs off with a space, at which a line must not break."""
    return _SPACE_BESIDE_A_SIGN.sub("\N{NO-BREAK SPACE}", text)


def headword_of(verb: Verb) -> str:
    """*Se souvenir*, if every sense has that form."""
    forms = {sense.form for sense in plain_senses(verb)}
    return forms.pop() if len(forms) == 1 else verb.lemma


def constructions(verb: Verb, sense: Sense, language: Language) -> list[Construction]:
    """The sense's plain patterns. Once an editor has pinned examples, no others are printed.

    If the sense is an idiom, these are the idiom's.
    """
    patterns = dictionary_patterns(verb.lemma, sense, language)
    plain = [pattern for pattern in patterns if sense.idiom_kind or not pattern.group.idiom]
    return _illustrated(plain, loose_examples=sense.examples)


def idioms(verb: Verb, language: Language) -> dict[str, list[Construction]]:
    """Each idiom that is within other senses, in alphabetical order, with its patterns."""
    patterns: dict[str, list[DictionaryPattern]] = {}
    for sense in verb.senses:
        for pattern in dictionary_patterns(verb.lemma, sense, language):
            if pattern.group.idiom and not sense.idiom_kind:
                patterns.setdefault(pattern.group.idiom, []).append(pattern)
    return {
        idiom: _illustrated(_distinct(patterns[idiom]), loose_examples=[])
        for idiom in sorted(patterns, key=search_key)
    }


def _distinct(patterns: Sequence[DictionaryPattern]) -> list[DictionaryPattern]:
    """An idiom may be in several senses. Keep its commonest pattern, and those of editors."""
    first, *others = sorted(patterns, key=lambda pattern: -pattern.group.frequency)
    return [first, *filter(_is_edited, others)]


def _illustrated(
    patterns: Sequence[DictionaryPattern], loose_examples: list[Example]
) -> list[Construction]:
    by_text: dict[str | None, list[Example]] = {None: list(loose_examples)}
    for place, pattern in enumerate(patterns):
        is_common = place < _MOST_PATTERNS and pattern.group.share >= _LEAST_SHARE
        if place == 0 or is_common or _is_edited(pattern):
            # Two groups can come out in the same words.
            by_text.setdefault(pattern.text, []).extend(pattern.group.examples)

    candidates = [examples for examples in by_text.values() if examples]
    chosen = [example for examples in candidates for example in examples if example.pinned]
    if not chosen:
        chosen = [examples[0] for examples in candidates[:_MOST_EXAMPLES]]
    return [
        Construction(text, [example for example in examples if example in chosen])
        for text, examples in by_text.items()
    ]


def _is_edited(pattern: DictionaryPattern) -> bool:
    """A frame with no line at all is one that an editor added."""
    group = pattern.group
    return (
        any(example.pinned for example in group.examples)
        or any(frame.corrected or not frame.frequency for frame in group.frames)
        or any(slot.corrected for slot in group.slots)
    )
