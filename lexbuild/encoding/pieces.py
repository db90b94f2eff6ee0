"""Align words with an encoder's pieces, in windows that the encoder can take."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

Span = tuple[int, int]


class Window(NamedTuple):
    pieces: list[int]
    words: list[tuple[int, range]]
    """For each word: its row in the result, and the positions of its pieces."""


class Splitter:
    def __init__(self, tokenizer: Any, longest: int) -> None:
        self.tokenizer = tokenizer
        framed = tokenizer("a", return_special_tokens_mask=True)
        special, ids = framed["special_tokens_mask"], framed["input_ids"]
        self.opening: list[int] = ids[: special.index(0)]
        self.closing: list[int] = ids[len(ids) - special[::-1].index(0) :]
        self.room = longest - len(self.opening) - len(self.closing)

    def windows(
        self, texts: Sequence[str], spans: Sequence[Sequence[Span]], masked: bool = False
    ) -> Iterator[Window]:
        """Windows that cover every span once. Rows count the spans of all texts, in order."""
        split = self.tokenizer(
            list(texts),
            add_special_tokens=False,
            return_offsets_mapping=True,
            return_attention_mask=False,
            verbose=False,
        )
        row = 0
        for ids, offsets, words in zip(
            split["input_ids"], split["offset_mapping"], spans, strict=True
        ):
            if not ids:
                ids, offsets = [self.tokenizer.unk_token_id], [(0, 0)]
            starts, ends = zip(*offsets, strict=True)
            located = [(row + n, _locate(starts, ends, span)) for n, span in enumerate(words)]
            row += len(words)
            if masked:
                for word in located:
                    yield from self._cut(*self._mask(ids, *word))
            else:
                yield from self._cut(ids, located)

    def _mask(
        self, ids: list[int], row: int, pieces: range
    ) -> tuple[list[int], list[tuple[int, range]]]:
        hidden = [*ids[: pieces.start], self.tokenizer.mask_token_id, *ids[pieces.stop :]]
        return hidden, [(row, range(pieces.start, pieces.start + 1))]

    def _cut(self, ids: list[int], words: list[tuple[int, range]]) -> Iterator[Window]:
        """Windows overlap by half, and each word goes to the one where it is most central."""
        stride = max(self.room // 2, 1)
        by_start: dict[int, list[tuple[int, range]]] = {}
        for row, pieces in words:
            start = (pieces.start - stride // 2) // stride * stride
            start = max(0, min(start, len(ids) - self.room))
            shift = len(self.opening) - start
            stop = min(pieces.stop, start + self.room)
            by_start.setdefault(start, []).append((row, range(pieces.start + shift, stop + shift)))
        for start, inside in by_start.items():
            yield Window([*self.opening, *ids[start : start + self.room], *self.closing], inside)


def _locate(starts: Sequence[int], ends: Sequence[int], span: Span) -> range:
    """The pieces that overlap a span; the nearest one if the tokeniser dropped the word."""
    first = min(bisect_right(ends, span[0]), len(ends) - 1)
    return range(first, max(bisect_left(starts, span[1]), first + 1))
