"""The steps of one run of training."""

from collections.abc import Callable, Iterable, Iterator

import torch
from torch import Tensor, nn

from lexbuild.methods.tuning.losses import VerbLoss
from lexbuild.methods.tuning.network import TrainableNetwork

_WARM_UP = 0.05
_VERB_MAP_LEARNING_RATE = 1e-4
_NOUN_LEARNING_RATE = 1e-3
_THRESHOLD_LEARNING_RATE = 2e-3


def take_steps(
    network: TrainableNetwork, verb_loss: VerbLoss, draw_losses: Callable[[], Iterable[Tensor]]
) -> Iterator[float]:
    """Train for the recipe's number of steps, and yield the sum of the losses after each.

    `draw_losses` gives the losses of one step. Each is done with before the next is asked for, so
    a generator keeps only one in memory.
    """
    steps = network.recipe.steps
    optimiser = _optimiser(network, verb_loss)

    def rise_and_fall(step: int) -> float:
        return min((step + 1) / (_WARM_UP * steps), 1 - step / steps)

    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, rise_and_fall)
    for _ in range(steps):
        network.train()
        optimiser.zero_grad()
        total = 0.0
        for loss in draw_losses():
            torch.autograd.backward(loss)
            total += loss.item()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        yield total
    network.eval()


def _optimiser(network: TrainableNetwork, verb_loss: VerbLoss) -> torch.optim.Optimizer:
    groups = [
        {"params": network.layers.parameters(), "lr": network.recipe.learning_rate},
        {"params": network.heads["verb_map"].parameters(), "lr": _VERB_MAP_LEARNING_RATE},
        {"params": network.heads["noun_hidden"].parameters(), "lr": _NOUN_LEARNING_RATE},
        {"params": network.heads["noun_output"].parameters(), "lr": _NOUN_LEARNING_RATE},
        {"params": verb_loss.parameters(), "lr": _THRESHOLD_LEARNING_RATE},
    ]
    return torch.optim.AdamW(groups, weight_decay=0, fused=True)
