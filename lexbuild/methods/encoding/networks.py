"""Run a transformer over word pieces, and return chosen pieces' states at each layer."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, Protocol

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from lexbuild.errors import LexbuildError
from lexbuild.methods.encoding.attention import Group, attend

Weights = Mapping[str, Tensor]
Linears = Mapping[str, Callable[[Tensor], Tensor]]
"""One layer's products, exact or in int8, under the names that `exact_linears` gives."""

_BERT_FAMILY = ("bert", "camembert", "roberta", "xlm-roberta")
_ENCODER_WEIGHT = re.compile(r"(?:^|\.)(?P<plain>(?:embeddings|encoder)\..*)")
_EVERY_ROW = slice(None)


def can_pack(config: Any) -> bool:
    """Whether PackedNetwork computes the same as this model's own forward pass."""
    return (
        config.model_type in _BERT_FAMILY
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
        and config.hidden_act == "gelu"
    )


def plain_names(weights: Weights) -> Weights:
    """The encoder's own weights, without a prefix such as "roberta." and by today's names."""
    renamed = {}
    for name, tensor in weights.items():
        found = _ENCODER_WEIGHT.search(name)
        if found:
            plain = found["plain"].replace(".gamma", ".weight").replace(".beta", ".bias")
            renamed[plain] = tensor
    return renamed


def read_weights(file: Path) -> Weights:
    """Under their plain names. The file is mapped, so only what is used of it is ever read."""
    try:
        return plain_names(load_file(file))
    except SafetensorError as error:
        raise LexbuildError(f"{file} is damaged or incomplete: {error}") from None


class Network(Protocol):
    def states(self, pieces: Tensor, lengths: list[int], wanted: Tensor) -> Iterator[Tensor]:
        """Yield the states of the `wanted` pieces: their embeddings, then one for each layer.

        `pieces` holds windows of these `lengths`, laid end to end.
        """


class PaddedNetwork:
    """Any Hugging Face encoder, through its own forward pass."""

    def __init__(self, model: Any, depth: int) -> None:
        self.model = model
        self.depth = depth

    def states(self, pieces: Tensor, lengths: list[int], wanted: Tensor) -> Iterator[Tensor]:
        windows = list(torch.split(pieces, lengths))
        padded = pad_sequence(windows, batch_first=True, padding_value=-1)
        real = padded >= 0
        padded[~real] = self.model.config.pad_token_id or 0
        output = self.model(input_ids=padded, attention_mask=real.long(), output_hidden_states=True)
        return (state[real][wanted] for state in output.hidden_states[: self.depth + 1])


class Linear:
    """A product with one matrix, or with several that are stacked, and perhaps GELU after it."""

    def __init__(self, weights: Weights, *names: str, gelu: bool = False) -> None:
        self.weight = torch.cat([weights[f"{name}.weight"] for name in names])
        self.bias = torch.cat([weights[f"{name}.bias"] for name in names])
        self.gelu = gelu

    def __call__(self, rows: Tensor) -> Tensor:
        product = functional.linear(rows, self.weight, self.bias)
        return functional.gelu(product) if self.gelu else product


def exact_linears(weights: Weights, depth: int) -> list[dict[str, Linear]]:
    """The four products of each layer, by name. One serves for Q, K and V."""
    layers = []
    for number in range(depth):
        prefix = f"encoder.layer.{number}."
        attention = [f"{prefix}attention.self.{part}" for part in ("query", "key", "value")]
        layers.append(
            {
                "project": Linear(weights, *attention),
                "merge": Linear(weights, f"{prefix}attention.output.dense"),
                "expand": Linear(weights, f"{prefix}intermediate.dense", gelu=True),
                "contract": Linear(weights, f"{prefix}output.dense"),
            }
        )
    return layers


class PackedNetwork:
    """A BERT-like encoder with no padding, and only as many layers as it is given products for."""

    def __init__(self, weights: Weights, config: Any, linears: Sequence[Linears]) -> None:
        self.words = weights["embeddings.word_embeddings.weight"]
        self.segment = weights["embeddings.token_type_embeddings.weight"][0]
        first_position = 0 if config.model_type == "bert" else config.pad_token_id + 1
        self.positions = weights["embeddings.position_embeddings.weight"][first_position:]
        self.norm = _LayerNorm(weights, "embeddings.", config)
        self.layers = [
            _Layer(weights, f"encoder.layer.{number}.", config, of_layer)
            for number, of_layer in enumerate(linears)
        ]

    def states(self, pieces: Tensor, lengths: list[int], wanted: Tensor) -> Iterator[Tensor]:
        groups = [
            Group(windows=len(list(same)), length=length) for length, same in groupby(lengths)
        ]
        positions = torch.cat(
            [self.positions[: group.length].repeat(group.windows, 1) for group in groups]
        )
        state = self.norm(self.words[pieces] + self.segment + positions)
        yield state[wanted]
        for layer in self.layers[:-1]:
            state = layer(state, groups, _EVERY_ROW)
            yield state[wanted]
        # No later layer attends to the other pieces, so the last one leaves them out.
        yield self.layers[-1](state, groups, wanted)


class _LayerNorm:
    def __init__(self, weights: Weights, prefix: str, config: Any) -> None:
        self.scale = weights[f"{prefix}LayerNorm.weight"]
        self.shift = weights[f"{prefix}LayerNorm.bias"]
        self.epsilon = config.layer_norm_eps

    def __call__(self, rows: Tensor) -> Tensor:
        return functional.layer_norm(
            rows, self.scale.shape, weight=self.scale, bias=self.shift, eps=self.epsilon
        )


class _Layer:
    def __init__(self, weights: Weights, prefix: str, config: Any, linears: Linears) -> None:
        self.linears = linears
        self.heads = config.num_attention_heads
        self.first_norm = _LayerNorm(weights, f"{prefix}attention.output.", config)
        self.second_norm = _LayerNorm(weights, f"{prefix}output.", config)

    def __call__(self, state: Tensor, groups: list[Group], wanted: Tensor | slice) -> Tensor:
        """The next state of the `wanted` rows."""
        attended = attend(self.linears["project"](state), groups, self.heads)
        state = self.first_norm(self.linears["merge"](attended[wanted]).add_(state[wanted]))
        expanded = self.linears["expand"](state)
        return self.second_norm(self.linears["contract"](expanded).add_(state))
