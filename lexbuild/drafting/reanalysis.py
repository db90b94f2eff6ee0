"""Analyse a sense's lines again, so that they follow what editors ruled on its frames."""

from collections.abc import Collection, Mapping, Sequence

from lexbuild.drafting.frame_edits import FrameEdits
from lexbuild.languages import Language
from lexbuild.methods.valency.analysing import find_clause
from lexbuild.methods.valency.refitting import FrameRulings, Refitter
from lexbuild.model.analysis import Analysis
from lexbuild.model.evidence import Attestation, VerbEvidence
from lexbuild.model.frames import FrameKey
from lexbuild.model.sentence import Occurrence


def rulings_of(
    edits: Mapping[FrameKey, FrameEdits], listed: Collection[FrameKey], origin: int | None = None
) -> FrameRulings:
    """For a line that was in the sense `origin` before any merge. That of a new line is unknown,
    so a frame is rejected for it only if it is rejected for the whole sense."""

    def is_rejected(frame: FrameEdits) -> bool:
        is_spared = bool(frame.spared) if origin is None else origin in frame.spared
        return frame.is_rejected and not is_spared

    return FrameRulings(
        accepted=frozenset(key for key, frame in edits.items() if frame.accepted),
        rejected=frozenset(key for key, frame in edits.items() if is_rejected(frame)),
        listed=frozenset(listed),
    )


class Reanalyser:
    def __init__(
        self, evidence: VerbEvidence, language: Language, origins: Mapping[Occurrence, int]
    ) -> None:
        self.evidence = evidence
        self.language = language
        self.origins = origins
        self.refitter = Refitter(evidence.valency, evidence.noun_types)

    def reanalyse(
        self,
        attestations: Sequence[Attestation],
        edits: Mapping[FrameKey, FrameEdits],
        listed: Collection[FrameKey],
    ) -> list[Attestation]:
        """`listed` are the frames that the attestations show as they are."""
        has_rulings = any(frame.accepted is not None for frame in edits.values())
        result = []
        for one in attestations:
            is_unseen = one.occurrence not in self.evidence.lines
            # The clause alone would not show that a line is in an editor's idiom, or out of one.
            is_decided = one.has_editors_frame or one.occurrence in self.evidence.reread
            if not is_decided and (has_rulings or is_unseen):
                rulings = rulings_of(edits, listed, self.origins[one.occurrence])
                one = one._replace(analysis=self._analysis(one, rulings, is_unseen))
            result.append(one)
        return result

    def _analysis(self, one: Attestation, rulings: FrameRulings, is_unseen: bool) -> Analysis:
        clause = find_clause(one.occurrence, one.quotation.sentence, self.language)
        if clause is None:
            return one.analysis
        analysis = self.refitter.follow(rulings, one.analysis, clause)
        if is_unseen and analysis.frame_key not in rulings.accepted:
            # *Il compte sur toi*, written for a verb that is not known to take *sur*, is no sign
            # of a frame `subj`.
            spare = self.refitter.spare_phrases(analysis, clause)
            if any(self._may_be_governed(phrase.slot) for phrase in spare):
                return Analysis()
        return analysis

    def _may_be_governed(self, slot: str) -> bool:
        governed = self.language.grammar.governed
        return governed is None or slot.partition(":")[2] in governed
