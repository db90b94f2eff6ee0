"""The spaces in which a build compares its verbs, and its nouns."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from sqlalchemy import Connection

from lexbuild import languages
from lexbuild.build.run import Run
from lexbuild.build.sampling import Occurrences
from lexbuild.db.arrays import load_model, save_model, unpack
from lexbuild.db.sentences import read_cited
from lexbuild.encoding.vectors import VectorStore
from lexbuild.parallel import batched
from lexbuild.senses.space import Space, learn_space
from lexbuild.sentence import Occurrence

_MOST_VECTORS = 100_000


def learn_verb_space(run: Run) -> Space:
    """A shipped space has seen more verbs than most corpora hold, and does not move as they grow."""
    space = shipped_space(run.language.code, run.encoder_key) or space_of_verbs(
        run.connection, run.vectors, run.plan.verbs
    )
    save_model(run.connection, run.id, "VERB space", space._asdict())
    return space


def learn_noun_space(run: Run) -> None:
    lemmas, _, keys = _first_of_each(run.plan.nouns)
    space = learn_space(run.vectors.read(keys), lemmas)
    save_model(run.connection, run.id, "NOUN space", space._asdict())


def load_space(connection: Connection, build_id: int, pos: str) -> Space | None:
    arrays = load_model(connection, build_id, f"{pos} space")
    return Space(**arrays) if arrays else None


def shipped_space_path(language: str) -> Path:
    return Path(languages.__file__).parent / language / "verb_space.npz"


def shipped_space(language: str, encoder_key: str) -> Space | None:
    """Only for the encoder that it was learnt on, at any precision."""
    if not (path := shipped_space_path(language)).exists():
        return None
    arrays = unpack(path.read_bytes())
    if str(arrays.pop("encoder")) != encoder_key.rpartition(" ")[0]:
        return None
    return Space(**{name: array.astype(np.float32) for name, array in arrays.items()})


def space_of_verbs(
    connection: Connection, vectors: VectorStore, verbs: Mapping[str, Occurrences]
) -> Space:
    lemmas, occurrences, keys = _first_of_each(verbs)
    inflections, documents = [], []
    for batch in batched(occurrences, 5000):
        sentences = read_cited(connection, {occurrence.sentence_id for occurrence in batch})
        for identity, start, _ in batch:
            sentence, _, document = sentences[identity]
            inflections.append(next(word.feats for word in sentence.tokens if word.start == start))
            documents.append(document)
    return learn_space(vectors.read(keys), lemmas, [inflections])


def _first_of_each(
    words: Mapping[str, Occurrences],
) -> tuple[list[str], list[Occurrence], np.ndarray]:
    """As many occurrences of each lemma, so that frequent ones do not shape the space."""
    each = max(2, _MOST_VECTORS // len(words))
    firsts = {lemma: found.first(each) for lemma, found in words.items()}
    lemmas = [lemma for lemma, found in firsts.items() for _ in found.keys]
    occurrences = [span for found in firsts.values() for span in found.spans()]
    return lemmas, occurrences, np.concatenate([found.keys for found in firsts.values()])
