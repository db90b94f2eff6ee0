"""Read a tuned encoder's file: the shipped one, or a user's own. This needs no torch.

The file holds the tuned encoder's difference from a model on the Hugging Face Hub, the heads that
read its states, and the constants that were fitted with them.
"""

import json
from collections.abc import Mapping
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from lexbuild.digests import file_digest
from lexbuild.errors import LexbuildError
from lexbuild.methods.encoding.identity import EncoderIdentity
from lexbuild.settings import TUNED_ENCODER, is_encoder_file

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

    def __init__(self, path: Path, advice: str = "Install lexbuild again.") -> None:
        """`advice` says what to do if the file cannot be used."""
        self.path = path
        try:
            self._file: Any = safe_open(path, "numpy")
        except (OSError, SafetensorError) as error:
            raise LexbuildError(f"{path} is missing or damaged ({error}). {advice}") from None
        try:
            self._read_metadata()
        except (LookupError, TypeError, ValueError):
            raise LexbuildError(f"{path} is not an encoder of lexbuild's. {advice}") from None

    def _read_metadata(self) -> None:
        self.metadata: dict[str, str] = self._file.metadata()
        self.base_model = self.metadata["base_model"]
        self.base_revision = self.metadata["base_revision"]
        self.verb_layers = _as_range(self.metadata["verb_layers"])
        self.noun_layers = _as_range(self.metadata["noun_layers"])
        self.cut = float(self.metadata["cut"])
        """The cosine distance at which average linkage divides a verb's vectors into senses."""
        self.origin = self.metadata.get("origin")
        """In a user's own file, the digest of the shipped one that it was trained from."""

    def is_intact(self) -> bool:
        """Whether a user's own file still has the weights that it was written with."""
        names = self._file.keys()
        found = checksum_of({name: self._array(name) for name in names})
        return found == self.metadata.get("checksum")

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


def find_tuning(encoder: str) -> Tuning | None:
    """The tuning that a value of the setting `encoder` names. None for an untuned encoder."""
    if encoder == TUNED_ENCODER:
        return shipped_tuning()
    return _own_tuning(Path(encoder).absolute()) if is_encoder_file(encoder) else None


def _own_tuning(path: Path) -> Tuning:
    advice = (
        "Put back the file that `lexbuild encoder train` wrote, or build with another: give its "
        f'path, or "{TUNED_ENCODER}" for the shipped one, as encoder in lexbuild.toml.'
    )
    tuning = Tuning(path, advice)
    if tuning.origin is None:
        raise LexbuildError(f"{path} was not written by: lexbuild encoder train")
    if not tuning.is_intact():
        raise LexbuildError(f"{path} has been changed since it was written. {advice}")
    # The shipped noun heads, thesaurus and constants would misread it.
    if tuning.origin != shipped_tuning().digest:
        raise LexbuildError(
            f"{path} was trained from the encoder of another version of lexbuild. To train it "
            "again from this one, run: lexbuild encoder train"
        )
    return tuning


def checksum_of(weights: Mapping[str, Floats]) -> str:
    checksum = sha256()
    for name in sorted(weights):
        checksum.update(name.encode())
        checksum.update(weights[name].tobytes())
    return checksum.hexdigest()


def is_tuned(encoder_key: str) -> bool:
    """Whether the vectors stored under this key are a tuned encoder's, shipped or a user's own."""
    identity = EncoderIdentity.from_key(encoder_key)
    return identity.name == TUNED_ENCODER or identity.origin is not None


def _as_range(listed: str) -> range:
    layers = json.loads(listed)
    return range(layers[0], layers[-1] + 1)
