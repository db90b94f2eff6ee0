"""Write drafted entries into the tables that the views read.

Columns have the names of the records' fields, so a new field needs only its column.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Table

from lexbuild.model.drafts import NounDraft, VerbDraft
from lexbuild.model.entry import Entry, Example, Noun, Sense, SenseFrame
from lexbuild.model.headword import NOUN, VERB, Headword
from lexbuild.model.sentence import Occurrence, search_key
from lexbuild.model.supersenses import Scores
from lexbuild.store import tables
from lexbuild.store.statements import Row, copy_named, execute, read_column

_UNDER_NO_FRAME = 0
"""The frame rank of an example that stands directly under its sense."""
_PARTS_OF_A_SENSE = ("sense_frame", "slot", "slot_type", "slot_filler", "example")
_PARTS_OF_A_VERB = ("verb_sense", "verb_frame", "curated_use", "lineage")


def write_verbs(connection: Connection, build_id: int, drafts: Iterable[VerbDraft]) -> None:
    """Add verbs that the build does not have yet."""
    rows = _Rows(build_id)
    for draft in drafts:
        rows.add_verb(draft)
    rows.write(connection)


def write_nouns(connection: Connection, build_id: int, drafts: Iterable[NounDraft]) -> None:
    """Add nouns that the build does not have yet."""
    rows = _Rows(build_id)
    for draft in drafts:
        if draft.entry is not None:
            rows.add_entry(draft.entry, draft.hidden, draft.scores)
    rows.write(connection)


def replace_verb(connection: Connection, build_id: int, draft: VerbDraft) -> None:
    of_the_verb = "build_id = %(build)s AND lemma = %(lemma)s"
    of_its_senses = "build_id = %(build)s AND sense_id = ANY(%(senses)s::int[])"
    query = f"SELECT sense_id FROM lexbuild.verb_sense WHERE {of_the_verb}"
    senses = read_column(connection, query, build=build_id, lemma=draft.lemma)
    for table in _PARTS_OF_A_SENSE:
        statement = f"DELETE FROM lexbuild.{table} WHERE {of_its_senses}"
        execute(connection, statement, build=build_id, senses=senses)
    for table in _PARTS_OF_A_VERB:
        statement = f"DELETE FROM lexbuild.{table} WHERE {of_the_verb}"
        execute(connection, statement, build=build_id, lemma=draft.lemma)
    _delete_entry(connection, build_id, Headword(draft.lemma, VERB))
    write_verbs(connection, build_id, [draft])


def replace_noun(connection: Connection, build_id: int, draft: NounDraft) -> None:
    _delete_entry(connection, build_id, Headword(draft.lemma, NOUN))
    write_nouns(connection, build_id, [draft])


def write_induced_labels(connection: Connection, build_id: int, labels: Mapping[int, str]) -> None:
    """Label a new build's senses, by id, and keep each label and confidence for later drafts."""
    statement = """
        WITH labelled AS (
            UPDATE lexbuild.verb_sense sense SET label = given.label
            FROM unnest(%(ids)s::int[], %(labels)s::text[]) AS given (sense_id, label)
            WHERE sense.build_id = %(build)s AND sense.sense_id = given.sense_id
            RETURNING sense.*)
        INSERT INTO lexbuild.induced_sense (build_id, sense_id, lemma, label, confidence)
        SELECT build_id, sense_id, lemma, label, confidence FROM labelled"""
    execute(connection, statement, build=build_id, ids=list(labels), labels=list(labels.values()))


def write_similar_senses(
    connection: Connection, build_id: int, similarities: Mapping[int, Mapping[int, float]]
) -> None:
    """`similarities` has, by sense id, how like that sense some senses of other verbs are."""
    rows = (
        {"build_id": build_id, "sense_id": sense, "similar_id": other, "similarity": similarity}
        for sense, others in similarities.items()
        for other, similarity in others.items()
    )
    copy_named(connection, tables.similar_sense, rows)


