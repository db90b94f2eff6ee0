"""The Lexical Markup Framework, ISO 24613:2008, in which all facts are <feat att val>."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from lexbuild.errors import LexbuildError
from lexbuild.exchange.dictionaries.source import (
    OUR_FRAME,
    DictionaryFile,
    DictionaryFormat,
    Row,
    WrittenSense,
    is_xml_with,
)
from lexbuild.model.dictionaries import BadRow
from lexbuild.model.outside_frames import ANY_OBLIQUE, Position, outside_frame

_VERB = re.compile(r"v|verb|mainverb", re.IGNORECASE)
_SLOTS = {
    "subject": "subj",
    "expletivesubject": "expl",
    "reflexivepronoun": "refl",
    "object": "obj",
    "directobject": "obj",
    "indirectobject": "iobj",
    "predicativecomplement": "attr",
    "subjectcomplement": "attr",
    "objectcomplement": "attr",
    "infinitiveclause": "xcomp",
    "finiteclause": "ccomp",
}


class _Pending(NamedTuple):
    """A sense that names frames, sets of frames or a synset, which come later in the file."""

    sense: WrittenSense
    frame_ids: list[str]
    synset_id: str | None


def read(file: DictionaryFile) -> Iterator[Row]:
    pending: list[_Pending] = []
    frames: dict[str, str] = {}
    frame_sets: dict[str, list[str]] = {}
    definitions: dict[str, str | None] = {}
    languages: dict[Any, str | None] = {}
    wanted = ("LexicalEntry", "SubcategorizationFrame", "SubcategorizationFrameSet", "Synset")
    # The last two are listed only to be forgotten as they go by.
    others = ("GlobalInformation", "SemanticPredicate", "SynSemCorrespondence")
    for element in file.elements(*wanted, *others):
        kind, element_id = element.tag.rpartition("}")[2], element.get("id")
        if kind == "GlobalInformation":
            file.title = _feat(element, "label", "title")
            file.licence = _feat(element, "licence", "license")
        elif kind == "LexicalEntry":
            lexicon = element.getparent()
            language = languages.setdefault(lexicon, _feat(lexicon, "language"))
            if not language or file.language.is_named_by(language):
                pending += _senses(element)
        elif kind == "SubcategorizationFrame":
            try:
                frames[element_id] = _frame(element)
            except LexbuildError as error:
                yield BadRow(f"line {element.sourceline}", str(error))
        elif kind == "SubcategorizationFrameSet":
            frame_sets[element_id] = _ids(element, "subcategorizationFrames")
        elif kind == "Synset":
            definitions[element_id] = _definition(element)

    for sense, names, synset_id in pending:
        frame_ids = [one for name in names for one in frame_sets.get(name, [name])]
        yield sense._replace(
            gloss=sense.gloss or definitions.get(synset_id or ""),
            frames=[frames[one] for one in frame_ids if one in frames],
        )


def _senses(entry: Any) -> Iterator[_Pending]:
    lemma = entry.find("{*}Lemma")
    if lemma is None:
        return
    if not _VERB.fullmatch(_feat(entry, "partOfSpeech") or _feat(lemma, "partOfSpeech") or ""):
        return
    forms = [lemma, *lemma.iterfind("{*}FormRepresentation")]
    headword = next(filter(None, (_feat(form, "writtenForm") for form in forms)), "")
    frame_ids = _frame_ids_by_sense(entry)
    senses = list(entry.iter("{*}Sense"))
    for sense in senses:
        texts = [*sense.iterfind("{*}SenseExample"), *sense.iterfind("{*}Context/*")]
        form = _feat(sense, "form") or ""
        written = WrittenSense(
            place=f"line {sense.sourceline}",
            headword=form if form.endswith(headword) else headword,
            id=sense.get("id"),
            gloss=_definition(sense),
            examples=[_feat(text, "text", "writtenForm", "example") or "" for text in texts],
            credit=_feat(sense, "gloss_source"),
        )
        # A behaviour that names no sense holds for all, unless others do name theirs.
        names_senses = any(sense_id is not None for sense_id in frame_ids)
        own_frames = frame_ids[sense.get("id") if names_senses else None]
        yield _Pending(written, own_frames, sense.get("synset"))
    if not senses:  # A lexicon of syntax alone.
        written = WrittenSense(f"line {entry.sourceline}", headword, id=entry.get("id"))
        yield _Pending(written, frame_ids[None], synset_id=None)


def _frame_ids_by_sense(entry: Any) -> dict[str | None, list[str]]:
    by_sense: dict[str | None, list[str]] = defaultdict(list)
    for behaviour in entry.iterfind("{*}SyntacticBehaviour"):
        if _feat(behaviour, "idiom"):  # The frame is an expression's, not the plain verb's.
            continue
        names = _ids(behaviour, "subcategorizationFrames")
        names += _ids(behaviour, "subcategorizationFrameSets")
        for sense_id in behaviour.get("senses", "").split() or [None]:
            by_sense[sense_id] += names
    return by_sense


def _frame(frame: Any) -> str:
    label = _feat(frame, "label") or ""
    if OUR_FRAME.fullmatch(label):
        return label
    positions = []
    for argument in frame.iterfind("{*}SyntacticArgument"):
        is_optional = _feat(argument, "optional") in ("true", "yes")
        positions.append(Position((_slot(argument),), is_optional))
    if not any(position.slots[0] in ("subj", "expl") for position in positions):
        raise LexbuildError(f"The frame {frame.get('id')} has no argument that is a subject.")
    return outside_frame(positions)


def _slot(argument: Any) -> str:
    function = _feat(argument, "syntacticFunction", "function", "grammaticalFunction") or ""
    slot = _SLOTS.get(re.sub("[ _-]", "", function.lower()))
    constituent = (_feat(argument, "syntacticConstituent", "syntacticCategory") or "").lower()
    introducer = (_feat(argument, "introducer", "preposition") or "").replace(" ", "_")
    if slot in ("subj", "expl", "refl", "attr", "ccomp"):
        return slot
    if slot == "xcomp" or "inf" in constituent or constituent == "vp":
        return f"xcomp:{introducer}" if introducer else "xcomp"
    if "clause" in constituent or "compl" in constituent:
        return "ccomp"
    if introducer:
        return f"obl:{introducer}"
    return slot if slot and constituent != "pp" else ANY_OBLIQUE


def _definition(element: Any) -> str | None:
    for holder in [*element.iterfind("{*}Definition"), *element.iterfind("{*}Definition/*")]:
        text = _feat(holder, "text", "gloss", "writtenForm")
        if text:
            return text
    return _feat(element, "definition", "gloss")


def _feat(element: Any, *names: str) -> str | None:
    """The value of the first of these features, which some files write as attributes."""
    for name in names:
        for feat in element.iterchildren("{*}feat", "{*}Feat"):
            if feat.get("att") == name:
                return str(feat.get("val", ""))
        if name in element.attrib:
            return str(element.get(name))
    return None


def _ids(element: Any, attribute: str) -> list[str]:
    return str(element.get(attribute, "")).split()


FORMAT = DictionaryFormat(
    "LMF", recognises=lambda beginning: is_xml_with(beginning, "<Lexic"), read=read
)
