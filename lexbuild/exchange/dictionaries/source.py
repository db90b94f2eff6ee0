"""What the readers of dictionaries share: the file, and the rows that they yield."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple, cast
from unicodedata import normalize

from tqdm.utils import CallbackIOWrapper

from lexbuild.files import check_encoding, decode_lines, decompressed, reading
from lexbuild.languages import Language
from lexbuild.model.dictionaries import BadRow
from lexbuild.progress import Progress

OUR_FRAME = re.compile(r"(?:subj|expl)(?:\+\S+)?")
"""Tells a frame in our own notation from whatever else a format allows in its place."""

_BEGINNING = 1 << 16


class WrittenSense(NamedTuple):
    """A sense as its file has it. Rows with the same headword and id add up to one sense."""

    place: str
    headword: str
    id: str | None = None
    gloss: str | None = None
    examples: Sequence[str] = ()
    frames: Sequence[str] = ()
    pronominal: bool = False
    """Whether a label says so. The headword may say it too."""
    credit: str | None = None


Row = WrittenSense | BadRow


@dataclass
class DictionaryFile:
    path: Path
    encoding: str
    language: Language
    progress: Progress
    title: str | None = None
    licence: str | None = None
    """A reader sets these two, if its format has them."""

    def beginning(self) -> str:
        check_encoding(self.encoding)
        with reading(self.path), self.path.open("rb") as raw:
            start = decompressed(raw, self.path).read(_BEGINNING)
        return start.decode(self.encoding, errors="replace").lstrip("\ufeff")

    @contextmanager
    def opened(self, *faults: type[Exception]) -> Iterator[IO[bytes]]:
        """The decompressed bytes. A bar shows how much of the file has been read."""
        with (
            reading(self.path, *faults),
            self.path.open("rb") as raw,
            self.progress.bar("Reading", self.path.stat().st_size, "bytes") as bar,
        ):
            counted: Any = CallbackIOWrapper(bar.update, raw, "read")
            counted.wrapper_setattr("read1", counted.read)  # Which is what decoding calls.
            yield decompressed(cast(IO[bytes], counted), self.path)

    def lines(self) -> Iterator[str]:
        with self.opened() as stream:
            for line in decode_lines(stream, str(self.path), self.encoding):
                yield normalize("NFC", line)  # Some formats have accents in their keywords.

    def elements(self, *tags: str) -> Iterator[Any]:
        """The outermost XML elements with these names. Each is forgotten once it has been read."""
        from lxml import etree

        names = [f"{{*}}{tag}" for tag in tags]
        with self.opened(etree.XMLSyntaxError) as stream:
            events = etree.iterparse(
                stream,
                tag=names,
                resolve_entities="internal",
                no_network=True,
                remove_comments=True,
                remove_pis=True,
            )
            for _, element in events:
                if next(element.iterancestors(*names), None) is None:
                    yield element
                    element.clear()
                    while element.getprevious() is not None:
                        del element.getparent()[0]


class DictionaryFormat(NamedTuple):
    name: str
    recognises: Callable[[str], object]
    """Is given the beginning of a file."""
    read: Callable[[DictionaryFile], Iterator[Row]]


def is_xml_with(beginning: str, mark: str) -> bool:
    return beginning.lstrip().startswith("<") and mark in beginning
