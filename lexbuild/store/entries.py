"""Read whole entries from the public views.

The views' columns have the names of the records' fields, so a new field needs only its column.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import Connection

from lexbuild.model.entry import (
    Alternation,
    ArgumentSpan,
    CrossReference,
    Entry,
    Example,
    Filler,
    Noun,
    Sense,
    SenseFrame,
    Slot,
    Verb,
    VerbFrame,
)
from lexbuild.model.headword import VERB, Headword
from lexbuild.model.sentence import Occurrence
from lexbuild.model.supersenses import GROUPS
from lexbuild.store.statements import Row, read_column, read_record, read_records, read_rows

DICTIONARY_ORDER = 'search_key COLLATE "C", lemma COLLATE "C", pos DESC'
"""Whatever the database's locale, and with a verb before the noun of the same spelling."""


def _columns(record: Any, but: Iterable[str] = ()) -> str:
    """The columns for a record's fields, less those that are filled otherwise."""
    return ", ".join(field.name for field in fields(record) if field.name not in but)


ENTRY_COLUMNS = _columns(Verb, but=("senses", "frames"))
_SENSE = _columns(Sense, but=("id", "frames", "examples", "references"))
_SENSE_FRAME = _columns(SenseFrame, but=("slots", "examples", "corrected", "alternations"))
_VERB_FRAME = _columns(VerbFrame, but=("idiom", "idiom_kind", "accepted", "reason"))
_SLOT = _columns(Slot, but=("name", "supersenses", "fillers"))
_EXAMPLE = _columns(Example, but=("start", "end"))
_SIGNATURE = [group.lower() for group in GROUPS]

_FrameKey = tuple[int, int]
"""A sense's id and a frame's rank."""


def read_entries(connection: Connection, lemmas: Sequence[str]) -> list[Entry]:
    """The verbs and nouns that have these lemmas, in dictionary order."""
    reader = _Reader(connection, list(lemmas))
    rows = reader.rows("entry", ENTRY_COLUMNS, order=DICTIONARY_ORDER)
    entries = [make_entry(**row) for row in rows]
    verbs = {entry.lemma: entry for entry in entries if isinstance(entry, Verb)}
    nouns = {entry.lemma: entry for entry in entries if isinstance(entry, Noun)}
    if verbs:
        reader.fill_verbs(verbs)
    if nouns:
        reader.fill_nouns(nouns)
    return entries


def read_entry(connection: Connection, headword: Headword) -> Entry | None:
    for entry in read_entries(connection, [headword.lemma]):
        if entry.pos == headword.pos:
            return entry
    return None


def read_outline(connection: Connection, headword: Headword) -> Entry | None:
    """An entry with its senses, but without frames, examples or scores. It is quick to read."""
    query = f"""SELECT {ENTRY_COLUMNS} FROM lexicon.entry
                WHERE (lemma, pos) = (%(lemma)s, %(pos)s)"""
    entry = read_record(connection, make_entry, query, **headword._asdict())
    if isinstance(entry, Verb):
        _Reader(connection, [entry.lemma]).add_senses({entry.lemma: entry})
    return entry


def read_senses(connection: Connection, ids: Iterable[int]) -> dict[int, Sense]:
    """Senses of any verbs, by id, without their frames and examples."""
    query = f"""SELECT sense_id AS id, {_SENSE} FROM lexicon.verb_sense
                WHERE sense_id = ANY(%(ids)s::int[])"""
    return {sense.id: sense for sense in read_records(connection, Sense, query, ids=list(ids))}


def read_senses_by_verb(connection: Connection, lemmas: Iterable[str]) -> dict[str, list[Sense]]:
    """Each verb's senses in order, without their frames and examples."""
    verbs = {lemma: Verb(lemma, frequency=0, documents=0) for lemma in lemmas}
    if verbs:
        _Reader(connection, list(verbs)).add_senses(verbs)
    return {lemma: verb.senses for lemma, verb in verbs.items()}


