"""Train the network of the heads.

A kernel model is the better learner but carries its training vectors with it. So it labels the
corpus, and a network learns from both those labels and the true ones.
"""

import numpy as np
import torch
from torch import nn

from lexbuild.methods.nouns.arrays import Matrix
from lexbuild.methods.nouns.heads import HeadsNetwork
from lexbuild.methods.nouns.kernel import LABEL_RIDGE, MOST_EXAMPLES, KernelModel, directions
from lexbuild.methods.nouns.likely_classes import hide_likely_classes

_HIDDEN = 1024
_DROPOUT = 0.1
_BATCH = 128
_EPOCHS = 10
_FEWEST_STEPS = 200
_LEARNING_RATE = 2e-3
_WEIGHT_DECAY = 0.1
_SMOOTHING = 0.002
_EVERY_THIRD = slice(None, None, 3)


def train_network(vectors: Matrix, targets: Matrix, unlabelled: Matrix) -> HeadsNetwork:
    """`targets` has a row for each of `vectors`, with 1 in the column of its class.

    All the vectors end with their nouns' likely classes.
    """
    chosen = np.random.default_rng(0).permutation(len(vectors))[:MOST_EXAMPLES]
    teacher = KernelModel.fit(vectors[chosen], targets[chosen], LABEL_RIDGE)
    # The true labels are repeated, so that a large corpus does not drown them.
    repeats = 1 + len(unlabelled) // (2 * len(vectors))
    inputs = np.concatenate([vectors] * repeats + [unlabelled])
    wanted = np.concatenate([targets] * repeats + [teacher.memberships(unlabelled)])
    # The network must also do without the list, which rare nouns and most languages lack.
    hide_likely_classes(inputs, _EVERY_THIRD)
    # Torch's initial weights expect inputs of unit variance, not of unit length.
    gain = np.float32(np.sqrt(vectors.shape[1]))
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        hidden, output = _fit(
            torch.from_numpy(directions(inputs, teacher.mean, teacher.scale) * gain),
            torch.from_numpy(wanted.clip(_SMOOTHING, 1 - _SMOOTHING)),
        )
    return HeadsNetwork(
        mean=teacher.mean,
        scale=teacher.scale,
        hidden=hidden.weight.numpy(force=True).T * gain,
        hidden_bias=hidden.bias.numpy(force=True),
        output=output.weight.numpy(force=True).T,
        output_bias=output.bias.numpy(force=True),
    )


def _fit(inputs: torch.Tensor, wanted: torch.Tensor) -> tuple[nn.Linear, nn.Linear]:
    hidden = nn.Linear(inputs.shape[1], _HIDDEN)
    output = nn.Linear(_HIDDEN, wanted.shape[1])
    output.bias.data = wanted.mean(dim=0).logit()
    network = nn.Sequential(nn.Dropout(_DROPOUT), hidden, nn.ReLU(), nn.Dropout(_DROPOUT), output)
    batches: list[torch.Tensor] = []
    while len(batches) < max(_EPOCHS * len(inputs) // _BATCH, _FEWEST_STEPS):
        batches += torch.randperm(len(inputs)).chunk(len(inputs) // _BATCH + 1)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _LEARNING_RATE, len(batches), pct_start=0.1
    )
    for batch in batches:
        loss = nn.functional.binary_cross_entropy_with_logits(network(inputs[batch]), wanted[batch])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    return hidden, output
