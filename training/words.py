"""Words located among an encoder's pieces. Training needs no text and no tokenizer."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from tokenizers import Tokenizer

from lexbuild.methods.encoding.pieces import AlignedWords
from lexbuild.methods.tuning.words import LocatedWords

_TEXTS_AT_ONCE = 10_000


def save_words(words: pd.DataFrame, tokenizer: Tokenizer, path: Path) -> None:
    """Write a table of `sources.COLUMNS` as PATH.parquet, and its texts' pieces as PATH.npz."""
    sentences, texts = pd.factorize(words["text"].str.replace("’", "'"))
    pieces, offsets = [], []
    for first in range(0, len(texts), _TEXTS_AT_ONCE):
        some_texts = list(texts[first : first + _TEXTS_AT_ONCE])
        for split in tokenizer.encode_batch(some_texts, add_special_tokens=False):
            pieces.append(np.array(split.ids, np.int32))
            offsets.append(np.array(split.offsets, np.int32))

    firsts, counts = [], []
    for sentence, start, end in zip(sentences, words["start"], words["end"], strict=True):
        starts, ends = offsets[sentence].T
        first = min(int(ends.searchsorted(start, "right")), len(ends) - 1)
        firsts.append(first)
        counts.append(max(int(starts.searchsorted(end)) - first, 1))

    table = words[["lemma", "pos", "label"]].assign(sentence=sentences, first=firsts, count=counts)
    lengths = [len(sentence) for sentence in pieces]
    np.savez_compressed(path.with_suffix(".npz"), pieces=np.concatenate(pieces), lengths=lengths)
    table.to_parquet(path.with_suffix(".parquet"), index=False)


@dataclass(frozen=True)
class Words:
    pieces: NDArray[np.integer[Any]]
    table: pd.DataFrame
    """A row for each word: its `source`, `lemma`, `pos` and `label`; the `begin` and `length` of
    its sentence in `pieces`; its `first` piece in that sentence, and their `count`."""

    @classmethod
    def load(cls, folder: Path) -> "Words":
        """All that `save_words` wrote in a folder. A word's source is the name of its file."""
        pieces, tables, loaded = [], [], 0
        for path in sorted(folder.glob("*.parquet")):
            table = pd.read_parquet(path)
            with np.load(path.with_suffix(".npz")) as arrays:
                pieces.append(arrays["pieces"])
                lengths = arrays["lengths"]
            begins = loaded + np.cumsum(lengths) - lengths
            sentences = table["sentence"].to_numpy()
            tables.append(
                table.assign(source=path.stem, begin=begins[sentences], length=lengths[sentences])
            )
            loaded += lengths.sum()
        table = pd.concat(tables, ignore_index=True).astype({"source": "category"})
        return cls(np.concatenate(pieces), table)

    def of(self, *sources: str) -> pd.DataFrame:
        return self.table[self.table["source"].isin(sources)]

    @cached_property
    def located(self) -> LocatedWords:
        """What the network reads. Its rows are those of `table`."""
        places = AlignedWords(
            text_start=self.table["begin"].to_numpy(np.int64),
            text_size=self.table["length"].to_numpy(np.int64),
            first=self.table["first"].to_numpy(np.int64),
            size=self.table["count"].to_numpy(np.int64),
            hidden=np.zeros(len(self.table), np.int64),
        )
        return LocatedWords(pieces=self.pieces, places=places)
