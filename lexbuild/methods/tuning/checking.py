"""Compare a user's own encoder with the shipped one, on words that it was not trained on."""

from typing import NamedTuple

import numpy as np
import torch
from scipy.stats import binomtest
from torch.nn import functional

from lexbuild.methods.tuning.material import CheckedSense, Material
from lexbuild.methods.tuning.network import TrainableNetwork
from lexbuild.methods.tuning.words import LocatedWords
from lexbuild.progress import Progress

_CHANCE_LEVEL = 0.05


class EncoderCheck(NamedTuple):
    held_out_lines: int
    right_before: int
    """How many of them the shipped encoder puts nearest to the sense that editors gave them."""
    right_after: int
    verdict: str
    """`better` or `worse`, or `unclear` if a sign test says that chance could explain it."""
    nouns: int
    nouns_in_same_class: int
    """By the encoder's own classifier, which reads less than a build's heads do."""
    other_verbs: int
    other_verbs_likeness: float
    """The mean cosine of their vectors before and after, or 1 if there are none."""


@torch.no_grad()
def check_encoder(
    shipped: TrainableNetwork, trained: TrainableNetwork, material: Material, progress: Progress
) -> EncoderCheck:
    before: list[bool] = []
    after: list[bool] = []
    with progress.bar("Checking", len(material.checked_verbs), "verbs") as bar:
        for senses in material.checked_verbs:
            before += _are_nearest_to_own_sense(shipped, material.words, senses)
            after += _are_nearest_to_own_sense(trained, material.words, senses)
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
        right_before=sum(before),
        right_after=sum(after),
        verdict=judge(before, after),
        nouns=len(old_classes),
        nouns_in_same_class=int((old_classes == new_classes).sum()),
        other_verbs=len(cosines),
        other_verbs_likeness=float(cosines.mean()) if len(cosines) else 1.0,
    )


def judge(before: list[bool], after: list[bool]) -> str:
    """From whether each line was right before, and after."""
    gained = sum(is_right and not was for was, is_right in zip(before, after, strict=True))
    lost = sum(was and not is_right for was, is_right in zip(before, after, strict=True))
    if gained == lost or binomtest(gained, gained + lost).pvalue > _CHANCE_LEVEL:
        return "unclear"
    return "better" if gained > lost else "worse"


def _are_nearest_to_own_sense(
    network: TrainableNetwork, words: LocatedWords, senses: list[CheckedSense]
) -> list[bool]:
    """For each held-out line of a verb. A sense is where its taught lines are, on average."""

    def vectors_of(rows: list[int]) -> torch.Tensor:
        return network.verb_vectors(network.read(words, np.array(rows, np.int64)))

    centres = functional.normalize(
        torch.stack([vectors_of(sense.taught).mean(0) for sense in senses])
    )
    are_right: list[bool] = []
    for number, sense in enumerate(senses):
        nearest = (vectors_of(sense.held_out) @ centres.T).argmax(dim=1)
        are_right += (nearest == number).tolist()
    return are_right