def read_rejected_frames(connection: Connection, lemma: str) -> list[VerbFrame]:
    """The frames that the plain verb shows but that are not its valency, the commonest first."""
    query = """SELECT frame, frequency, false AS accepted, reason FROM lexicon.rejected_frame
               WHERE lemma = %(lemma)s AND idiom IS NULL ORDER BY frequency DESC, frame"""
    return read_records(connection, VerbFrame, query, lemma=lemma)


def find_hidden_entry(connection: Connection, headword: Headword) -> Entry | None:
    """An entry that an editor has hidden, without its parts."""
    query = f"""SELECT {ENTRY_COLUMNS} FROM lexbuild.entry
                WHERE build_id = (SELECT id FROM lexbuild.published) AND hidden
                  AND (lemma, pos) = (%(lemma)s, %(pos)s)"""
    return read_record(connection, make_entry, query, **headword._asdict())


def make_entry(pos: str, **columns: Any) -> Entry:
    """An entry without its parts, from a row of `ENTRY_COLUMNS`."""
    return Verb(**columns) if pos == VERB else Noun(**columns)


class _Reader:
    """Reads each view once for all the lemmas, and adds its rows to the records they belong in."""

    def __init__(self, connection: Connection, lemmas: list[str]) -> None:
        self.connection = connection
        self.lemmas = lemmas

    def rows(self, view: str, columns: str, order: str) -> list[Row]:
        query = (
            f"SELECT {columns} FROM lexicon.{view} WHERE lemma = ANY(%(lemmas)s) ORDER BY {order}"
        )
        return read_rows(self.connection, query, lemmas=self.lemmas)

    def fill_verbs(self, verbs: Mapping[str, Verb]) -> None:
        self._add_verb_frames(verbs)
        senses = self.add_senses(verbs)
        frames = self._add_sense_frames(senses)
        self._add_frame_corrections(frames)
        self._add_slots(frames)
        self._add_examples(senses, frames)
        self._add_references(senses)

    def fill_nouns(self, nouns: Mapping[str, Noun]) -> None:
        for row in self.rows("noun_signature", f"lemma, {', '.join(_SIGNATURE)}", order="lemma"):
            signature = nouns[row["lemma"]].signature
            signature.update({name: row[name] for name in _SIGNATURE if row[name] is not None})

        # Scores are most of a lexicon's rows, so they come a whole inventory to a row.
        query = """
            SELECT lemma, inventory, array_agg(supersense ORDER BY score DESC, supersense) AS names,
                   array_agg(score ORDER BY score DESC, supersense) AS scores
            FROM lexicon.noun_supersense WHERE lemma = ANY(%(lemmas)s)
            GROUP BY lemma, inventory ORDER BY inventory"""
        for row in read_rows(self.connection, query, lemmas=self.lemmas):
            scores = dict(zip(row["names"], row["scores"], strict=True))
            nouns[row["lemma"]].supersenses[row["inventory"]] = scores

        columns = "lemma, supersense, sentence, occurrence_id, corpus, document"
        for row in self.rows("noun_example", columns, order="rank"):
            examples = nouns[row.pop("lemma")].examples.setdefault(row.pop("supersense"), [])
            occurrence = Occurrence.parse(row["occurrence_id"])
            examples.append(Example(start=occurrence.start, end=occurrence.end, **row))

        for row in self.rows("noun_gloss", "lemma, supersense, gloss", 'supersense COLLATE "C"'):
            nouns[row["lemma"]].glosses[row["supersense"]] = row["gloss"]

    def _add_verb_frames(self, verbs: Mapping[str, Verb]) -> None:
        order = 'frequency DESC, frame COLLATE "C"'
        plain = self.rows("verb_frame", f"lemma, {_VERB_FRAME}", order)
        columns = f"lemma, idiom, kind AS idiom_kind, {_VERB_FRAME}"
        of_idioms = self.rows("idiom_frame", columns, f'{order}, idiom COLLATE "C"')
        for row in [*plain, *of_idioms]:
            verb = verbs[row.pop("lemma")]
            verb.frames.append(VerbFrame(**row))

    def add_senses(self, verbs: Mapping[str, Verb]) -> dict[int, Sense]:
        senses = {}
        for row in self.rows("verb_sense", f"lemma, sense_id AS id, {_SENSE}", order="rank"):
            verb = verbs[row.pop("lemma")]
            sense = Sense(**row)
            verb.senses.append(sense)
            senses[sense.id] = sense
        return senses

    def _add_references(self, senses: Mapping[int, Sense]) -> None:
        columns = """sense_id AS owner, kind, target_id AS sense_id, target_lemma AS lemma,
                     target_form AS form, target_number AS number"""
        order = """kind <> 'synonym', kind, lexicon.search_key(target_lemma) COLLATE "C",
                   target_number, target_id"""
        for row in self.rows("cross_reference", columns, order):
            owner = senses[row.pop("owner")]
            owner.references.append(CrossReference(**row))

    def _add_sense_frames(self, senses: Mapping[int, Sense]) -> dict[_FrameKey, SenseFrame]:
        frames = {}
        for row in self.rows("sense_frame", f"sense_id, frame_rank, {_SENSE_FRAME}", "frame_rank"):
            sense_id, rank = row.pop("sense_id"), row.pop("frame_rank")
            frame = SenseFrame(**row)
            senses[sense_id].frames.append(frame)
            frames[sense_id, rank] = frame
        return frames

    def _add_frame_corrections(self, frames: Mapping[_FrameKey, SenseFrame]) -> None:
        for row in self.rows("corrected_frame", "sense_id, frame_rank, corrected", "sense_id"):
            frames[row["sense_id"], row["frame_rank"]].corrected.extend(row["corrected"])

        columns = f"sense_id, frame_rank, {_columns(Alternation)}"
        order = 'other_sense_id, other_frame COLLATE "C", other_idiom COLLATE "C" NULLS FIRST'
        for row in self.rows("alternation", columns, order):
            frame = frames[row.pop("sense_id"), row.pop("frame_rank")]
            frame.alternations.append(Alternation(**row))

    def _add_slots(self, frames: Mapping[_FrameKey, SenseFrame]) -> None:
        slots = {}
        for row in self.rows("slot", f"sense_id, frame_rank, slot AS name, {_SLOT}", "position"):
            sense_id, rank = row.pop("sense_id"), row.pop("frame_rank")
            slot = Slot(**row)
            frames[sense_id, rank].slots.append(slot)
            slots[sense_id, rank, slot.name] = slot

        columns = "sense_id, frame_rank, slot, supersense, share"
        for row in self.rows("slot_type", columns, order="share DESC, supersense"):
            slot = slots[row["sense_id"], row["frame_rank"], row["slot"]]
            slot.supersenses[row["supersense"]] = row["share"]

        columns = "sense_id, frame_rank, slot, filler, frequency, log_dice"
        for row in self.rows("slot_filler", columns, order='log_dice DESC, filler COLLATE "C"'):
            slot = slots[row["sense_id"], row["frame_rank"], row["slot"]]
            slot.fillers.append(Filler(row["filler"], row["frequency"], row["log_dice"]))

    def _add_examples(
        self, senses: Mapping[int, Sense], frames: Mapping[_FrameKey, SenseFrame]
    ) -> None:
        columns = f"sense_id, frame_rank, keyword_start AS start, keyword_end AS end, {_EXAMPLE}"
        for row in self.rows("example", columns, order="rank"):
            sense_id, rank = row.pop("sense_id"), row.pop("frame_rank")
            owner = frames.get((sense_id, rank)) or senses[sense_id]
            arguments = tuple(ArgumentSpan(**span) for span in row.pop("arguments"))
            owner.examples.append(Example(arguments=arguments, **row))


def read_frame_names(connection: Connection, lemma: str) -> list[str]:
    """A verb's accepted frames, the commonest first."""
    query = "SELECT frame FROM lexicon.verb_frame WHERE lemma = %(lemma)s ORDER BY frequency DESC"
    return read_column(connection, query, lemma=lemma)
