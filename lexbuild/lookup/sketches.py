"""Rank the words that go with a verb or a noun, and set two such sketches side by side."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.lookup.entries import look_up
from lexbuild.model.association import log_dice
from lexbuild.model.collocates import IDIOM
from lexbuild.model.entry import Entry, Verb
from lexbuild.model.headword import HEADWORD_POS, NOUN, VERB, PartOfSpeech
from lexbuild.model.sketch import Collocation, Relation, Sketch
from lexbuild.model.typed_text import parse_pos
from lexbuild.store import sketches as counts
from lexbuild.store.builds import require_published
from lexbuild.store.registry import current_sense
from lexbuild.store.sketches import PairCount

USUAL_LIMIT = 15

_RelationKey = tuple[str, PartOfSpeech | None]
"""A slot, and the part of speech of the words that have it, if the lemma only fills it."""


class Side(NamedTuple):
    """What a sketch is asked of: an entry, or one of a verb's senses."""

    entry: Entry
    sense_id: int | None = None


def sketch_words(
    connection: Connection,
    lemma: str,
    other: str | None = None,
    *,
    pos: str | None = None,
    sense: int | None = None,
    other_sense: int | None = None,
    limit: int = USUAL_LIMIT,
) -> list[Sketch]:
    """For words as a user typed them. Without `pos`, a verb is preferred to a noun."""
    require_published(connection)
    words = [lemma]
    if other or other_sense:
        words.append(other or lemma)
    found = [{entry.pos: entry for entry in look_up(connection, word)} for word in words]
    for wanted in [parse_pos(pos)] if pos else HEADWORD_POS:
        if all(wanted in entries for entries in found):
            sides = [
                Side(entries[wanted], sense_id)
                for entries, sense_id in zip(found, (sense, other_sense), strict=False)
            ]
            return read_sketches(connection, sides, limit)
    if pos:
        missing = [word for word, own in zip(words, found, strict=True) if wanted not in own]
        raise LexbuildError(f"The lexicon has no {wanted.lower()} {missing[0]!r}.")
    raise LexbuildError("Only two verbs, or two nouns, can be set side by side.")


def read_sketches(connection: Connection, sides: Sequence[Side], limit: int) -> list[Sketch]:
    """One sketch, or two that are compared. `limit` is for the words of each slot of each."""
    if limit < 1:
        raise LexbuildError("The limit must be 1 or more.")
    sketches = [_whole_sketch(connection, side) for side in sides]
    if len(sketches) == 2:
        return _compared(sketches[0], sketches[1], limit)
    [sketch] = sketches
    relations = [replace(one, collocations=one.collocations[:limit]) for one in sketch.relations]
    return [replace(sketch, relations=relations)]


def _whole_sketch(connection: Connection, side: Side) -> Sketch:
    build_id = require_published(connection).id
    entry = side.entry
    sense_id = _present_sense(connection, side)
    frequency = entry.frequency
    if sense_id is not None:
        frequency = counts.count_lines_by_sense(connection, build_id, entry.lemma).get(sense_id, 0)

    pairs = counts.count_fillers(connection, build_id, entry.headword, sense_id)
    if entry.pos == NOUN:
        pairs += counts.count_heads(connection, build_id, entry.lemma)
    filled = counts.count_filled_slots(connection, build_id, entry.headword, sense_id)
    by_relation: dict[_RelationKey, list[PairCount]] = defaultdict(list)
    for slot in filled:
        by_relation[slot, None] = []
    for pair in pairs:
        by_relation[pair.slot, pair.heads].append(pair)

    relations = []
    for (slot, heads), own in by_relation.items():
        in_slot = sum(pair.frequency for pair in own) if heads else filled[slot]
        collocations = _ranked(_collocation(pair, in_slot) for pair in own)
        relations.append(Relation(slot, heads, in_slot, len(collocations), collocations))
    if entry.pos == NOUN:
        relations += _idioms_of_noun(connection, build_id, entry.lemma)
    relations.sort(key=lambda relation: (-relation.frequency, relation.slot, relation.heads or ""))
    return Sketch(entry.lemma, entry.pos, sense_id, frequency, relations)


def _present_sense(connection: Connection, side: Side) -> int | None:
    """An id that was merged away stands for its successor."""
    if side.sense_id is None:
        return None
    senses = side.entry.senses if isinstance(side.entry, Verb) else []
    sense_id = current_sense(connection, side.sense_id)
    if sense_id not in [sense.id for sense in senses]:
        name = f"{side.entry.pos.lower()} {side.entry.lemma!r}"
        raise LexbuildError(f"The {name} has no sense with the id {side.sense_id}.")
    return sense_id


def _collocation(pair: PairCount, in_slot: int) -> Collocation:
    score = None if pair.slot == IDIOM else log_dice(pair.frequency, in_slot, pair.word_frequency)
    return Collocation(pair.word, pair.frequency, score, supersense=pair.supersense)


def _ranked(collocations: Iterable[Collocation]) -> list[Collocation]:
    """A rare word that is seen once scores high by chance, so such words come last."""
    return sorted(
        collocations,
        key=lambda one: (one.frequency == 1, -(one.log_dice or 0), -one.frequency, one.word),
    )


def _idioms_of_noun(connection: Connection, build_id: int, noun: str) -> list[Relation]:
    """One relation, or none."""
    collocations = _ranked(
        Collocation(found.idiom, found.frequency, log_dice=None, verb=found.verb)
        for found in counts.count_idioms_with(connection, build_id, noun)
    )
    if not collocations:
        return []
    frequency = sum(one.frequency for one in collocations)
    return [Relation(IDIOM, VERB, frequency, len(collocations), collocations)]


def _compared(first: Sketch, second: Sketch, limit: int) -> list[Sketch]:
    """Give both the strongest words of either: from those typical of the first to the second's."""
    of_first = {(one.slot, one.heads): one for one in first.relations}
    of_second = {(one.slot, one.heads): one for one in second.relations}
    pairs = []
    for slot, heads in of_first | of_second:
        empty = Relation(slot, heads, frequency=0, distinct=0, collocations=[])
        left, right = of_first.get((slot, heads), empty), of_second.get((slot, heads), empty)
        pairs.append(_aligned(left, right, limit))
    pairs.sort(key=lambda pair: -sum(relation.frequency for relation in pair))
    return [
        replace(first, relations=[left for left, _ in pairs]),
        replace(second, relations=[right for _, right in pairs]),
    ]


def _aligned(left: Relation, right: Relation, limit: int) -> tuple[Relation, Relation]:
    on_left = {one.word: one for one in left.collocations}
    on_right = {one.word: one for one in right.collocations}
    shown = {one.word: one for one in [*left.collocations[:limit], *right.collocations[:limit]]}
    rows = []
    for word, seen in shown.items():
        unseen = replace(seen, frequency=0, log_dice=None)
        rows.append((on_left.get(word, unseen), on_right.get(word, unseen)))

    def leaning(row: tuple[Collocation, Collocation]) -> tuple[float, int]:
        own, other = row
        return (other.log_dice or 0) - (own.log_dice or 0), other.frequency - own.frequency

    rows.sort(key=leaning)
    return (
        replace(left, collocations=[own for own, _ in rows]),
        replace(right, collocations=[other for _, other in rows]),
    )
