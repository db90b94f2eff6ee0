"""The whole recipe: the teacher of nouns first, then the small encoder."""

from pathlib import Path

import torch

from training.evaluation import Figures, evaluate
from training.fitting import fit, start_network
from training.recipe import Recipe
from training.teaching import teach_nouns
from training.weights import load_weights, save_weights
from training.words import Words


def make_weights(words: Words, path: Path, device: torch.device) -> Figures:
    nouns = teach_nouns(words, device)
    network = start_network(Recipe(), words, device)
    fit(network, words, nouns)
    save_weights(network, cut=evaluate(network, words)["cut"], path=path)
    return evaluate(load_weights(path).to(device), words)
