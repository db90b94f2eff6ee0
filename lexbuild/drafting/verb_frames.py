"""A verb's frames: those that its senses list, counted over the whole corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from lexbuild.drafting.edits import Correction, Edits
from lexbuild.drafting.idioms import new_forms, renamed_frames
from lexbuild.methods.valency.facts import usual_auxiliary, usual_mood
from lexbuild.model.analysis import Analysis
from lexbuild.model.entry import Sense, VerbFrame
from lexbuild.model.evidence import VerbEvidence
from lexbuild.model.frames import FrameKey
from lexbuild.model.sentence import Occurrence

_IN_NO_SENSE = "listed by no sense"
_BY_AN_EDITOR = "editor"

_ByFrame = dict[FrameKey, list[Analysis]]


def draft_verb_frames(
    evidence: VerbEvidence,
    edits: Edits,
    senses: Sequence[Sense],
    readings: Mapping[Occurrence, Analysis],
) -> list[VerbFrame]:
    """The accepted and the rejected ones.

    `readings` has the final analysis of each line that has a sense, a correction or an
    editor's idiom.
    """
    induced = {frame.key: frame for frame in renamed_frames(evidence.valency, edits)}
    idiom_kinds = {frame.idiom: frame.idiom_kind for frame in induced.values()}
    idiom_kinds |= {idiom.form: idiom.kind for idiom in edits.idioms.values()}
    rejected_by_editors = {
        key
        for sense_edits in edits.senses.values()
        for key, frame_edits in sense_edits.frames.items()
        if frame_edits.is_rejected
    }
    accepted = [frame.key for sense in senses for frame in sense.frames]
    accepted += [key for key in _given_to_lines(edits, readings) if key not in rejected_by_editors]
    # An idiom is a subentry, and has its frames even if it is too rare for any sense to list.
    accepted += [
        key
        for key, frame in induced.items()
        if key.idiom and frame.accepted and key not in rejected_by_editors
    ]
    counter = _LineCounter(evidence, edits, readings)

    frames = []
    for key in dict.fromkeys([*induced, *accepted]):
        frame = induced.get(key) or VerbFrame(frame=key.frame, idiom=key.idiom, accepted=False)
        if key.idiom:
            frame = replace(frame, idiom_kind=idiom_kinds.get(key.idiom, "idiom"))
        if key in accepted:
            frames.append(replace(counter.recount(frame), accepted=True, reason=None))
            continue
        if frame.accepted:
            frame = replace(counter.recount(frame), accepted=False, reason=_IN_NO_SENSE)
        if key in rejected_by_editors:
            frame = replace(frame, reason=_BY_AN_EDITOR)
        if frame.frequency:
            frames.append(frame)
    return _ranked(_with_shares(frames))


def _given_to_lines(edits: Edits, readings: Mapping[Occurrence, Analysis]) -> list[FrameKey]:
    """The frames that editors have given to single lines, which may have no sense."""
    return [
        FrameKey(correction.frame, readings[occurrence].idiom)
        for occurrence, correction in edits.corrections.items()
        if correction.frame and not edits.excludes(occurrence)
    ]


class _LineCounter:
    """Counts a frame's lines: those at hand as they now read, and the others as the build did."""

    def __init__(
        self, evidence: VerbEvidence, edits: Edits, readings: Mapping[Occurrence, Analysis]
    ) -> None:
        self.lines_by_frame = evidence.lines_by_frame
        self.before_senses: _ByFrame = defaultdict(list)
        self.as_stored: _ByFrame = defaultdict(list)
        self.now: _ByFrame = defaultdict(list)
        forms = new_forms(evidence.valency, edits)
        for occurrence, reading in readings.items():
            line = evidence.lines.get(occurrence)
            if line is not None:
                built = line.analysis
                if built.frame:
                    idiom = forms.get(built.idiom, built.idiom)
                    self.before_senses[FrameKey(built.frame, idiom)].append(built)
                if line.frame:
                    self.as_stored[FrameKey(line.frame, line.idiom)].append(built)
            belongs = edits.corrections.get(occurrence, Correction()).belongs
            counts = line is not None if belongs is None else belongs
            if counts and reading.frame_key:
                self.now[reading.frame_key].append(reading)

    def recount(self, frame: VerbFrame) -> VerbFrame:
        key, at_hand = frame.key, self.now[frame.key]
        if frame.accepted:
            others = Counter(frame.voices) - _voices(self.before_senses[key])
        else:
            # Its count so far is of the clauses that would have had it, and now count elsewhere.
            others = Counter(self.lines_by_frame.get(key, {})) - _voices(self.as_stored[key])
            frame = replace(frame, auxiliary=usual_auxiliary(at_hand), mood=usual_mood(at_hand))
        voices = others + _voices(at_hand)
        return replace(frame, frequency=voices.total(), voices=dict(voices.most_common()))


def _voices(analyses: Iterable[Analysis]) -> Counter[str]:
    return Counter(analysis.voice or "active" for analysis in analyses)


def _with_shares(frames: Sequence[VerbFrame]) -> list[VerbFrame]:
    """Within the plain verb or an idiom, an accepted frame's share is of the accepted frames'
    occurrences. A rejected frame keeps the share that it had."""
    totals: Counter[str | None] = Counter()
    for frame in frames:
        if frame.accepted:
            totals[frame.idiom] += frame.frequency
    return [
        replace(frame, share=frame.frequency / max(totals[frame.idiom], 1))
        if frame.accepted
        else frame
        for frame in frames
    ]


def _ranked(frames: Sequence[VerbFrame]) -> list[VerbFrame]:
    """The plain verb's, then each idiom's, with the commonest first."""
    idioms = list(dict.fromkeys([None, *(frame.idiom for frame in frames)]))
    return sorted(
        frames, key=lambda frame: (idioms.index(frame.idiom), -frame.frequency, frame.frame)
    )
