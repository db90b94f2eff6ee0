"""Encode the sentences whose vectors are not cached yet, one durable shard at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path

import numpy as np
from sqlalchemy import Connection

from lexbuild.methods.encoding.identity import same_vectors
from lexbuild.methods.encoding.remote import AnyEncoder, RemoteEncoder
from lexbuild.model.headword import VERB
from lexbuild.model.sentence import NO_SYNTAX, Occurrence, Sentence, Token
from lexbuild.model.vectors import Occurrences, Spans, keys_of, occurrence_keys, targets_of
from lexbuild.parallel import batched, map_in_order
from lexbuild.progress import Progress
from lexbuild.store.sentences import read_sentences, read_texts
from lexbuild.store.vector_files import VectorStore, shard_exists, write_shard
from lexbuild.store.vector_shards import add_shard, cached_encoder_keys, shards_of_encoders

# About half a minute of work, which is the most that an interruption loses.
_STEPS_PER_SHARD = 5
_SENTENCES_READ_AT_ONCE = 1000


def open_store(
    connection: Connection, folder: Path, encoder_key: str, opened: VectorStore | None = None
) -> VectorStore:
    """`opened` serves again, unless shards have been added or pruned since."""
    listed = shards_of_encoders(connection, keys_of_same_vectors(connection, [encoder_key]))
    present = [name for name in listed if shard_exists(folder, name)]
    if opened is not None and opened.shards == present:
        return opened
    return VectorStore(folder, present)


def keys_of_same_vectors(connection: Connection, encoder_keys: Sequence[str]) -> list[str]:
    """The keys under which these encoders' vectors are cached, by whatever name or folder."""
    return [
        cached
        for cached in cached_encoder_keys(connection)
        if any(same_vectors(cached, key) for key in encoder_keys)
    ]


def missing_sentences(store: VectorStore, needed: Iterable[Occurrences]) -> list[int]:
    """The ids of the sentences that have a needed occurrence without a vector."""
    missing = [found.sentences[~store.contains(found.keys)] for found in needed]
    return list(np.unique(np.concatenate([np.empty(0, np.int64), *missing])).tolist())


def encode_sentences(
    connection: Connection, folder: Path, encoder: AnyEncoder, ids: list[int], progress: Progress
) -> None:
    """Cache the vectors of stored sentences."""
    batches = batched(ids, _SENTENCES_READ_AT_ONCE)
    sentences = chain.from_iterable(read_sentences(connection, batch).values() for batch in batches)
    cache_sentences(connection, folder, encoder, sentences, len(ids), progress)


def cache_verbs(
    connection: Connection,
    folder: Path,
    encoder: AnyEncoder,
    occurrences: Sequence[Occurrence] | Spans,
    progress: Progress,
) -> None:
    """Cache the vectors of these occurrences as verbs, whatever a parser takes them for."""
    cached = open_store(connection, folder, encoder.key).contains(
        occurrence_keys(occurrences, VERB)
    )
    missing = np.asarray(occurrences, np.int64).reshape(-1, 3)[~cached]
    missing = np.unique(missing, axis=0)  # This also brings the verbs of a sentence together.
    count = len(np.unique(missing[:, 0]))
    sentences = _sentences_with_verbs(connection, missing)
    cache_sentences(connection, folder, encoder, sentences, count, progress)


def _sentences_with_verbs(connection: Connection, spans: Spans) -> Iterator[Sentence]:
    """Each sentence once, with these occurrences as its only tokens. The spans are in order."""
    occurrences = (Occurrence(*span.tolist()) for span in spans)
    verbs_by_sentence = (
        (sentence_id, [_as_verb(occurrence) for occurrence in of_sentence])
        for sentence_id, of_sentence in groupby(occurrences, attrgetter("sentence_id"))
    )
    for batch in batched(verbs_by_sentence, _SENTENCES_READ_AT_ONCE):
        texts = read_texts(connection, [sentence_id for sentence_id, _ in batch])
        for sentence_id, verbs in batch:
            yield Sentence(texts[sentence_id], verbs)


def lone_verbs(connection: Connection, occurrences: Sequence[Occurrence]) -> list[Sentence]:
    """Each occurrence's sentence, with that occurrence as its only token, tagged as a verb."""
    texts = read_texts(connection, {occurrence.sentence_id for occurrence in occurrences})
    return [Sentence(texts[one.sentence_id], [_as_verb(one)]) for one in occurrences]


def _as_verb(occurrence: Occurrence) -> Token:
    _, start, end = occurrence
    return Token(start, end, form="", lemma="", pos=VERB, feats="_", head=-1, relation=NO_SYNTAX)


def cache_sentences(
    connection: Connection,
    folder: Path,
    encoder: AnyEncoder,
    sentences: Iterable[Sentence],
    count: int,
    progress: Progress,
) -> None:
    """Commits after each shard."""
    shards = batched(sentences, _STEPS_PER_SHARD * encoder.sentences_at_once)
    with progress.bar("Encoding", count, "sentences") as bar:
        # A shard encoded here shows its steps. One encoded elsewhere counts when it is back.
        on_step = None if isinstance(encoder, RemoteEncoder) else bar.update
        work = partial(_encode_shard, encoder, folder, on_step)
        for shard, (name, vectors) in map_in_order(work, shards, parallel=False, threaded=True):
            add_shard(connection, name, encoder.key, vectors)
            connection.commit()
            if on_step is None:
                bar.update(len(shard))


def _encode_shard(
    encoder: AnyEncoder, folder: Path, on_step: Callable[[int], None] | None, shard: list[Sentence]
) -> tuple[str, int]:
    """Write a shard's files, and return its name and how many vectors it has."""
    shard = sorted(shard, key=lambda sentence: len(sentence.text))
    targets = list(map(targets_of, shard))
    vectors = []
    for step in batched(range(len(shard)), encoder.sentences_at_once):
        texts = [shard[row].text for row in step]
        vectors.append(encoder.encode(texts, [targets[row] for row in step]))
        if on_step:
            on_step(len(step))
    ids = np.repeat([sentence.id for sentence in shard], list(map(len, targets)))
    return write_shard(folder, keys_of(shard, targets), np.concatenate(vectors), ids), len(ids)
