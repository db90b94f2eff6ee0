"""OntoLex-Lemon in JSON-LD. The keys are the terms of exports/context.jsonld.

Every node has an IRI: blank nodes cannot be cited, and the OntoLex shapes warn of them.
"""

import json
from collections.abc import Iterator
from typing import Any

from lexbuild.exchange import facts
from lexbuild.exchange.destination import Destination
from lexbuild.exchange.edition import Edition
from lexbuild.exchange.facts import Facts
from lexbuild.exchange.ids import (
    alternant_id,
    entry_id,
    escape,
    frame_id,
    idiom_entry_id,
    noun_sense_id,
    sense_id,
    sense_id_of,
    slot_id,
    target_id,
)
from lexbuild.exchange.seals import BLANK_SEAL
from lexbuild.exchange.sense_fields import further_fields
from lexbuild.model.entry import Entry, Example, Frame, Noun, Sense, SenseFrame, Slot, Verb
from lexbuild.model.noun_senses import noun_senses
from lexbuild.model.subentries import plain_senses
from lexbuild.store.schema import resource

Node = dict[str, Any]

_LEXICON = "lex:lexicon"
_CORPORA = "lex:corpora"
_SAMPLE = "lex:sample"
_TALLIES = ("voices", "realisations", "prepositions")
_RELATIONS = {"synonym": "synonym", "antonym": "antonym", "see also": "seeAlso"}
_ROLES = {
    "subj": "lexinfo:subject",
    "expl": "lexinfo:subject",
    "refl": "lexinfo:reflexiveObject",
    "obj": "lexinfo:directObject",
    "iobj": "lexinfo:indirectObject",
    "attr": "lexinfo:complement",
    "obl": "lexinfo:prepositionalObject",
    "xcomp": "lexinfo:infinitiveClause",
    "ccomp": "lexinfo:sententialClause",
}


def write(edition: Edition, destination: Destination) -> int:
    context = _context(edition)
    with destination.text_file(ending=f'\n],\n"seal": "{BLANK_SEAL}"}}\n') as stream:
        stream.write(f'{{"@context": {json.dumps(context, ensure_ascii=False)},\n"@graph": [')
        separator = "\n"
        for node in _Graph(edition).nodes():
            stream.write(separator + json.dumps(node, ensure_ascii=False))
            separator = ",\n"
    return len(edition.headwords)


def _context(edition: Edition) -> dict[str, Any]:
    context: dict[str, Any] = _packaged("context")["@context"]
    context["lex"] = edition.imprint.base_iri
    for term in ("writtenRep", "label", "gloss", "sentence"):
        context[term]["@language"] = edition.language
    # A further field of senses is a property of ours, unless the packaged context has a better one.
    for field in further_fields():
        context.setdefault(field.name, {"@id": f"lb:{field.name}", "@language": edition.language})
    context["seal"] = None  # Which makes readers of JSON-LD ignore that key.
    return context


def _vocabulary() -> list[Node]:
    """The definitions of our own classes and properties."""
    nodes: list[Node] = _packaged("vocabulary")["@graph"]
    packaged_terms = _packaged("context")["@context"]
    for field in further_fields():
        if field.name not in packaged_terms:
            comment = f"What editors wrote on a sense, under the heading {field.title}."
            nodes.append(_node(f"lb:{field.name}", "owl:DatatypeProperty", {"comment": comment}))
    return nodes


def _packaged(name: str) -> Any:
    return json.loads((resource("exports") / f"{name}.jsonld").read_bytes())


def _node(iri: str, kind: str | list[str], values: Facts) -> Node:
    """Empty values are left out, and each count in a tally becomes a node of its own."""
    node: Node = {"id": iri, "type": kind}
    for term, value in values.items():
        if term in _TALLIES:
            node[term] = [
                _node(f"{iri}.{term}.{escape(name)}", "lb:Tally", {"name": name, "count": count})
                for name, count in value.items()
            ]
        elif value not in (None, "", []):
            node[term] = value
    return node


def _frequency(owner: str, count: int, source: str) -> Node:
    return _node(f"{owner}.frequency", "frac:Frequency", {"value": count, "observedIn": source})


