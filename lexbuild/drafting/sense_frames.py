"""A sense's frames, as its editors want them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from lexbuild.drafting.frame_edits import FrameEdits
from lexbuild.drafting.frame_facts import with_editors_facts
from lexbuild.languages import Language
from lexbuild.methods.valency import SenseValency
from lexbuild.methods.valency.pattern import present_tense, write_pattern
from lexbuild.model.entry import SenseFrame, Slot
from lexbuild.model.evidence import Attestation
from lexbuild.model.frame_groups import with_optional_slots
from lexbuild.model.frames import FrameKey
from lexbuild.model.sentence import Occurrence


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
        sentences = [one.quotation.sentence for one in attestations]
        present = present_tense(self.lemma, sentences, self.language)
        attested = {one.analysis.frame_key for one in valency.attestations}
        for key, frame_edits in edits.items():
            if frame_edits.is_rejected:
                if not self._is_spared(key, frame_edits, attestations):
                    frames.pop(key, None)
            elif frame_edits.is_kept or key in frames or (frame_edits.accepted and key in attested):
                frame = frames.get(key) or self._unlisted_frame(key, valency.attestations)
                frames[key] = self._edited(frame, frame_edits, present)
        total = max(sum(frame.frequency for frame in frames.values()), 1)
        ranked = with_optional_slots(sorted(frames.values(), key=lambda frame: -frame.frequency))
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
        return SenseFrame(frame=key.frame, idiom=key.idiom, slots=slots)

    def _edited(self, frame: SenseFrame, edits: FrameEdits, present: str) -> SenseFrame:
        frame = with_editors_facts(frame, edits)
        if edits.pattern:
            return replace(frame, pattern=edits.pattern, corrected=[*frame.corrected, "pattern"])
        pattern = write_pattern(self.lemma, present, frame.key, frame.slots, self.language)
        return replace(frame, pattern=pattern)


def _unattested_slot(name: str) -> Slot:
    """No line shows it, so its counts are 0."""
    kind, _, word = name.partition(":")
    realisations = {"infinitive": 0} if kind == "xcomp" else {}
    prepositions = {word.replace("_", " "): 0} if word and kind != "prt" else {}
    return Slot(name=name, realisations=realisations, prepositions=prepositions)
