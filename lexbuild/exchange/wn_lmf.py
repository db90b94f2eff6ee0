"""WN-LMF 1.4, the Global WordNet Association's format. Each sense is a synset of its own."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from lexbuild.errors import LexbuildError
from lexbuild.exchange import facts
from lexbuild.exchange.destination import Destination
from lexbuild.exchange.edition import Edition
from lexbuild.exchange.ids import (
    entry_id,
    frame_name,
    idiom_entry_id,
    noun_sense_id,
    sense_id,
    sense_id_of,
)
from lexbuild.exchange.markup import (
    DECLARATION,
    Attributes,
    element,
    enclosing,
    legible,
    sections,
    write_elements,
)
from lexbuild.model.entry import Entry, Example, Noun, Sense, Verb
from lexbuild.model.headword import NOUN, VERB, Headword
from lexbuild.model.noun_senses import noun_senses
from lexbuild.model.sense_texts import field_text, translations_text
from lexbuild.model.subentries import plain_senses
from lexbuild.store.sense_details import verbs_with_references

_SCHEMAS = "globalwordnet.github.io/schemas"
# Readers tell the version from this exact line.
_DOCTYPE = f'<!DOCTYPE LexicalResource SYSTEM "http://{_SCHEMAS}/WN-LMF-1.4.dtd">\n'
_POS = {VERB: "v", NOUN: "n"}
_RELATIONS = {"synonym": "similar", "antonym": "antonym", "see also": "also"}
_BETWEEN = " | "
_LEFT_OUT = (
    "WN-LMF has no place for slots, alternations, the scores of nouns, or entries without a "
    "sense, so they are left out. Translations and the project's own fields are in the note of "
    "each sense."
)


class _SenseElements(NamedTuple):
    sense: Element
    synset: Element


class _Word(NamedTuple):
    """A headword, or one of a verb's idioms."""

    id: str
    form: str
    pairs: list[_SenseElements]


def write(edition: Edition, destination: Destination) -> int:
    wordnet = _Wordnet(edition)
    written = 0
    with destination.text_file() as stream:
        stream.write(DECLARATION + _DOCTYPE)
        with (
            enclosing(stream, "LexicalResource", {"xmlns:dc": f"https://{_SCHEMAS}/dc/"}),
            enclosing(stream, "Lexicon", _about(edition)),
            sections(stream, 2) as (synsets, behaviours),
        ):
            for entry in edition.entries():
                # A wordnet has no place for a word without a sense.
                words = [word for word in wordnet.words(entry) if word.pairs]
                for word in words:
                    write_elements(stream, [wordnet.entry(word, entry)])
                    write_elements(synsets, [pair.synset for pair in word.pairs])
                if words:
                    written += 1
            write_elements(behaviours, wordnet.behaviours())
        if not written:
            raise LexbuildError("None of these entries has a sense, which WN-LMF requires.")
    destination.notes.append(_LEFT_OUT)
    return written


def _about(edition: Edition) -> Attributes:
    imprint = edition.imprint
    return {
        "id": imprint.id,
        "label": imprint.title,
        "language": edition.language,
        "email": imprint.email,
        "license": imprint.licence,
        "version": edition.version,
        "url": imprint.base_iri,
        "dc:publisher": imprint.publisher or None,
        "dc:description": _LEFT_OUT,
        "note": json.dumps(edition.provenance, ensure_ascii=False),
    }


