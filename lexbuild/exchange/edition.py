"""What every format writes: the chosen entries of one snapshot, and where they come from."""

import json
from collections.abc import Container, Iterable, Iterator
from dataclasses import asdict, replace
from datetime import UTC
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.exchange.facts import all_examples
from lexbuild.exchange.imprint import Imprint
from lexbuild.exchange.selection import Selection
from lexbuild.exchange.sense_fields import FIELD_PREFIX, TRANSLATION_PREFIX
from lexbuild.model.entry import CrossReference, Entry, Example, Noun, Sense, Verb
from lexbuild.model.headword import VERB, Headword
from lexbuild.model.sense_numbers import number_senses
from lexbuild.model.sentence import Occurrence
from lexbuild.model.subentries import idiom_ids
from lexbuild.own_fields import OwnField
from lexbuild.store.builds import require_published
from lexbuild.store.entries import read_entries, read_senses_by_verb
from lexbuild.store.exchange import (
    TaggedLine,
    build_sources,
    filter_headwords,
    has_example_from,
    lexicon_id,
    read_tagged_lines,
)
from lexbuild.store.quoting import sentences_in, unquoted_corpora
from lexbuild.store.sense_details import field_names_in_use, translation_languages
from lexbuild.store.state import read_state

_BATCH = 200

Quoted = TypeVar("Quoted", Example, TaggedLine)


class Edition:
    """The connection must be a snapshot, since the entries are read in many queries."""

    def __init__(
        self,
        connection: Connection,
        imprint: Imprint,
        selection: Selection,
        own_fields: dict[str, OwnField],
    ) -> None:
        self.own_fields = own_fields
        self._references_to_drafts: set[tuple[int, int]] = set()
        self.connection = connection
        self.lexicon_id = lexicon_id(connection)
        # JSON-LD 1.1 takes an IRI for a prefix only if it ends in a delimiter, such as #.
        self.imprint = replace(imprint, base_iri=imprint.base_iri or f"{self.lexicon_id.urn}#")
        self.state = read_state(connection)
        self.build = require_published(connection)
        self.language = self.build.language

        sources = build_sources(connection, self.build.id)
        self.built_at = sources.finished_at.astimezone(UTC)
        self.corpora = sources.corpora
        self.corpus_names: list[str] = [corpus["name"] for corpus in self.corpora]

        self._require_corpora(selection.unquoted_corpora)
        # No filter or profile can allow what a corpus itself forbids.
        unquoted = {*selection.unquoted_corpora, *unquoted_corpora(connection)}
        self.selection = replace(selection, unquoted_corpora=tuple(sorted(unquoted)))
        self.headwords = filter_headwords(
            connection,
            pos=selection.pos,
            min_frequency=selection.min_frequency,
            lemmas=selection.lemmas,
            approved_only=selection.approved_only,
        )

    @property
    def version(self) -> str:
        if self.state.release:
            return self.state.release.name
        return f"{self.state.build_id}.{self.state.last_decision_id}"

    @property
    def provenance(self) -> dict[str, Any]:
        """It has no time of export, so that one state gives the same bytes."""
        facts = {
            "generator": "lexbuild",
            "lexicon_id": str(self.lexicon_id),
            "build": self.state.build_id,
            "built_at": self.built_at.isoformat(timespec="seconds"),
            "decision": self.state.last_decision_id,
        }
        if self.state.release:
            facts["release"] = self.state.release.name
        return facts | {
            "corpora": self.corpora,
            "encoder": _public(self.build.encoder),
            "settings": {key: _public(value) for key, value in self.build.settings.items()},
            "filters": asdict(self.selection),
            "base_iri": self.imprint.base_iri,
        }

    @property
    def provenance_texts(self) -> dict[str, str]:
        """For formats that have only names and values. What has parts is JSON."""
        return {
            name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            for name, value in self.provenance.items()
        }

    @property
    def missing_lemmas(self) -> list[str]:
        found = {headword.lemma for headword in self.headwords}
        return [lemma for lemma in self.selection.lemmas or () if lemma not in found]

    @property
    def notes(self) -> list[str]:
        """What the filters have taken out of the entries that were read, unasked."""
        if not self._references_to_drafts:
            return []
        count = len(self._references_to_drafts)
        return [f"References to senses that are not approved were left out: {count:,}."]

    @cached_property
    def detail_columns(self) -> list[str]:
        """The columns of a senses table for the project's own fields, and for translations."""
        names = dict.fromkeys([*self.own_fields, *field_names_in_use(self.connection)])
        columns = [FIELD_PREFIX + name for name in names]
        return columns + [
            TRANSLATION_PREFIX + code for code in translation_languages(self.connection)
        ]

    @cached_property
    def _verb_lemmas(self) -> set[str]:
        return {headword.lemma for headword in self.headwords if headword.pos == VERB}

    def holds(self, reference: CrossReference) -> bool:
        """Whether a reference's target is in the export too."""
        return reference.lemma in self._verb_lemmas

    def tagged_lines(self, verb: Verb) -> list[TaggedLine]:
        """The lines of a verb's exported senses. A sentence that may not be quoted is empty."""
        senses = {sense.id for sense in verb.senses}
        lines = read_tagged_lines(self.connection, verb.lemma)
        lines = [line for line in lines if line.sense_id in senses]
        withheld = self._withheld(lines)
        return [line._replace(sentence="") if line in withheld else line for line in lines]

    def entries(self, headwords: list[Headword] | None = None) -> Iterator[Entry]:
        """In dictionary order, with only a batch in memory at a time."""
        headwords = self.headwords if headwords is None else headwords
        for start in range(0, len(headwords), _BATCH):
            batch = set(headwords[start : start + _BATCH])
            found = read_entries(self.connection, [headword.lemma for headword in batch])
            entries = [entry for entry in found if entry.headword in batch]
            withheld = self._withheld(one for entry in entries for one in _examples_of(entry))
            numbers = self._numbers_of_targets(entries)
            for entry in entries:
                if isinstance(entry, Verb):
                    yield self._verb(entry, withheld, numbers)
                else:
                    yield _noun_without(withheld, entry)

    def _require_corpora(self, names: tuple[str, ...]) -> None:
        """A misspelt name would publish the very sentences that it was meant to hold back."""
        for name in names:
            # An example that an editor pinned outlives its corpus.
            if name not in self.corpus_names and not has_example_from(self.connection, name):
                known = ", ".join(self.corpus_names)
                raise LexbuildError(
                    f"The build has no corpus named {name!r}. Its corpora are: {known}."
                )

    def _verb(self, verb: Verb, withheld: set[Example], target_numbers: dict[int, str]) -> Verb:
        numbers = self._numbers(verb.senses)
        senses = [
            replace(
                _linked_within(numbers, _sense_without(withheld, sense)),
                number=numbers[sense.id],
                parent_id=sense.parent_id if sense.parent_id in numbers else None,
                references=self._references(sense, target_numbers),
            )
            for sense in verb.senses
            if sense.id in numbers
        ]
        frames = verb.frames
        if self.selection.approved_only:
            used = {frame.key for sense in senses for frame in sense.frames}
            frames = [frame for frame in frames if frame.key in used]
        return replace(verb, senses=senses, frames=frames)

    def _numbers(self, senses: list[Sense]) -> dict[int, str]:
        """Those of a verb's exported senses. The others leave no gap."""
        parents = {one.id: one.parent_id for one in senses if self._is_wanted(one)}
        return number_senses(parents, idiom_ids(senses))

    def _numbers_of_targets(self, entries: list[Entry]) -> dict[int, str]:
        senses = [sense for entry in entries if isinstance(entry, Verb) for sense in entry.senses]
        lemmas = {reference.lemma for sense in senses for reference in sense.references}
        numbers: dict[int, str] = {}
        for senses_of_verb in read_senses_by_verb(self.connection, lemmas).values():
            numbers |= self._numbers(senses_of_verb)
        return numbers

    def _references(self, sense: Sense, target_numbers: dict[int, str]) -> list[CrossReference]:
        kept = []
        for reference in sense.references:
            if reference.sense_id in target_numbers:
                kept.append(replace(reference, number=target_numbers[reference.sense_id]))
            else:
                self._references_to_drafts.add((sense.id, reference.sense_id))
        return kept

    def _is_wanted(self, sense: Sense) -> bool:
        if self.selection.approved_only:
            return sense.status == "approved"
        return sense.status != "rejected"

    def _withheld(self, quoted: Iterable[Quoted]) -> set[Quoted]:
        examples = set(quoted)
        if not self.selection.examples:
            return examples
        unquoted = self.selection.unquoted_corpora
        if not unquoted:
            return set()
        # An example is credited to one corpus, but its sentence may be in others too.
        sentences = sentences_in(self.connection, unquoted, map(_sentence_id, examples))
        return {
            example
            for example in examples
            if example.corpus in unquoted or _sentence_id(example) in sentences
        }


