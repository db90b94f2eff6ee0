"""Read a headword as dictionaries print it: *se souvenir*, *SOUVENIR (SE)*, *voler²*."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from unicodedata import normalize

from lexbuild.errors import LexbuildError
from lexbuild.languages import Language
from lexbuild.model.dictionaries import verb_of
from lexbuild.model.sentence import search_key
from lexbuild.model.typed_text import one_line

_NUMBER_BEFORE = re.compile(r"^(?:\d{1,2}[.)]? ?|[IVX]{1,4}[.)] ?)")
_NUMBER_AFTER = re.compile(r"(?:[ ,._#-]*\d{1,2}| [IVX]{1,4})\.?$")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_WORD = re.compile(r"[^ ']*'|[^ ']+")
_NOT_IN_A_HEADWORD = re.compile(r"[\d.,;:()\[\]/*]")


class PlainHeadword(NamedTuple):
    text: str
    pronominal: bool

    @property
    def verb(self) -> str:
        return verb_of(self.text)


def read_headword(printed: str, language: Language, verbs: Mapping[str, str]) -> PlainHeadword:
    """`verbs` has the lexicon's verbs, by their search keys."""
    text = normalize("NFKC", one_line(printed)).strip("*† ")
    text = _NUMBER_AFTER.sub("", _NUMBER_BEFORE.sub("", text))
    is_in_capitals = text.isupper()

    # After the verb, brackets or a comma hold its pronoun, or else a label or a complement.
    # Before it, as in *(se) figer*, they hold a pronoun that may be left out.
    text = text.lower()
    main, _, after_comma = _BRACKETED.sub(" ", text).partition(",")
    afterwards = [found[1] for found in _BRACKETED.finditer(text) if found.start() > 0]
    moved = [word for part in [*afterwards, after_comma] for word in _WORD.findall(part)[:1]]

    words = _WORD.findall(_NUMBER_AFTER.sub("", main.strip()))
    clitics = []
    while len(words) > 1 and words[0] in language.words_before_headwords:
        clitics.append(words.pop(0))
    headword = " ".join(words).replace("' ", "'")
    if not headword or _NOT_IN_A_HEADWORD.search(headword):
        raise LexbuildError(f"{printed!r} is not a headword.")
    if is_in_capitals and headword.isascii():  # Capitals are often printed without accents.
        headword = verbs.get(search_key(headword), headword)
    pronominal = any(word in language.headword_pronouns for word in [*clitics, *moved])
    return PlainHeadword(headword, pronominal)
