"""Draft a verb's entry from its evidence and its editors' decisions.

A build calls this with no decision, and every decision calls it again with all of them. So to undo
a decision gives back exactly what the build induced.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from lexbuild.drafting.analyses import analysis_of
from lexbuild.drafting.edits import Edits
from lexbuild.drafting.frame_facts import with_facts_of_senses
from lexbuild.drafting.grouping import Grouping
from lexbuild.drafting.history import successions
from lexbuild.drafting.idioms import reread_lines
from lexbuild.drafting.senses import SenseDraft, SenseDrafter
from lexbuild.drafting.verb_frames import draft_verb_frames
from lexbuild.languages import Language
from lexbuild.model.analysis import Analysis
from lexbuild.model.drafts import CuratedLine, VerbDraft
from lexbuild.model.entry import Verb, VerbFrame
from lexbuild.model.evidence import VerbEvidence
from lexbuild.model.sentence import Occurrence

_BORDERLINE_MARGIN = 0.02
"""An occurrence with a smaller margin than this could as well be in another sense."""


class _Reading(NamedTuple):
    """What an occurrence comes out as, once the entry is drafted."""

    sense_id: int | None
    analysis: Analysis


def draft_verb(evidence: VerbEvidence, edits: Edits, language: Language) -> VerbDraft:
    if not evidence.count.is_entry and not edits.decisions:
        return VerbDraft(evidence.lemma, entry=None)
    if edits.hidden:
        return VerbDraft(evidence.lemma, _entry(evidence, edits, [], []), hidden=True)

    grouping = Grouping.of(evidence.lines, edits, evidence.idiom_lines)
    evidence = replace(evidence, reread=reread_lines(evidence, grouping, language))
    senses = SenseDrafter(evidence, grouping, language).draft_all()
    corrected = {
        occurrence: analysis_of(occurrence, evidence, edits, language)
        for occurrence in edits.corrections
    }
    curated_lines = _curated_lines(evidence, grouping, senses, corrected)
    if _is_emptied(evidence, grouping):
        return VerbDraft(evidence.lemma, entry=None, curated_lines=curated_lines)

    drafted = [draft.sense for draft in senses]
    in_senses = {one.occurrence: one.analysis for draft in senses for one in draft.attestations}
    readings = {**evidence.reread, **corrected, **in_senses}
    frames = with_facts_of_senses(draft_verb_frames(evidence, edits, drafted, readings), drafted)
    return VerbDraft(
        lemma=evidence.lemma,
        entry=_entry(evidence, edits, senses, [frame for frame in frames if frame.accepted]),
        rejected_frames=[frame for frame in frames if not frame.accepted],
        borderline=_count_borderline(evidence, edits, senses),
        curated_lines=curated_lines,
        successions=successions(grouping),
    )


def _entry(
    evidence: VerbEvidence, edits: Edits, senses: Sequence[SenseDraft], frames: list[VerbFrame]
) -> Verb:
    return Verb(
        lemma=evidence.lemma,
        frequency=evidence.count.frequency,
        documents=evidence.count.documents,
        status=edits.status,
        assignee=edits.assignee,
        note=edits.note,
        version=edits.version,
        senses=[draft.sense for draft in senses],
        frames=frames,
    )


def _is_emptied(evidence: VerbEvidence, grouping: Grouping) -> bool:
    """Whether corrections have left a verb with no line, and nobody has written anything in it."""
    edits = grouping.edits
    if evidence.count.frequency or grouping.origins:
        return False
    if edits.note or any(sense.has_writing for sense in edits.senses.values()):
        return False
    return any(correction.belongs is not None for correction in edits.corrections.values())


def _curated_lines(
    evidence: VerbEvidence,
    grouping: Grouping,
    senses: Sequence[SenseDraft],
    corrected: Mapping[Occurrence, Analysis],
) -> list[CuratedLine]:
    """The occurrences that no longer read as their lines say, or that have no line."""
    readings = {
        attestation.occurrence: _Reading(draft.sense.id, attestation.analysis)
        for draft in senses
        for attestation in draft.attestations
    }
    # Only some of an idiom's lines are read to describe it, but it has them all.
    for occurrence, analysis in {**evidence.reread, **corrected}.items():
        sense_id = grouping.sense_of(occurrence) if occurrence in grouping.in_idioms else None
        readings.setdefault(occurrence, _Reading(sense_id, analysis))

    curated = []
    for occurrence, (sense_id, analysis) in readings.items():
        line = evidence.lines.get(occurrence)
        placed, excluded = grouping.is_placed(occurrence), grouping.edits.excludes(occurrence)
        reading = (sense_id, analysis.frame, analysis.idiom)
        is_as_built = line is not None and (line.sense_id, line.frame, line.idiom) == reading
        if is_as_built and not placed and not excluded:
            continue
        curated_line = CuratedLine(
            occurrence=occurrence,
            sense_id=sense_id,
            frame=analysis.frame,
            idiom=analysis.idiom,
            sampled=line.sampled if line else False,
            margin=line.margin if line else None,
            placed=placed,
            excluded=excluded,
        )
        curated.append(curated_line)
    return curated


def _count_borderline(
    evidence: VerbEvidence, edits: Edits, senses: Sequence[SenseDraft]
) -> dict[int, int]:
    def is_borderline(occurrence: Occurrence) -> bool:
        line = evidence.lines.get(occurrence)
        if line is None or line.margin is None or occurrence in edits.placed:
            return False
        return line.margin < _BORDERLINE_MARGIN

    if len(senses) < 2:
        return {}
    return {
        draft.sense.id: sum(is_borderline(one.occurrence) for one in draft.attestations)
        for draft in senses
        if not draft.sense.idiom_kind
    }
