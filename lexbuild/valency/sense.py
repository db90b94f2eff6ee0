"""Describe the valency of one sense from its occurrences."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from lexbuild.languages import Language
from lexbuild.sentence import Sentence
from lexbuild.valency.slots import Filler, Slot
from lexbuild.valency.use import SeKind, Use


class Evidence(NamedTuple):
    use: Use
    sentence: Sentence
    document: Hashable
    typicality: float
    """How central the occurrence is to the sense. Only the order matters."""
    sampled: bool


class SenseFrame(NamedTuple):
    frame: str
    idiom: str | None
    """The subentry that the frame belongs to, if it is not the plain verb's."""
    frequency: int
    share: float
    pattern: str
    voices: dict[str, int]
    auxiliary: str | None
    mood: str | None
    slots: tuple[Slot, ...]
    examples: tuple[int, ...]
    """Indexes into the evidence, best first."""


class SenseValency(NamedTuple):
    display: str
    se: SeKind | None
    frames: tuple[SenseFrame, ...]
    examples: tuple[int, ...]
    """Indexes into the evidence, best first, whatever the frame."""
    uses: tuple[Use, ...]
    """The final reading of each occurrence, in the order of the evidence."""


def describe_sense(
    lemma: str,
    evidence: Sequence[Evidence],
    language: Language,
    frequencies: Mapping[str, int],
    supersenses: Mapping[tuple[int, int], str],
    frequency: int | None = None,
) -> SenseValency:
    """`frequencies` counts the corpus's nouns and verbs by lemma. `supersenses` types nouns in
    context, by sentence id and start. `frequency` estimates the sense's count in the corpus."""
    groups: dict[str, list[int]] = {}
    for index, item in enumerate(evidence):
        if item.use.frame:
            groups.setdefault(item.use.frame, []).append(index)
    frames = []
    for frame, group in groups.items():
        slots = []
        for name in frame.split("+"):
            found = {a.filler for i in group for a in evidence[i].use.slots if a.slot == name}
            fillers = tuple(Filler(filler, 1, 0.0) for filler in sorted(found))
            slots.append(Slot(name, None, None, {}, None, False, {}, {"tops": 1.0}, fillers))
        share, examples = len(group) / len(evidence), tuple(group[:5])
        frames.append(
            SenseFrame(frame, None, len(group), share, frame, {}, None, None, (*slots,), examples)
        )
    uses = tuple(item.use for item in evidence)
    return SenseValency(lemma, None, tuple(frames), tuple(range(len(evidence)))[:5], uses)
