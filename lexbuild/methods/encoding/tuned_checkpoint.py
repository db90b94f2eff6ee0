"""The tuned encoder's files: those of its base model on the Hub, and the trained difference.

None of this imports transformers, which would take longer than all the rest of a short command.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace

import torch
from huggingface_hub import hf_hub_download
from platformdirs import user_cache_path
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from lexbuild.digests import digest, file_digest
from lexbuild.errors import LexbuildError, WriteFailed
from lexbuild.files import replacing
from lexbuild.methods.encoding import int8
from lexbuild.methods.encoding.identity import REVISION_DIGITS
from lexbuild.methods.encoding.networks import Weights, read_weights
from lexbuild.methods.encoding.tokenizers import TunedTokenizer
from lexbuild.methods.encoding.tuned import Tuning
from lexbuild.settings import TUNED_ENCODER


class TunedCheckpoint:
    """Only the configuration is read at first. The rest is fetched when it is asked for."""

    def __init__(self, tuning: Tuning) -> None:
        self.tuning = tuning
        self.name = str(tuning.path) if tuning.origin else TUNED_ENCODER
        self.revision = tuning.base_revision[:REVISION_DIGITS]
        self.content = tuning.digest
        config = json.loads(self._fetch("config.json").read_text("utf-8"))
        self.config = SimpleNamespace(**config, is_encoder_decoder=False)

    @cached_property
    def piece_tokenizer(self) -> TunedTokenizer:
        return TunedTokenizer(self._fetch("sentencepiece.bpe.model"))

    def bert_weights(self) -> Weights:
        weights = {}
        for name, tensor in self._base_weights().items():
            difference = self.tuning.difference(name)
            weights[name] = tensor if difference is None else tensor + torch.from_numpy(difference)
        return weights

    def int8_weights(self, prepare_layers: Callable[[], Weights]) -> Weights:
        """The layers are prepared once, and then mapped from a file in the user's cache."""
        name = digest(self.content, file_digest(Path(int8.__file__)))
        file = user_cache_path("lexbuild") / "encoders" / f"{name}.safetensors"
        try:
            layers: Weights = load_file(file)
        except (OSError, SafetensorError):
            layers = prepare_layers()
            # Without a cache that can be written, it is only slower.
            with suppress(OSError, SafetensorError, WriteFailed):
                file.parent.mkdir(parents=True, exist_ok=True)
                with replacing(file) as draft:
                    save_file(dict(layers), draft)
        return {**self._base_weights(), **layers}

    def _base_weights(self) -> Weights:
        return read_weights(self._fetch("model.safetensors"))

    def _fetch(self, file: str) -> Path:
        return fetch_from_hub(self.tuning.base_model, self.tuning.base_revision, file)


def fetch_from_hub(model: str, revision: str, file: str) -> Path:
    """The revision is a commit, so a file that is in the cache needs no network."""
    try:
        return Path(hf_hub_download(model, file, revision=revision))
    except Exception as error:  # The Hub's client lets its HTTP library's errors through.
        cause = str(error).strip().partition("\n")[0]
        raise LexbuildError(
            f"The encoder needs {file} of {model}, which could not be fetched from Hugging "
            f'Face. {cause}\nIf you have no network, see "Install without a network" in the '
            "manual."
        ) from None
