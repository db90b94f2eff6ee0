"""Words located among an encoder's pieces, and the windows in which training reads them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexbuild.methods.encoding.pieces import AlignedWords, Windows, align, ranges
from lexbuild.methods.encoding.pieces import Spans as TextSpans
from lexbuild.methods.encoding.tokenizers import Tokenizer

Rows = NDArray[np.int64]
"""Words, as their places in the arrays of `LocatedWords`."""

_OPENING_PIECE, _CLOSING_PIECE = 0, 2


class LocatedWords(NamedTuple):
    pieces: NDArray[np.integer[Any]]
    """Those of all the texts, end to end."""
    places: AlignedWords

    @classmethod
    def in_texts(cls, tokenizer: Tokenizer, texts: list[str], spans: TextSpans) -> "LocatedWords":
        """The words are numbered in the order of the texts, and of each text's spans."""
        pieces, places = align(tokenizer, texts, spans)
        return cls(pieces=pieces, places=places)

    def windows(self, rows: Rows, width: int) -> Windows:
        """A sentence of at most `width` pieces is whole, and is shared by its words. Of a longer
        one, each word gets the `width` pieces around it. The words keep the order of `rows`."""
        words = self.places.chosen(rows)
        counts = np.minimum(words.size, width)
        size = np.minimum(words.text_size, width)
        skipped = np.clip(words.first - (width - counts) // 2, 0, words.text_size - size)
        starts, leaders, window = np.unique(
            words.text_start + skipped, return_index=True, return_inverse=True
        )

        lengths = size[leaders] + 2
        openings = np.cumsum(lengths) - lengths
        pieces = self.pieces.take(ranges(starts - 1, lengths), mode="clip").astype(np.int64)
        pieces[openings] = _OPENING_PIECE
        pieces[openings + lengths - 1] = _CLOSING_PIECE
        firsts = openings[window] + 1 + words.first - skipped
        return Windows(pieces=pieces, lengths=lengths, rows=rows, firsts=firsts, counts=counts)
