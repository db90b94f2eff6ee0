"""Write and read the file of a tuned encoder: its difference from the Hub's, and its heads."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from lexbuild.files import replacing
from lexbuild.methods.encoding.tuned import Tuning, checksum_of
from lexbuild.methods.tuning.network import TrainableNetwork
from lexbuild.methods.tuning.pretrained import PRETRAINED
from lexbuild.methods.tuning.recipe import TuningRecipe
from lexbuild.model.supersenses import FINE


def save_weights(
    network: TrainableNetwork, cut: float, path: Path, origin: str | None = None
) -> None:
    """`origin` is the digest of the shipped file, if the network was trained further from it."""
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
    if origin:
        metadata["origin"] = origin
        metadata["checksum"] = checksum_of({name: tensors[name].numpy() for name in tensors})
    with replacing(path) as draft:
        draft.write_bytes(save(tensors, metadata))


@torch.no_grad()
def load_weights(tuning: Tuning) -> TrainableNetwork:
    stored_tensors = load_file(tuning.path)
    network = TrainableNetwork(_recipe_of(tuning, stored_tensors))
    pretrained = network.recipe.pretrained.weights()
    for name, weight in network.layer_weights().items():
        if name in stored_tensors:
            weight.copy_(stored_tensors[name] + pretrained.get(name, 0))
    for name, head in network.heads.items():
        stored = tuning.head(name)
        head.load_state_dict(
            {"weight": torch.from_numpy(stored.weight), "bias": torch.from_numpy(stored.bias)}
        )
    return network.eval()


def _recipe_of(tuning: Tuning, stored_tensors: dict[str, Tensor]) -> TuningRecipe:
    """The default one, for a network of the file's shape."""
    factors = [name for name in stored_tensors if name.endswith(".down")]
    tuned_layers = [int(name.removeprefix("encoder.layer.").partition(".")[0]) for name in factors]
    return TuningRecipe(
        pretrained=PRETRAINED[tuning.base_model],
        verb_layers=tuning.verb_layers,
        noun_layers=tuning.noun_layers,
        frozen_layers=min(tuned_layers),
        rank=len(stored_tensors[factors[0]]),
    )


def _heads_on_raw_states(network: TrainableNetwork) -> dict[str, Tensor]:
    """Fold the standardisation of the states into the heads that read them."""
    heads = {name: tensor.cpu() for name, tensor in network.heads.state_dict().items()}
    for place, head in enumerate(("verb_map", "noun_hidden")):
        weight = heads[f"{head}.weight"] / network.deviation[place].cpu()
        heads[f"{head}.weight"] = weight
        heads[f"{head}.bias"] = heads[f"{head}.bias"] - weight @ network.mean[place].cpu()
    return heads
