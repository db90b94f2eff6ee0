"""Sets of synonyms, each with the vector of its definition, and lists of antonyms.

Both are model-written, and lie in a language's folder. They serve only to label senses.
"""

from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexbuild import languages
from lexbuild.methods.encoding.identity import EncoderIdentity
from lexbuild.methods.senses.space import unit
from lexbuild.model.headword import VERB
from lexbuild.model.vectors import Vectors

_LARGEST_BYTE = 127


class SynonymSet(NamedTuple):
    words: list[str]
    """Verbs as a dictionary cites them, such as *se livrer*. The one that was defined is first."""
    vector: Vectors


Thesaurus = dict[str, list[SynonymSet]]
"""The sets that each word is in."""


def thesaurus_file(language: str) -> Path:
    return Path(languages.__file__).parent / language / "thesaurus.npz"


def load_thesaurus(language: str, encoder_key: str) -> Thesaurus:
    """Empty if the language has none, or if its vectors are those of another encoder."""
    path = thesaurus_file(language)
    if not path.exists():
        return {}
    with np.load(path) as arrays:
        made_with = EncoderIdentity.from_key(str(arrays["encoder"]))
        if not EncoderIdentity.from_key(encoder_key).suits(made_with, VERB):
            return {}
        listed, vectors = arrays["words"].tolist(), unit(arrays["vectors"].astype(np.float32))
    return index_sets(
        [
            SynonymSet(words.split(","), vector)
            for words, vector in zip(listed, vectors, strict=True)
        ]
    )


def index_sets(sets: list[SynonymSet]) -> Thesaurus:
    thesaurus: Thesaurus = {}
    for synonyms in sets:
        for word in synonyms.words:
            thesaurus.setdefault(word, []).append(synonyms)
    return thesaurus


def save_thesaurus(sets: list[SynonymSet], path: Path, encoder_key: str) -> None:
    vectors = np.stack([synonyms.vector for synonyms in sets])
    scaled = _LARGEST_BYTE * vectors / np.abs(vectors).max(axis=1, keepdims=True)
    np.savez_compressed(
        path,
        encoder=np.array(encoder_key),
        words=np.array([",".join(synonyms.words) for synonyms in sets]),
        vectors=scaled.round().astype(np.int8),
    )


@cache
def load_antonyms(language: str) -> dict[str, set[str]]:
    """Each lemma's opposites. Empty if the language has no list."""
    path = Path(languages.__file__).parent / language / "antonyms.txt"
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    antonyms: dict[str, set[str]] = defaultdict(set)
    for line in lines:
        if not line.startswith("#"):
            one_side, other_side = (side.split() for side in line.split(":"))
            for lemma in one_side:
                antonyms[lemma].update(other_side)
            for lemma in other_side:
                antonyms[lemma].update(one_side)
    return dict(antonyms)