def _delete_entry(connection: Connection, build_id: int, headword: Headword) -> None:
    statement = """DELETE FROM lexbuild.entry
                   WHERE build_id = %(build)s AND lemma = %(lemma)s AND pos = %(pos)s"""
    execute(connection, statement, build=build_id, lemma=headword.lemma, pos=headword.pos)


class _Rows:
    """Gathers the rows of many entries, so that each table is written once."""

    def __init__(self, build_id: int) -> None:
        self.build_id = build_id
        self.by_table: dict[Table, list[Row]] = defaultdict(list)

    def write(self, connection: Connection) -> None:
        for table, rows in self.by_table.items():
            copy_named(connection, table, rows)

    def add_entry(self, entry: Entry, hidden: bool, scores: Scores | None = None) -> None:
        glosses = entry.glosses if isinstance(entry, Noun) else None
        self._add(
            tables.entry,
            vars(entry),
            search_key=search_key(entry.lemma),
            hidden=hidden,
            supersenses=scores or None,
            glosses=glosses or None,
        )

    def add_verb(self, draft: VerbDraft) -> None:
        lemma = draft.lemma
        for line in draft.curated_lines:
            self._add(tables.curated_use, line._asdict(), lemma=lemma, **_span(line.occurrence))
        for succession in draft.successions:
            self._add(tables.lineage, succession._asdict(), lemma=lemma)
        if draft.entry is None:
            return
        self.add_entry(draft.entry, draft.hidden)
        for rank, frame in enumerate([*draft.entry.frames, *draft.rejected_frames], 1):
            self._add(tables.verb_frame, vars(frame), lemma=lemma, rank=rank)
        for sense in draft.entry.senses:
            self._add_sense(lemma, sense, borderline=draft.borderline.get(sense.id, 0))

    def _add_sense(self, lemma: str, sense: Sense, borderline: int) -> None:
        references = [{"kind": one.kind, "sense_id": one.sense_id} for one in sense.references]
        self._add(
            tables.verb_sense,
            vars(sense),
            sense_id=sense.id,
            lemma=lemma,
            borderline=borderline,
            cross_references=references,
        )
        self._add_examples(sense.id, _UNDER_NO_FRAME, sense.examples)
        for rank, frame in enumerate(sense.frames, 1):
            fields = vars(frame) | {"alternations": [vars(one) for one in frame.alternations]}
            self._add(tables.sense_frame, fields, sense_id=sense.id, rank=rank)
            self._add_slots(sense.id, rank, frame)
            self._add_examples(sense.id, rank, frame.examples)

    def _add_slots(self, sense_id: int, frame_rank: int, frame: SenseFrame) -> None:
        for position, slot in enumerate(frame.slots, 1):
            key = {"sense_id": sense_id, "frame_rank": frame_rank, "slot": slot.name}
            self._add(tables.slot, vars(slot), position=position, **key)
            for supersense, share in slot.supersenses.items():
                self._add(tables.slot_type, key, supersense=supersense, share=share)
            for filler in slot.fillers:
                self._add(tables.slot_filler, vars(filler), filler=filler.lemma, **key)

    def _add_examples(self, sense_id: int, frame_rank: int, examples: Sequence[Example]) -> None:
        for rank, example in enumerate(examples, 1):
            occurrence = Occurrence.parse(example.occurrence_id)
            self._add(
                tables.example,
                vars(example),
                sense_id=sense_id,
                frame_rank=frame_rank,
                rank=rank,
                arguments=[vars(span) for span in example.arguments],
                shift=occurrence.start - example.start,
                **_span(occurrence),
            )

    def _add(self, table: Table, fields: Mapping[str, Any], /, **columns: Any) -> None:
        self.by_table[table].append({**fields, **columns, "build_id": self.build_id})


def _span(occurrence: Occurrence) -> Row:
    return {
        "sentence_id": occurrence.sentence_id,
        "span_start": occurrence.start,
        "span_end": occurrence.end,
    }
