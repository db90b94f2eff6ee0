"""The Lefff 3, in its extensional form (.elex), a line for each inflected form, or in its
intensional form (.ilex), a line for each sense."""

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
from lexbuild.model.outside_frames import ANY_OBLIQUE, Position, outside_frame

# lever  100  v  [pred="se lever_____2<Suj:cln|sn>",@pron,cat=v,@W]  lever_____2  ...  W  %actif
_INFINITIVE = re.compile(
    r"""[^\t]*\t[^\t]*\tv\t\[pred=["'](?P<headword>[^<\t]+?)___[^<\t]*(?:<(?P<arguments>[^>]*)>)?"""
    r"[^\t]*\t(?P<id>[^\t]+)\t[^\t]*\tW\t(?P<uses>%actif[^\t\n]*)"
)
# lever___2  v-er:std  100;se Lemma;v;<Suj:cln|sn>;cat=v;%actif  # A comment
_LEXEME = re.compile(
    r"(?P<id>(?P<lemma>[^\t#]+?)(?:___[^\t]*)?)\t[^\t]+\t\d*;(?P<headword>[^;]*);v;"
    r"(?:<(?P<arguments>[^>]*)>)?[^;]*;[^;]*;(?P<uses>[^\t#\n]*)"
)
_RECOGNISED = re.compile(r"""\t\[pred=["']|\t\d*;[^;\t]*Lemma[^;\t]*;\w+;""")
_EXAMPLE = re.compile(r"<usage[^>]*>([^<]*)</usage>|\tEx\.: ([^#\n]*)")
_PRONOUN_SLOTS = {"obj": "obj", "objà": "obl:à", "objde": "obl:de", "dloc": "obl:de"}


def read(file: DictionaryFile) -> Iterator[Row]:
    file.title, file.licence = "Lefff, by B. Sagot and others", "LGPL-LR"
    if not file.language.is_named_by("fr"):
        return
    for number, line in enumerate(file.lines(), 1):
        found = _INFINITIVE.match(line) or _LEXEME.match(line)
        if found is None or line.startswith("_"):
            continue
        try:
            yield _sense(f"line {number}", found, line)
        except LexbuildError as error:
            yield BadRow(f"line {number}", str(error))


def _sense(place: str, found: re.Match[str], line: str) -> WrittenSense:
    lemma = found.groupdict().get("lemma")
    headword = found["headword"].replace("Lemma", lemma) if lemma else found["headword"]
    uses = found["uses"].strip().split(",")
    arguments = _arguments(found["arguments"] or "")
    if headword.startswith("(s"):
        arguments.append(Position(("refl",), optional=True))
    has_subject = (found["arguments"] or "").lower().startswith("suj")

    frames = []
    if has_subject and "%actif" in uses:
        frames.append(outside_frame([Position(("subj",)), *arguments]))
    elif not has_subject:
        frames.append(outside_frame([Position(("expl",)), *arguments]))
    return WrittenSense(
        place=place,
        headword=headword,
        # In the intensional form, the senses of a verb may all go by its lemma.
        id=found["id"] if "___" in found["id"] else None,
        examples=[usage or example for usage, example in _EXAMPLE.findall(line)],
        frames=frames,
        pronominal=bool(re.search(r"@pron\b", line)) and not headword.startswith("(s"),
    )


def _arguments(written: str) -> list[Position]:
    """All but the subject, from such as `Suj:cln|sn,Obj:(cla|de-sinf|sn)`."""
    positions = []
    for argument in filter(None, written.split(",")):
        function, _, forms = argument.lower().partition(":")
        if function != "suj":
            slots = (_slot(function, form) for form in forms.strip("()").split("|"))
            positions.append(Position(tuple(filter(None, slots)), forms.startswith("(")))
    return positions


def _slot(function: str, form: str) -> str | None:
    preposition, _, phrase = form.rpartition("-")
    preposition = preposition.replace(" ", "_")
    if phrase == "sinf":
        return f"xcomp:{preposition}" if preposition else "xcomp"
    if phrase in ("scompl", "qcompl"):
        return "ccomp"
    if function == "att":
        return "attr"
    if function == "loc" and preposition in ("", "loc"):
        return ANY_OBLIQUE
    return f"obl:{preposition}" if preposition else _PRONOUN_SLOTS.get(function)


FORMAT = DictionaryFormat("the Lefff", recognises=_RECOGNISED.search, read=read)
