"""Draft the senses of one verb, from their occurrences and their editors' decisions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from lexbuild.drafting.analyses import analysis_of
from lexbuild.drafting.examples import with_editors_examples
from lexbuild.drafting.grouping import Grouping
from lexbuild.drafting.history import sense_versions
from lexbuild.drafting.reanalysis import Reanalyser
from lexbuild.drafting.sense_edits import SenseEdits
from lexbuild.drafting.sense_frames import FrameEditor
from lexbuild.drafting.wording import plain_label
from lexbuild.languages import Language
from lexbuild.methods.valency import SenseValency, describe_sense
from lexbuild.model.entry import CrossReference, Sense
from lexbuild.model.evidence import Attestation, InducedSense, VerbEvidence, sureness
from lexbuild.model.sense_numbers import number_senses
from lexbuild.model.sentence import Occurrence

_TOLERATED_SHARE_OF_STRAYS = 1 / 3


class SenseDraft(NamedTuple):
    sense: Sense
    attestations: list[Attestation]
    """Its occurrences, each with its final analysis."""


class SenseDrafter:
    def __init__(self, evidence: VerbEvidence, grouping: Grouping, language: Language) -> None:
        self.evidence = evidence
        self.grouping = grouping
        self.edits = grouping.edits
        self.language = language
        self.attestations = {sense: self._attestations_of(sense) for sense in grouping.senses}
        self.sample_size = sum(_count_sampled(own) for own in self.attestations.values())
        self.versions = sense_versions(self.edits.history, evidence.lines, grouping)

    def draft_all(self) -> list[SenseDraft]:
        parents = {sense: self.edits.parent_of(sense) for sense in self._in_order()}
        numbers = number_senses(parents, self.edits.idioms)
        drafts = [self._draft(sense, rank, numbers[sense]) for rank, sense in enumerate(parents, 1)]
        linked = self.edits.alternations.add_to([draft.sense for draft in drafts])
        return [draft._replace(sense=sense) for draft, sense in zip(drafts, linked, strict=True)]

    def _in_order(self) -> list[int]:
        """In an editor's order, then by share, with sub-senses after theirs, and rejected last.

        Idioms follow the plain senses.
        """
        editors_order = [self.edits.resolve(sense) for sense in self.edits.order]

        def place(sense: int) -> tuple[bool, bool, int, float, int]:
            position = editors_order.index(sense) if sense in editors_order else len(editors_order)
            share = self._share(self._with_sub_senses(sense))
            is_idiom = sense in self.edits.idioms
            return self.edits.is_rejected(sense), is_idiom, position, -share, sense

        ranked = sorted(self.attestations, key=place)
        ordered = []
        for sense in ranked:
            if self.edits.parent_of(sense) is None:
                ordered += [sense, *sorted(self._sub_senses(sense), key=place)]
        return ordered

    def _sub_senses(self, sense: int) -> list[int]:
        return [other for other in self.attestations if self.edits.parent_of(other) == sense]

    def _with_sub_senses(self, sense: int) -> list[Attestation]:
        family = [sense, *self._sub_senses(sense)]
        return [attestation for member in family for attestation in self.attestations[member]]

    def _draft(self, sense_id: int, rank: int, number: str) -> SenseDraft:
        sense_edits = self.edits.senses.get(sense_id) or SenseEdits(sense_id)
        attestations = self.attestations[sense_id]
        valency = self._edited_valency(attestations, sense_edits)
        induced = self.evidence.senses.get(sense_id) or _not_induced(sense_edits)
        # The gloss, the note and the other SENSE_FIELDS. An editor's label replaces ours.
        texts: dict[str, Any] = {"label": _automatic_label(induced, sense_edits, valency)}
        texts |= sense_edits.written
        sense = Sense(
            id=sense_id,
            rank=rank,
            form=valency.form,
            reflexive=valency.reflexive,
            status=_status(sense_edits),
            share=self._share(attestations),
            sample_size=self.sample_size,
            confidence=induced.confidence,
            frames=valency.frames,
            examples=valency.examples,
            flag=self._flag(sense_id),
            version=self.versions.get(sense_id, 0),
            number=number,
            parent_id=self.edits.parent_of(sense_id),
            references=[
                CrossReference(kind, target) for target, kind in sense_edits.references.items()
            ],
            translations=sense_edits.translations,
            fields=sense_edits.own_fields,
            **texts,
        )
        if sense_id in self.edits.idioms:
            sense = self._as_idiom(sense, sense_edits)
        return SenseDraft(sense, valency.attestations)

    def _as_idiom(self, sense: Sense, sense_edits: SenseEdits) -> Sense:
        """An idiom is known by its words, so no build can doubt it or relabel it."""
        idiom = self.edits.idioms[sense.id]
        return replace(
            sense,
            form=idiom.form,
            label=sense_edits.written.get("label", idiom.form),
            confidence=1.0,
            flag=None if sense.status == "rejected" else sense.flag,
            idiom_kind=idiom.kind,
            idiom_frequency=len(self.grouping.senses[sense.id]),
        )

    def _attestations_of(self, sense: int) -> list[Attestation]:
        attestations = []
        for occurrence in self.grouping.senses[sense]:
            quotation = self.evidence.quotations.get(occurrence.sentence_id)
            if quotation is None:
                continue
            line = self.evidence.lines.get(occurrence)
            attestation = Attestation(
                occurrence=occurrence,
                quotation=quotation,
                analysis=analysis_of(occurrence, self.evidence, self.edits, self.language),
                sampled=line is not None and line.sampled,
                typicality=self._typicality(occurrence, sense),
                has_editors_frame=self.edits.has_editors_frame(occurrence),
            )
            attestations.append(attestation)
        return attestations

    def _typicality(self, occurrence: Occurrence, sense: int) -> float:
        if occurrence in self.edits.banned:
            return float("-inf")
        line = self.evidence.lines.get(occurrence)
        if line is None or line.typicality is None or line.margin is None:
            return 0.0
        # Typicality was measured against the induced sense, and means nothing in another.
        if line.sense_id is None or self.edits.resolve(line.sense_id) != sense:
            return 0.0
        return sureness(line.typicality, line.margin)

    def _share(self, attestations: Sequence[Attestation]) -> float:
        return _count_sampled(attestations) / max(self.sample_size, 1)

    def _describe(self, attestations: Sequence[Attestation]) -> SenseValency:
        estimated_frequency = round(self._share(attestations) * self.evidence.count.frequency)
        return describe_sense(
            self.evidence.lemma,
            attestations,
            self.language,
            frequencies=self.evidence.frequencies,
            frequency=max(estimated_frequency, len(attestations)),
        )

    def _edited_valency(
        self, attestations: list[Attestation], sense_edits: SenseEdits
    ) -> SenseValency:
        valency = self._reanalysed(self._describe(attestations), sense_edits)
        if sense_edits.status == "rejected":
            valency = valency._replace(frames=[])
        elif sense_edits.frames:
            lemma, origins = self.evidence.lemma, self.grouping.origins
            editor = FrameEditor(lemma, self.language, self._describe, origins)
            frames = editor.edit(valency, attestations, sense_edits.frames)
            valency = valency._replace(frames=frames)
        return with_editors_examples(valency, self.edits)

    def _reanalysed(self, valency: SenseValency, sense_edits: SenseEdits) -> SenseValency:
        if not self.edits.decisions:
            return valency
        reanalyser = Reanalyser(self.evidence, self.language, self.grouping.origins)
        listed = [frame.key for frame in valency.frames]
        attestations = reanalyser.reanalyse(valency.attestations, sense_edits.frames, listed)
        if attestations == valency.attestations:
            return valency
        # The sense has read these lines already, and must not read them back as they were.
        final = [one._replace(has_editors_frame=True) for one in attestations]
        return self._describe(final)._replace(reflexive=valency.reflexive)

    def _flag(self, sense: int) -> str | None:
        """What the review queue should know. Here `conflict` means that the build disagrees with
        the editors, not that two editors do."""
        occurrences = [one.occurrence for one in self.attestations[sense]]
        in_corpus = [occurrence for occurrence in occurrences if occurrence in self.evidence.lines]
        if not in_corpus:
            # A sense that only heads its sub-senses needs no line of its own.
            return None if self._sub_senses(sense) else "no evidence"
        # New occurrences must not be hidden in a rejected sense without anybody knowing.
        has_new_occurrences = any(self._is_new_in(sense, one) for one in in_corpus)
        if self.edits.is_rejected(sense) and has_new_occurrences:
            return "conflict"
        strays = len((self.grouping.strays.keys() & in_corpus) - self.grouping.in_idioms.keys())
        return "conflict" if strays > _TOLERATED_SHARE_OF_STRAYS * len(in_corpus) else None

    def _is_new_in(self, sense: int, occurrence: Occurrence) -> bool:
        """Whether one of a sense's occurrences has come into it without any editor knowing."""
        if occurrence in self.edits.placed:
            return False
        sighting = self.edits.sighted.get(occurrence)
        return sighting is None or self.edits.resolve(sighting.placement.sense) != sense


def _count_sampled(attestations: Sequence[Attestation]) -> int:
    return sum(attestation.sampled for attestation in attestations)


def _not_induced(sense_edits: SenseEdits) -> InducedSense:
    """An editor's own sense is beyond doubt, and one that the build has lost has no support."""
    return InducedSense(label=None, confidence=1.0 if sense_edits.added else 0.0)


def _status(sense_edits: SenseEdits) -> str:
    if sense_edits.status in ("approved", "rejected"):
        return sense_edits.status
    return "added" if sense_edits.added else "induced"


def _automatic_label(induced: InducedSense, sense_edits: SenseEdits, valency: SenseValency) -> str:
    """The label of a sense for which no editor has written one.

    An approved sense keeps the label that it was approved under, and one that the build has lost
    keeps the label that it last had.
    """
    is_lost = not induced.label and not sense_edits.added
    if sense_edits.seen_label and (sense_edits.status == "approved" or is_lost):
        return sense_edits.seen_label
    return induced.label or plain_label(valency.form, valency.frames)
