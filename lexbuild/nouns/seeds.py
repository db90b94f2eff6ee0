"""Read seed lists: nouns that stand for their class wherever they occur."""

import re
from dataclasses import dataclass
from pathlib import Path

from lexbuild.errors import LexbuildError
from lexbuild.files import read_lines
from lexbuild.nouns.inventory import FINE, SIX, identify
from lexbuild.sentence import normalise

_HEADER = re.compile(r"\[\s*([\w-]+)\s*\](.*)")
_SEPARATOR = re.compile("[,;\t]")
_KNOWN_CLASSES = {name.casefold(): name for name in (*SIX, *FINE)}
_FORMAT = "A seed file has a line such as [animal], then its nouns, separated by commas or lines."


@dataclass(frozen=True)
class Seeds:
    inventory: str
    classes: tuple[str, ...]
    by_lemma: dict[str, str]
    """The lists are disjoint: a lemma that was given two classes is in `overlaps` instead."""
    overlaps: dict[str, list[str]]

    @property
    def spellings(self) -> dict[str, str]:
        """Each seed, by the ways a corpus may spell it: acronyms and German nouns have capitals."""
        cases = (str.upper, str.capitalize, str.lower)
        return {case(seed): seed for case in cases for seed in self.by_lemma}


def read_seeds(path: Path) -> Seeds:
    lists = _read_lists(path)
    if len(lists) < 2:
        raise LexbuildError(f"{path} needs two classes or more. {_FORMAT}")
    if {name.casefold() for name in lists} <= set(_KNOWN_CLASSES):
        spelt = {_KNOWN_CLASSES[name.casefold()]: lemmas for name, lemmas in lists.items()}
        lists = lists if identify(spelt)[0] == "custom" else spelt
    classes_of: dict[str, list[str]] = {}
    for name, lemmas in lists.items():
        if not lemmas:
            raise LexbuildError(f"In {path}, the class [{name}] has no seed.")
        for lemma in dict.fromkeys(lemmas):
            classes_of.setdefault(lemma, []).append(name)
    return Seeds(
        *identify(lists),
        {lemma: names[0] for lemma, names in classes_of.items() if len(names) == 1},
        {lemma: names for lemma, names in classes_of.items() if len(names) > 1},
    )


def _read_lists(path: Path) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    current = None
    for number, line in enumerate(read_lines(path), 1):
        text = line.partition("#")[0].strip()
        if header := _HEADER.match(normalise(text)):
            current = lists.setdefault(header[1], [])
            text = text.partition("]")[2]
        lemmas = [lemma for item in _SEPARATOR.split(text) if (lemma := normalise(item).lower())]
        if lemmas and (current is None or re.search(r'[\[\]:="]', text)):
            raise LexbuildError(f"{path}, line {number} cannot be understood. {_FORMAT}")
        if current is not None:
            current += lemmas
    return lists
