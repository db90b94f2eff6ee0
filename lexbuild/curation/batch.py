"""The changes of one call, which are checked and logged one by one, and stand or fall together."""

from collections.abc import Sequence

from sqlalchemy import Connection

from lexbuild.curation import links, naming, owners
from lexbuild.curation.checks import check_merge, complete, require_shown
from lexbuild.curation.conflicts import Guard, Versions
from lexbuild.curation.idiom_checks import check_distinct_idioms
from lexbuild.curation.open_entry import OpenEntry
from lexbuild.drafting.edits import Edits
from lexbuild.errors import LexbuildError
from lexbuild.model import changes
from lexbuild.model.changes import Change
from lexbuild.model.decisions import (
    Attribution,
    Decision,
    Seen,
    SeenLine,
    follow_undos,
    in_force,
    originals,
)
from lexbuild.model.headword import NOUN, VERB, Headword
from lexbuild.model.sentence import Occurrence
from lexbuild.model.typed_text import one_line, parse_occurrence, parse_pos
from lexbuild.store import decisions as log
from lexbuild.store.builds import find_published
from lexbuild.store.headwords import find_headword
from lexbuild.store.sentences import keep_for_good


class Batch:
    """The caller holds the log's lock."""

    def __init__(
        self, connection: Connection, attribution: Attribution, versions: Versions
    ) -> None:
        self.connection = connection
        self.attribution = attribution
        self.id = log.last_decision_id(connection) + 1
        build = find_published(connection)
        self.build_id = build.id if build else None
        self._entries: dict[Headword, OpenEntry] = {}
        self._line_owners: dict[str, str | None] | None = None
        self._undone_with_twin: set[int] = set()
        self._guard = Guard(connection, self._open, versions, attribution.author)

    def add(self, asked: Change) -> None:
        if isinstance(asked, changes.Undo) and asked.decision in self._undone_with_twin:
            self._undone_with_twin.remove(asked.decision)
            return
        entry = self._open(self._headword_of(asked))
        self._guard.check_change(entry, asked)
        change = complete(entry, asked, self.attribution.author)
        self._keep_sentences(change)
        self._append(entry, change, _seen(entry, change))

        if isinstance(change, changes.CorrectOccurrence) and change.says_which_verb:
            self._transfer(entry, change)
        if isinstance(change, changes.Undo):
            self._undo_twin(entry, change)
            self._line_owners = None
        if isinstance(change, changes.ConfirmLink) and change.adopt:
            self.add(links.adoption(entry, change))
        if isinstance(asked, changes.AddSense) and isinstance(change, changes.AddSense):
            for text in asked.examples:
                self.add(changes.WriteExample(change.new_sense, text))

    def check(self, headwords: Sequence[Headword]) -> None:
        """Check what can only be judged once all the changes are logged."""
        transferred_lines: set[str] = set()
        for headword in headwords:
            entry = self._open(headword)
            undone_or_redone = [
                original.change
                for decision_id, original in originals(entry.history).items()
                if decision_id >= self.id and decision_id != original.id
            ]
            if undone_or_redone:
                _check_orphans(entry)
                check_distinct_idioms(entry)
                _check_redone_merges(entry, self.id)
            for change in undone_or_redone:
                if isinstance(change, changes.CorrectOccurrence) and change.says_which_verb:
                    transferred_lines.add(change.occurrence)
            self._guard.check_outcome(entry, self.id)
        if transferred_lines:
            corrections = log.read_corrections_and_undos(self.connection)
            owners.check_transfers(corrections, transferred_lines)

    def history_before(self, headword: Headword) -> list[Decision]:
        """An entry's decisions from before this batch."""
        return [decision for decision in self._open(headword).history if decision.id < self.id]

    def _open(self, headword: Headword) -> OpenEntry:
        if headword not in self._entries:
            self._entries[headword] = OpenEntry(self.connection, self.build_id, headword)
        return self._entries[headword]

    def _headword_of(self, change: Change) -> Headword:
        """The entry under which a change is logged."""
        connection, build_id = self.connection, self.build_id
        match change:
            case changes.AddSense():
                return Headword(naming.verb_lemma(connection, build_id, change.lemma), VERB)
            case changes.AddIdiom() | changes.EditIdiom() | changes.Redistribute():
                return naming.entry_of_verb(connection, build_id, change.lemma)
            case changes.EditEntry():
                pos = parse_pos(change.pos) if change.pos else None
                return find_headword(connection, build_id, one_line(change.lemma), pos)
            case changes.SetSupersenses() | changes.GlossNoun():
                return find_headword(connection, build_id, one_line(change.lemma), NOUN)
            case changes.Undo():
                decision = log.find_decision(connection, change.decision)
                if decision is None:
                    raise LexbuildError(f"There is no decision {change.decision}.")
                return decision.entry
            case changes.CorrectOccurrence():
                owner = self._owners_of_lines().get(parse_occurrence(change.occurrence).id)
                if owner:
                    return Headword(owner, VERB)
        senses, occurrences = changes.senses_named(change), changes.occurrences_named(change)
        if senses:
            return naming.entry_of_sense(connection, senses[0])
        if occurrences:
            return naming.entry_of_occurrence(connection, build_id, occurrences[0])
        raise LexbuildError(f"{type(change).__name__} names no sense.")

    def _owners_of_lines(self) -> dict[str, str | None]:
        """From the log, since the views show neither this batch nor hidden entries."""
        if self._line_owners is None:
            corrections = log.read_corrections_and_undos(self.connection)
            self._line_owners = owners.owners_of_lines(corrections)
        return self._line_owners

    def _keep_sentences(self, change: Change) -> None:
        """A decision outlives the corpus of the sentences that it names."""
        ids = [Occurrence.parse(name).sentence_id for name in changes.occurrences_named(change)]
        if ids:
            keep_for_good(self.connection, ids)

    def _append(
        self, entry: OpenEntry, change: Change, seen: Seen, given_by: str | None = None
    ) -> None:
        decision = log.append_decision(
            self.connection,
            batch_id=self.id,
            entry=entry.headword,
            change=change,
            attribution=self.attribution,
            seen=seen,
            given_by=given_by,
        )
        entry.add(decision)

    def _transfer(self, giver: OpenEntry, change: changes.CorrectOccurrence) -> None:
        """A line's new lemma is logged under the verb that receives it too."""
        verb = owners.verb_after(change, giver.lemma)
        if verb is not None and verb != giver.lemma:
            receiver = self._open(Headword(verb, VERB))
            require_shown(receiver)
            self._append(receiver, change, Seen(), given_by=giver.lemma)
        self._owners_of_lines()[change.occurrence] = verb

    def _undo_twin(self, entry: OpenEntry, undo: changes.Undo) -> None:
        """A correction of a lemma is undone, or redone, under both of its verbs."""
        original = entry.decisions[undo.decision]
        while isinstance(original.change, changes.Undo):
            original = entry.decisions[original.change.decision]
        twin = log.find_decision(self.connection, original.twin) if original.twin else None
        if twin is None:
            return
        other = self._open(twin.entry)
        twins_chain = follow_undos(other.undos, twin.id)
        if twins_chain.stands == follow_undos(entry.undos, original.id).stands:
            return
        self._append(other, changes.Undo(twins_chain.last_id), Seen())
        # The caller may name the twin too, by any of the decisions that stood for it.
        step = twin.id
        while step != twins_chain.last_id:
            self._undone_with_twin.add(step)
            step = other.undos[step]
        self._undone_with_twin.add(twins_chain.last_id)


