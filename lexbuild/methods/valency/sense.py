"""Describe the valency of one sense from its attestations: frames, slots, patterns and examples."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lexbuild.languages import Language
from lexbuild.methods.valency.examples import ExampleChooser
from lexbuild.methods.valency.facts import count_voices, usual_auxiliary, usual_mood
from lexbuild.methods.valency.pattern import present_tense, write_pattern
from lexbuild.methods.valency.rereading import merge_locatives, reflexive_kind
from lexbuild.methods.valency.sense_acceptance import (
    with_own_frames_accepted,
    with_usual_complements,
)
from lexbuild.methods.valency.slots import describe_slot
from lexbuild.model.analysis import Analysis, ReflexiveKind
from lexbuild.model.arguments import Argument
from lexbuild.model.entry import Example, SenseFrame, Slot
from lexbuild.model.evidence import Attestation
from lexbuild.model.frame_groups import with_optional_slots
from lexbuild.model.frames import FrameKey

_LEAST_SHARE = 0.03
"""Below this share of a sense, a frame that was seen only once is not shown."""
_LEAST_SHARE_OF_ALL_LINES = 0.015
"""A frame that the sample missed is shown if it has this share of all the sense's lines."""


class SenseValency(NamedTuple):
    form: str
    """The headword as most of the sense's occurrences have it: *se souvenir*, *give up*."""
    reflexive: ReflexiveKind | None
    frames: list[SenseFrame]
    examples: list[Example]
    """The best ones, whatever their frames."""
    attestations: list[Attestation]
    """Those that were given, each with its analysis as this sense reads it."""


def describe_sense(
    lemma: str,
    attestations: Sequence[Attestation],
    language: Language,
    frequencies: Mapping[str, int],
    frequency: int = 0,
) -> SenseValency:
    """`frequencies` counts the corpus's nouns and verbs by lemma, and `frequency` estimates how
    often the corpus has this sense."""
    if not attestations:
        return SenseValency(form=lemma, reflexive=None, frames=[], examples=[], attestations=[])

    # Frames are counted in the random sample, unless none of it shows a frame.
    has_sample = any(one.sampled and one.analysis.frame for one in attestations)
    counted = [one for one in attestations if one.sampled or not has_sample]
    reflexive = reflexive_kind([one.analysis for one in counted if one.analysis.frame])
    attestations = _reread(attestations, reflexive, language)

    by_frame = _group_by_frame(attestations)
    counts = _count_frames(by_frame, only_sampled=has_sample)
    chooser = ExampleChooser(attestations, language.grammar, frequencies)
    present = present_tense(lemma, [one.quotation.sentence for one in attestations], language)
    scale = max(frequency / len(attestations), 1)

    frames = []
    for key, count in counts.items():
        analyses = [one.analysis for one in by_frame[key]]
        slots = _describe_slots(key, analyses, language, frequencies, scale)
        frames.append(
            SenseFrame(
                frame=key.frame,
                idiom=key.idiom,
                frequency=count,
                share=count / max(sum(counts.values()), 1),
                voices=count_voices(analyses),
                auxiliary=usual_auxiliary(analyses),
                mood=usual_mood(analyses),
                pattern=write_pattern(lemma, present, key, slots, language),
                slots=slots,
                examples=chooser.best_of(by_frame[key]),
            )
        )
    in_main_frame = by_frame[frames[0].key] if frames else []
    return SenseValency(
        form=_usual_form(lemma, frames, language),
        reflexive=reflexive,
        frames=with_optional_slots(frames),
        examples=chooser.best_of(attestations, favoured=in_main_frame),
        attestations=attestations,
    )


def _reread(
    attestations: Sequence[Attestation], reflexive: ReflexiveKind | None, language: Language
) -> list[Attestation]:
    analyses = [attestation.analysis.in_sense(reflexive) for attestation in attestations]
    analyses = with_own_frames_accepted(with_usual_complements(analyses))
    analyses = merge_locatives(analyses, language.grammar.locative)
    return [
        attestation if attestation.has_editors_frame else attestation._replace(analysis=analysis)
        for attestation, analysis in zip(attestations, analyses, strict=True)
    ]


def _group_by_frame(attestations: Sequence[Attestation]) -> dict[FrameKey, list[Attestation]]:
    """Only the accepted frames, or else the commonest if the sense has none of those."""
    accepted = {one.analysis.frame_key for one in attestations if one.analysis.accepted}
    if not accepted:
        counts = Counter(one.analysis.frame_key for one in attestations if one.analysis.frame)
        accepted = {key for key, count in counts.items() if count == max(counts.values())}
    groups: dict[FrameKey, list[Attestation]] = defaultdict(list)
    for attestation in attestations:
        key = attestation.analysis.frame_key
        if key and key in accepted:
            groups[key].append(attestation)
    return groups


def _count_frames(
    by_frame: Mapping[FrameKey, Sequence[Attestation]], only_sampled: bool
) -> dict[FrameKey, int]:
    """The frames worth showing, the commonest first."""
    counts = {
        key: sum(one.sampled or not only_sampled for one in attestations)
        for key, attestations in by_frame.items()
    }
    least = min(2, _LEAST_SHARE * sum(counts.values()))
    all_lines = sum(len(attestations) for attestations in by_frame.values())
    least_of_all = max(2, _LEAST_SHARE_OF_ALL_LINES * all_lines)
    shown = [
        key
        for key, count in counts.items()
        if (count > 0 and count >= least) or len(by_frame[key]) >= least_of_all
    ]
    shown.sort(key=lambda key: (-counts[key], key.frame))
    return {key: counts[key] for key in shown}


def _describe_slots(
    key: FrameKey,
    analyses: Sequence[Analysis],
    language: Language,
    frequencies: Mapping[str, int],
    scale: float,
) -> list[Slot]:
    slots = []
    for name in key.frame.split("+"):
        slots.append(
            describe_slot(
                name,
                _arguments_of_slot(analyses, key.frame, name),
                grammar=language.grammar,
                frequencies=frequencies,
                scale=scale,
            )
        )
    return slots


def _arguments_of_slot(analyses: Sequence[Analysis], frame: str, name: str) -> list[Argument]:
    found = []
    for analysis in analyses:
        found += analysis.arguments_under(name, frame)
    return found


def _usual_form(lemma: str, frames: Sequence[SenseFrame], language: Language) -> str:
    shares: dict[str, float] = defaultdict(float)
    for frame in frames:
        slots = frame.frame.split("+")
        particles = [slot.removeprefix("prt:") for slot in slots if slot.startswith("prt:")]
        plain_form = " ".join([language.cite(lemma, pronominal="refl" in slots), *particles])
        shares[frame.idiom or plain_form] += frame.share
    for form, share in shares.items():
        if share > 0.5:
            return form
    return lemma
