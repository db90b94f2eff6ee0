"""Dicovalence 2.0: entries of fields such as `VAL$`, each with one construction and one example."""

import re
from collections.abc import Iterator

from lexbuild.errors import LexbuildError
from lexbuild.exchange.dictionaries.source import (
    DictionaryFile,
    DictionaryFormat,
    Row,
    WrittenSense,
)
from lexbuild.model.dictionaries import BadRow
from lexbuild.model.outside_frames import ANY_INFINITIVE, ANY_OBLIQUE, Position, outside_frame

_FIELD = re.compile(r"([A-Z][A-Z0-9_]*)\$\s*(.*)")
# As in ?objp<contre,après>:pron|n:[hum]
_ARGUMENT = re.compile(
    r"(?P<optional>\??)(?P<function>\w+)(?:<(?P<prepositions>[^>]*)>)?:(?P<forms>[^:]*):\["
)
_NOUN_SLOTS = {
    "obj": ["obj"],
    "objà": ["obl:à"],
    "objde": ["obl:de"],
    "deloc": ["obl:de"],
    "loc": [ANY_OBLIQUE],
    "quant": ["obj"],
}
_ADVERBIALS = ("man", "temp", "eval")
"""An adverb may fill these, and is no slot of ours."""


def read(file: DictionaryFile) -> Iterator[Row]:
    file.title, file.licence = "Dicovalence, by K. van den Eynde and P. Mertens", "LGPL-LR"
    if not file.language.is_named_by("fr"):
        return
    for place, fields in _entries(file):
        try:
            yield _sense(place, fields)
        except LexbuildError as error:
            yield BadRow(place, str(error))


def _entries(file: DictionaryFile) -> Iterator[tuple[str, dict[str, str]]]:
    place = ""
    fields: dict[str, str] = {}
    for number, line in enumerate(file.lines(), 1):
        field = _FIELD.match(line)
        if field is None:
            continue
        name, value = field.groups()
        if name == "VAL":
            if fields:
                yield place, fields
            place, fields = f"line {number}", {}
        fields[name] = value.strip()
    if fields:
        yield place, fields


def _sense(place: str, fields: dict[str, str]) -> WrittenSense:
    for name in ("VAL", "VERB", "NUM", "FRAME"):
        if name not in fields:
            raise LexbuildError(f"The entry has no field {name}$.")
    cited = fields["VAL"].partition(":")[0]
    # *Être abaissé* describes a participle, and not a use of the verb.
    frames = [] if "Resultative" in fields["VAL"] else [_frame(fields)]
    return WrittenSense(
        place=place,
        headword=fields["VERB"].rpartition("/")[2],
        id=fields["NUM"],
        gloss=fields.get("TR_EN"),
        examples=[fields.get("EG", "")],
        frames=frames,
        pronominal=bool(re.search(r"(?:^| )(?:se |s')", cited)),
    )


def _frame(fields: dict[str, str]) -> str:
    cited, _, paradigms = fields["VAL"].partition(":")
    arguments = list(_ARGUMENT.finditer(fields["FRAME"]))
    is_adjunct, is_copula = "AdjunctVerb" in paradigms, "Copula" in paradigms
    # These verbs take their subject from the infinitive or the predicative that follows them.
    has_subject = "P0" in paradigms or is_adjunct or is_copula or "Auxiliary" in paradigms
    positions = [Position(("subj" if has_subject else "expl",))]
    if cited.startswith("(s"):
        positions.append(Position(("refl",), optional=True))
    if is_adjunct:
        positions.append(Position((ANY_INFINITIVE,)))
    if is_copula:
        positions.append(Position(("attr",)))
    positions += [_position(argument) for argument in arguments if argument["function"] != "subj"]
    return outside_frame(positions)


def _position(argument: re.Match[str]) -> Position:
    function = argument["function"]
    named = re.split("[,/]", argument["prepositions"] or "")
    obliques = [f"obl:{word.strip().replace(' ', '_')}" for word in named if word.strip()]
    is_optional = bool(argument["optional"])
    if function.startswith("attr"):
        return Position(("attr", *obliques), is_optional)
    slots = list(obliques or _NOUN_SLOTS.get(function, [ANY_OBLIQUE]))
    forms = argument["forms"].split("|")
    if "n" not in forms and any("inf" in form or "compl" in form for form in forms):
        slots = []
    for form in forms:
        if form.endswith("inf"):
            slots.append(f"xcomp:{form.removesuffix('_inf')}" if "_" in form else "xcomp")
        elif "compl" in form or "indirq" in form:
            slots.append("ccomp")
    return Position(tuple(slots), is_optional or function in _ADVERBIALS)


FORMAT = DictionaryFormat(
    "Dicovalence", recognises=re.compile(r"^VAL\$\s", re.MULTILINE).search, read=read
)
