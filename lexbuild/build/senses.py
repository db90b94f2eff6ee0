"""Describe a sense from its occurrences, as the rows that the views read."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Table

from lexbuild.db import tables
from lexbuild.db.sentences import Cited
from lexbuild.languages import Language
from lexbuild.sentence import Occurrence
from lexbuild.valency import Evidence, SenseValency, Use, describe_sense

Row = tuple[Any, ...]
SENSE_TABLES = (
    tables.sense_frame,
    tables.slot,
    tables.slot_type,
    tables.slot_filler,
    tables.example,
)


class Member(NamedTuple):
    """An occurrence that has been given a sense."""

    occurrence: Occurrence
    use: Use
    sampled: bool
    typicality: float


class Description(NamedTuple):
    valency: SenseValency
    rows: dict[str, list[Row]]
    """By table name, without the build id and the sense id that start each row."""

    def telling_fillers(self) -> list[str]:
        """The fillers that say most of the meaning: complements before subjects."""
        scores: dict[str, float] = {}
        for frame in self.valency.frames:
            for slot in frame.slots:
                weight = 0.3 if slot.name == "subj" else 1.0
                for lemma, frequency, log_dice in slot.fillers:
                    scores[lemma] = scores.get(lemma, 0) + weight * frequency * max(log_dice, 1)
        return sorted(scores, key=lambda lemma: (-scores[lemma], lemma))


def describe(
    lemma: str,
    members: Sequence[Member],
    sentences: Mapping[int, Cited],
    language: Language,
    frequencies: Mapping[str, int],
    frequency: int,
) -> Description:
    """`frequencies` counts the corpus's lemmas; `frequency` estimates the sense's own count."""
    cited = [sentences[member.occurrence.sentence_id] for member in members]
    evidence = [
        Evidence(member.use, source.sentence, source[1:], member.typicality, member.sampled)
        for member, source in zip(members, cited, strict=True)
    ]
    supersenses = {
        (member.occurrence.sentence_id, slot.start): slot.supersense
        for member in members
        for slot in member.use.slots
        if slot.supersense
    }
    valency = describe_sense(lemma, evidence, language, frequencies, supersenses, frequency)
    rows: dict[str, list[Row]] = {table.name: [] for table in SENSE_TABLES}
    for table, row in _frame_rows(valency):
        rows[table.name].append(row)
    examples = {rank: frame.examples for rank, frame in enumerate(valency.frames, 1)}
    rows[tables.example.name] = [
        (frame_rank, rank, *members[n].occurrence, cited[n].sentence.text, *cited[n][1:])
        for frame_rank, indexes in (examples or {0: valency.examples}).items()
        for rank, n in enumerate(indexes, 1)
    ]
    return Description(valency, rows)


def _frame_rows(valency: SenseValency) -> Iterator[tuple[Table, Row]]:
    for rank, frame in enumerate(valency.frames, 1):
        counts = (frame.frequency, frame.share)
        facts = (json.dumps(frame.voices), frame.auxiliary, frame.mood)
        yield tables.sense_frame, (rank, frame.idiom, frame.frame, *counts, frame.pattern, *facts)
        for position, slot in enumerate(frame.slots, 1):
            key = (rank, slot.name)
            role = (slot.function, slot.pronominalisation, json.dumps(slot.realisations))
            use = (slot.control, slot.optional, json.dumps(slot.prepositions))
            yield tables.slot, (*key, position, *role, *use)
            yield from ((tables.slot_type, (*key, *share)) for share in slot.supersenses.items())
            yield from ((tables.slot_filler, (*key, *filler)) for filler in slot.fillers)
