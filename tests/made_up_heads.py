"""Heads with random weights, for the tests that only need a file of them."""

import numpy as np

from lexbuild.methods.nouns.heads import Heads, HeadsNetwork
from lexbuild.methods.nouns.supervision import SHIPPED_HEADS
from lexbuild.model.supersenses import FINE

XLMR_KEY_OF_0_2 = "FacebookAI/xlm-roberta-base@e73636d4f797 verbs:8-11 nouns:0-11 int8"


def heads_trained_on(encoder_key, width=768):
    random = np.random.default_rng(0)
    network = HeadsNetwork(
        mean=np.zeros(width),
        scale=np.ones(width),
        hidden=random.normal(size=(width, 8)),
        hidden_bias=np.zeros(8),
        output=random.normal(size=(8, len(FINE))),
        output_bias=np.zeros(len(FINE)),
    )
    cues = Heads.load(SHIPPED_HEADS).cues
    return Heads(encoder_key, "fr", FINE, network, cues, reads_likely_classes=False)
