"""The pretrained encoders that tuning can start from, at fixed revisions."""

from typing import NamedTuple

from torch import Tensor

from lexbuild.methods.encoding.networks import read_weights
from lexbuild.methods.encoding.tuned_checkpoint import fetch_from_hub


class Pretrained(NamedTuple):
    name: str
    revision: str
    attention_heads: int
    first_position: int
    norm_epsilon: float

    def weights(self) -> dict[str, Tensor]:
        return dict(read_weights(fetch_from_hub(self.name, self.revision, "model.safetensors")))


MINILM = Pretrained(
    name="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    attention_heads=12,
    first_position=0,
    norm_epsilon=1e-12,
)
XLMR = Pretrained(
    name="FacebookAI/xlm-roberta-base",
    revision="e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    attention_heads=12,
    first_position=2,
    norm_epsilon=1e-5,
)
PRETRAINED = {model.name: model for model in (MINILM, XLMR)}
