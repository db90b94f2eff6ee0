"""The Lexical Markup Framework, ISO 24613:2008, in revision 16 of its DTD."""

from collections.abc import Iterator
from typing import NamedTuple, TextIO
from xml.etree.ElementTree import Element

from lexbuild.exchange import facts
from lexbuild.exchange.destination import Destination
from lexbuild.exchange.edition import Edition
from lexbuild.exchange.facts import Facts
from lexbuild.exchange.ids import (
    entry_id,
    frame_id,
    frame_name,
    noun_sense_id,
    sense_id,
    slot_id,
    target_id,
)
from lexbuild.exchange.markup import DECLARATION, element, enclosing, sections, write_elements
from lexbuild.model.entry import Entry, Example, Frame, Noun, Sense, SenseFrame, Slot, Verb
from lexbuild.model.noun_senses import noun_senses

_FUNCTIONS = {
    "subj": "subject",
    "expl": "expletiveSubject",
    "refl": "reflexivePronoun",
    "prt": "particle",
    "obj": "directObject",
    "iobj": "indirectObject",
    "attr": "predicativeComplement",
    "obl": "prepositionalComplement",
    "xcomp": "infinitiveClause",
    "ccomp": "finiteClause",
}


class _FrameElements(NamedTuple):
    """What the DTD says of a sense's frame, in three parts of the file."""

    syntax: Element
    meaning: Element
    links: Element


def write(edition: Edition, destination: Destination) -> int:
    about = {
        "label": edition.imprint.title,
        "licence": edition.imprint.licence,
        "publisher": edition.imprint.publisher,
        "version": edition.version,
        "languageCoding": "ISO 639",
        **edition.provenance_texts,
    }
    with destination.text_file() as stream:
        stream.write(DECLARATION)
        with enclosing(stream, "LexicalResource", {"dtdVersion": 16}):
            write_elements(stream, [element("GlobalInformation", {}, _feats(about))])
            with enclosing(stream, "Lexicon"):
                _write_lexicon(stream, edition)
    return len(edition.headwords)


def _write_lexicon(stream: TextIO, edition: Edition) -> None:
    """The entries, the general frames, and then the senses' frames, which inherit from those."""
    write_elements(stream, _feats({"language": edition.language}))
    general_frames: set[str] = set()
    with sections(stream, 3) as (syntax, meanings, links):
        for entry in edition.entries():
            write_elements(stream, [_entry(entry, edition)])
            if not isinstance(entry, Verb):
                continue
            general_frames.update(frame.frame for frame in entry.frames)
            for sense, frame in _sense_frames(entry):
                general_frames.add(frame.frame)
                parts = _frame(sense, frame)
                write_elements(syntax, [parts.syntax])
                write_elements(meanings, [parts.meaning])
                write_elements(links, [parts.links])
        write_elements(stream, map(_general_frame, sorted(general_frames)))


def _feats(values: Facts, prefix: str = "") -> Iterator[Element]:
    """A feat cannot nest, so the names of nested values are joined with dots."""
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _feats(value, f"{prefix}{name}.")
        elif isinstance(value, list):
            yield from (element("feat", {"att": prefix + name, "val": item}) for item in value)
        elif value not in (None, ""):
            yield element("feat", {"att": prefix + name, "val": value})


def _entry(entry: Entry, edition: Edition) -> Element:
    values: Facts = {
        "partOfSpeech": entry.pos.lower(),
        "frequency": entry.frequency,
        "documents": entry.documents,
    }
    if isinstance(entry, Noun):
        values |= {"signature": entry.signature, "supersenses": entry.supersenses}
    return element(
        "LexicalEntry",
        {"id": entry_id(entry)},
        _feats(values),
        element("Lemma", {}, _feats({"writtenForm": entry.lemma})),
        _noun_parts(entry) if isinstance(entry, Noun) else _verb_parts(entry, edition),
    )


def _noun_parts(noun: Noun) -> Iterator[Element]:
    for sense in noun_senses(noun):
        yield element(
            "Sense",
            {"id": noun_sense_id(noun, sense.supersense)},
            _feats({"supersense": sense.supersense}),
            _examples(sense.examples),
            _definition(sense.gloss),
        )


def _verb_parts(verb: Verb, edition: Edition) -> Iterator[Element]:
    for sense in facts.sub_senses(verb, None):
        yield _sense(verb, sense, edition)
    for sense, frame in _sense_frames(verb):
        links = {"senses": sense_id(sense), "subcategorizationFrames": frame_id(sense, frame)}
        yield _behaviour(sense, frame, links)
    for counted in verb.frames:
        yield _behaviour(verb, counted, {"subcategorizationFrames": _general_id(counted.frame)})


