"""Find corpus files, and read each as a stream of unparsed sentences."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from lexbuild.corpus import conllu, text
from lexbuild.errors import LexbuildError
from lexbuild.files import content_suffix
from lexbuild.languages import Language

_CONLLU_SUFFIXES = (".conllu", ".conll")
_SUFFIXES = (*_CONLLU_SUFFIXES, ".txt", ".text")
_CONLLU_LINE = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){9}")
_LINES_TO_JUDGE_FORMAT = 100


class Passage(NamedTuple):
    """One sentence as its file gives it."""

    line_number: int
    content: str | conllu.Block
    document: str | None = None
    """The name of the document that starts here, if one does."""

    def words(self) -> list[str]:
        if isinstance(self.content, str):
            return self.content.split()
        return [line.split("\t")[1] for line in self.content.lines if _CONLLU_LINE.match(line)]


class Found(NamedTuple):
    files: list[Path]
    skipped: list[Path]
    """Files of the given folders whose extension is not that of a corpus."""


def find_files(paths: Iterable[Path]) -> Found:
    files, skipped = [], []
    for path in paths:
        if path.is_dir():
            inside = [file for file in sorted(path.rglob("*")) if _is_visible_file(file, path)]
            corpus = [file for file in inside if content_suffix(file) in _SUFFIXES]
            if not corpus:
                raise LexbuildError(f"{path} holds no corpus file ({', '.join(_SUFFIXES)}).")
            files += corpus
            skipped += [file for file in inside if content_suffix(file) not in _SUFFIXES]
        elif not path.is_file():
            raise LexbuildError(f"{path} is not a file or a folder.")
        elif content_suffix(path) not in (*_SUFFIXES, ""):
            raise LexbuildError(
                f"{path} is in an unknown format. A corpus file ends in {', '.join(_SUFFIXES)}, "
                "with or without .gz, .bz2 or .xz."
            )
        else:
            files.append(path)
    return Found(list(dict.fromkeys(file.resolve() for file in files)), skipped)


def _is_visible_file(file: Path, folder: Path) -> bool:
    return file.is_file() and not any(part[0] == "." for part in file.relative_to(folder).parts)


def read_passages(path: Path, lines: Iterator[str], language: Language) -> Iterator[Passage]:
    first_lines = list(islice(lines, _LINES_TO_JUDGE_FORMAT))
    is_conllu = content_suffix(path) in _CONLLU_SUFFIXES or any(
        map(_CONLLU_LINE.match, first_lines)
    )
    read = _read_conllu if is_conllu else _read_text
    return read(chain(first_lines, lines), language)


def _read_conllu(lines: Iterable[str], language: Language) -> Iterator[Passage]:
    for block in conllu.read_blocks(lines):
        document = block.comment("newdoc id")
        if document is None:
            document = block.comment("newdoc")
        yield Passage(block.line_number, block, document)


def _read_text(lines: Iterable[str], language: Language) -> Iterator[Passage]:
    for line_number, sentence in text.read_sentences(lines, language.abbreviations):
        yield Passage(line_number, sentence)
