"""Compare a user's own encoder with the shipped one, on words that it was not trained on."""

from typing import NamedTuple

import numpy as np
import torch
from scipy.stats import binomtest
from torch.nn import functional

from lexbuild.methods.senses.centroids import Centroids
from lexbuild.methods.tuning.material import CheckedSense, Material
from lexbuild.methods.tuning.network import TrainableNetwork
from lexbuild.methods.tuning.words import LocatedWords
from lexbuild.model.vectors import Vectors
from lexbuild.progress import Progress

_CHANCE_LEVEL = 0.05


class BeforeAndAfter(NamedTuple):
    """How many held-out lines the shipped encoder gets right, and how many the new one does."""

    before: int
    after: int
    verdict: str
    """`better` or `worse`, or `unclear` if a sign test says that chance could explain it."""


class EncoderCheck(NamedTuple):
    held_out_lines: int
    nearest: BeforeAndAfter
    """The lines that are nearest to the sense which editors gave them."""
    distinct: BeforeAndAfter
    """Those that are within the cut of that sense and of no other, as clustering needs."""
    nouns: int
    nouns_in_same_class: int
    """By the encoder's own classifier, which reads less than a build's heads do."""
    other_verbs: int
    other_verbs_likeness: float
    """The mean cosine of their vectors before and after, or 1 if there are none."""

    @property
    def verdict(self) -> str:
        """`better` only if one measure is, and the other is not worse."""
        verdicts = {self.nearest.verdict, self.distinct.verdict}
        if "worse" in verdicts:
            return "worse"
        return "better" if "better" in verdicts else "unclear"


class _HeldOutLine(NamedTuple):
    is_nearest: bool
    is_distinct: bool


@torch.no_grad()
def check_encoder(
    shipped: TrainableNetwork,
    trained: TrainableNetwork,
    material: Material,
    cut: float,
    progress: Progress,
) -> EncoderCheck:
    before: list[_HeldOutLine] = []
    after: list[_HeldOutLine] = []
    with progress.bar("Checking", len(material.checked_verbs), "verbs") as bar:
        for senses in material.checked_verbs:
            before += _place_held_out(shipped, material.words, senses, cut)
            after += _place_held_out(trained, material.words, senses, cut)
            bar.update()

    is_verb = shipped.tensor(material.is_verb[material.checked_words])
    old_states = shipped.read(material.words, material.checked_words)
    new_states = trained.read(material.words, material.checked_words)
    old_classes = shipped.noun_logits(old_states[~is_verb]).argmax(dim=1)
    new_classes = trained.noun_logits(new_states[~is_verb]).argmax(dim=1)
    cosines = functional.cosine_similarity(
        shipped.verb_vectors(old_states[is_verb]), trained.verb_vectors(new_states[is_verb])
    )
    return EncoderCheck(
        held_out_lines=len(before),
        nearest=compare([line.is_nearest for line in before], [line.is_nearest for line in after]),
        distinct=compare(
            [line.is_distinct for line in before], [line.is_distinct for line in after]
        ),
        nouns=len(old_classes),
        nouns_in_same_class=int((old_classes == new_classes).sum()),
        other_verbs=len(cosines),
        other_verbs_likeness=float(cosines.mean()) if len(cosines) else 1.0,
    )


def compare(before: list[bool], after: list[bool]) -> BeforeAndAfter:
    """From whether each line was right before, and after."""
    gained = sum(is_right and not was for was, is_right in zip(before, after, strict=True))
    lost = sum(was and not is_right for was, is_right in zip(before, after, strict=True))
    if gained == lost or binomtest(gained, gained + lost).pvalue > _CHANCE_LEVEL:
        verdict = "unclear"
    else:
        verdict = "better" if gained > lost else "worse"
    return BeforeAndAfter(before=sum(before), after=sum(after), verdict=verdict)


def _place_held_out(
    network: TrainableNetwork, words: LocatedWords, senses: list[CheckedSense], cut: float
) -> list[_HeldOutLine]:
    """A line's nearest sense is found as in tagging, and its distances as in average linkage."""

    def vectors_of(rows: list[int]) -> Vectors:
        states = network.read(words, np.array(rows, np.int64))
        return network.verb_vectors(states).numpy(force=True)

    centroids = Centroids(
        means=np.stack([vectors_of(sense.taught).mean(axis=0) for sense in senses]),
        sizes=np.array([len(sense.taught) for sense in senses]),
    )
    lines = []
    for own_sense, sense in enumerate(senses):
        vectors = vectors_of(sense.held_out)
        for vector, nearest in zip(vectors, centroids.assign(vectors).tolist(), strict=True):
            within_cut = np.flatnonzero(1 - centroids.means @ vector <= cut).tolist()
            lines.append(
                _HeldOutLine(is_nearest=nearest == own_sense, is_distinct=within_cut == [own_sense])
            )
    return lines
