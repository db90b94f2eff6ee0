"""Give each verb and noun of a sentence a vector, in one pass of a Hugging Face encoder."""

import platform
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits
from torch.nn import functional

from lexbuild.errors import LexbuildError
from lexbuild.methods.encoding.devices import (
    attention_for_varying_shapes,
    choose_device,
    is_fast_at_bf16,
)
from lexbuild.methods.encoding.identity import EncoderIdentity
from lexbuild.methods.encoding.int8 import int8_linears, measure_linears, prepare_linears
from lexbuild.methods.encoding.networks import (
    Linears,
    Network,
    PackedNetwork,
    PaddedNetwork,
    Weights,
    can_pack,
    exact_linears,
)
from lexbuild.methods.encoding.pieces import Splitter, Windows
from lexbuild.methods.encoding.tokenizers import mismatch
from lexbuild.methods.encoding.tuned import Tuning, find_tuning
from lexbuild.methods.encoding.tuned_checkpoint import TunedCheckpoint
from lexbuild.model.vectors import Target, Vectors
from lexbuild.settings import Settings

if TYPE_CHECKING:
    from lexbuild.methods.encoding.checkpoint import Checkpoint

_LONGEST_WINDOW = 256
_TEXTS_SPLIT_AT_ONCE = 4000
_BATCH_PIECES = {"cpu": 640, "cuda": 65536}
# An int8 network is made from weights in full precision.
_DTYPES = {
    "fp32": torch.float32,
    "bf16": torch.bfloat16,
    "fp16": torch.float16,
    "int8": torch.float32,
}


class Layers(NamedTuple):
    """The layers averaged for each part of speech; 0 is the embeddings."""

    verb: range
    noun: range

    @classmethod
    def choose(cls, count: int, every_layer: bool) -> "Layers":
        if every_layer:
            return cls(verb=range(count + 1), noun=range(count + 1))
        # Senses separate best high up, but the very top is given over to the training task.
        top = max(1, round(count * 11 / 12))
        lowest_for_verbs = min(top, round(count * 2 / 3))
        return cls(verb=range(lowest_for_verbs, top + 1), noun=range(top + 1))

    @property
    def top(self) -> int:
        """The highest layer that has to be computed."""
        return max(self.verb[-1], self.noun[-1])


