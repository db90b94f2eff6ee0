"""Gather what is shown around an entry: its neighbours, its history and its cross-references."""

from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from lexbuild.lookup.decided_lines import banned_examples
from lexbuild.model.dictionaries import SenseLink
from lexbuild.model.entry import Entry, Example, Verb, VerbFrame
from lexbuild.model.headword import Headword
from lexbuild.model.nouns import Polysemy
from lexbuild.store import cross_references
from lexbuild.store.cross_references import FilledSlot, SenseReference
from lexbuild.store.curated_verbs import count_placed_lines
from lexbuild.store.dictionaries import senses_by_dictionary
from lexbuild.store.entries import read_entries, read_rejected_frames
from lexbuild.store.history import Step, list_steps
from lexbuild.store.noun_scores import read_polysemy
from lexbuild.store.paging import Page
from lexbuild.store.review import read_review_reasons
from lexbuild.store.sense_links import read_links

_RECENT_DECISIONS = 5


@dataclass(frozen=True)
class Surroundings:
    entry: Entry
    homographs: list[Entry]
    """The entries of the same lemma with another part of speech."""
    previous_lemma: str | None
    next_lemma: str | None
    history: Page[Step]

    # Of a verb. The first four are by sense id.
    similar_senses: dict[int, list[SenseReference]] = field(default_factory=dict)
    review_reasons: dict[int, list[str]] = field(default_factory=dict)
    placed_lines: dict[int, int] = field(default_factory=dict)
    links: dict[int, list[SenseLink]] = field(default_factory=dict)
    dictionaries: list[str] = field(default_factory=list)
    """The names of those that have the verb."""
    rejected_frames: list[VerbFrame] = field(default_factory=list)
    banned_examples: list[Example] = field(default_factory=list)

    # Of a noun.
    filled_slots: dict[str, list[FilledSlot]] = field(default_factory=dict)
    """By the name of the slot, with the one that it fills in the most senses first."""
    polysemy: list[Polysemy] = field(default_factory=list)


def read_surroundings(connection: Connection, headword: Headword) -> Surroundings | None:
    """None if the lexicon has no such entry."""
    lemma = headword.lemma
    entries = {entry.pos: entry for entry in read_entries(connection, [lemma])}
    entry = entries.pop(headword.pos, None)
    if entry is None:
        return None
    common = Surroundings(
        entry=entry,
        homographs=list(entries.values()),
        previous_lemma=cross_references.previous_lemma(connection, headword),
        next_lemma=cross_references.next_lemma(connection, headword),
        history=list_steps(connection, lemma=lemma, pos=headword.pos, size=_RECENT_DECISIONS),
    )
    if isinstance(entry, Verb):
        return replace(
            common,
            similar_senses=cross_references.read_similar_senses(connection, lemma),
            review_reasons=read_review_reasons(connection, lemma),
            placed_lines=count_placed_lines(connection, lemma),
            links=read_links(connection, lemma),
            dictionaries=list(senses_by_dictionary(connection, lemma)),
            rejected_frames=read_rejected_frames(connection, lemma),
            banned_examples=banned_examples(connection, headword),
        )
    return replace(
        common,
        filled_slots=_filled_slots(connection, lemma),
        polysemy=read_polysemy(connection, lemma),
    )


def _filled_slots(connection: Connection, noun: str) -> dict[str, list[FilledSlot]]:
    by_name: dict[str, list[FilledSlot]] = {}
    for filled in cross_references.read_slots_filled_by(connection, noun):
        by_name.setdefault(filled.slot, []).append(filled)
    names = sorted(by_name, key=lambda name: len(by_name[name]), reverse=True)
    return {name: by_name[name] for name in names}
