"""Read nouns whose supersenses are given, in CoNLL-U's MISC column or in a key beside it."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexbuild.corpus import conllu
from lexbuild.corpus.analysis import Analyser, SetAside
from lexbuild.corpus.sources import Passage
from lexbuild.errors import LexbuildError
from lexbuild.files import plain_name, read_lines
from lexbuild.nouns.arrays import Labels
from lexbuild.nouns.inventory import GROUP_OF, MISC_KEYS, SIX
from lexbuild.sentence import Sentence

_SPELLINGS = {"six": str.upper, "fine": str.lower, "custom": str}


class Labelled(NamedTuple):
    sentences: list[Sentence]
    places: list[tuple[int, int]]
    labels: dict[str, list[str]]
    """For each inventory that has any, a label or an empty string for each place."""

    @property
    def lemmas(self) -> list[str]:
        return [self.sentences[sentence].tokens[noun].lemma for sentence, noun in self.places]

    def only(self, inventory: str) -> "Labelled":
        """The nouns that have a label in an inventory, with that label alone."""
        if inventory not in self.labels:
            raise LexbuildError(f"No labelled noun has a {MISC_KEYS[inventory]}.")
        names = self.labels[inventory]
        places = [place for place, name in zip(self.places, names, strict=True) if name]
        return Labelled(self.sentences, places, {inventory: list(filter(None, names))})

    def numbered(self, inventory: str, classes: Sequence[str]) -> Labels:
        return np.array([classes.index(name) for name in self.labels[inventory]])


def read_labelled(path: Path, analyser: Analyser, key: Path | None = None) -> Labelled:
    """A key has the columns `token` (sentence id/word id), and `six`, `fine` or `custom`."""
    beside = path.with_name(f"{plain_name(path)}.key.tsv")
    keyed = _read_key(key or beside) if key or beside.exists() else None
    passages: list[Passage] = []
    found: dict[tuple[int, int], dict[str, str]] = {}
    for block in conllu.read_blocks(read_lines(path)):
        if labels := _labels_of(block, keyed):
            found |= {(len(passages), noun): given for noun, given in labels.items()}
            passages.append(Passage(block.line_number, block))
    if keyed:
        raise LexbuildError(f"{key or beside} names the token {min(keyed)}, which {path} lacks.")
    if not found:
        raise LexbuildError(
            f"{path} has no labelled noun. Give CoNLL-U with {' or '.join(MISC_KEYS.values())} "
            "in MISC, or a table of labels with --key."
        )
    sentences = []
    for result in analyser(passages):
        if isinstance(result, SetAside):
            raise LexbuildError(f"{path}, line {result.line_number}: {result.reason}.")
        sentences.append(result.sentence)
    columns = {name: [given[name] for given in found.values()] for name in MISC_KEYS}
    return Labelled(sentences, list(found), {n: c for n, c in columns.items() if any(c)})


def _read_key(path: Path) -> dict[str, dict[str, str]]:
    table = csv.DictReader(read_lines(path), delimiter="\t", restval="")
    columns = set(table.fieldnames or ())
    if "token" not in columns or columns.isdisjoint(MISC_KEYS):
        raise LexbuildError(f"{path} needs tab-separated columns named token, and six or fine.")
    return {row["token"].strip(): row for row in table if row["token"].strip()}


def _labels_of(
    block: conllu.Block, keyed: dict[str, dict[str, str]] | None
) -> dict[int, dict[str, str]]:
    """Takes the rows that it uses out of `keyed`."""
    name, labels = block.comment("sent_id"), {}
    for row in (line.split("\t") for line in block.lines):
        if len(row) < conllu.COLUMNS or not row[0].isdecimal():
            continue
        if keyed is None:
            misc = dict(item.partition("=")[::2] for item in row[conllu.MISC].split("|"))
            given = {inventory: misc.get(key, "") for inventory, key in MISC_KEYS.items()}
        else:
            given = keyed.pop(f"{name}/{row[0]}", {})
        if any(given.get(inventory, "").strip() for inventory in MISC_KEYS):
            labels[int(row[0]) - 1] = _checked(given, block.line_number)
    return labels


def _checked(given: Mapping[str, str], line_number: int) -> dict[str, str]:
    labels = {name: spell(given.get(name, "").strip()) for name, spell in _SPELLINGS.items()}
    for inventory, known in (("six", SIX), ("fine", GROUP_OF)):
        if labels[inventory] and labels[inventory] not in known:
            raise LexbuildError(
                f"The sentence at line {line_number} has the label {given[inventory]!r}, which is "
                f"not one of {', '.join(known)}. Classes of your own go in {MISC_KEYS['custom']}."
            )
    if labels["fine"]:
        # `lexbuild tag` gives every noun the best of the six, even one that is outside them.
        group = GROUP_OF[labels["fine"]]
        labels["six"] = (labels["six"] or group) if group in SIX else ""
    return labels
