"""Align words with an encoder's pieces, in windows that the encoder can take.

All of it is done on arrays: a GPU encodes a sentence faster than Python can loop over it.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from lexbuild.methods.encoding.tokenizers import Integers, Tokenizer

Spans = Sequence[Sequence[Sequence[Any]]]
"""For each text, its words. A word's first two fields are its start and end, in characters."""

_PAST_ANY_TEXT = 2**32


class Windows(NamedTuple):
    """Stretches of text to encode, and the words to read in them."""

    pieces: Integers
    """The ids of the pieces of all the windows, end to end."""
    lengths: Integers
    """The number of pieces in each window."""
    rows: Integers
    """For each word, its place among the spans that were asked for."""
    firsts: Integers
    """For each word, where it starts in `pieces`."""
    counts: Integers
    """For each word, the number of its pieces."""

    def batches(self, size: int) -> Iterator["Windows"]:
        """Whole windows, about `size` pieces at a time. The words must be in their order."""
        edges = np.concatenate([[0], np.cumsum(self.lengths)])
        first_windows = np.searchsorted(edges, range(0, edges[-1], size))
        cuts = np.unique(np.append(first_windows, len(self.lengths)))
        for first_window, end_window in pairwise(cuts):
            first_piece, end_piece = edges[first_window], edges[end_window]
            first_word, end_word = np.searchsorted(self.firsts, (first_piece, end_piece))
            yield Windows(
                pieces=self.pieces[first_piece:end_piece],
                lengths=self.lengths[first_window:end_window],
                rows=self.rows[first_word:end_word],
                firsts=self.firsts[first_word:end_word] - first_piece,
                counts=self.counts[first_word:end_word],
            )

    def word_pieces(self) -> Integers:
        """The places in `pieces` of every piece of every word."""
        return ranges(self.firsts, self.counts)


class AlignedWords(NamedTuple):
    """Where words lie among the pieces of their texts. Each array has one number a word."""

    text_start: Integers
    """Where its text starts among the pieces of all the texts."""
    text_size: Integers
    first: Integers
    """Its first piece, counted from the start of its text."""
    size: Integers
    hidden: Integers
    """How many pieces after its first are left out, because one mask stands for them all."""

    def masked(self) -> "AlignedWords":
        hidden = self.size - 1
        return self._replace(
            text_size=self.text_size - hidden, size=self.size - hidden, hidden=hidden
        )

    def chosen(self, rows: Integers) -> "AlignedWords":
        return AlignedWords._make(column[rows] for column in self)


class Splitter:
    def __init__(self, tokenizer: Tokenizer, longest: int) -> None:
        self.tokenizer = tokenizer
        self.opening = tokenizer.opening
        self.closing = tokenizer.closing
        self.room = longest - len(self.opening) - len(self.closing)

    def windows(self, texts: Sequence[str], spans: Spans, masked: bool = False) -> Windows:
        """Windows that cover every span once, the longest first.

        The windows of a long text overlap by half, and each word goes to the one in which it is
        most central. A masked word has a window to itself.
        """
        ids, words = align(self.tokenizer, texts, spans)
        if masked:
            words = words.masked()

        # Each word's window: where it starts in the text, its length, and a number that names it.
        start = self._window_starts(words)
        frame = len(self.opening) + len(self.closing)
        length = np.minimum(words.text_size - start, self.room) + frame
        window = np.arange(len(start)) if masked else words.text_start + start

        # The words are sorted by window, and the first word of each window stands for it.
        rows = np.lexsort((words.first, window, -length))
        opens_window = np.diff(window[rows], prepend=-1) != 0
        leaders = rows[opens_window]
        lengths = length[leaders]
        pieces = self._fill(ids, words.chosen(leaders), start[leaders], lengths)

        window_of_word = np.cumsum(opens_window) - 1
        within_window = (words.first - start)[rows]
        firsts = _starts_of(lengths)[window_of_word] + len(self.opening) + within_window
        if masked:
            assert self.tokenizer.mask is not None, "the encoder checks that it has a mask"
            pieces[firsts] = self.tokenizer.mask
        counts = np.minimum(words.size[rows], self.room - within_window)
        return Windows(pieces=pieces, lengths=lengths, rows=rows, firsts=firsts, counts=counts)

    def _window_starts(self, words: AlignedWords) -> Integers:
        stride = max(self.room // 2, 1)
        most_central = (words.first - stride // 2) // stride * stride
        last_possible = words.text_size - self.room
        starts: Integers = np.minimum(most_central, last_possible).clip(min=0)
        return starts

    def _fill(
        self, ids: Integers, leaders: AlignedWords, starts: Integers, lengths: Integers
    ) -> Integers:
        """The pieces of the windows, end to end. `leaders` has one word of each window."""
        window = np.repeat(np.arange(len(lengths)), lengths)
        place = starts[window] + _count_up_to_each(lengths) - len(self.opening)
        is_after_word = place > leaders.first[window]
        place += np.where(is_after_word, leaders.hidden[window], 0)
        # The places of the special pieces may fall outside the text. They are written over next.
        pieces: Integers = ids.take(leaders.text_start[window] + place, mode="clip")

        window_starts = _starts_of(lengths)[:, None]
        window_ends = window_starts + lengths[:, None]
        pieces[window_starts + np.arange(len(self.opening))] = self.opening
        pieces[window_ends + np.arange(-len(self.closing), 0)] = self.closing
        return pieces


def align(
    tokenizer: Tokenizer, texts: Sequence[str], spans: Spans
) -> tuple[Integers, AlignedWords]:
    """The pieces of all the texts, end to end, and where the words lie among them.

    A word has the pieces that overlap it, or the nearest one if the tokenizer dropped it.
    """
    ids, piece_starts, piece_ends, sizes = tokenizer.split(texts)

    # Each text's characters are numbered far past the last one's, so one search serves all.
    shifts = np.arange(len(texts)) * _PAST_ANY_TEXT
    piece_shifts = np.repeat(shifts, sizes)
    piece_starts, piece_ends = piece_starts + piece_shifts, piece_ends + piece_shifts
    text = np.repeat(np.arange(len(texts)), [len(words) for words in spans])
    words = list(chain.from_iterable(spans))
    word_starts = np.array([word[0] for word in words], np.int64) + shifts[text]
    word_ends = np.array([word[1] for word in words], np.int64) + shifts[text]

    text_start, text_size = _starts_of(sizes)[text], sizes[text]
    first = np.searchsorted(piece_ends, word_starts, side="right") - text_start
    first = np.minimum(first, text_size - 1)
    end = np.searchsorted(piece_starts, word_ends) - text_start
    aligned = AlignedWords(
        text_start=text_start,
        text_size=text_size,
        first=first,
        size=np.maximum(end - first, 1),
        hidden=np.zeros_like(first),
    )
    return ids, aligned


def ranges(starts: Integers, lengths: Integers) -> Integers:
    """Ranges end to end: starts [5, 20] and lengths [2, 3] give [5, 6, 20, 21, 22]."""
    return np.repeat(starts, lengths) + _count_up_to_each(lengths)


def _starts_of(lengths: Integers) -> Integers:
    """Where each of some runs starts when they are laid end to end: [2, 3] gives [0, 2]."""
    return np.cumsum(lengths) - lengths


def _count_up_to_each(lengths: Integers) -> Integers:
    """[2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(lengths.sum()) - np.repeat(_starts_of(lengths), lengths)
