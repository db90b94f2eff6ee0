"""Drop the builds, indexes, workings and vectors that are no longer kept.

Decisions, releases and the sentences that they name are never touched, nor are those sentences'
vectors while their encoder is in use.
"""

import shutil
from collections.abc import Collection, Sequence
from datetime import timedelta
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from lexbuild.home import Home
from lexbuild.settings import Settings
from lexbuild.store import vector_shards
from lexbuild.store.decisions import lock_decisions
from lexbuild.store.kept_builds import (
    builds_to_keep,
    empty_other_builds,
    supersede_other_held_builds,
)
from lexbuild.store.sense_links import dictionary_text_ids
from lexbuild.store.sentences import forget_evidence, known_sentences
from lexbuild.store.vector_files import (
    copy_rows_of_shard,
    delete_shard_files,
    shard_exists,
    shard_sentences,
)
from lexbuild.tagging.vector_cache import keys_of_same_vectors

_PROBED_PER_SHARD = 100
_LEAST_SHARE_IN_USE = 0.5


def prune(connection: Connection, home: Home, settings: Settings) -> None:
    kept = builds_to_keep(connection, published=settings.keep_builds)
    _drop_builds(connection, kept=[build.id for build in kept])
    for name in ("index", "workings"):
        _drop_files_of_builds(home.folder(name), kept_tokens={build.token for build in kept})
    in_use = keys_of_same_vectors(connection, [build.encoder for build in kept])
    age = timedelta(days=settings.keep_vectors_days)
    _drop_vectors(connection, home.folder("vectors"), in_use, age)


def _drop_builds(connection: Connection, kept: Sequence[int]) -> None:
    empty_other_builds(connection, kept)
    lock_decisions(connection)
    supersede_other_held_builds(connection, kept)
    forget_evidence(connection)
    connection.commit()


def _drop_files_of_builds(folder: Path, kept_tokens: Collection[str]) -> None:
    for of_a_build in folder.iterdir():
        if of_a_build.name not in kept_tokens:
            shutil.rmtree(of_a_build, ignore_errors=True)


def _drop_vectors(
    connection: Connection, folder: Path, encoders_in_use: Sequence[str], age: timedelta
) -> None:
    """Drop the old vectors of other encoders, of sentences that have left the corpus, and of
    shards that have lost a file."""
    dropped = set(vector_shards.unlist_idle_shards(connection, encoders_in_use, age))
    for name in vector_shards.shards_older_than(connection, age):
        if not shard_exists(folder, name):
            vector_shards.unlist_shard(connection, name)
            dropped.add(name)
            continue
        sentences = shard_sentences(folder, name)
        if _is_mostly_unused(connection, sentences):
            _shrink_shard(connection, folder, name, _are_known(connection, sentences))
            dropped.add(name)
    listed = vector_shards.all_shards(connection)
    connection.commit()
    delete_shard_files(folder, dropped=dropped, listed=listed)


def _is_mostly_unused(connection: Connection, sentences: NDArray[np.int64]) -> bool:
    """Whether so many of a shard's sentences have left the corpus that it is worth rewriting."""
    probed = sentences[:: len(sentences) // _PROBED_PER_SHARD + 1]
    return len(probed) > 0 and _are_known(connection, probed).mean() < _LEAST_SHARE_IN_USE


def _shrink_shard(connection: Connection, folder: Path, name: str, keep: NDArray[np.bool_]) -> None:
    rows = np.flatnonzero(keep)
    if len(rows):
        new_name = copy_rows_of_shard(folder, name, rows)
        vector_shards.replace_shard(connection, name, new_name, vectors=len(rows))
    else:
        vector_shards.unlist_shard(connection, name)


def _are_known(connection: Connection, sentences: NDArray[np.int64]) -> NDArray[np.bool_]:
    ids = np.unique(sentences).tolist()
    known = {*known_sentences(connection, ids), *dictionary_text_ids(connection, ids)}
    return np.isin(sentences, list(known))
