"""An encoder's files, in a folder or from the Hugging Face Hub: load them, and digest them."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from hashlib import blake2b, sha256
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import try_to_load_from_cache
from platformdirs import user_cache_path
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from lexbuild.errors import LexbuildError
from lexbuild.files import replacing
from lexbuild.methods.encoding.identity import REVISION_DIGITS, XLMR_COMMIT, XLMR_CONTENT
from lexbuild.methods.encoding.networks import can_pack, plain_names, read_weights
from lexbuild.methods.encoding.tokenizers import HubTokenizer, mismatch
from lexbuild.settings import XLMR_ENCODER

# Models round their table of embeddings up, and tokenizers add a few pieces that no text has.
_MOST_UNUSED_EMBEDDINGS = 2048
_MOST_EXTRA_PIECES = 16

# Their tokenizers are refused unloaded, or they would first ask for sacremoses to be installed.
_WITHOUT_OFFSETS = ("flaubert", "xlm")

# These two go into the digest of an encoder's content, which is stored: never change them.
_SHAPING_SETTINGS = ("model_type", "num_attention_heads", "hidden_act", "layer_norm_eps")
_SAMPLE_TEXT = "L'État a voté 12 lois, and the river rose."


class Checkpoint:
    """Only the configuration is read at first. The rest is loaded when it is asked for."""

    def __init__(self, name: str) -> None:
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self.is_folder = Path(name).is_dir()
        self.name = str(Path(name).absolute()) if self.is_folder else name
        self._commit = XLMR_COMMIT if self.name == XLMR_ENCODER else None
        self.config = self._load(AutoConfig)
        if self.is_folder:
            self.folder = Path(self.name)
        else:
            config_file = try_to_load_from_cache(name, "config.json", revision=self._commit)
            self.folder = Path(str(config_file)).parent
            # The Hub's cache names a folder after its commit. All other files come from that one.
            self._commit = self.folder.name

    @cached_property
    def revision(self) -> str:
        if self._commit:
            return self._commit[:REVISION_DIGITS]
        stamps = [
            (file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in self._files()
        ]
        return blake2b(json.dumps(stamps).encode(), digest_size=REVISION_DIGITS // 2).hexdigest()

    @cached_property
    def content(self) -> str:
        """A digest that is the same for every copy of a model, however it was saved.

        It takes seconds, so it is noted in the user's cache until one of the files changes.
        """
        if self.name == XLMR_ENCODER:
            return XLMR_CONTENT
        note = self._note_of_content()
        with suppress(OSError):
            return note.read_text("ascii")
        content = self.digest_content()
        with suppress(OSError):  # Without a cache that can be written, it is only slower.
            note.parent.mkdir(parents=True, exist_ok=True)
            with replacing(note) as draft:
                draft.write_text(content, "ascii")
        return content

    def digest_content(self) -> str:
        """Digest the weights that encoding uses, the vocabulary, and how a text is split."""
        description = {
            "settings": [getattr(self.config, name, None) for name in _SHAPING_SETTINGS],
            "vocabulary": sorted(self.tokenizer.get_vocab().items()),
            "sample": self.tokenizer(_SAMPLE_TEXT)["input_ids"],
        }
        digest = sha256(json.dumps(description).encode())
        weights = self.bert_weights() if can_pack(self.config) else self.model().state_dict()
        for name, tensor in sorted(weights.items()):
            # A pooler is not used, and gets random weights when the checkpoint has none.
            if tensor.is_floating_point() and not name.startswith("pooler."):
                digest.update(name.encode())
                digest.update(tensor.float().contiguous().numpy().data)
        return digest.hexdigest()[:16]

    @cached_property
    def tokenizer(self) -> Any:
        if self.config.model_type in _WITHOUT_OFFSETS:
            raise self._no_offsets()
        tokenizer = self._load(AutoTokenizer, split_special_tokens=True)
        if not hasattr(tokenizer, "backend_tokenizer"):
            raise self._no_offsets()
        unused = self.config.vocab_size - len(tokenizer)
        if not -_MOST_EXTRA_PIECES <= unused <= _MOST_UNUSED_EMBEDDINGS:
            raise mismatch(self.name, self.config.vocab_size)
        return tokenizer

    @cached_property
    def piece_tokenizer(self) -> HubTokenizer:
        return HubTokenizer(self.tokenizer)

    def model(self, dtype: torch.dtype = torch.float32) -> Any:
        """The encoder as transformers runs it, without any decoder."""
        model = self._load(AutoModel, dtype=dtype)
        return model.get_encoder() if self.config.is_encoder_decoder else model

    def bert_weights(self) -> Mapping[str, torch.Tensor]:
        """The weights of a BERT-like encoder, under the names that PackedNetwork expects."""
        # Importing transformers' models takes several times as long as reading their weights.
        file = self.folder / "model.safetensors"
        if not file.exists():
            return plain_names(self._load(AutoModel).state_dict())
        return read_weights(file)

    def _load(self, loader: Any, **options: Any) -> Any:
        # The cache is tried first, so that a model is not updated behind the cached vectors' back.
        for offline in (True, False):
            try:
                loaded = loader.from_pretrained(
                    self.name, revision=self._commit or "main", local_files_only=offline, **options
                )
            except (ImportError, OSError, SafetensorError, ValueError) as error:
                cause = str(error).strip().partition("\n")[0]
                continue
            # When its files are missing, transformers makes a tokenizer of special pieces only.
            if loader is AutoTokenizer and loaded.vocab_size <= len(loaded.all_special_ids):
                cause = "Its tokenizer has no vocabulary."
                continue
            return loaded
        raise LexbuildError(
            f"The encoder {self.name} could not be loaded. {cause}",
            at_prompt="Give a Hugging Face model's name or folder with --encoder.",
        )

    def _no_offsets(self) -> LexbuildError:
        return LexbuildError(
            f"The encoder {self.name} cannot be used: its tokenizer does not say where in a "
            "sentence each piece lies.",
            at_prompt="Choose another with --encoder, such as CamemBERT or XLM-R.",
        )

    def _files(self) -> list[Path]:
        return [path for path in sorted(self.folder.iterdir()) if path.is_file()]

    def _note_of_content(self) -> Path:
        state = [self.name, self.revision]
        if self.is_folder:
            # A copy can keep a file's size and date, but not the time of its last change.
            state += [str(file.stat().st_ctime_ns) for file in self._files()]
        name = sha256(json.dumps(state).encode()).hexdigest()
        return user_cache_path("lexbuild") / "encoders" / name
