"""TEI Lex-0, the profile of TEI for dictionaries."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lexbuild.exchange import facts
from lexbuild.exchange.destination import Destination
from lexbuild.exchange.edition import Edition
from lexbuild.exchange.facts import Facts
from lexbuild.exchange.ids import (
    entry_id,
    frame_id,
    idiom_entry_id,
    noun_sense_id,
    sense_id,
    slot_id,
    target_id,
)
from lexbuild.exchange.markup import DECLARATION, element, enclosing, write_elements
from lexbuild.model.entry import (
    CrossReference,
    Entry,
    Example,
    Frame,
    Noun,
    Sense,
    SenseFrame,
    Slot,
    Verb,
)
from lexbuild.model.noun_senses import noun_senses

_RELATIONS = {"synonym": "synonymy", "antonym": "antonymy", "see also": "related"}


def write(edition: Edition, destination: Destination) -> int:
    with destination.text_file() as stream:
        stream.write(DECLARATION)
        with enclosing(stream, "TEI", {"xmlns": "http://www.tei-c.org/ns/1.0", "type": "lex-0"}):
            write_elements(stream, [_header(edition)])
            with enclosing(stream, "text"), enclosing(stream, "body"):
                entries = (_entry(entry, edition) for entry in edition.entries())
                write_elements(stream, entries)
    return len(edition.headwords)


def _header(edition: Edition) -> Element:
    imprint = edition.imprint
    licence = element("licence", {"target": imprint.licence_iri}, imprint.licence)
    corpora = [element("bibl", {}, element("title", {}, name)) for name in edition.corpus_names]
    description = element(
        "fileDesc",
        {},
        element("titleStmt", {}, element("title", {}, imprint.title)),
        element("editionStmt", {}, element("edition", {}, edition.version)),
        element(
            "publicationStmt",
            {},
            element("publisher", {}, imprint.publisher),
            element("idno", {"type": "URI"}, imprint.base_iri),
            element("availability", {}, licence),
        ),
        element("notesStmt", {}, _typed("note", edition.provenance_texts)),
        element("sourceDesc", {}, element("listBibl", {"type": "corpora"}, corpora)),
    )
    language = element("language", {"ident": edition.language, "role": "objectLanguage"})
    profile = element("profileDesc", {}, element("langUsage", {}, language))
    return element("teiHeader", {}, description, profile)


def _typed(tag: str, values: Facts) -> Iterator[Element]:
    """One element for each fact. In one that counts several things, each has its figure."""
    for name, value in values.items():
        if isinstance(value, dict):
            for key, figure in value.items():
                yield element(tag, {"type": name, "n": figure}, key)
        elif isinstance(value, list):
            for label in value:
                yield element(tag, {"type": name}, label)
        else:
            yield element(tag, {"type": name}, value)


def _entry(entry: Entry, edition: Edition) -> Element:
    return element(
        "entry",
        {"xml:id": entry_id(entry), "xml:lang": edition.language, "type": "mainEntry"},
        _form("lemma", entry.lemma),
        element("gramGrp", {}, _typed("gram", {"pos": entry.pos.lower()})),
        _typed("usg", {"frequency": entry.frequency}),
        _typed("note", {"documents": entry.documents}),
        _verb_parts(entry, edition) if isinstance(entry, Verb) else _noun_parts(entry),
    )


def _form(kind: str, text: str) -> Element:
    return element("form", {"type": kind}, element("orth", {}, text))


def _noun_parts(noun: Noun) -> Iterator[Element]:
    yield from _typed("note", {"signature": noun.signature})
    for inventory, scores in noun.supersenses.items():
        yield from _typed("note", {f"supersenses.{inventory}": scores})
    for supersense, gloss, examples in noun_senses(noun):
        label = element("usg", {"type": "hint", "subtype": "supersense"}, supersense)
        identity = {"xml:id": noun_sense_id(noun, supersense)}
        definition = [element("def", {}, gloss)] if gloss else []
        yield element("sense", identity, label, definition, map(_example, examples))


def _verb_parts(verb: Verb, edition: Edition) -> Iterator[Element]:
    for frame in verb.frames:
        yield element("gramGrp", {"xml:id": frame_id(verb, frame)}, _valency(frame))
    yield from _senses(verb, None, edition)


def _senses(verb: Verb, parent: Sense | None, edition: Edition) -> Iterator[Element]:
    for sense in facts.sub_senses(verb, parent):
        identity = {"xml:id": sense_id(sense), "n": sense.number}
        node = element("sense", identity, _sense_parts(verb, sense, edition))
        if sense.idiom_kind:
            node = _related_entry(idiom_entry_id(sense), sense.form, [node], edition.language)
        yield node


def _related_entry(name: str, form: str, parts: list[Element], language: str) -> Element:
    identity = {"xml:id": name, "xml:lang": language, "type": "relatedEntry"}
    return element("entry", identity, _form("phrase", form), parts)


def _sense_parts(verb: Verb, sense: Sense, edition: Edition) -> Iterator[Element]:
    if sense.form != verb.lemma and not sense.idiom_kind:
        yield _form("variant", sense.form)
    yield element("usg", {"type": "hint", "subtype": "label"}, sense.label)
    for register in sense.registers:
        yield element("usg", {"type": "socioCultural"}, register)
    for domain in sense.domains:
        yield element("usg", {"type": "domain"}, domain)
    if sense.gloss:
        yield element("def", {}, sense.gloss)
    written = ("number", "label", "form", "registers", "domains")
    others = {name: fact for name, fact in facts.sense_facts(sense).items() if name not in written}
    yield from _typed("note", others)
    yield from _typed("note", {f"field.{name}": value for name, value in sense.fields.items()})
    for language, translations in sense.translations.items():
        for translation in translations:
            attributes = {"type": "translationEquivalent", "xml:lang": language}
            yield element("cit", attributes, _form("simple", translation))
    for reference in sense.references:
        yield _reference(reference, edition)
    yield from map(_example, sense.examples)
    for frame in sense.frames:
        yield _frame(sense, frame, edition.language)
    yield from _senses(verb, sense, edition)


def _reference(reference: CrossReference, edition: Edition) -> Element:
    target = f"#{target_id(reference)}" if edition.holds(reference) else None
    ref = element("ref", {"type": "sense", "target": target, "n": reference.number}, reference.form)
    return element("xr", {"type": _RELATIONS[reference.kind]}, ref)


def _frame(sense: Sense, frame: SenseFrame, language: str) -> Element:
    """A frame is a sense without a number, or a related entry if it has an idiom of its own."""
    name = frame_id(sense, frame)
    slots = [_slot(name, slot) for slot in frame.slots]
    parts = [element("gramGrp", {}, _valency(frame), slots), *map(_example, frame.examples)]
    if not frame.idiom or (sense.idiom_kind and frame.idiom == sense.form):
        return element("sense", {"xml:id": name}, parts)
    return _related_entry(name, frame.idiom, parts, language)


def _valency(frame: Frame) -> Iterator[Element]:
    values = facts.frame_facts(frame)
    return _typed("gram", {"valency": values.pop("frame"), **values})


def _slot(frame: str, slot: Slot) -> Element:
    values = {"slot": slot.name, **facts.slot_facts(slot), "supersenses": slot.supersenses}
    values["collocate"] = {filler.lemma: filler.log_dice for filler in slot.fillers}
    identity = {"xml:id": slot_id(frame, slot.name), "type": "slot"}
    return element("gramGrp", identity, _typed("gram", values))


def _example(example: Example) -> Element:
    before, headword, after = facts.around_headword(example)
    source = [
        element("title", {"type": "corpus"}, example.corpus),
        element("title", {"type": "document"}, example.document),
        element("idno", {"type": "occurrence"}, example.occurrence_id),
    ]
    quote = element("quote", {}, before, element("seg", {"type": "headword"}, headword), after)
    attributes = {"type": "example", "subtype": "pinned" if example.pinned else None}
    return element("cit", attributes, quote, element("bibl", {}, source))
