"""TEI dictionaries: Lex-0, FreeDict, and our own export."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from lexbuild.exchange.dictionaries.source import (
    OUR_FRAME,
    DictionaryFile,
    DictionaryFormat,
    Row,
    WrittenSense,
    is_xml_with,
)
from lexbuild.model.dictionaries import BadRow

_ID = "{http://www.w3.org/XML/1998/namespace}id"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_VERB = re.compile(r"(?:v|vb|vt|vi|vti|vtr|vr|vp|vpr|verb[eou]?m?)\b", re.IGNORECASE)
_PRONOMINAL = re.compile(r"\b(?:vr|vpr?|pron|pronominal|r[ée]fl|reflexive)\b", re.IGNORECASE)
_TRANSLATIONS = ("trans", "translation", "translationEquivalent")


def read(file: DictionaryFile) -> Iterator[Row]:
    for element in file.elements("teiHeader", "entry"):
        if element.tag.endswith("teiHeader"):
            _read_header(file, element)
            continue
        # An entry may have others in it: homographs, or expressions.
        for entry in element.iter("{*}entry", "{*}hom", "{*}re"):
            language = entry.get(_LANGUAGE)
            if (not language or file.language.is_named_by(language)) and _is_verb(entry):
                yield from _senses(entry)


def _read_header(file: DictionaryFile, header: Any) -> None:
    file.title = _text(header.find(".//{*}titleStmt/{*}title")) or None
    licence = header.find(".//{*}availability/{*}licence")
    if licence is not None:
        file.licence = _text(licence) or licence.get("target")
    else:
        file.licence = _joined(header.iterfind(".//{*}availability/{*}p"), " ") or None


def _is_verb(entry: Any) -> bool:
    """An entry that gives no part of speech is taken for a verb's if it is inside one."""
    labels = _grammar(entry, "pos")
    if not labels:
        labels = [label for sense in entry.iterfind("{*}sense") for label in _grammar(sense, "pos")]
    if labels:
        return any(_VERB.match(label) for label in labels)
    outer = next(entry.iterancestors("{*}entry"), None)
    return outer is not None and _is_verb(outer)


def _grammar(element: Any, *kinds: str) -> list[str]:
    """An element's own labels of these kinds: <pos>, or <gram type="pos">."""
    labels = []
    for path in ("{*}gramGrp/*", "{*}form/{*}gramGrp/*", "{*}pos"):
        for label in element.iterfind(path):
            if label.get("type") in kinds or label.tag.rpartition("}")[2] in kinds:
                labels += [text for text in (label.get("norm"), _text(label)) if text]
    return labels


def _headword(element: Any) -> str | None:
    """Its own, or else that of the entry around it."""
    for form in element.iterfind("{*}form"):
        written = _text(form.find(".//{*}orth"))
        if written and form.get("type") not in ("inflected", "infl", "paradigm"):
            return written
    outer = next(element.iterancestors("{*}entry"), None)
    return None if outer is None else _headword(outer)


def _senses(entry: Any) -> Iterator[Row]:
    headword = _headword(entry)
    senses = [sense for top in entry.iterfind("{*}sense") for sense in _with_sub_senses(top)]
    if not senses and _gloss(entry):  # A short entry may have its definition with no sense.
        senses = [entry]
    if senses and not headword:
        yield BadRow(f"line {entry.sourceline}", "The entry has no headword in <form><orth>.")
    elif headword:
        for sense in senses:
            parts_of_speech = _grammar(sense, "pos")
            if not parts_of_speech or any(_VERB.match(label) for label in parts_of_speech):
                yield _sense(headword, entry, sense)


def _with_sub_senses(sense: Any) -> Iterator[Any]:
    """A sense that only groups others is left out."""
    sub_senses = [inner for inner in sense.iterfind("{*}sense") if not _is_part(inner)]
    if _gloss(sense) or _examples(sense) or not sub_senses:
        yield sense
    for sub_sense in sub_senses:
        yield from _with_sub_senses(sub_sense)


def _is_part(inner: Any) -> bool:
    """Whether an inner <sense> only says more of the outer one.

    Our export writes each frame so. FreeDict's dictionaries from Wiktionary write the definition
    so, under a sense that has the translations.
    """
    if _own_frames(inner) and not _gloss(inner) and inner.get("n") is None:
        return True
    outer = inner.getparent()
    is_alone = len(outer.findall("{*}sense")) == 1
    return is_alone and outer.find("{*}def") is None


def _parts(sense: Any) -> list[Any]:
    return [sense, *(inner for inner in sense.iterfind("{*}sense") if _is_part(inner))]


def _sense(headword: str, entry: Any, sense: Any) -> WrittenSense:
    parts = _parts(sense)
    labels = ("pos", "subc", "valency", "transitivity")
    grammar = " ".join([*_grammar(entry, *labels), *_grammar(sense, *labels)])
    variant = _text(sense.find("{*}form[@type='variant']/{*}orth"))
    definitions = (_joined(part.iterfind("{*}def"), "; ") for part in parts)
    return WrittenSense(
        place=f"line {sense.sourceline}",
        # A variant such as *se souvenir* says more than the headword. Another spelling does not.
        headword=variant if variant.endswith(headword) else headword,
        id=sense.get(_ID),
        gloss=next(filter(None, definitions), None) or _gloss(sense),
        examples=[example for part in parts for example in _examples(part)],
        frames=[frame for part in parts for frame in _own_frames(part)],
        pronominal=bool(_PRONOMINAL.search(OUR_FRAME.sub("", grammar))),
        credit=_text(sense.find("{*}note[@type='gloss_source']")),
    )


def _gloss(sense: Any) -> str:
    """Its definitions, or else its translations."""
    translations = _quotations(sense, _TRANSLATIONS) or list(sense.iterfind("{*}trans/{*}tr"))
    return _joined(sense.iterfind("{*}def"), "; ") or _joined(translations, ", ")


def _examples(sense: Any) -> list[str]:
    quotations = [*_quotations(sense, ["example"]), *sense.iterfind("{*}eg/{*}q")]
    return [_text(quotation) for quotation in quotations]


def _quotations(sense: Any, kinds: Iterable[str]) -> list[Any]:
    found = []
    for citation in sense.iterfind("{*}cit"):
        if citation.get("type") in kinds:
            found += citation.findall("{*}quote") or citation.findall("{*}form/{*}orth")
    return found


def _own_frames(sense: Any) -> list[str]:
    return [label for label in _grammar(sense, "valency") if OUR_FRAME.fullmatch(label)]


def _text(element: Any) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _joined(elements: Iterable[Any], separator: str) -> str:
    return separator.join(filter(None, map(_text, elements)))


FORMAT = DictionaryFormat(
    "TEI", recognises=lambda beginning: is_xml_with(beginning, "<TEI"), read=read
)
