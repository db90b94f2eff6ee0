"""Write and read the shipped file: the tuned encoder's difference from the Hub's, and its heads."""

import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor

from lexbuild.methods.encoding.tuned import TUNED_FILE, ZERO_LEVEL, Tuning
from lexbuild.model.supersenses import FINE
from training.hub import MINILM
from training.network import Network
from training.recipe import Recipe

SHIPPED = TUNED_FILE

_LARGEST_LEVEL = 7
_USAGE = (
    "Add each tensor named encoder.* to the base model's tensor of that name. A matrix is stored "
    "as NAME.levels and NAME.scale: each byte holds two columns, the even one in its low 4 bits, "
    "and a difference is (level - 8) * its row's scale. Encode the whole sentence. A word's state "
    "is the mean over its pieces and over verb_layers or noun_layers, where 0 is the embeddings. "
    "A verb's vector is verb_map(state), scaled to length 1. A noun's chances of noun_classes are "
    "softmax(noun_output(relu(noun_hidden(state)))). Each head is weight @ input + bias. "
    "A definition's vector is that of the headword, as a verb, in the text 'headword : gloss'. "
    "Senses are the clusters of average linkage on cosine distances, cut at cut."
)


def save_weights(network: Network, cut: float, path: Path) -> None:
    recipe = network.recipe
    pretrained = recipe.pretrained.weights()
    tensors = _heads_on_raw_states(network)
    for name, tuned in network.layer_weights().items():
        difference = tuned.detach().cpu() - pretrained[name]
        if difference.ndim == 1:
            tensors[name] = difference
        else:
            tensors[f"{name}.levels"], tensors[f"{name}.scale"] = to_four_bits(difference)
    metadata = {
        "base_model": recipe.pretrained.name,
        "base_revision": recipe.pretrained.revision,
        "verb_layers": json.dumps(list(recipe.verb_layers)),
        "noun_layers": json.dumps(list(recipe.noun_layers)),
        "noun_classes": json.dumps(FINE),
        "cut": str(cut),
        "usage": _USAGE,
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file(tensors, path, metadata)


def read_metadata(path: Path) -> dict[str, str]:
    return Tuning(path).metadata


@torch.no_grad()
def load_weights(path: Path) -> Network:
    tuning = Tuning(path)
    recipe = Recipe(
        pretrained=MINILM, verb_layers=tuning.verb_layers, noun_layers=tuning.noun_layers
    )
    network = Network(recipe)
    for name, weight in network.layer_weights().items():
        difference = tuning.difference(name)
        if difference is not None:
            weight.add_(torch.from_numpy(difference))
    for name, head in network.heads.items():
        stored = tuning.head(name)
        head.load_state_dict(
            {"weight": torch.from_numpy(stored.weight), "bias": torch.from_numpy(stored.bias)}
        )
    return network.eval()


def to_four_bits(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """Two levels a byte, and a scale for each row."""
    scale = matrix.abs().amax(dim=1).clamp_min(1e-12) / _LARGEST_LEVEL
    levels = (torch.round(matrix / scale[:, None]) + ZERO_LEVEL).to(torch.uint8)
    return levels[:, 0::2] + 16 * levels[:, 1::2], scale


def _heads_on_raw_states(network: Network) -> dict[str, Tensor]:
    """Fold the standardisation of the states into the heads that read them."""
    heads = {name: tensor.cpu() for name, tensor in network.heads.state_dict().items()}
    for place, head in enumerate(("verb_map", "noun_hidden")):
        weight = heads[f"{head}.weight"] / network.deviation[place].cpu()
        heads[f"{head}.weight"] = weight
        heads[f"{head}.bias"] = heads[f"{head}.bias"] - weight @ network.mean[place].cpu()
    return heads