class Encoder:
    """Loads its weights on first use, so that a build from cached vectors skips them."""

    def __init__(
        self, name: str, precision: str = "auto", device: str = "auto", every_layer: bool = False
    ) -> None:
        self.tuning = find_tuning(name)
        self.checkpoint = _open_checkpoint(name, self.tuning)
        self.name = self.checkpoint.name
        self.config = self.checkpoint.config
        if self.tuning:
            self.layers = Layers(verb=self.tuning.verb_layers, noun=self.tuning.noun_layers)
        else:
            self.layers = Layers.choose(self.config.num_hidden_layers, every_layer)
        self.device = choose_device(device)
        self.packed = can_pack(self.config)
        self.precision = self._choose_precision(precision)
        self.batch_pieces = _BATCH_PIECES[self.device.type]

    @classmethod
    def for_settings(cls, settings: Settings) -> "Encoder":
        return cls(
            settings.encoder,
            precision=settings.precision,
            device=settings.device,
            every_layer=settings.recipe == "paper",
        )

    @classmethod
    def for_key(cls, settings: Settings, key: str) -> "Encoder":
        """An encoder whose vectors can be compared with those of the build that has this key.

        It works at the build's precision if that is this machine's own, and else at the full one.
        """
        encoder = cls.for_settings(settings)
        built_with = EncoderIdentity.from_key(key)
        if not encoder.identity.is_comparable_with(built_with):
            raise LexbuildError(
                f"The encoder {encoder.name} has changed since the build.",
                at_prompt="Run: lexbuild build",
                on_page="Rebuild the lexicon, from the page Builds.",
            )
        if encoder.precision != built_with.precision:
            encoder.precision = "fp32"
        return encoder

    @property
    def identity(self) -> EncoderIdentity:
        return EncoderIdentity(
            name=self.name,
            revision=self.checkpoint.revision,
            content=self.checkpoint.content,
            verb_layers=f"{self.layers.verb[0]}-{self.layers.verb[-1]}",
            noun_layers=f"{self.layers.noun[0]}-{self.layers.noun[-1]}",
            precision=self.precision,
            origin=self.tuning.origin if self.tuning else None,
        )

    @property
    def key(self) -> str:
        """The identity, as it is stored."""
        return self.identity.key

    @property
    def description(self) -> str:
        return f"{self.name}, {self.precision} on {self.device.type}"

    @property
    def sentences_at_once(self) -> int:
        """Enough to keep the device busy for a few seconds."""
        return 200 * torch.get_num_threads() if self.device.type == "cpu" else 20_000

    def encode(
        self, texts: Sequence[str], targets: Sequence[Sequence[Target]], masked: bool = False
    ) -> Vectors:
        """One row per target, in order. `masked` hides each target from the encoder."""
        is_verb = np.array([target.pos == "VERB" for words in targets for target in words])
        vectors = np.empty((len(is_verb), self.config.hidden_size), np.float16)
        if not len(vectors):
            return vectors
        if masked and self.checkpoint.piece_tokenizer.mask is None:
            raise LexbuildError(f"The encoder {self.name} has no mask token to hide a word with.")
        # Both are loaded here, before any thread asks for them.
        splitter, network = self._splitter, self._network

        def split(first_text: int) -> Windows:
            part = slice(first_text, first_text + _TEXTS_SPLIT_AT_ONCE)
            windows = splitter.windows(texts[part], targets[part], masked)
            if windows.pieces.max(initial=0) >= self.config.vocab_size:
                raise mismatch(self.name, self.config.vocab_size)
            earlier_words = sum(len(words) for words in targets[:first_text])
            return windows._replace(rows=windows.rows + earlier_words)

        def fill(batch: Windows) -> None:
            vectors[batch.rows] = self._pool(network, batch, is_verb[batch.rows])

        # The next texts are split while the device is busy.
        # NumPy's products are small, and its threads would only wait for each other.
        with ThreadPoolExecutor(1) as ahead, threadpool_limits(1, "blas"):
            for windows in ahead.map(split, range(0, len(texts), _TEXTS_SPLIT_AT_ONCE)):
                self._run(fill, windows)
        return vectors

    def _run(self, work: Callable[[Windows], None], windows: Windows) -> None:
        """Do the work on each batch of the windows, and halve the batches if memory runs out."""
        batches = list(windows.batches(self.batch_pieces))
        if self.device.type == "cpu" and len(batches) >= torch.get_num_threads() > 1:
            _run_one_batch_per_core(work, batches)
            return
        for batch in batches:
            if _fits_in_memory(work, batch):
                continue
            if len(batch.lengths) == 1:
                raise self._too_little_memory()
            self.batch_pieces = min(self.batch_pieces, len(batch.pieces) // 2)
            self._run(work, batch)

    @torch.inference_mode()
    def _pool(self, network: Network, batch: Windows, is_verb: NDArray[np.bool_]) -> Vectors:
        """Each word's vector: the mean of its pieces' states over its part of speech's layers."""
        pieces = self._on_device(batch.pieces)
        wanted = self._on_device(batch.word_pieces())
        counts = self._on_device(batch.counts)
        shares = self._layer_shares(self._on_device(is_verb.repeat(batch.counts)))

        mixed = torch.zeros(len(wanted), self.config.hidden_size, device=self.device)
        with attention_for_varying_shapes(self.device):
            states = network.states(pieces, batch.lengths.tolist(), wanted)
            for state, share in zip(states, shares, strict=True):
                mixed.addcmul_(state.float(), share)
        means = torch.segment_reduce(mixed, "mean", lengths=counts)
        if self.tuning:
            weight, bias = map(self._on_device, self.tuning.verb_map)
            as_verbs = functional.linear(means, weight, bias)
            means = torch.where(self._on_device(is_verb)[:, None], as_verbs, means)
        words = (means * self._range_scale).half()
        if not words.isfinite().all():
            raise LexbuildError(f"The encoder {self.name} overflows in {self.precision}.")
        return words.cpu().numpy()

    def _layer_shares(self, in_verb: torch.Tensor) -> torch.Tensor:
        """For each layer, a column with the share that it has in each piece's vector."""
        shares = [
            [_share(layer, self.layers.noun), _share(layer, self.layers.verb)]
            for layer in range(self.layers.top + 1)
        ]
        return torch.tensor(shares, device=self.device)[:, in_verb.long(), None]

    def _on_device(self, array: NDArray[np.generic]) -> torch.Tensor:
        return torch.from_numpy(array).to(self.device)

    def _too_little_memory(self) -> LexbuildError:
        return LexbuildError(
            f"The GPU has too little free memory for {self.name}. Free some, or set "
            'device = "cpu" in lexbuild.toml.'
        )

    @property
    def _range_scale(self) -> float:
        """T5's states are not normalised, and reach past what half precision can store."""
        return 2**-6 if self.config.is_encoder_decoder else 1.0

    @cached_property
    def _splitter(self) -> Splitter:
        longest = _LONGEST_WINDOW
        positions = getattr(self.config, "max_position_embeddings", None)
        if positions:
            longest = min(longest, positions - 2)  # RoBERTa never uses its first two positions.
        return Splitter(self.checkpoint.piece_tokenizer, longest)

    @cached_property
    def _network(self) -> Network:
        try:
            return self._packed_network() if self.packed else self._padded_network()
        except torch.OutOfMemoryError:
            raise self._too_little_memory() from None

    def _padded_network(self) -> PaddedNetwork:
        assert not isinstance(self.checkpoint, TunedCheckpoint), "the tuned encoder is packed"
        model = self.checkpoint.model(_DTYPES[self.precision])
        return PaddedNetwork(model.to(self.device).eval(), depth=self.layers.top)

    def _packed_network(self) -> PackedNetwork:
        depth = self.layers.top
        linears: Sequence[Linears]
        if self.precision != "int8":
            weights = self._weights()
            linears = exact_linears(weights, depth)
        elif isinstance(self.checkpoint, TunedCheckpoint):
            weights = self.checkpoint.int8_weights(self._prepare_int8_layers)
            linears = int8_linears(weights, depth)
        else:
            weights = self._weights()
            linears = int8_linears(self._in_int8(weights), depth)
        return PackedNetwork(weights, self.config, linears)

    def _weights(self) -> Weights:
        return {
            name: tensor.to(self.device, _DTYPES[self.precision])
            for name, tensor in self.checkpoint.bert_weights().items()
        }

    def _prepare_int8_layers(self) -> Weights:
        weights = self._weights()
        norms = {name: tensor for name, tensor in weights.items() if "LayerNorm" in name}
        return self._in_int8(weights) | norms

    def _in_int8(self, weights: Weights) -> dict[str, torch.Tensor]:
        measured = measure_linears(weights, self.config, self.layers.top, self._splitter)
        return prepare_linears(measured)

    def _choose_precision(self, asked: str) -> str:
        on_cpu = self.device.type == "cpu"
        has_int8 = on_cpu and self.packed and platform.machine().lower() in ("x86_64", "amd64")
        if asked == "int8" and not has_int8:
            raise LexbuildError("int8 needs a BERT-like encoder and an x86-64 CPU.")
        if asked != "auto":
            return asked
        if not on_cpu:
            if is_fast_at_bf16(self.device):
                return "bf16"
            return "fp16" if self.packed else "fp32"
        if has_int8:
            return "int8"
        return "bf16" if is_fast_at_bf16(self.device) else "fp32"


def _open_checkpoint(name: str, tuning: Tuning | None) -> "Checkpoint | TunedCheckpoint":
    if tuning:
        return TunedCheckpoint(tuning)
    from lexbuild.methods.encoding.checkpoint import Checkpoint  # It imports transformers.

    return Checkpoint(name)


def _share(layer: int, averaged: range) -> float:
    return 1 / len(averaged) if layer in averaged else 0.0


def _fits_in_memory(work: Callable[[Windows], None], batch: Windows) -> bool:
    """Do the work, unless memory runs out. What the attempt held is free again on return."""
    try:
        work(batch)
    except torch.OutOfMemoryError:
        return False
    return True


def _run_one_batch_per_core(work: Callable[[Windows], None], batches: list[Windows]) -> None:
    """Cores that share a batch spend much of their time waiting for each other."""
    threads = torch.get_num_threads()
    pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
    try:
        list(pool.map(work, batches))
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)
