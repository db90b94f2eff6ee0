"""Write and read the shipped file: the tuned encoder's difference from the Hub's, and its heads."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from lexbuild.methods.encoding.tuned import TUNED_FILE, Tuning
from lexbuild.model.supersenses import FINE
from training.hub import XLMR
from training.network import Network
from training.recipe import Recipe

SHIPPED = TUNED_FILE


def save_weights(network: Network, cut: float, path: Path) -> None:
    recipe = network.recipe
    pretrained = recipe.pretrained.weights()
    tensors = _heads_on_raw_states(network)
    for name, tuned in network.layer_weights().items():
        if tuned.requires_grad:
            tensors[name] = tuned.detach().cpu() - pretrained.get(name, 0)
    metadata = {
        "base_model": recipe.pretrained.name,
        "base_revision": recipe.pretrained.revision,
        "verb_layers": json.dumps(list(recipe.verb_layers)),
        "noun_layers": json.dumps(list(recipe.noun_layers)),
        "noun_classes": json.dumps(FINE),
        "cut": str(cut),
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file(tensors, path, metadata)


def read_metadata(path: Path) -> dict[str, str]:
    return Tuning(path).metadata


@torch.no_grad()
def load_weights(path: Path) -> Network:
    tuning = Tuning(path)
    recipe = Recipe(pretrained=XLMR, verb_layers=tuning.verb_layers, noun_layers=tuning.noun_layers)
    network = Network(recipe)
    pretrained, stored_tensors = XLMR.weights(), load_file(path)
    for name, weight in network.layer_weights().items():
        if name in stored_tensors:
            weight.copy_(stored_tensors[name] + pretrained.get(name, 0))
    for name, head in network.heads.items():
        stored = tuning.head(name)
        head.load_state_dict(
            {"weight": torch.from_numpy(stored.weight), "bias": torch.from_numpy(stored.bias)}
        )
    return network.eval()


def _heads_on_raw_states(network: Network) -> dict[str, Tensor]:
    """Fold the standardisation of the states into the heads that read them."""
    heads = {name: tensor.cpu() for name, tensor in network.heads.state_dict().items()}
    for place, head in enumerate(("verb_map", "noun_hidden")):
        weight = heads[f"{head}.weight"] / network.deviation[place].cpu()
        heads[f"{head}.weight"] = weight
        heads[f"{head}.bias"] = heads[f"{head}.bias"] - weight @ network.mean[place].cpu()
    return heads
