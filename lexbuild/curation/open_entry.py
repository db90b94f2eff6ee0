"""An entry that a batch of changes is being checked against."""

from functools import cached_property

from sqlalchemy import Connection

from lexbuild.corpus.catalogue import choose_language
from lexbuild.drafting.edits import Edits
from lexbuild.drafting.grouping import Grouping
from lexbuild.drafting.history import sense_versions
from lexbuild.languages import Language, load_language
from lexbuild.model import changes
from lexbuild.model.decisions import Decision, undos
from lexbuild.model.evidence import Line
from lexbuild.model.headword import Headword
from lexbuild.model.sentence import Occurrence
from lexbuild.store import curated_verbs
from lexbuild.store.decisions import read_history
from lexbuild.store.evidence import read_lines
from lexbuild.store.verb_lines import registered_senses
from lexbuild.tagging.idiom_lines import find_idiom_lines


class OpenEntry:
    """It is read once, as far as the checks need it, and then follows the batch's own decisions.

    That keeps a batch of many changes quick. Before the first build, `build_id` is None.
    """

    def __init__(self, connection: Connection, build_id: int | None, headword: Headword) -> None:
        self.connection = connection
        self.build_id = build_id
        self.headword = headword
        self.lemma = headword.lemma
        self.history = read_history(connection, headword)
        self.undos = undos(self.history)
        self.decisions = {decision.id: decision for decision in self.history}

    @property
    def version(self) -> int:
        return self.history[-1].id if self.history else 0

    @cached_property
    def edits(self) -> Edits:
        return Edits(self.lemma, self.history)

    @cached_property
    def lines(self) -> dict[Occurrence, Line]:
        """The verb's encoded occurrences, and its others that decisions are about."""
        if self.build_id is None:
            return {}
        return read_lines(self.connection, self.build_id, self.lemma, self.edits.occurrences)

    @cached_property
    def language(self) -> Language:
        return load_language(choose_language(self.connection, None))

    @cached_property
    def grouping(self) -> Grouping:
        idiom_lines = {}
        if self.build_id is not None and self.edits.idioms:
            idiom_lines = find_idiom_lines(
                self.connection, self.build_id, self.edits, self.language
            )
        return Grouping.of(self.lines, self.edits, idiom_lines)

    @property
    def senses(self) -> dict[int, list[Occurrence]]:
        return self.grouping.senses

    @cached_property
    def sense_versions(self) -> dict[int, int]:
        return sense_versions(self.history, self.lines, self.grouping)

    @cached_property
    def shown_senses(self) -> dict[int, curated_verbs.ShownSense]:
        """The senses as they were before the batch."""
        return curated_verbs.shown_senses(self.connection, self.build_id, self.lemma)

    @cached_property
    def registered_senses(self) -> set[int]:
        """Every id that the verb has ever had."""
        return registered_senses(self.connection, self.lemma)

    @cached_property
    def assigned_senses(self) -> dict[Occurrence, int | None]:
        """The senses that `sense assign` gave to lines outside the sample."""
        return curated_verbs.assigned_senses(self.connection, self.build_id, self.lemma)

    def add(self, decision: Decision) -> None:
        """Follow a decision that was just logged."""
        change = decision.change
        if isinstance(change, changes.Undo):
            self.undos[change.decision] = decision.id
            self._forget("edits", "lines", "grouping")
        else:
            self.edits.add(decision)
            self._regroup(change)
        self.history.append(decision)
        self.decisions[decision.id] = decision
        self._forget("sense_versions")

    def _regroup(self, change: changes.Change) -> None:
        """Most changes only move a few occurrences. After the others, all are shared out again."""
        if self._may_move_any_line(change) or "grouping" not in vars(self):
            self._forget("grouping")
            return
        for sense in changes.senses_concerned(change):
            self.senses.setdefault(self.edits.resolve(sense), [])
        for occurrence_id in changes.occurrences_named(change):
            occurrence = Occurrence.parse(occurrence_id)
            if occurrence in self.edits.placed:
                self.grouping.move(occurrence, self.edits.placed[occurrence].sense)

    def _may_move_any_line(self, change: changes.Change) -> bool:
        match change:
            case changes.CorrectOccurrence():
                return change.says_which_verb
            case changes.MergeSenses() | changes.Redistribute():
                return True
            case (
                changes.AddIdiom()
                | changes.EditIdiom()
                | changes.EditSense()
                | changes.SplitSense()
            ):
                return bool(self.edits.idioms)
        return False

    def _forget(self, *cached_properties: str) -> None:
        for name in cached_properties:
            vars(self).pop(name, None)
