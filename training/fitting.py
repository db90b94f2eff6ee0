"""One run of training."""

from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from lexbuild.methods.tuning.losses import VerbLoss
from lexbuild.methods.tuning.network import NOUN_WIDTH, TrainableNetwork
from lexbuild.methods.tuning.recipe import TuningRecipe
from lexbuild.methods.tuning.steps import take_steps
from training.batches import Batch, Sampler
from training.words import Words

Chances = NDArray[np.float16]
"""The chances of the 24 classes, for each of the words. All 0 for one that teaches nothing."""

_TYPICAL_WORDS = 500


def start_network(recipe: TuningRecipe, words: Words, device: torch.device) -> TrainableNetwork:
    """The pretrained encoder with new heads."""
    torch.manual_seed(recipe.seed)
    network = TrainableNetwork(recipe).to(device)
    _start_heads(network, words)
    return network


def fit(network: TrainableNetwork, words: Words, nouns: Chances) -> None:
    recipe = network.recipe
    sampler = Sampler(words, recipe, taught_nouns=np.flatnonzero(nouns.any(axis=1)))
    verb_loss = VerbLoss(recipe, len(sampler.verbs.inventories)).to(network.device)

    def draw_losses() -> Iterator[Tensor]:
        batch = sampler.draw()
        yield _loss_on_verbs(network, verb_loss, words, batch)
        if len(batch.nouns):
            yield _loss_on_nouns(network, nouns, words, batch)

    with tqdm(total=recipe.steps, desc=recipe.pretrained.name, disable=None) as bar:
        for _ in take_steps(network, verb_loss, draw_losses):
            bar.update()


def _loss_on_verbs(
    network: TrainableNetwork, verb_loss: VerbLoss, words: Words, batch: Batch
) -> Tensor:
    rows = np.array([verb.row for verb in batch.verbs])
    states = network(words.located.windows(rows, network.recipe.width))
    loss: Tensor = verb_loss(network.verb_vectors(states), batch.verbs)
    return loss


def _loss_on_nouns(network: TrainableNetwork, nouns: Chances, words: Words, batch: Batch) -> Tensor:
    states = network(words.located.windows(batch.nouns, NOUN_WIDTH))
    classes = network.tensor(nouns[batch.nouns]).float()
    loss = functional.cross_entropy(network.noun_logits(states), classes)
    return network.recipe.noun_weight * loss


@torch.no_grad()
def _start_heads(network: TrainableNetwork, words: Words) -> None:
    """Standardise the pretrained states, and start the verbs' map as a mere rotation."""
    corpus = words.of("corpus")
    for place, pos in enumerate(("VERB", "NOUN")):
        typical = corpus.index[corpus["pos"] == pos].to_numpy()[:_TYPICAL_WORDS]
        states = network.read(words.located, typical)[:, place]
        network.mean[place] = states.mean(0)
        network.deviation[place] = states.std(0)
    verb_map = network.heads["verb_map"]
    rotation = nn.init.orthogonal_(torch.empty(network.size, network.size))
    verb_map.load_state_dict({"weight": rotation, "bias": torch.zeros(network.size)})