def _examples_of(entry: Entry) -> list[Example]:
    if isinstance(entry, Verb):
        return [example for sense in entry.senses for example in all_examples(sense)]
    return [example for examples in entry.examples.values() for example in examples]


def _sentence_id(example: Example | TaggedLine) -> int:
    occurrence = Occurrence.from_id(example.occurrence_id)
    assert occurrence is not None
    return occurrence.sentence_id


def _linked_within(exported: Container[int], sense: Sense) -> Sense:
    """Without the alternations that lead to senses which the export leaves out."""
    frames = []
    for frame in sense.frames:
        links = [link for link in frame.alternations if link.other_sense_id in exported]
        frames.append(replace(frame, alternations=links))
    return replace(sense, frames=frames)


def _sense_without(withheld: set[Example], sense: Sense) -> Sense:
    frames = [replace(frame, examples=_without(withheld, frame.examples)) for frame in sense.frames]
    return replace(sense, frames=frames, examples=_without(withheld, sense.examples))


def _noun_without(withheld: set[Example], noun: Noun) -> Noun:
    examples = {name: _without(withheld, found) for name, found in noun.examples.items()}
    return replace(noun, examples=examples)


def _without(withheld: set[Example], examples: list[Example]) -> list[Example]:
    return [example for example in examples if example not in withheld]


def _public(setting: object) -> object:
    """The folders of the user's machine are nobody else's business."""
    return Path(setting).name if isinstance(setting, str) and setting.startswith("/") else setting
