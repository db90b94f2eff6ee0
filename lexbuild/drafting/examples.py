"""Put the examples that editors pinned before those that were chosen for them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lexbuild.drafting.edits import Edits
from lexbuild.methods.valency import SenseValency
from lexbuild.model.entry import Example
from lexbuild.model.evidence import Attestation
from lexbuild.model.excerpts import keyword_start, spans_in_excerpt
from lexbuild.model.frames import FrameKey


def with_editors_examples(valency: SenseValency, edits: Edits) -> SenseValency:
    """A pinned example goes under its frame, or under the sense if the sense lacks that frame.

    Other examples stand directly under the sense only if none of its frames has one.
    """
    frames_have_examples = any(frame.examples for frame in valency.frames)
    spare_examples = [] if frames_have_examples else valency.examples
    if not edits.pinned and not edits.banned:
        return valency._replace(examples=spare_examples)

    attestations = {one.occurrence: one for one in valency.attestations}
    shown_frames = {frame.key for frame in valency.frames}
    pinned: dict[FrameKey | None, list[Example]] = defaultdict(list)
    for occurrence in edits.pinned:
        if occurrence in attestations:
            key = attestations[occurrence].analysis.frame_key
            example = _pinned_example(attestations[occurrence], edits.pinned[occurrence])
            pinned[key if key in shown_frames else None].append(example)

    banned = {occurrence.id for occurrence in edits.banned}
    frames = [
        replace(frame, examples=_combined(pinned[frame.key], frame.examples, banned))
        for frame in valency.frames
    ]
    return valency._replace(frames=frames, examples=_combined(pinned[None], spare_examples, banned))


def _pinned_example(attestation: Attestation, excerpt: str | None) -> Example:
    example = replace(attestation.as_example(), pinned=True)
    if not excerpt:
        return example
    start = keyword_start(example.sentence, attestation.occurrence, excerpt)
    return replace(
        example,
        sentence=excerpt,
        start=start,
        end=start + example.end - example.start,
        arguments=spans_in_excerpt(example.sentence, example.arguments, excerpt),
    )


def _combined(
    pinned: Sequence[Example], automatic: Sequence[Example], banned: set[str]
) -> list[Example]:
    left_out = banned | {example.occurrence_id for example in pinned}
    return [*pinned, *(example for example in automatic if example.occurrence_id not in left_out)]
