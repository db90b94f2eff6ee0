"""Wiktionary, as Wiktextract writes it: a JSON object a line, for each word and part of speech."""

import re
from collections.abc import Iterator

from pydantic import BaseModel, ValidationError

from lexbuild.exchange.dictionaries.source import (
    DictionaryFile,
    DictionaryFormat,
    Row,
    WrittenSense,
)
from lexbuild.model.dictionaries import BadRow

_NOT_A_MEANING = {"form-of", "alt-of", "no-gloss"}


class _WiktionaryExample(BaseModel):
    text: str = ""


class _WiktionarySense(BaseModel):
    id: str | None = None
    glosses: list[str] = []
    """A sub-sense has its parents' glosses before its own."""
    tags: list[str] = []
    form_of: list[object] = []
    alt_of: list[object] = []
    examples: list[_WiktionaryExample] = []


class _WiktionaryWord(BaseModel):
    word: str = ""
    lang_code: str = ""
    pos: str = ""
    tags: list[str] = []
    senses: list[_WiktionarySense] = []


def read(file: DictionaryFile) -> Iterator[Row]:
    file.title, file.licence = "Wiktionary", "CC BY-SA 4.0"
    for number, line in enumerate(file.lines(), 1):
        if '"verb"' not in line:  # Most lines can be passed over without being parsed.
            continue
        place = f"line {number}"
        try:
            word = _WiktionaryWord.model_validate_json(line)
        except ValidationError as error:
            yield BadRow(place, f"This is not Wiktextract's JSON ({error.errors()[0]['msg']}).")
            continue
        if word.pos == "verb" and file.language.is_named_by(word.lang_code):
            yield from _senses(word, place)


def _senses(word: _WiktionaryWord, place: str) -> Iterator[WrittenSense]:
    for sense in word.senses:
        tags = {*word.tags, *sense.tags}
        if not sense.glosses or sense.form_of or sense.alt_of or tags & _NOT_A_MEANING:
            continue
        is_always_pronominal = bool(tags & {"pronominal", "reflexive"}) and not (
            {"transitive", "intransitive"} & set(sense.tags)
        )
        yield WrittenSense(
            place=place,
            headword=word.word,
            id=sense.id,
            gloss=_gloss(sense.glosses),
            examples=[example.text for example in sense.examples],
            pronominal=is_always_pronominal,
        )


def _gloss(glosses: list[str]) -> str:
    """A parent's gloss that ends in a colon is only the beginning of its sub-sense's."""
    beginnings = [gloss for gloss in glosses[:-1] if gloss.endswith(":")]
    return " ".join([*beginnings, glosses[-1]])


FORMAT = DictionaryFormat("Wiktextract", recognises=re.compile(r'\s*\{\s*"').match, read=read)
