"""Read answer keys: tab-separated tables that name tokens as `sent_id/word id`."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from lexbuild.corpus.analysis import Analyser, SetAside
from lexbuild.corpus.conllu import Block, read_blocks
from lexbuild.corpus.sources import Passage
from lexbuild.errors import LexbuildError
from lexbuild.files import read_lines
from lexbuild.sentence import Sentence


def read_key(path: Path, columns: Sequence[str]) -> list[dict[str, str]]:
    table = csv.DictReader(read_lines(path), delimiter="\t", restval="")
    rows = [row for row in table if any(row.values())]
    if not rows or not set(columns) <= set(table.fieldnames or ()):
        raise LexbuildError(f"{path} must be a tab-separated table of {', '.join(columns)}.")
    return rows


def read_analysed_blocks(path: Path, analyser: Analyser) -> Iterator[tuple[Block, Sentence]]:
    blocks = list(read_blocks(read_lines(path)))
    results = analyser([Passage(block.line_number, block) for block in blocks])
    for block, result in zip(blocks, results, strict=True):
        if isinstance(result, SetAside):
            raise LexbuildError(f"{path}, line {result.line_number}: {result.reason}.")
        yield block, result.sentence


def read_named_sentences(path: Path, analyser: Analyser) -> dict[str, Sentence]:
    analysed = read_analysed_blocks(path, analyser)
    return {block.comment("sent_id") or "": sentence for block, sentence in analysed}


def locate(sentences: Mapping[str, Sentence], name: str) -> tuple[Sentence, int]:
    """The sentence and the token index that a key's cell names."""
    sentence_name, _, number = name.rpartition("/")
    sentence = sentences.get(sentence_name)
    if sentence is None or not number.isdecimal() or not 0 < int(number) <= len(sentence.tokens):
        raise LexbuildError(f"The key names the token {name!r}, which the CoNLL-U file lacks.")
    return sentence, int(number) - 1