class _Wordnet:
    """Ids begin with the lexicon's, since wordnets are loaded side by side."""

    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self.prefix = edition.imprint.id
        self.references = _references_both_ways(edition)
        self.frames: dict[str, str] = {}

    def entry(self, word: _Word, entry: Entry) -> Element:
        lemma = element("Lemma", {"writtenForm": word.form, "partOfSpeech": _POS[entry.pos]})
        senses = [pair.sense for pair in word.pairs]
        return element("LexicalEntry", {"id": f"{self.prefix}-{word.id}"}, lemma, senses)

    def words(self, entry: Entry) -> Iterator[_Word]:
        if isinstance(entry, Noun):
            yield _Word(entry_id(entry), entry.lemma, list(self._noun_senses(entry)))
            return
        yield _Word(entry_id(entry), entry.lemma, list(self._senses(entry, plain_senses(entry))))
        for sense in entry.senses:
            if sense.idiom_kind:
                yield _Word(idiom_entry_id(sense), sense.form, list(self._senses(entry, [sense])))

    def _senses(self, verb: Verb, senses: list[Sense]) -> Iterator[_SenseElements]:
        for found in senses:
            sense, synset = self._pair(verb, sense_id(found))
            frames = {
                f"{self.prefix}-frame.{frame_name(frame.frame)}": frame.frame
                for frame in found.frames
            }
            self.frames |= frames
            if frames:
                sense.set("subcat", " ".join(frames))
            for name, text in self._descriptions(found).items():
                if text:
                    sense.set(name, legible(text))
            sense.extend(self._relations(found))
            sense.extend(_examples(facts.all_examples(found)))
            sense.append(element("Count", {}, str(facts.sampled_count(found))))
            synset.extend(_definition(found.gloss, found.gloss_source))
            yield _SenseElements(sense, synset)

    def _descriptions(self, sense: Sense) -> dict[str, str | None]:
        """By attribute. What has no attribute of its own goes into the note."""
        remarks = [f"number: {sense.number}", f"form: {sense.form}"]
        if sense.idiom_kind:
            remarks.append(f"kind: {sense.idiom_kind}")
        for name, value in sense.fields.items():
            remarks.append(f"{name}: {field_text(value)}")
        for language, translations in sense.translations.items():
            remarks.append(f"in {language}: {translations_text(translations)}")
        for reference in sense.references:
            if not self.edition.holds(reference):
                remarks.append(f"{reference.kind}: {reference.form} {reference.number}")
        return {
            "dc:title": sense.label,
            "status": sense.status,
            "confidenceScore": str(sense.confidence),
            "dc:type": ", ".join(sense.registers),
            "dc:subject": ", ".join(sense.domains),
            "dc:identifier": sense.outside_id,
            "dc:description": _BETWEEN.join(frame.pattern for frame in sense.frames),
            "note": _BETWEEN.join(remarks),
        }

    def _relations(self, sense: Sense) -> Iterator[Element]:
        if sense.parent_id is not None:
            yield self._relation("other", sense.parent_id, meaning="sub-sense of")
        for target, kind in sorted(self.references[sense.id]):
            yield self._relation(_RELATIONS[kind], target, meaning=kind)

    def _relation(self, relation: str, target: int, meaning: str) -> Element:
        name = f"{self.prefix}-{sense_id_of(target)}"
        return element("SenseRelation", {"relType": relation, "target": name, "dc:type": meaning})

    def _noun_senses(self, noun: Noun) -> Iterator[_SenseElements]:
        for supersense, gloss, examples in noun_senses(noun):
            sense, synset = self._pair(noun, noun_sense_id(noun, supersense))
            sense.extend(_examples(examples))
            synset.set("lexfile", legible(f"noun.{supersense}"))
            synset.extend(_definition(gloss))
            yield _SenseElements(sense, synset)

    def behaviours(self) -> Iterator[Element]:
        for name, frame in sorted(self.frames.items()):
            yield element("SyntacticBehaviour", {"id": name, "subcategorizationFrame": frame})

    def _pair(self, entry: Entry, name: str) -> _SenseElements:
        sense = f"{self.prefix}-{name}"
        synset = {"id": f"{sense}.synset", "ili": "", "partOfSpeech": _POS[entry.pos]}
        return _SenseElements(
            sense=element("Sense", {"id": sense, "synset": synset["id"]}),
            synset=element("Synset", synset | {"members": sense}),
        )


def _references_both_ways(edition: Edition) -> dict[int, set[tuple[int, str]]]:
    """Targets and kinds, by sense id. In a wordnet, synonyms and antonyms point to each other."""
    lemmas = verbs_with_references(edition.connection)
    headwords = [Headword(lemma, VERB) for lemma in sorted(lemmas)]
    exported = set(edition.headwords)
    references = defaultdict(set)
    for verb in edition.entries([headword for headword in headwords if headword in exported]):
        assert isinstance(verb, Verb)
        for sense in verb.senses:
            for reference in filter(edition.holds, sense.references):
                references[sense.id].add((reference.sense_id, reference.kind))
                if reference.kind != "see also":
                    references[reference.sense_id].add((sense.id, reference.kind))
    return references


def _definition(gloss: str | None, source: str | None = None) -> list[Element]:
    return [element("Definition", {"dc:source": source}, gloss)] if gloss else []


def _examples(examples: list[Example]) -> list[Element]:
    elements = []
    for example in examples:
        status = "pinned" if example.pinned else None
        attributes = {"dc:source": facts.citation(example), "status": status}
        elements.append(element("Example", attributes, example.sentence))
    return elements
