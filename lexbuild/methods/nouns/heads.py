"""Heads: a small network, trained on labelled nouns, that reads one encoder's vectors."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from lexbuild.errors import LexbuildError
from lexbuild.files import writing
from lexbuild.methods.encoding.identity import EncoderIdentity
from lexbuild.methods.nouns.arrays import Arrays, Matrix, cast_floats, nest, part
from lexbuild.methods.nouns.cues import CueModel
from lexbuild.methods.nouns.kernel import directions
from lexbuild.methods.nouns.signatures import sigmoid
from lexbuild.model.headword import NOUN


class HeadsNetwork(NamedTuple):
    """One hidden layer, applied with NumPy so that tagging nouns needs no torch."""

    mean: Matrix
    scale: Matrix
    hidden: Matrix
    hidden_bias: Matrix
    output: Matrix
    output_bias: Matrix

    def memberships(self, vectors: Matrix) -> Matrix:
        """For each class on its own, from 0 to 1."""
        hidden = directions(vectors, self.mean, self.scale) @ self.hidden
        hidden += self.hidden_bias
        np.maximum(hidden, 0, out=hidden)
        return sigmoid(hidden @ self.output + self.output_bias)


@dataclass(frozen=True)
class Heads:
    encoder_key: str
    language: str
    classes: tuple[str, ...]
    network: HeadsNetwork
    cues: CueModel
    """What a large corpus taught about contexts, for a small one to start from."""
    reads_likely_classes: bool = True
    """Whether the network reads them after each vector. That of 0.2.0 did not."""

    def reads(self, encoder_key: str) -> bool:
        """Whether they were trained on the nouns' vectors of this encoder, by whatever name."""
        trained_on = EncoderIdentity.from_key(self.encoder_key)
        return EncoderIdentity.from_key(encoder_key).suits(trained_on, NOUN)

    def save(self, path: Path) -> None:
        names = {"encoder": self.encoder_key, "language": self.language, "classes": self.classes}
        arrays: Arrays = {name: np.array(value) for name, value in names.items()}
        arrays["reads_likely_classes"] = np.array(self.reads_likely_classes)
        arrays |= nest("network", self.network._asdict()) | nest("cues", self.cues._asdict())
        with writing(path), path.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **cast_floats(arrays, np.float16))

    @classmethod
    def load(cls, path: Path) -> "Heads":
        try:
            with np.load(path, allow_pickle=False) as archive:
                arrays = cast_floats(archive, np.float32)
            return cls(
                encoder_key=str(arrays["encoder"]),
                language=str(arrays["language"]),
                classes=tuple(arrays["classes"].tolist()),
                network=HeadsNetwork(**part("network", arrays)),
                cues=CueModel(**part("cues", arrays)),
                reads_likely_classes=bool(arrays.get("reads_likely_classes", False)),
            )
        except OSError as error:
            raise LexbuildError(f"{path} cannot be read: {error.strerror}.") from None
        except (BadZipFile, EOFError, KeyError, TypeError, ValueError):
            raise LexbuildError(f"{path} was not written by: lexbuild nouns train") from None
