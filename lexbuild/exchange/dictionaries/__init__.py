"""Read the verbs of other people's dictionaries.

To add a format, write a module with `FORMAT`, and list it here.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lexbuild.errors import LexbuildError
from lexbuild.exchange.dictionaries import dicovalence, lefff, lmf, table, tei, wiktextract, wn_lmf
from lexbuild.exchange.dictionaries.gathering import SenseGatherer
from lexbuild.exchange.dictionaries.source import DictionaryFile
from lexbuild.languages import Language
from lexbuild.model.dictionaries import BadRow, OutsideSense
from lexbuild.progress import Progress

FORMATS = [
    wn_lmf.FORMAT,
    lmf.FORMAT,
    tei.FORMAT,
    wiktextract.FORMAT,
    dicovalence.FORMAT,
    lefff.FORMAT,
    table.FORMAT,
]
"""The first that recognises the beginning of a file reads it. The table takes any."""


@dataclass(frozen=True)
class DictionaryContents:
    format: str
    title: str | None
    licence: str | None
    """Both are None if the file does not say."""
    senses: list[OutsideSense]
    places: list[str]
    """Where each sense is in the file."""
    bad_rows: list[BadRow]


def read_dictionary(
    path: Path, encoding: str, language: Language, verbs: Mapping[str, str], progress: Progress
) -> DictionaryContents:
    """`verbs` has the lexicon's own by their search keys, to put accents back on capitals."""
    file = DictionaryFile(path, encoding, language, progress)
    beginning = file.beginning()
    format = next(format for format in FORMATS if format.recognises(beginning))
    gatherer = SenseGatherer(language, verbs)
    for row in format.read(file):
        gatherer.add(row)
    if not gatherer.senses:
        first_cause = f" The first fault is at {gatherer.bad_rows[0]}" if gatherer.bad_rows else ""
        raise LexbuildError(
            f"{path}, read as {format.name}, has no sense of a verb in the language "
            f"{language.code!r}.{first_cause}"
        )
    return DictionaryContents(
        format=format.name,
        title=file.title,
        licence=file.licence,
        senses=list(gatherer.senses.values()),
        places=list(gatherer.places.values()),
        bad_rows=gatherer.bad_rows,
    )
