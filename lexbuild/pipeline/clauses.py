"""Read every clause of the corpus, and file it on disk under its verb's shard."""

import pickle
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import URL, Connection

from lexbuild.files import replacing
from lexbuild.languages import Language, load_language
from lexbuild.methods.valency import Background, Clause, read_clauses
from lexbuild.model.sentence import Sentence
from lexbuild.parallel import map_in_order
from lexbuild.pipeline.sharing import load_shared, share
from lexbuild.progress import Progress
from lexbuild.store.database import open_engine
from lexbuild.store.sentences import count_stored_sentences, read_sentences, sentences_between

_SENTENCES_PER_TASK = 10_000
_IDS = 2**64

IdRange = tuple[int, int]
"""The first and the last sentence id."""


class Location(NamedTuple):
    """Where some of a shard's clauses lie."""

    path: Path
    offset: int


class FiledClauses(NamedTuple):
    background: Background
    """What the clauses of all verbs are like."""
    locations: dict[int, list[Location]]
    """By shard."""


class _Instructions(NamedTuple):
    url: URL
    language: str
    shard_of: Mapping[str, int]
    only: Sequence[int] | None


def file_clauses(
    connection: Connection,
    language: Language,
    shard_of: Mapping[str, int],
    scratch: Path,
    progress: Progress,
    only: Sequence[int] | None = None,
) -> FiledClauses:
    """Only the verbs in `shard_of` are filed, but all count towards the background.

    `only` has, in order, the ids of the sentences to read in place of the whole corpus.
    """
    count = count_stored_sentences(connection) if only is None else len(only)
    ranges = id_ranges(count)
    instructions = _Instructions(connection.engine.url, language.code, shard_of, only)
    parts = map_in_order(
        partial(_file_range, share(instructions, scratch)),
        ranges,
        parallel=len(ranges) > 2,
        receipt=lambda ids: scratch / f"filed{ids}",
    )
    filed = FiledClauses(Background(), locations={})
    with progress.bar("Reading clauses", len(ranges), "parts") as bar:
        for _, part in parts:
            filed.background.update(part.background)
            for shard, locations in part.locations.items():
                filed.locations.setdefault(shard, []).extend(locations)
            bar.update()
    return filed


def load_clauses(locations: Iterable[Location]) -> Iterator[Clause]:
    """A shard's clauses, by sentence id."""
    for location in locations:
        with location.path.open("rb") as file:
            file.seek(location.offset)
            yield from pickle.load(file)


def distinct_clauses(sentence: Sentence, language: Language) -> Iterable[Clause]:
    """One for each occurrence of a verb. Verbs that share a span count once."""
    by_span = {(clause.start, clause.end): clause for clause in read_clauses(sentence, language)}
    return by_span.values()


def id_ranges(sentences: int) -> list[IdRange]:
    """Cut so many sentences into tasks. Ids are hashes, so equal ranges hold equal work."""
    count = sentences // _SENTENCES_PER_TASK + 1
    bounds = [_IDS * number // count - _IDS // 2 for number in range(count + 1)]
    return [(first, following - 1) for first, following in pairwise(bounds)]


def _sentences(
    connection: Connection, ids: IdRange, only: Sequence[int] | None
) -> Iterable[Sentence]:
    first_id, last_id = ids
    if only is None:
        return sentences_between(connection, first_id, last_id)
    wanted = [sentence_id for sentence_id in only if first_id <= sentence_id <= last_id]
    stored = read_sentences(connection, wanted)
    return [stored[sentence_id] for sentence_id in wanted]


def _file_range(shared: Path, ids: IdRange) -> FiledClauses:
    instructions: _Instructions = load_shared(shared)
    language, shard_of = load_language(instructions.language), instructions.shard_of
    background = Background()
    by_shard: dict[int, list[Clause]] = {}
    with open_engine(instructions.url).connect() as connection:
        for sentence in _sentences(connection, ids, instructions.only):
            for clause in distinct_clauses(sentence, language):
                background.add(clause)
                if clause.lemma in shard_of:
                    by_shard.setdefault(shard_of[clause.lemma], []).append(clause)

    path = shared.with_name(f"clauses{ids}")
    locations = {}
    with replacing(path) as draft, draft.open("wb") as file:
        for shard, clauses in by_shard.items():
            locations[shard] = [Location(path, file.tell())]
            pickle.dump(clauses, file)
    return FiledClauses(background, locations)
