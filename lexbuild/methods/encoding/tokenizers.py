"""Cut texts into an encoder's pieces, and say where each piece lies in its text."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from lexbuild.errors import LexbuildError

Integers = NDArray[np.int64]

# Below this, asking SentencePiece for the offsets is quicker than listing its pieces' lengths.
_MANY_TEXTS = 50


class Pieces(NamedTuple):
    """The pieces of some texts, end to end. A text of which nothing is kept has one unknown."""

    ids: Integers
    starts: Integers
    """For each piece, its first character in its text."""
    ends: Integers
    sizes: Integers
    """For each text, the number of its pieces."""


class Tokenizer(Protocol):
    opening: list[int]
    """The special pieces that go before a text, such as <s>."""
    closing: list[int]
    mask: int | None

    def split(self, texts: Sequence[str]) -> Pieces: ...


class HubTokenizer:
    """Any tokenizer of transformers that gives offsets."""

    def __init__(self, tokenizer: Any) -> None:
        framed = tokenizer("a", return_special_tokens_mask=True)
        ordinary = np.flatnonzero(np.array(framed["special_tokens_mask"]) == 0)
        self.opening: list[int] = framed["input_ids"][: ordinary[0]]
        self.closing: list[int] = framed["input_ids"][ordinary[-1] + 1 :]
        self.mask: int | None = tokenizer.mask_token_id
        self._unknown = tokenizer.unk_token_id
        self._backend = tokenizer.backend_tokenizer
        # A tokenizer's file may ask it to pad or to cut the texts, which windows do better.
        self._backend.no_padding()
        self._backend.no_truncation()

    def split(self, texts: Sequence[str]) -> Pieces:
        split = self._backend.encode_batch(texts, add_special_tokens=False)
        ids = [text.ids or [self._unknown] for text in split]
        starts, ends = _starts_and_ends([text.offsets for text in split])
        return Pieces(
            ids=np.fromiter(chain.from_iterable(ids), np.int64),
            starts=starts,
            ends=ends,
            sizes=np.fromiter(map(len, ids), np.int64),
        )


class TunedTokenizer:
    """XLM-R's pieces, from SentencePiece, which is far quicker than transformers."""

    def __init__(self, file: Path) -> None:
        try:
            self._processor = SentencePieceProcessor(model_file=str(file))
        except (OSError, RuntimeError) as error:
            raise LexbuildError(f"{file} is damaged or incomplete: {error}") from None
        self.opening = [0]
        self.closing = [2]
        self.mask: int | None = len(self._processor) + 1
        # The encoder numbers the pieces one higher than SentencePiece, and the unknown one 3.
        self._encoder_ids = np.arange(len(self._processor)) + 1
        self._encoder_ids[self._processor.unk_id()] = 3
        self._lone_space = self._processor.piece_to_id("▁")

    def split(self, texts: Sequence[str]) -> Pieces:
        texts = [text.replace("’", "'") for text in texts]  # As in training.
        unknown = [self._processor.unk_id()]
        split = self._processor.encode(texts, return_type="numpy")
        split = [text if len(text) else unknown for text in split]
        ids = np.concatenate(split)
        sizes = np.fromiter(map(len, split), np.int64)
        if len(texts) < _MANY_TEXTS:
            starts, ends = self._asked_offsets(texts)
        else:
            starts, ends = self._counted_offsets(texts, ids, sizes)
        # A space that is a piece by itself belongs to the next word, again as in training.
        ends += ids == self._lone_space
        return Pieces(ids=self._encoder_ids[ids], starts=starts, ends=ends, sizes=sizes)

    def _asked_offsets(self, texts: list[str]) -> tuple[Integers, Integers]:
        split = self._processor.encode(texts, return_type="offset_mapping")
        return _starts_and_ends([text["offsets"] for text in split])

    def _counted_offsets(
        self, texts: list[str], ids: Integers, sizes: Integers
    ) -> tuple[Integers, Integers]:
        """Add up the lengths of the pieces, and ask only about texts that SentencePiece changes."""
        lengths = self._piece_lengths[ids]
        firsts = np.cumsum(sizes) - sizes
        lengths[firsts] -= 1  # The first piece begins with a space that the text lacks.
        totals = np.add.reduceat(lengths, firsts)
        ends = np.cumsum(lengths) - np.repeat(np.cumsum(totals) - totals, sizes)
        starts = ends - lengths

        # A text in this normal form can only lose characters, which its total then shows.
        is_normal = np.array([unicodedata.is_normalized("NFKC", text) for text in texts])
        is_changed = ~is_normal | (totals != np.fromiter(map(len, texts), np.int64))
        if is_changed.any():
            changed = [texts[row] for row in np.flatnonzero(is_changed)]
            of_changed = np.repeat(is_changed, sizes)
            starts[of_changed], ends[of_changed] = self._asked_offsets(changed)
        return starts, ends

    @cached_property
    def _piece_lengths(self) -> Integers:
        """In characters. The unknown piece gets none, so that its text counts as changed."""
        pieces = self._processor.id_to_piece(list(range(len(self._processor))))
        lengths = np.fromiter(map(len, pieces), np.int64)
        lengths[self._processor.unk_id()] = 0
        return lengths


def mismatch(encoder_name: str, known_pieces: int) -> LexbuildError:
    return LexbuildError(
        f"The tokenizer of {encoder_name} does not belong to its model, which knows "
        f"{known_pieces:,} pieces. Copy both from the same place."
    )


def _starts_and_ends(offsets: list[list[tuple[int, int]]]) -> tuple[Integers, Integers]:
    """From the offsets of each text's pieces. A text with none has those of its unknown piece."""
    pairs = chain.from_iterable(text or [(0, 0)] for text in offsets)
    starts, ends = np.fromiter(chain.from_iterable(pairs), np.int64).reshape(-1, 2).T
    return starts, ends
