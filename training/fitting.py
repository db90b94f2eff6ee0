"""One run of training."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from training.batches import Batch, Sampler
from training.losses import VerbLoss
from training.network import Network
from training.recipe import Recipe
from training.words import Words

Chances = NDArray[np.float16]
"""The chances of the 24 classes, for each of the words. All 0 for one that teaches nothing."""

_WARM_UP = 0.05
_VERB_MAP_LEARNING_RATE = 1e-4
_NOUN_LEARNING_RATE = 1e-3
_THRESHOLD_LEARNING_RATE = 2e-3
_TYPICAL_WORDS = 500
_NOUN_WIDTH = 96
"""Wide enough that the nouns of a sentence nearly always share one window."""


def start_network(recipe: Recipe, words: Words, device: torch.device) -> Network:
    """The pretrained encoder with new heads."""
    torch.manual_seed(recipe.seed)
    network = Network(recipe).to(device)
    _start_heads(network, words)
    return network


def fit(network: Network, words: Words, nouns: Chances) -> None:
    recipe = network.recipe
    sampler = Sampler(words, recipe, taught_nouns=np.flatnonzero(nouns.any(axis=1)))
    verb_loss = VerbLoss(recipe).to(network.device)
    optimiser = _optimiser(network, verb_loss)

    def rise_and_fall(step: int) -> float:
        return min((step + 1) / (_WARM_UP * recipe.steps), 1 - step / recipe.steps)

    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, rise_and_fall)
    for _ in trange(recipe.steps, desc=recipe.pretrained.name, disable=None):
        network.train()
        batch = sampler.draw()
        optimiser.zero_grad()
        torch.autograd.backward(_loss_on_verbs(network, verb_loss, words, batch))
        if len(batch.nouns):
            torch.autograd.backward(_loss_on_nouns(network, nouns, words, batch))
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    network.eval()


def _optimiser(network: Network, verb_loss: VerbLoss) -> torch.optim.Optimizer:
    groups = [
        {"params": network.layers.parameters(), "lr": network.recipe.learning_rate},
        {"params": network.heads["verb_map"].parameters(), "lr": _VERB_MAP_LEARNING_RATE},
        {"params": network.heads["noun_hidden"].parameters(), "lr": _NOUN_LEARNING_RATE},
        {"params": network.heads["noun_output"].parameters(), "lr": _NOUN_LEARNING_RATE},
        {"params": verb_loss.parameters(), "lr": _THRESHOLD_LEARNING_RATE},
    ]
    return torch.optim.AdamW(groups, weight_decay=0, fused=True)


def _loss_on_verbs(network: Network, verb_loss: VerbLoss, words: Words, batch: Batch) -> Tensor:
    verbs = {name: network.tensor(batch.verbs[name].to_numpy(copy=True)) for name in batch.verbs}
    states = network(words.windows(batch.verbs["row"].to_numpy(), network.recipe.width))
    loss: Tensor = verb_loss(network.verb_vectors(states), verbs)
    return loss


def _loss_on_nouns(network: Network, nouns: Chances, words: Words, batch: Batch) -> Tensor:
    states = network(words.windows(batch.nouns, _NOUN_WIDTH))
    classes = network.tensor(nouns[batch.nouns]).float()
    loss = functional.cross_entropy(network.noun_logits(states), classes)
    return network.recipe.noun_weight * loss


@torch.no_grad()
def _start_heads(network: Network, words: Words) -> None:
    """Standardise the pretrained states, and start the verbs' map as a mere rotation."""
    corpus = words.of("corpus")
    for place, pos in enumerate(("VERB", "NOUN")):
        typical = corpus.index[corpus["pos"] == pos].to_numpy()[:_TYPICAL_WORDS]
        states = network.read(words, typical)[:, place]
        network.mean[place] = states.mean(0)
        network.deviation[place] = states.std(0)
    verb_map = network.heads["verb_map"]
    rotation = nn.init.orthogonal_(torch.empty(network.size, network.size))
    verb_map.load_state_dict({"weight": rotation, "bias": torch.zeros(network.size)})
