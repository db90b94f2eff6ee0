"""The whole recipe: the teacher of nouns first, then the encoder."""

from pathlib import Path

import torch

from lexbuild.methods.encoding.tuned import Tuning
from lexbuild.methods.tuning.recipe import TuningRecipe
from lexbuild.methods.tuning.weights import load_weights, save_weights
from training.evaluation import Figures, evaluate
from training.fitting import fit, start_network
from training.teaching import teach_nouns
from training.words import Words


def make_weights(words: Words, path: Path, device: torch.device) -> Figures:
    nouns = teach_nouns(words, device)
    network = start_network(TuningRecipe(), words, device)
    fit(network, words, nouns)
    path.parent.mkdir(parents=True, exist_ok=True)
    save_weights(network, cut=evaluate(network, words)["cut"], path=path)
    return evaluate(load_weights(Tuning(path)).to(device), words)