def _details(iri: str, sense: Sense) -> Facts:
    """A sense's parent, references and translations, and the project's own fields."""
    values: Facts = {}
    if sense.parent_id is not None:
        values["subSenseOf"] = f"lex:{sense_id_of(sense.parent_id)}"
    for reference in sense.references:
        values.setdefault(_RELATIONS[reference.kind], []).append(f"lex:{target_id(reference)}")
    values["translation"] = [
        {"@value": translation, "@language": language}
        for language, translations in sense.translations.items()
        for translation in translations
    ]
    values["fields"] = [
        _node(f"{iri}.field.{name}", "lb:Field", {"name": name, "text": value})
        for name, value in sense.fields.items()
    ]
    return values


class _Graph:
    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self.shared: dict[str, Node] = {}

    def nodes(self) -> Iterator[Node]:
        yield self._lexicon()
        for entry in self.edition.entries():
            yield self._entry(entry)
            if isinstance(entry, Verb):
                yield from (self._idiom(entry, one) for one in entry.senses if one.idiom_kind)
        yield from (self.shared[iri] for iri in sorted(self.shared))
        yield from _vocabulary()

    def _named(self, kind: str, name: str) -> str:
        """The IRI of a corpus, supersense or marker, which is described once, at the end."""
        iri = f"lex:{kind.lower()}.{escape(name)}"
        if iri not in self.shared:
            self.shared[iri] = _node(iri, f"lb:{kind}", {"name": name})
        return iri

    def _lexicon(self) -> Node:
        edition = self.edition
        imprint = edition.imprint
        corpora = [self._named("Corpus", name) for name in edition.corpus_names]
        sources = [
            _node(_CORPORA, "lb:Corpus", {"name": "All the corpora", "hasPart": corpora}),
            _node(_SAMPLE, "lb:Corpus", {"name": "The build's sample", "isPartOf": _CORPORA}),
        ]
        licence_term = "license" if imprint.licence_iri else "rights"
        values: Facts = {
            "title": imprint.title,
            "language": edition.language,
            licence_term: imprint.licence,
            "publisher": imprint.publisher,
            "version": edition.version,
            "source": sources,
        }
        return _node(_LEXICON, "lime:Lexicon", values | edition.provenance_texts)

    def _entry(self, entry: Entry) -> Node:
        iri = f"lex:{entry_id(entry)}"
        values = self._heading(iri, entry.lemma, entry) | {
            "counted": _frequency(iri, entry.frequency, _CORPORA),
            "documents": entry.documents,
        }
        values |= self._verb(entry) if isinstance(entry, Verb) else self._noun(iri, entry)
        return _node(iri, "ontolex:LexicalEntry", values)

    def _heading(self, iri: str, form: str, entry: Entry) -> Facts:
        return {
            "entryOf": _LEXICON,
            "language": self.edition.language,
            "partOfSpeech": f"lexinfo:{entry.pos.lower()}",
            "canonicalForm": _node(f"{iri}.lemma", "ontolex:Form", {"writtenRep": form}),
        }

    def _noun(self, iri: str, noun: Noun) -> Facts:
        scores = []
        for inventory, scored in noun.supersenses.items():
            owner = f"{iri}.score.{escape(inventory)}"
            for name, score in scored.items():
                scores.append(self._score(owner, name, {"inventory": inventory, "score": score}))
        senses = []
        for supersense, gloss, examples in noun_senses(noun):
            sense = f"lex:{noun_sense_id(noun, supersense)}"
            values: Facts = {"reference": self._named("Supersense", supersense)}
            values["gloss"] = gloss
            values["attestation"] = self._examples(sense, examples)
            senses.append(_node(sense, "ontolex:LexicalSense", values))
        return {**noun.signature, "supersenses": scores, "sense": senses}

    def _score(self, owner: str, supersense: str, figures: Facts) -> Node:
        values = {"supersense": self._named("Supersense", supersense), **figures}
        return _node(f"{owner}.{escape(supersense)}", "lb:SupersenseScore", values)

    def _verb(self, verb: Verb) -> Facts:
        frames = [self._frame(verb, frame) for frame in verb.frames]
        senses = plain_senses(verb)
        for sense in senses:
            frames += [self._frame(sense, frame) for frame in sense.frames]
        return {"sense": list(map(self._sense, senses)), "synBehavior": frames}

    def _idiom(self, verb: Verb, sense: Sense) -> Node:
        iri = f"lex:{idiom_entry_id(sense)}"
        values = self._heading(iri, sense.form, verb) | {
            "subterm": f"lex:{entry_id(verb)}",
            "sense": [self._sense(sense)],
            "synBehavior": [self._frame(sense, frame) for frame in sense.frames],
        }
        return _node(iri, ["ontolex:LexicalEntry", "ontolex:MultiwordExpression"], values)

    def _sense(self, sense: Sense) -> Node:
        iri = f"lex:{sense_id(sense)}"
        frames = {f"lex:{frame_id(sense, frame)}": frame for frame in sense.frames}
        examples = self._examples(iri, sense.examples)
        submaps = []
        for name, frame in frames.items():
            examples += self._examples(name, frame.examples, illustrates=name)
            arguments = {"ontoCorrespondence": [slot_id(name, slot.name) for slot in frame.slots]}
            submaps.append(_node(f"{name}.map", "synsem:OntoMap", arguments))
        values = {
            "sense_id": sense.id,
            **facts.sense_facts(sense),
            "gloss": sense.gloss,
            **_details(iri, sense),
            "reference": _node(f"{iri}.concept", "skos:Concept", {"label": sense.label}),
            "counted": _frequency(iri, facts.sampled_count(sense), _SAMPLE),
            "hasFrame": list(frames),
            "attestation": examples,
            # OntoLex allows a sense only one map, hence a submap for each frame.
            "mappedBy": _node(f"{iri}.map", "synsem:OntoMap", {"submap": submaps}),
        }
        return _node(iri, "ontolex:LexicalSense", values)

    def _frame(self, owner: Verb | Sense, frame: Frame) -> Node:
        iri = f"lex:{frame_id(owner, frame)}"
        slots = {slot.name: slot for slot in frame.slots} if isinstance(frame, SenseFrame) else {}
        values: Facts = facts.frame_facts(frame) | {"synArg": []}
        if isinstance(frame, SenseFrame) and frame.alternations:
            values["alternation"] = [
                {"alternation_kind": link.kind, "alternant": f"lex:{alternant_id(link)}"}
                for link in frame.alternations
            ]
        for name in frame.frame.split("+"):
            kind, _, marker = name.partition(":")
            argument = slot_id(iri, name)
            about: Facts = {"slot": name}
            if marker:
                about["marker"] = self._named("Marker", marker.replace("_", " "))
            if name in slots:
                about |= self._slot(argument, slots[name])
            values["synArg"].append(_node(argument, "synsem:SyntacticArgument", about))
            if kind in _ROLES:
                values.setdefault(_ROLES[kind], []).append({"id": argument})
        return _node(iri, ["synsem:SyntacticFrame", "lexinfo:VerbFrame"], values)

    def _slot(self, iri: str, slot: Slot) -> Facts:
        types = [
            self._score(f"{iri}.type", name, {"share": share})
            for name, share in slot.supersenses.items()
        ]
        fillers = [
            _node(f"{iri}.filler.{escape(filler.lemma)}", "lb:Filler", vars(filler))
            for filler in slot.fillers
        ]
        return facts.slot_facts(slot) | {"supersenses": types, "fillers": fillers}

    def _examples(self, owner: str, examples: list[Example], **links: str) -> list[Node]:
        nodes = []
        for rank, example in enumerate(examples, 1):
            values = {"sentence": example.sentence, "rank": rank, **facts.example_facts(example)}
            values["observedIn"] = self._named("Corpus", values.pop("corpus"))
            iri = f"{owner}.example.{example.occurrence_id.replace(':', '-')}"
            nodes.append(_node(iri, "frac:Attestation", values | links))
        return nodes
