"""A sense's frames, as its editors want them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from lexbuild.drafting.sense_edits import FrameEdits
from lexbuild.languages import Language
from lexbuild.methods.valency import SenseValency
from lexbuild.methods.valency.pattern import write_pattern
from lexbuild.model.entry import SenseFrame, Slot
from lexbuild.model.evidence import Attestation
from lexbuild.model.frames import FrameKey
from lexbuild.model.sentence import Occurrence

_REALISATION_BY_KIND = {"xcomp": "infinitive", "ccomp": "clause"}


class FrameEditor:
    """Applies editors' decisions to the frames that the corpus shows for the senses of a verb."""

    def __init__(
        self,
        lemma: str,
        language: Language,
        describe: Callable[[Sequence[Attestation]], SenseValency],
        origins: Mapping[Occurrence, int],
    ) -> None:
        self.lemma = lemma
        self.language = language
        self.describe = describe
        """Gives the frames that some of the verb's attestations show."""
        self.origins = origins
        """Each occurrence's sense from before any merge."""

    def edit(
        self,
        valency: SenseValency,
        attestations: Sequence[Attestation],
        edits: Mapping[FrameKey, FrameEdits],
    ) -> list[SenseFrame]:
        """`valency` is what `attestations` show. The commonest frame comes first."""
        frames = {frame.key: frame for frame in valency.frames}
        for key, frame_edits in edits.items():
            if frame_edits.is_kept:
                frame = frames.get(key) or self._unlisted_frame(key, valency.attestations)
                frames[key] = self._edited(frame, frame_edits)
            elif frame_edits.is_rejected and not self._is_spared(key, frame_edits, attestations):
                frames.pop(key, None)
        total = max(sum(frame.frequency for frame in frames.values()), 1)
        ranked = sorted(frames.values(), key=lambda frame: -frame.frequency)
        return [replace(frame, share=frame.frequency / total) for frame in ranked]

    def _is_spared(
        self, key: FrameKey, edits: FrameEdits, attestations: Sequence[Attestation]
    ) -> bool:
        """Whether a sense that was merged in has the frame, and nobody rejected it there."""
        spared = [one for one in attestations if self.origins[one.occurrence] in edits.spared]
        return any(frame.key == key for frame in self.describe(spared).frames)

    def _unlisted_frame(self, key: FrameKey, attestations: Sequence[Attestation]) -> SenseFrame:
        """Describe a frame that is too rare to be listed: from the few occurrences that have it,
        or else from its name."""
        few = [
            one._replace(analysis=one.analysis._replace(accepted=True))
            for one in attestations
            if one.analysis.frame_key == key
        ]
        for frame in self.describe(few).frames:
            if frame.key == key:
                return frame
        slots = [_unattested_slot(name) for name in key.frame.split("+")]
        return self._with_slots(SenseFrame(frame=key.frame, idiom=key.idiom), slots)

    def _edited(self, frame: SenseFrame, edits: FrameEdits) -> SenseFrame:
        if edits.types:
            slots = [_retyped(slot, edits.types.get(slot.name, ())) for slot in frame.slots]
            frame = self._with_slots(frame, slots)
        if edits.pattern:
            frame = replace(frame, pattern=edits.pattern, corrected=["pattern"])
        return frame

    def _with_slots(self, frame: SenseFrame, slots: list[Slot]) -> SenseFrame:
        present = self.language.third_person(self.lemma) or self.lemma
        pattern = write_pattern(self.lemma, present, frame.key, slots, self.language)
        return replace(frame, slots=slots, pattern=pattern)


def _retyped(slot: Slot, types: Sequence[str]) -> Slot:
    if not types:
        return slot
    return replace(
        slot, supersenses=dict.fromkeys(types, 1 / len(types)), corrected=["supersenses"]
    )


def _unattested_slot(name: str) -> Slot:
    kind, _, word = name.partition(":")
    realisations = {_REALISATION_BY_KIND[kind]: 0} if kind in _REALISATION_BY_KIND else {}
    prepositions = {word.replace("_", " "): 1} if word and kind != "prt" else {}
    return Slot(name=name, realisations=realisations, prepositions=prepositions)
