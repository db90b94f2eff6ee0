"""Read the shipped file of the tuned encoder, which `training/` writes. This needs no torch.

The file holds the tuned encoder's difference from a model on the Hugging Face Hub, the heads that
read its states, and the constants that were fitted with them.
"""

import json
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from lexbuild.digests import file_digest
from lexbuild.errors import LexbuildError
from lexbuild.methods.encoding.identity import EncoderIdentity
from lexbuild.settings import TUNED_ENCODER

TUNED_FILE = Path(__file__).with_name("tuned.safetensors")

DIFFERENCE_SCALE = 2
"""A matrix's difference is this many times the product of its two stored factors."""

Floats = NDArray[np.float32]


class Affine(NamedTuple):
    """One layer of a head. It maps a row to `weight @ row + bias`."""

    weight: Floats
    bias: Floats

    def __call__(self, rows: Floats) -> Floats:
        return rows @ self.weight.T + self.bias


class Tuning:
    """What training made. Only the metadata is read at first."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._file: Any = safe_open(path, "numpy")
        except (OSError, SafetensorError) as error:
            raise LexbuildError(
                f"{path} is missing or damaged ({error}). Install lexbuild again."
            ) from None
        self.metadata: dict[str, str] = self._file.metadata()
        self.base_model = self.metadata["base_model"]
        self.base_revision = self.metadata["base_revision"]
        self.verb_layers = _as_range(self.metadata["verb_layers"])
        self.noun_layers = _as_range(self.metadata["noun_layers"])
        self.cut = float(self.metadata["cut"])
        """The cosine distance at which average linkage divides a verb's vectors into senses."""

    @cached_property
    def digest(self) -> str:
        return file_digest(self.path)[:16]

    @cached_property
    def verb_map(self) -> Affine:
        """From a verb's state to its vector."""
        return self.head("verb_map")

    def head(self, name: str) -> Affine:
        return Affine(weight=self._array(f"{name}.weight"), bias=self._array(f"{name}.bias"))

    def difference(self, name: str) -> Floats | None:
        """What to add to the base model's weights of that name, or None if they were not tuned."""
        stored = self._file.keys()
        if name in stored:
            return self._array(name)
        if f"{name}.up" in stored:
            return DIFFERENCE_SCALE * self._array(f"{name}.up") @ self._array(f"{name}.down")
        return None

    def _array(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(name), np.float32)


@cache
def shipped_tuning() -> Tuning:
    return Tuning(TUNED_FILE)


def is_tuned(encoder_key: str) -> bool:
    """Whether the vectors stored under this key are the tuned encoder's."""
    return EncoderIdentity.from_key(encoder_key).name == TUNED_ENCODER


def _as_range(listed: str) -> range:
    layers = json.loads(listed)
    return range(layers[0], layers[-1] + 1)
