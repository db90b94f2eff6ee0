"""Add up one entry's decisions. The sum owes nothing to any build, so it applies to all of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lexbuild.drafting.alternations import Alternations, ends_of
from lexbuild.drafting.guesses import Guesses
from lexbuild.drafting.idiom_edits import IdiomEdits
from lexbuild.drafting.link_verdicts import LinkVerdicts
from lexbuild.drafting.nesting import Nesting
from lexbuild.drafting.sense_edits import SenseEdits
from lexbuild.model import changes
from lexbuild.model.decisions import Decision, in_force
from lexbuild.model.drafts import Succession
from lexbuild.model.frames import FrameKey
from lexbuild.model.sentence import Occurrence


class Placement(NamedTuple):
    """A decision that puts an occurrence in a sense. That sense may since have been merged."""

    sense: int
    decision: int


class Sighting(NamedTuple):
    """Where an occurrence was when an editor last decided something about its sense.

    It stays there in later builds, since that is the usage which the editor had in mind.
    """

    placement: Placement
    induced_sense: int | None
    """The sense that the build alone gave it then."""
    approved: bool
    """Whether the sense was approved."""


@dataclass
class Correction:
    """What editors have corrected in one occurrence."""

    frame: str | None = None
    fillers: dict[str, str] = field(default_factory=dict)
    belongs: bool | None = None
    """Whether the occurrence is one of this verb's, if an editor has said."""
    given_by: str | None = None
    """The verb that it was taken from."""


