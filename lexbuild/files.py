"""Read the text files that users hand us, and write files whole or not at all."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import tomllib
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

from lexbuild.errors import LexbuildError
from lexbuild.sentence import normalise

LONGEST_LINE = 20_000_000
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".bz2": bz2.open,
    ".gz": gzip.open,
    ".xz": lzma.open,
}


def content_suffix(path: Path) -> str:
    """The lower-case extension under that of the compression."""
    return _uncompressed(path).suffix.lower()


def plain_name(path: Path) -> str:
    """A folder's name, or a file's without its extensions."""
    return printable(path.name if path.is_dir() else _uncompressed(path).stem)


def printable(name: str) -> str:
    """Names from the operating system may hold bytes that are not text."""
    return name.encode(errors="backslashreplace").decode()


def read_list(path: Path, encoding: str = "utf-8") -> list[str]:
    """The lines of a list that a person typed, less blank lines and # comments."""
    lines = (normalise(line.partition("#")[0]) for line in read_lines(path, encoding))
    return [line for line in lines if line]


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads("".join(read_lines(path)))
    except tomllib.TOMLDecodeError as error:
        raise LexbuildError(f"{path} is not valid TOML: {error}") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` once the block has succeeded."""
    draft = path.with_name(f".{path.name}.{uuid4().hex[:8]}")
    try:
        yield draft
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in _DECOMPRESSORS else path


def read_lines(
    path: Path, encoding: str = "utf-8", on_position: Callable[[int], object] | None = None
) -> Iterator[str]:
    """Stream a file, compressed or not. `on_position` hears how many bytes of it are behind."""
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise LexbuildError(f"{encoding!r} is not the name of an encoding.") from None
    try:
        with path.open("rb") as raw:
            decompress = _DECOMPRESSORS.get(path.suffix.lower())
            stream = decompress(raw) if decompress else raw
            text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
            for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
                _check(line, f"{path}, line {number}", encoding)
                if on_position and number % 64 == 0:
                    on_position(raw.tell())
                # Files joined with cat keep their byte-order marks.
                yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise LexbuildError(f"{path} is not in {encoding} ({error}). Give --encoding.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise LexbuildError(f"{path} cannot be read: {cause}.") from None


def _check(line: str, place: str, encoding: str) -> None:
    if len(line) >= LONGEST_LINE:
        raise LexbuildError(f"{place} is longer than the limit of {LONGEST_LINE:,} characters.")
    if "\0" in line:
        raise LexbuildError(f"{place} is binary data, or text that needs --encoding utf-16.")
    try:
        line.encode()
    except UnicodeEncodeError as error:
        raise LexbuildError(
            f"{place}, character {error.start + 1} is not in {encoding}. "
            "Name the file's encoding with --encoding, such as cp1252."
        ) from None
