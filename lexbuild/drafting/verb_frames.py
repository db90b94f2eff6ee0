"""A verb's frames over the whole corpus, as corrections and its senses' frames change them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from lexbuild.drafting.edits import Correction, Edits
from lexbuild.drafting.idioms import recount_frames
from lexbuild.model.analysis import Analysis
from lexbuild.model.entry import Sense, VerbFrame
from lexbuild.model.evidence import VerbEvidence
from lexbuild.model.frames import FrameKey
from lexbuild.model.sentence import Occurrence


def draft_verb_frames(
    evidence: VerbEvidence,
    edits: Edits,
    senses: Sequence[Sense],
    corrected: Mapping[Occurrence, Analysis],
) -> list[VerbFrame]:
    """The accepted and the rejected ones. `corrected` has each line that decisions changed."""
    induced = evidence.valency.all_frames
    if edits.idioms:
        induced = _with_shares(recount_frames(evidence, edits, senses))
    gains = _count_gains(evidence, edits, corrected)
    acceptance = _editors_acceptance(edits, senses, corrected)
    if not acceptance and not any(any(gain.values()) for gain in gains.values()):
        return induced

    frames = {frame.key: frame for frame in induced}
    idiom_kinds = {frame.idiom: frame.idiom_kind for frame in induced}
    for key in [*gains, *acceptance]:
        if key not in frames:
            kind = idiom_kinds.get(key.idiom, "idiom") if key.idiom else None
            frames[key] = VerbFrame(
                frame=key.frame, idiom=key.idiom, idiom_kind=kind, accepted=False, reason="rare"
            )
    for key, accepted in acceptance.items():
        if accepted and not frames[key].accepted:
            # Most clauses that showed it were cut down to an accepted frame, and count there.
            voices = evidence.lines_by_frame.get(key, {})
            frames[key] = replace(frames[key], frequency=sum(voices.values()), voices=voices)
    for key, gain in gains.items():
        frequency = max(0, frames[key].frequency + gain.total())
        voices = dict(Counter(frames[key].voices) + gain)
        frames[key] = replace(frames[key], frequency=frequency, voices=voices)
    for key, accepted in acceptance.items():
        frames[key] = replace(frames[key], accepted=accepted, reason=None if accepted else "editor")

    kept = [frame for frame in frames.values() if frame.frequency or acceptance.get(frame.key)]
    return _with_shares(kept)


def _count_gains(
    evidence: VerbEvidence, edits: Edits, corrected: Mapping[Occurrence, Analysis]
) -> dict[FrameKey, Counter[str]]:
    """How many occurrences corrections give to each frame, or take from it, by voice."""
    gains: dict[FrameKey, Counter[str]] = defaultdict(Counter)
    for occurrence in corrected:
        correction = edits.corrections.get(occurrence, Correction())
        line = evidence.lines.get(occurrence)
        old_key = evidence.reread.get(occurrence, line.analysis).frame_key if line else None
        if line and old_key:
            gains[old_key][line.analysis.voice or "active"] -= 1
        counts = line is not None if correction.belongs is None else correction.belongs
        new_key = corrected[occurrence].frame_key
        if new_key and counts:
            gains[new_key][corrected[occurrence].voice or "active"] += 1
    return gains


def _editors_acceptance(
    edits: Edits, senses: Sequence[Sense], corrected: Mapping[Occurrence, Analysis]
) -> dict[FrameKey, bool]:
    """A verb has the frames that editors give it, and loses a rejected one that no sense keeps."""
    shown = {frame.key for sense in senses for frame in sense.frames}
    acceptance = {}
    for sense_edits in edits.senses.values():
        for key, frame_edits in sense_edits.frames.items():
            is_wanted = frame_edits.is_kept or (frame_edits.accepted and key in shown)
            if is_wanted or (frame_edits.is_rejected and key not in shown):
                acceptance[key] = key in shown
    for occurrence, correction in edits.corrections.items():
        if correction.frame and not edits.excludes(occurrence):
            acceptance.setdefault(FrameKey(correction.frame, corrected[occurrence].idiom), True)
    return acceptance


def _with_shares(frames: Sequence[VerbFrame]) -> list[VerbFrame]:
    """Within the plain verb or an idiom, an accepted frame's share is of the accepted frames'
    occurrences, and a rejected frame's is of them all."""
    all_total: Counter[str | None] = Counter()
    accepted_total: Counter[str | None] = Counter()
    for frame in frames:
        all_total[frame.idiom] += frame.frequency
        if frame.accepted:
            accepted_total[frame.idiom] += frame.frequency
    shared = []
    for frame in frames:
        total = accepted_total[frame.idiom] if frame.accepted else all_total[frame.idiom]
        shared.append(replace(frame, share=frame.frequency / max(total, 1)))
    return shared
