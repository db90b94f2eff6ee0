"""Encode the sentences whose vectors are not cached yet, one durable shard at a time."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from sqlalchemy import Connection, select

from lexbuild.build.sampling import Occurrences
from lexbuild.db import tables
from lexbuild.db.sentences import read_sentences
from lexbuild.encoding.vectors import VectorStore, keys_of, shard_exists, targets_of, write_shard
from lexbuild.parallel import batched
from lexbuild.progress import Progress

if TYPE_CHECKING:
    from lexbuild.encoding.encoder import Encoder

# About half a minute of work, which is the most that an interruption loses.
_STEPS_PER_SHARD = 5


def open_store(connection: Connection, folder: Path, encoder_key: str) -> VectorStore:
    shard = tables.vector_shard.c
    listed = select(shard.name).where(shard.encoder == encoder_key).order_by(shard.id)
    present = [name for name in connection.scalars(listed) if shard_exists(folder, name)]
    return VectorStore(folder, present)


def missing_sentences(store: VectorStore, needed: Iterable[Occurrences]) -> list[int]:
    missing = [found.sentences[~store.contains(found.keys)] for found in needed]
    return np.unique(np.concatenate([np.empty(0, np.int64), *missing])).tolist()


def encode_sentences(
    connection: Connection, folder: Path, encoder: "Encoder", ids: list[int], progress: Progress
) -> None:
    """Commits after each shard."""
    with progress.bar("Encoding", len(ids), "sentences") as bar:
        for shard_ids in batched(ids, _STEPS_PER_SHARD * encoder.sentences_at_once):
            sentences = read_sentences(connection, shard_ids)
            connection.commit()
            by_length = sorted(sentences.values(), key=lambda sentence: len(sentence.text))
            keys, vectors = [], []
            for step in batched(by_length, encoder.sentences_at_once):
                targets = [targets_of(sentence) for sentence in step]
                vectors.append(encoder.encode([sentence.text for sentence in step], targets))
                keys.append(keys_of(step, targets))
                bar.update(len(step))
            name = write_shard(folder, np.concatenate(keys), np.concatenate(vectors))
            listing = {"name": name, "encoder": encoder.key, "vectors": sum(map(len, keys))}
            connection.execute(tables.vector_shard.insert().values(listing))
            connection.commit()