def _seen(entry: OpenEntry, change: Change) -> Seen:
    """The labels and the occurrences that the change's senses have, apart from editors' own."""
    labels = {}
    lines = []
    for sense in changes.senses_named(change):
        edits = entry.edits.senses.get(sense)
        has_own_label = edits is not None and "label" in edits.written
        if sense in entry.shown_senses and not has_own_label:
            labels[sense] = entry.shown_senses[sense].label
        for occurrence in entry.senses[sense]:
            if occurrence not in entry.edits.placed and occurrence not in entry.grouping.in_idioms:
                origin = entry.grouping.origins[occurrence]
                lines.append(SeenLine(occurrence, origin, entry.lines[occurrence].sense_id))
    return Seen(labels, lines)


def _check_orphans(entry: OpenEntry) -> None:
    """No decision in force may be about a sense whose making has been undone."""
    for decision in in_force(entry.history):
        for sense in changes.senses_named(decision.change):
            if sense in entry.edits.unmade:
                raise LexbuildError(
                    f"That would leave decision {decision.id}, by {decision.author}, without its "
                    f"sense {sense}. Undo decisions from the last to the first, and redo them in "
                    "order."
                )


def _check_redone_merges(entry: OpenEntry, batch_id: int) -> None:
    """The sense that keeps its id may have been rejected since the merge was undone."""
    edits = Edits(entry.lemma)
    for decision in in_force(entry.history):
        change = decision.change
        is_redone_now = follow_undos(entry.undos, decision.id).last_id >= batch_id
        if isinstance(change, changes.MergeSenses) and is_redone_now:
            check_merge(edits, change.sense, change.others)
        edits.add(decision)
