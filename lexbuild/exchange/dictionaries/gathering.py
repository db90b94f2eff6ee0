"""Make tidy senses of the rows that a reader yields."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from lexbuild.digests import digest
from lexbuild.errors import LexbuildError
from lexbuild.exchange.dictionaries.headwords import PlainHeadword, read_headword
from lexbuild.exchange.dictionaries.source import Row, WrittenSense
from lexbuild.languages import Language
from lexbuild.model.dictionaries import BadRow, OutsideSense
from lexbuild.model.outside_frames import parse_outside_frame, with_pronoun
from lexbuild.model.typed_text import one_line

_LONGEST_NAME = 200
_DIGITS_OF_A_MADE_ID = 8

_Key = tuple[str, str]
"""A verb and an id."""


class SenseGatherer:
    def __init__(self, language: Language, verbs: Mapping[str, str]) -> None:
        self.language = language
        self.verbs = verbs
        self.senses: dict[_Key, OutsideSense] = {}
        self.places: dict[_Key, str] = {}
        self.bad_rows: list[BadRow] = []
        self._printed_headwords: dict[_Key, str] = {}

    def add(self, row: Row) -> None:
        if isinstance(row, BadRow):
            self.bad_rows.append(row)
            return
        try:
            sense = self._tidy(row)
        except LexbuildError as error:
            self.bad_rows.append(BadRow(row.place, str(error)))
            return
        key = (sense.verb, sense.outside_id)
        self.places.setdefault(key, row.place)
        self.senses[key] = _added_up(self.senses[key], sense) if key in self.senses else sense

    def _tidy(self, row: WrittenSense) -> OutsideSense:
        if max(len(row.headword), len(row.id or "")) > _LONGEST_NAME:
            raise LexbuildError(f"A headword or an id may have {_LONGEST_NAME} characters at most.")
        headword = read_headword(row.headword, self.language, self.verbs)
        pronominal = row.pronominal or headword.pronominal
        frames = [parse_outside_frame(frame) for frame in _distinct(row.frames)]
        if pronominal:
            frames = [with_pronoun(frame) for frame in frames]
        return OutsideSense(
            outside_id=self._id(row, headword),
            headword=headword.text,
            verb=headword.verb,
            pronominal=pronominal,
            gloss=one_line(row.gloss or "") or None,
            examples=_distinct(row.examples),
            frames=_distinct(frames),
            credit=one_line(row.credit or "") or None,
        )

    def _id(self, row: WrittenSense, headword: PlainHeadword) -> str:
        given = one_line(row.id or "")
        if not given:
            # Unlike a number, this still names the same sense in the file's next edition.
            content = digest(*headword, one_line(row.gloss or "") or [*row.frames, *row.examples])
            return f"{headword.verb}-{content[:_DIGITS_OF_A_MADE_ID]}"
        # *Voler 1* and *voler 2* are one verb here, and each may number its senses from 1.
        printed = one_line(row.headword).lower()
        first_printed = self._printed_headwords.setdefault((headword.verb, given), printed)
        return given if printed == first_printed else f"{printed}: {given}"


def _added_up(first: OutsideSense, second: OutsideSense) -> OutsideSense:
    return replace(
        first,
        gloss=first.gloss or second.gloss,
        examples=list(dict.fromkeys([*first.examples, *second.examples])),
        frames=list(dict.fromkeys([*first.frames, *second.frames])),
    )


def _distinct(texts: Iterable[str]) -> list[str]:
    tidied = (one_line(text) for text in texts)
    return list(dict.fromkeys(text for text in tidied if text))
