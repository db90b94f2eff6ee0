"""Tab-separated tables, with a Frictionless descriptor."""

import csv
import json
from collections.abc import Iterator
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import Any

from lexbuild.digests import file_digest
from lexbuild.exchange.destination import Destination
from lexbuild.exchange.edition import Edition
from lexbuild.exchange.ids import alternant_id, entry_id, frame_id
from lexbuild.exchange.revisions import sense_row
from lexbuild.exchange.tsv_tables import describe_table, tsv_tables
from lexbuild.model.entry import Entry, Example, Noun, Sense, SenseFrame, Verb
from lexbuild.model.sentence import Occurrence
from lexbuild.spreadsheets import as_text

_ESCAPE = (
    "A text that begins with =, +, -, @, a tab or a line break, after any number of apostrophes, "
    "has one more apostrophe before it, so that spreadsheets do not run it as a formula."
)

Rows = Iterator[tuple[str, dict[str, Any]]]
"""A table's name and a row's values by column. Values that the table lacks are ignored."""

_WRITTEN_AS_JSON = (bool, dict)


def write(edition: Edition, destination: Destination) -> int:
    with destination.folder("tsv") as folder:
        _write_tables(edition, folder)
        # They tell which tables of a zip were changed, even after it has been packed again.
        checksums = {file.name: file_digest(file) for file in sorted(folder.iterdir())}
        descriptor = _descriptor(edition) | {"checksums": checksums}
        text = json.dumps(descriptor, ensure_ascii=False, indent=2)
        (folder / "datapackage.json").write_bytes(f"{text}\n".encode())
    return len(edition.headwords)


def _write_tables(edition: Edition, folder: Path) -> None:
    columns = {table.name: table.columns for table in tsv_tables(edition)}
    with ExitStack() as files:
        writers = {}
        for name in columns:
            file = (folder / f"{name}.tsv").open("w", encoding="utf-8", newline="")
            writers[name] = csv.writer(files.enter_context(file), "excel-tab", lineterminator="\n")
            writers[name].writerow(columns[name])
        for entry in edition.entries():
            for name, row in _entry_rows(entry, edition):
                writers[name].writerow([_cell(row.get(column)) for column in columns[name]])


def _cell(value: object) -> object:
    if isinstance(value, str):
        return _text_cell(value)
    if isinstance(value, _WRITTEN_AS_JSON):
        return json.dumps(value, ensure_ascii=False)
    return value


@lru_cache(maxsize=1000)  # Most cells repeat an entry's keys, or the name of a supersense.
def _text_cell(text: str) -> str:
    # The writer would leave a lone carriage return unquoted, and readers end the row there.
    return as_text(text.replace("\r\n", "\n").replace("\r", "\n"))


def _entry_rows(entry: Entry, edition: Edition) -> Rows:
    keys = {"lemma": entry.lemma, "entry_id": entry_id(entry)}
    yield "entries", vars(entry) | keys
    rows = _verb_rows(entry) if isinstance(entry, Verb) else _noun_rows(entry)
    for name, row in rows:
        yield name, row | keys
    if isinstance(entry, Verb) and edition.selection.lines:
        for line in edition.tagged_lines(entry):
            occurrence = Occurrence.parse(line.occurrence_id)
            yield "lines", line._asdict() | {"start": occurrence.start, "end": occurrence.end}


def _noun_rows(noun: Noun) -> Rows:
    if noun.signature:
        yield "noun_signatures", {"frequency": noun.frequency, **noun.signature}
    for inventory, scores in noun.supersenses.items():
        for name, score in scores.items():
            yield "noun_supersenses", {"inventory": inventory, "supersense": name, "score": score}
    for name, examples in noun.examples.items():
        yield from _example_rows("noun_examples", {"supersense": name}, examples)
    for name, gloss in noun.glosses.items():
        yield "noun_glosses", {"supersense": name, "gloss": gloss}


def _verb_rows(verb: Verb) -> Rows:
    for verb_frame in verb.frames:
        yield "verb_frames", vars(verb_frame)
    for sense in verb.senses:
        yield "senses", sense_row(sense)
        yield from _example_rows("examples", {"sense_id": sense.id}, sense.examples)
        yield from _reference_rows(sense)
        for frame in sense.frames:
            yield from _frame_rows(sense, frame)


def _reference_rows(sense: Sense) -> Rows:
    for reference in sense.references:
        target = {
            "target_id": reference.sense_id,
            "target_lemma": reference.lemma,
            "target_form": reference.form,
            "target_number": reference.number,
        }
        yield "cross_references", {"sense_id": sense.id, "kind": reference.kind, **target}


def _frame_rows(sense: Sense, frame: SenseFrame) -> Rows:
    keys = vars(frame) | {"sense_id": sense.id, "frame_id": frame_id(sense, frame)}
    yield "frames", keys
    yield from _example_rows("examples", keys, frame.examples)
    for link in frame.alternations:
        yield "alternations", keys | vars(link) | {"other_frame_id": alternant_id(link)}
    for slot in frame.slots:
        row = keys | vars(slot) | {"slot": slot.name}
        yield "slots", row
        for supersense, share in slot.supersenses.items():
            yield "slot_types", row | {"supersense": supersense, "share": share}
        for filler in slot.fillers:
            yield "slot_fillers", row | vars(filler) | {"filler": filler.lemma}


def _example_rows(table: str, keys: dict[str, Any], examples: list[Example]) -> Rows:
    for rank, example in enumerate(examples, 1):
        yield table, keys | vars(example) | {"rank": rank}
        for span in example.arguments:
            words = example.sentence[span.start : span.end]
            place = {"occurrence_id": example.occurrence_id, "text": words}
            yield "arguments", keys | vars(span) | place


def _descriptor(edition: Edition) -> dict[str, Any]:
    imprint = edition.imprint
    licence = {"path": imprint.licence} if imprint.licence_iri else {"name": "other"}
    descriptor: dict[str, Any] = {
        "profile": "tabular-data-package",
        "name": imprint.id,
        "id": imprint.base_iri,
        "title": imprint.title,
        "description": _ESCAPE,
        "version": edition.version,
        "languages": [edition.language],
        "licenses": [licence | {"title": imprint.licence}],
    }
    if imprint.publisher:
        descriptor["contributors"] = [{"title": imprint.publisher, "role": "publisher"}]
    descriptor["sources"] = [{"title": name} for name in edition.corpus_names]
    descriptor["provenance"] = edition.provenance
    descriptor["resources"] = [describe_table(table) for table in tsv_tables(edition)]
    return descriptor
