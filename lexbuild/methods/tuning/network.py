"""A trainable BERT encoder, with a map for verbs and a classifier for nouns on top."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from lexbuild.methods.encoding.devices import is_fast_at_bf16
from lexbuild.methods.encoding.pieces import Windows
from lexbuild.methods.encoding.tuned import DIFFERENCE_SCALE
from lexbuild.methods.tuning.pretrained import Pretrained
from lexbuild.methods.tuning.recipe import TuningRecipe
from lexbuild.methods.tuning.words import LocatedWords, Rows
from lexbuild.model.supersenses import FINE

NOUN_WIDTH = 96
"""Wide enough that the nouns of a sentence nearly always share one window."""
_NOUN_HIDDEN = 512
_NOUN_DROPOUT = 0.1
_LONGEST_WINDOW = 254
_PIECES_AT_ONCE = {"cpu": 2_000, "cuda": 100_000}

_HUB_NAMES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "merge": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "second_norm": "output.LayerNorm",
}
_KINDS = {
    "weight": "weight",
    "bias": "bias",
    "up.weight": "weight.up",
    "down.weight": "weight.down",
}


class Padding(NamedTuple):
    """Only attention needs windows of equal length. The rest of a layer works without padding."""

    real: Tensor
    """Windows × pieces: true where there is a piece."""
    places: Tensor
    """Where each piece is in that grid, counting row by row."""

    @property
    def ignored(self) -> Tensor:
        """What is added to the scores of attention, so that no piece looks at padding."""
        return torch.where(self.real, 0.0, -torch.inf)[:, None, None, :]


class Adapted(nn.Module):
    """A pretrained matrix that stays as it is, plus a trained difference of low rank."""

    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(outputs, inputs), requires_grad=False)
        self.bias = nn.Parameter(torch.empty(outputs), requires_grad=False)
        self.down = nn.Linear(inputs, rank, bias=False)
        self.up = nn.Linear(rank, outputs, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, rows: Tensor) -> Tensor:
        pretrained = functional.linear(rows, self.weight, self.bias)
        return torch.addmm(pretrained, self.down(rows), self.up.weight.T, alpha=DIFFERENCE_SCALE)


class Layer(nn.Module):
    def __init__(self, size: int, pretrained: Pretrained, rank: int) -> None:
        super().__init__()
        self.heads = pretrained.attention_heads
        self.query = Adapted(size, size, rank)
        self.key = Adapted(size, size, rank)
        self.value = Adapted(size, size, rank)
        self.merge = Adapted(size, size, rank)
        self.first_norm = nn.LayerNorm(size, pretrained.norm_epsilon)
        self.expand = Adapted(size, 4 * size, rank)
        self.contract = Adapted(4 * size, size, rank)
        self.second_norm = nn.LayerNorm(size, pretrained.norm_epsilon)

    def forward(self, state: Tensor, padding: Padding) -> Tensor:
        attended: Tensor = self.merge(self._attend(state, padding))
        state = self.first_norm(state + attended)
        changed = self.contract(functional.gelu(self.expand(state)))
        output: Tensor = self.second_norm(state + changed)
        return output

    def _attend(self, state: Tensor, padding: Padding) -> Tensor:
        if torch.is_autocast_enabled(state.device.type):
            state = state.bfloat16()  # Once, for the three.
        projected = torch.cat([self.query(state), self.key(state), self.value(state)], dim=1)
        grid = projected.new_zeros(padding.real.numel(), projected.shape[1])
        grid.index_copy_(0, padding.places, projected)
        by_head = grid.view(*padding.real.shape, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        # On windows this short, torch's own attention takes longer than the rest of the layer.
        with torch.autocast(state.device.type, enabled=False):
            query, key, value = by_head.contiguous().float()
            scores = torch.add(padding.ignored, query @ key.mT, alpha=query.shape[-1] ** -0.5)
            attended = scores.softmax(dim=-1) @ value
        by_piece: Tensor = attended.transpose(1, 2).reshape(len(grid), -1)
        return by_piece.index_select(0, padding.places)


class TrainableNetwork(nn.Module):
    """The embeddings are never trained: they are most of the weights, and all the languages."""

    def __init__(self, recipe: TuningRecipe) -> None:
        super().__init__()
        self.recipe = recipe
        weights = recipe.pretrained.weights()
        positions = weights["embeddings.position_embeddings.weight"]
        segment = weights["embeddings.token_type_embeddings.weight"][0]
        self.size = len(segment)
        self.pieces = nn.Buffer(weights["embeddings.word_embeddings.weight"])
        self.positions = nn.Buffer(positions[recipe.pretrained.first_position :] + segment)
        self.norm = nn.LayerNorm(self.size, recipe.pretrained.norm_epsilon).requires_grad_(False)
        self.layers = nn.ModuleList(
            Layer(self.size, recipe.pretrained, recipe.rank) for _ in range(recipe.depth)
        )
        with torch.no_grad():
            self.norm.weight.copy_(weights["embeddings.LayerNorm.weight"])
            self.norm.bias.copy_(weights["embeddings.LayerNorm.bias"])
            for name, parameter in self.layer_weights().items():
                if name in weights:
                    parameter.copy_(weights[name])
        self.layers[: recipe.frozen_layers].requires_grad_(False)

        self.heads = nn.ModuleDict(
            {
                "verb_map": nn.Linear(self.size, self.size),
                "noun_hidden": nn.Linear(self.size, _NOUN_HIDDEN),
                "noun_output": nn.Linear(_NOUN_HIDDEN, len(FINE)),
            }
        )
        # A few dimensions of an encoder would drown the others. The rows are for verbs and nouns.
        self.mean = nn.Buffer(torch.zeros(2, self.size))
        self.deviation = nn.Buffer(torch.ones(2, self.size))

    @property
    def device(self) -> torch.device:
        return self.mean.device

    def layer_weights(self) -> dict[str, nn.Parameter]:
        """By their names on the Hub. The factors of a matrix's difference follow its name."""
        weights = {}
        for name, parameter in self.layers.named_parameters():
            number, part, kind = name.split(".", maxsplit=2)
            weights[f"encoder.layer.{number}.{_HUB_NAMES[part]}.{_KINDS[kind]}"] = parameter
        return weights

    def forward(self, windows: Windows) -> Tensor:
        """Words × 2 × size: each word's standardised state, as a verb and as a noun."""
        real = np.arange(windows.lengths.max()) < windows.lengths[:, None]
        padding = Padding(real=self.tensor(real), places=self.tensor(np.flatnonzero(real)))
        wanted, counts = self.tensor(windows.word_pieces()), self.tensor(windows.counts)
        word_of_piece = self.tensor(np.repeat(np.arange(len(windows.counts)), windows.counts))
        positions = self.positions[padding.places % real.shape[1]]
        state = self.norm(self.pieces[self.tensor(windows.pieces)] + positions)

        states = [state.index_select(0, wanted)]
        with torch.autocast(self.device.type, torch.bfloat16, enabled=is_fast_at_bf16(self.device)):
            for layer in self.layers:
                state = layer(state, padding)
                states.append(state.index_select(0, wanted))
        as_verb = torch.stack([states[layer] for layer in self.recipe.verb_layers]).mean(0)
        as_noun = torch.stack([states[layer] for layer in self.recipe.noun_layers]).mean(0)
        totals = state.new_zeros(len(counts), 2, self.size)
        totals.index_add_(0, word_of_piece, torch.stack([as_verb, as_noun], dim=1))
        standardised: Tensor = (totals / counts[:, None, None] - self.mean) / self.deviation
        return standardised

    def verb_vectors(self, states: Tensor) -> Tensor:
        return functional.normalize(self.heads["verb_map"](states[:, 0]))

    def noun_logits(self, states: Tensor) -> Tensor:
        hidden = self.heads["noun_hidden"](states[:, 1]).relu()
        hidden = functional.dropout(hidden, _NOUN_DROPOUT, self.training)
        logits: Tensor = self.heads["noun_output"](hidden)
        return logits

    def tensor(self, array: NDArray[np.generic]) -> Tensor:
        return torch.from_numpy(array).to(self.device, non_blocking=True)

    @torch.no_grad()
    def read(self, words: LocatedWords, rows: Rows) -> Tensor:
        """The states of any number of words, each in its whole sentence, as a build has them."""
        self.eval()
        states = torch.empty(len(rows), 2, self.size, device=self.device)
        for places in _similar_lengths(words, rows, _PIECES_AT_ONCE[self.device.type]):
            states[self.tensor(places)] = self(words.windows(rows[places], _LONGEST_WINDOW))
        return states


def _similar_lengths(words: LocatedWords, rows: Rows, pieces_at_once: int) -> Iterator[Rows]:
    """Batches of places in `rows`. The words of one sentence are in the same batch."""
    begins = words.places.text_start[rows]
    lengths = words.places.text_size[rows]
    order = np.lexsort((begins, lengths))
    opens_sentence = np.diff(begins[order], prepend=-1) != 0
    batch = np.cumsum(lengths[order] * opens_sentence) // pieces_at_once
    if len(order):
        yield from np.split(order, np.flatnonzero(np.diff(batch)) + 1)