def _sense_frames(verb: Verb) -> list[tuple[Sense, SenseFrame]]:
    return [(sense, frame) for sense in verb.senses for frame in sense.frames]


def _sense(verb: Verb, sense: Sense, edition: Edition) -> Element:
    values = {"sense_id": sense.id, **facts.sense_facts(sense), "field": sense.fields}
    node = element("Sense", {"id": sense_id(sense)}, _feats(values))
    # An IDREF cannot lead out of the file.
    outside = [reference for reference in sense.references if not edition.holds(reference)]
    for reference in outside:
        node.extend(_feats({reference.kind: f"{reference.form} {reference.number}"}, "reference."))
    node.extend(_sense(verb, sub_sense, edition) for sub_sense in facts.sub_senses(verb, sense))
    node.extend(_equivalents(sense))
    names = [frame_id(sense, frame) for frame in sense.frames]
    for name in names:
        links = {"predicate": f"{name}.predicate", "correspondences": f"{name}.map"}
        node.append(element("PredicativeRepresentation", links))
    node.extend(_examples(sense.examples))
    for name, frame in zip(names, sense.frames, strict=True):
        node.extend(_examples(frame.examples, subcategorizationFrame=name))
    node.extend(_definition(sense.gloss))
    for reference in filter(edition.holds, sense.references):
        target = {"targets": target_id(reference)}
        node.append(element("SenseRelation", target, _feats({"label": reference.kind})))
    return node


def _definition(gloss: str | None) -> list[Element]:
    return [element("Definition", {}, _feats({"text": gloss}))] if gloss else []


def _equivalents(sense: Sense) -> Iterator[Element]:
    for language, translations in sense.translations.items():
        for text in translations:
            yield element("Equivalent", {}, _feats({"language": language, "writtenForm": text}))


def _examples(examples: list[Example], **links: str) -> Iterator[Element]:
    for example in examples:
        values = {"text": example.sentence, **facts.example_facts(example), **links}
        yield element("SenseExample", {}, _feats(values))


def _behaviour(owner: Verb | Sense, frame: Frame, links: dict[str, str]) -> Element:
    attributes = {"id": f"{frame_id(owner, frame)}.behaviour", **links}
    return element("SyntacticBehaviour", attributes, _feats(facts.frame_facts(frame)))


def _general_id(frame: str) -> str:
    return f"frame.{frame_name(frame)}"


def _general_frame(frame: str) -> Element:
    arguments = [element("SyntacticArgument", {}, _feats(_slot(name))) for name in frame.split("+")]
    identity = {"id": _general_id(frame)}
    return element("SubcategorizationFrame", identity, _feats({"label": frame}), arguments)


def _slot(name: str) -> Facts:
    kind, _, marker = name.partition(":")
    introducer = marker.replace("_", " ")
    return {"label": name, "syntacticFunction": _FUNCTIONS.get(kind), "introducer": introducer}


def _frame(sense: Sense, frame: SenseFrame) -> _FrameElements:
    name = frame_id(sense, frame)
    syntax = element(
        "SubcategorizationFrame",
        {"id": name, "inherit": _general_id(frame.frame)},
        _feats({"label": frame.frame}),
    )
    meaning = element(
        "SemanticPredicate", {"id": f"{name}.predicate"}, _feats({"label": frame.pattern})
    )
    links = element("SynSemCorrespondence", {"id": f"{name}.map"})
    for slot in frame.slots:
        argument = slot_id(name, slot.name)
        role = f"{argument}.type"
        values = _slot(slot.name) | facts.slot_facts(slot)
        syntax.append(element("SyntacticArgument", {"id": argument}, _feats(values)))
        meaning.append(element("SemanticArgument", {"id": role}, _slot_content(slot)))
        pair = {"synFeature": argument, "semFeature": role}
        links.append(element("SynSemArgMap", {}, _feats(pair)))
    return _FrameElements(syntax=syntax, meaning=meaning, links=links)


def _slot_content(slot: Slot) -> Iterator[Element]:
    best = next(iter(slot.supersenses), None)
    yield from _feats({"semanticRole": slot.role})
    yield from _feats({"label": slot.name, "restriction": best, "supersenses": slot.supersenses})
    for rank, filler in enumerate(slot.fillers, 1):
        yield from _feats(vars(filler), f"fillers.{rank}.")
