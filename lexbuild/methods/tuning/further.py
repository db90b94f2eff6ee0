"""Train the shipped encoder further, on the senses that a lexicon's editors have approved.

The shipped noun heads, thesaurus and constants must go on reading the result. So beside the loss on
senses, another one draws every word back to where the shipped encoder puts it.
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from lexbuild.methods.tuning.drawing import SenseInventory, VerbSampler
from lexbuild.methods.tuning.losses import VerbLoss
from lexbuild.methods.tuning.material import Material
from lexbuild.methods.tuning.network import NOUN_WIDTH, TrainableNetwork
from lexbuild.methods.tuning.steps import take_steps
from lexbuild.progress import Progress

_VERBS_PER_STEP = 3
_KEPT_SENTENCES_PER_STEP = 10
_STEPS_PER_VERB = 5
_FEWEST_STEPS, _MOST_STEPS = 40, 1000

# How strongly each kind of word is drawn back. The taught verbs have to move, but not far.
_TAUGHT_VERBS_PULL = 0.5
_OTHER_VERBS_PULL = 5.0
_NOUNS_PULL = 50.0

_TIMED_STEPS = 3
_LINES_CHECKED_IN_A_STEPS_TIME = 30


def usual_steps(material: Material) -> int:
    steps = _STEPS_PER_VERB * len(material.taught_verbs)
    return min(max(steps, _FEWEST_STEPS), _MOST_STEPS)


def train_further(
    network: TrainableNetwork,
    shipped: TrainableNetwork,
    material: Material,
    *,
    cut: float,
    steps: int,
    progress: Progress,
) -> list[float]:
    """`network` starts as a copy of `shipped`, whose cut is `cut`. Returns each step's loss."""
    network.recipe = replace(network.recipe, steps=steps)
    objective = _Objective(network, shipped, material, cut)
    losses = []
    started = time.monotonic()
    with progress.bar("Training", steps, "steps") as bar:
        for loss in take_steps(network, objective.verb_loss, objective.draw_losses):
            losses.append(loss)
            bar.update()
            if len(losses) == _TIMED_STEPS:
                seconds_a_step = (time.monotonic() - started) / _TIMED_STEPS
                progress.say(_time_left(seconds_a_step, steps - _TIMED_STEPS, material))
    return losses


class _Objective:
    def __init__(
        self, network: TrainableNetwork, shipped: TrainableNetwork, material: Material, cut: float
    ) -> None:
        self.network = network
        self.shipped = shipped
        self.material = material
        self.random = Random(network.recipe.seed)
        inventory = SenseInventory(material.taught_verbs, _VERBS_PER_STEP, is_complete=True)
        self.sampler = VerbSampler([inventory], network.recipe)
        self.verb_loss = VerbLoss(network.recipe, inventories=1).to(network.device)
        # Senses must go on parting at the distance that the shipped constants expect.
        self.verb_loss.use_thresholds.requires_grad_(False).fill_(1 - cut)

    def draw_losses(self) -> Iterator[Tensor]:
        yield self._loss_on_taught_verbs()
        yield self._loss_on_other_words()

    def _loss_on_taught_verbs(self) -> Tensor:
        verbs = self.sampler.draw()
        rows = np.array([verb.row for verb in verbs])
        windows = self.material.words.windows(rows, self.network.recipe.width)
        vectors = self.network.verb_vectors(self.network(windows))
        with torch.no_grad():
            old_vectors = self.shipped.verb_vectors(self.shipped(windows))
        on_senses: Tensor = self.verb_loss(vectors, verbs)
        return on_senses + _TAUGHT_VERBS_PULL * _mean_distance(vectors, old_vectors)

    def _loss_on_other_words(self) -> Tensor:
        sentences = self.random.choices(self.material.kept_sentences, k=_KEPT_SENTENCES_PER_STEP)
        rows = np.concatenate(sentences)
        is_verb = self.network.tensor(self.material.is_verb[rows])
        windows = self.material.words.windows(rows, NOUN_WIDTH)
        states = self.network(windows)
        with torch.no_grad():
            old_states = self.shipped(windows)
            old_vectors = self.shipped.verb_vectors(old_states[is_verb])
        of_verbs = _mean_distance(self.network.verb_vectors(states[is_verb]), old_vectors)
        of_nouns = _mean_distance(states[~is_verb, 1], old_states[~is_verb, 1])
        return _OTHER_VERBS_PULL * of_verbs + _NOUNS_PULL * of_nouns


def _mean_distance(vectors: Tensor, old_vectors: Tensor) -> Tensor:
    """0 if there are none."""
    distances = 1 - functional.cosine_similarity(vectors, old_vectors)
    return distances.sum() / max(len(distances), 1)


def _time_left(seconds_a_step: float, steps: int, material: Material) -> str:
    senses = [sense for verb in material.checked_verbs for sense in verb]
    lines = sum(len(sense.taught) + len(sense.held_out) for sense in senses)
    seconds = seconds_a_step * (steps + lines / _LINES_CHECKED_IN_A_STEPS_TIME)
    minutes = round(seconds / 60)
    duration = f"about {minutes:,} minutes" if minutes > 1 else "a minute or so"
    return f"This will take {duration}. If you stop it with Ctrl-C, nothing is written."