class Edits:
    """What the decisions in force say about an entry, its senses and its occurrences."""

    def __init__(self, lemma: str, history: Sequence[Decision] = ()) -> None:
        self.lemma = lemma
        self.history = tuple(history)
        """The decisions that it was made from, undone ones and undos included."""
        self.version = history[-1].id if history else 0
        self.decisions: set[int] = set()
        """The ids of those in force."""

        self.status = "new"
        self.assignee: str | None = None
        self.note: str | None = None
        self.hidden = False
        self.supersenses: Sequence[str] = ()
        self.noun_glosses: dict[str, str] = {}
        """By supersense. One that was cleared is empty."""

        self.senses: dict[int, SenseEdits] = {}
        """Every sense that a decision names, but for those merged away."""
        self.merges: dict[int, Succession] = {}
        """By the id of the sense that was merged away."""
        self.splits: list[Succession] = []
        self.order: list[int] = []
        self.nesting = Nesting()
        self.alternations = Alternations()
        self.idioms: dict[int, IdiomEdits] = {}
        """By the id of the sense that each was given."""

        self.placed: dict[Occurrence, Placement] = {}
        self.picked: set[Occurrence] = set()
        """The placed occurrences that were chosen by hand, not pinned or cut off with a branch."""
        self.cut_off: set[Occurrence] = set()
        """Those that were last placed with a whole half of a split, and never judged singly."""
        self.split_into: dict[Occurrence, int] = {}
        """The half that such a split gave each occurrence, wherever it has been moved since."""
        self.guesses = Guesses()
        self.sighted: dict[Occurrence, Sighting] = {}
        self.pinned: dict[Occurrence, str | None] = {}
        """In order, each with its shortened text."""
        self.banned: set[Occurrence] = set()
        self.corrections: dict[Occurrence, Correction] = {}

        standing = in_force(history)
        self.made = _senses_made(history)
        """The senses that editors have ever made."""
        self.unmade = self.made - _senses_made(standing)
        """Those of them whose making has been undone."""
        for decision in standing:
            self.add(decision)
        self.drop_returned_lines(history)

    @property
    def occurrences(self) -> set[Occurrence]:
        """Those whose sense or analysis a decision bears on."""
        return {*self.placed, *self.sighted, *self.corrections, *self.guesses.senses}

    @property
    def written_fillers(self) -> set[str]:
        corrections = self.corrections.values()
        return {filler for correction in corrections for filler in correction.fillers.values()}

    @property
    def accepted_frames(self) -> set[str]:
        """Those that editors have kept in a sense, or given to an occurrence."""
        frames = {one.frame for one in self.corrections.values() if one.frame}
        for sense in self.senses.values():
            for key, edits in sense.frames.items():
                if edits.is_kept or edits.accepted:
                    frames.add(key.frame)
        return frames

    @property
    def senses_with_rulings(self) -> set[int]:
        """Those in which a frame was accepted or rejected. Their lines are analysed again."""
        return {
            sense.id
            for sense in self.senses.values()
            if any(frame.accepted is not None for frame in sense.frames.values())
        }

    def resolve(self, sense: int) -> int:
        """The sense itself, or the one that it has been merged into."""
        while sense in self.merges:
            sense = self.merges[sense].successor_id
        return sense

    def mentions(self, sense: int) -> bool:
        return sense in self.senses or sense in self.merges

    def is_rejected(self, sense: int) -> bool:
        edits = self.senses.get(self.resolve(sense))
        return edits is not None and edits.status == "rejected"

    def parent_of(self, sense: int) -> int | None:
        """A rejected sense is neither under another nor over one, until it is reopened."""
        parent = self.nesting.parents.get(sense)
        if parent is None or self.is_rejected(sense) or self.is_rejected(parent):
            return None
        return None if parent in self.idioms else parent

    def excludes(self, occurrence: Occurrence) -> bool:
        """Whether an editor has said that it is no occurrence of this verb."""
        return occurrence in self.corrections and self.corrections[occurrence].belongs is False

    def has_editors_frame(self, occurrence: Occurrence) -> bool:
        return occurrence in self.corrections and self.corrections[occurrence].frame is not None

    def is_settled(self, occurrence: Occurrence) -> bool:
        """Whether it is in an approved sense, which nothing but a decision takes it out of."""
        return occurrence in self.sighted and self.sighted[occurrence].approved

    def add(self, decision: Decision) -> None:
        """Apply one more decision, which is not an undo."""
        self.decisions.add(decision.id)
        self._apply(decision)
        self._remember_what_was_seen(decision)

    def drop_returned_lines(self, history: Sequence[Decision]) -> None:
        """When the correction that brought a line here is undone, the line leaves altogether.

        What was decided about it here applies again if it comes back.
        """
        came_from_elsewhere: dict[Occurrence, bool] = {}
        for decision in history:
            change = decision.change
            if isinstance(change, changes.CorrectOccurrence) and change.says_which_verb:
                occurrence = Occurrence.parse(change.occurrence)
                came_from_elsewhere.setdefault(occurrence, decision.given_by is not None)
        for occurrence, is_foreign in came_from_elsewhere.items():
            if is_foreign and self.corrections.get(occurrence, Correction()).belongs is None:
                self.placed.pop(occurrence, None)
                self.picked.discard(occurrence)
                self.pinned.pop(occurrence, None)
                self.corrections.pop(occurrence, None)

    def _apply(self, decision: Decision) -> None:
        change = decision.change
        match change:
            case changes.EditSense():
                self._edit_sense(change)
            case changes.MergeSenses():
                for other in change.others:
                    self._merge(self.resolve(change.sense), self.resolve(other), decision)
            case changes.SplitSense():
                self._split(change, decision)
            case changes.MoveOccurrences():
                self._place(change.occurrences, change.sense, decision, by_hand=True)
            case changes.AddSense():
                self._add_sense(change, decision)
            case changes.Redistribute():
                self.guesses = Guesses(decision.id, change.guesses)
            case changes.AddIdiom() | changes.EditIdiom():
                self._edit_idiom(change)
            case changes.OrderSenses():
                self.order = list(change.senses)
            case changes.NestSense():
                parent = None if change.parent is None else self.resolve(change.parent)
                self.nesting.nest(self.resolve(change.sense), parent)
            case changes.AddReference():
                self._sense(change.sense).refer(change.target, change.kind)
            case changes.RemoveReference():
                self._sense(change.sense).forget_references([change.target, *change.former_ids])
            case changes.EditFrame():
                self._sense(change.sense).frame(FrameKey(change.frame, change.idiom)).apply(change)
            case changes.EditSlot():
                key = FrameKey(change.frame, change.idiom)
                self._sense(change.sense).frame(key).apply_to_slot(change)
            case changes.LinkFrames():
                self._link(change)
            case changes.PinExample(sense=int(sense)):
                self._pin(change.occurrence, sense, change.text, decision)
            case changes.WriteExample():
                self._pin(change.occurrence, change.sense, None, decision)
            case changes.BanExample():
                occurrence = Occurrence.parse(change.occurrence)
                self.banned.add(occurrence)
                self.pinned.pop(occurrence, None)
            case changes.UnpinExample():
                self.pinned.pop(Occurrence.parse(change.occurrence), None)
            case changes.UnbanExample():
                self.banned.discard(Occurrence.parse(change.occurrence))
            case changes.CorrectOccurrence():
                self._correct(change, decision.given_by)
            case changes.SetSupersenses():
                self.supersenses = change.supersenses
            case changes.GlossNoun():
                self.noun_glosses[change.supersense] = change.gloss
            case changes.ConfirmLink() | changes.RefuseLink():
                links = self._sense(change.sense).links
                links.setdefault(change.dictionary, LinkVerdicts()).apply(change)
            case changes.EditEntry():
                self._edit_entry(change)

    def _remember_what_was_seen(self, decision: Decision) -> None:
        for sense in changes.senses_named(decision.change):
            edits = self._sense(sense)
            edits.seen_label = decision.seen.labels.get(sense, edits.seen_label)

        # A decision has hundreds of lines, which share a few sightings.
        sightings: dict[tuple[int, int | None], Sighting] = {}
        for occurrence, sense, induced_sense in decision.seen.lines:
            if sense in self.unmade:
                continue
            if (sense, induced_sense) not in sightings:
                sightings[sense, induced_sense] = Sighting(
                    placement=Placement(sense, decision.id),
                    induced_sense=induced_sense,
                    approved=self._sense(sense).status == "approved",
                )
            self.sighted[occurrence] = sightings[sense, induced_sense]

    def _sense(self, sense: int) -> SenseEdits:
        sense = self.resolve(sense)
        if sense not in self.senses:
            self.senses[sense] = SenseEdits(sense)
        return self.senses[sense]

    def _edit_sense(self, change: changes.EditSense) -> None:
        edits = self._sense(change.sense)
        for declared in changes.SENSE_FIELDS:
            edits.write(declared.name, getattr(change, declared.name))
        edits.translate(change.translations or {})
        edits.fill_fields(change.fields or {})
        if change.status is not None:
            edits.status = change.status

    def _add_sense(self, change: changes.AddSense, decision: Decision) -> None:
        edits = SenseEdits(change.new_sense, added=True)
        edits.write("gloss", change.gloss)
        edits.write("label", change.label)
        edits.write("outside_id", change.outside_id)
        self.senses[change.new_sense] = edits
        self._place(change.occurrences, change.new_sense, decision, by_hand=True)

    def _edit_idiom(self, change: changes.AddIdiom | changes.EditIdiom) -> None:
        if change.new_sense:
            made = IdiomEdits.made_by(change)
            self.idioms[made.sense] = made
            self.senses[made.sense] = SenseEdits(made.sense, added=made.induced_form is None)
        [sense] = changes.senses_concerned(change)
        self._sense(sense).write("gloss", change.gloss)
        idiom = self.idioms.get(sense)
        if idiom is None or isinstance(change, changes.AddIdiom):
            return
        idiom.kind = change.kind or idiom.kind
        if change.status is not None:
            self._sense(sense).status = change.status
        if change.form is not None:
            for edits in self.senses.values():
                edits.rename_idiom(idiom.form, change.form)
            self.alternations.rename_idiom(idiom.form, change.form)
            idiom.form = change.form

    def _merge(self, keeper: int, other: int, decision: Decision) -> None:
        if keeper != other:
            self._sense(keeper).absorb(self.senses.pop(other, SenseEdits(other)))
            self.merges[other] = Succession(other, keeper, "merge", decision.id)
            self.nesting.merge(keeper, other)
            self.alternations.move(lambda end: end.sense == other, to_sense=keeper)

    def _link(self, change: changes.LinkFrames) -> None:
        one, other = (end._replace(sense=self.resolve(end.sense)) for end in ends_of(change))
        self.alternations.link(one, other, change.kind)
        for end in (one, other):
            self._sense(end.sense).frame(end.key).link()

    def _split(self, change: changes.SplitSense, decision: Decision) -> None:
        self.senses[change.new_sense] = SenseEdits(change.new_sense, added=True)
        self.splits.append(Succession(change.sense, change.new_sense, "split", decision.id))
        self.nesting.split(self.resolve(change.sense), change.new_sense)
        old = self._sense(change.sense)
        old.split_frames(self.senses[change.new_sense], by_frame=change.frame)
        self.alternations.move(
            lambda end: (end.sense, end.key.frame) == (old.id, change.frame), change.new_sense
        )
        self._place(change.staying, change.sense, decision)
        # Only a split by frame or by tree says which occurrences stay.
        self._place(change.occurrences, change.new_sense, decision, by_hand=not change.staying)
        if change.staying:
            for occurrence in map(Occurrence.parse, changes.occurrences_named(change)):
                self.cut_off.add(occurrence)
                self.split_into[occurrence] = self.placed[occurrence].sense

    def _place(
        self, occurrence_ids: Iterable[str], sense: int, decision: Decision, by_hand: bool = False
    ) -> None:
        for occurrence_id in occurrence_ids:
            occurrence = Occurrence.parse(occurrence_id)
            self.placed[occurrence] = Placement(sense, decision.id)
            self.cut_off.discard(occurrence)
            if by_hand:
                self.picked.add(occurrence)

    def _pin(self, occurrence_id: str, sense: int, text: str | None, decision: Decision) -> None:
        occurrence = Occurrence.parse(occurrence_id)
        self._place([occurrence_id], sense, decision)
        self.banned.discard(occurrence)
        if text is None:
            self.pinned.setdefault(occurrence, None)
        else:
            self.pinned[occurrence] = text or None

    def _correct(self, change: changes.CorrectOccurrence, given_by: str | None) -> None:
        correction = self.corrections.setdefault(Occurrence.parse(change.occurrence), Correction())
        if change.frame is not None:
            correction.frame = change.frame or None
        correction.fillers |= change.fillers
        if given_by is not None and correction.belongs is None:
            correction.given_by = given_by
        if change.lemma is not None:
            correction.belongs = change.lemma == self.lemma
        elif change.is_verb is not None:
            correction.belongs = change.is_verb

    def _edit_entry(self, change: changes.EditEntry) -> None:
        if change.status is not None:
            self.status = change.status
        if change.assignee is not None:
            self.assignee = change.assignee or None
        if change.note is not None:
            self.note = change.note or None
        if change.hidden is not None:
            self.hidden = change.hidden


def _senses_made(decisions: Sequence[Decision]) -> set[int]:
    made = (changes.sense_made(decision.change) for decision in decisions)
    return {sense for sense in made if sense is not None}
