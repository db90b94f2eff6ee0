"""Index a build's lines as it is published: what fills their slots, and how they sort."""

import sys
from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from sqlalchemy import URL, Connection

from lexbuild.corpus.catalogue import choose_language
from lexbuild.drafting.edits import Edits
from lexbuild.languages import Language, load_language
from lexbuild.lookup.line_analyses import LineAnalyser
from lexbuild.methods.noun_collocates import possible_fillers, read_noun_collocates
from lexbuild.model.collocates import Collocate
from lexbuild.model.headword import NOUN, VERB, Headword
from lexbuild.parallel import map_in_order
from lexbuild.pipeline.clauses import IdRange, id_ranges
from lexbuild.store import collocates as index
from lexbuild.store.database import Database, open_engine
from lexbuild.store.decisions import lock_decisions, read_history
from lexbuild.store.evidence import read_noun_types
from lexbuild.store.line_ranks import rank_lines
from lexbuild.store.sentences import count_stored_sentences, sentences_of_build
from lexbuild.store.verb_lines import verbs_of_build


class _Instructions(NamedTuple):
    url: URL
    build_id: int
    language: str
    noun_types: dict[str, str]


class _Reading(NamedTuple):
    """What some of the corpus's sentences hold."""

    noun_collocates: list[Collocate]
    filler_counts: Counter[str]


def index_lines(connection: Connection, build_id: int) -> None:
    """Once it is done, each decision keeps the index up to date."""
    if index.is_indexed(connection, build_id):
        return
    language = load_language(choose_language(connection, None))
    edits = (
        Edits(lemma, read_history(connection, Headword(lemma, VERB)))
        for lemma in verbs_of_build(connection, build_id)
    )
    index_verbs(connection, build_id, edits, language)
    _index_nouns(connection, build_id, language)
    rank_lines(connection, build_id)
    index.mark_indexed(connection, build_id)


def index_old_build(database: Database) -> None:
    with database.engine.begin() as connection:
        lock_decisions(connection)
        build_id = index.unindexed_published_build(connection)  # Another process may have done it.
        if build_id is not None:
            print("Indexing the lexicon's lines, which is done only once.", file=sys.stderr)
            index_lines(connection, build_id)


def index_verbs(
    connection: Connection, build_id: int, verbs: Iterable[Edits], language: Language
) -> None:
    """Each verb comes with the edits that the build's rows show."""
    for edits in verbs:
        analyser = LineAnalyser(connection, build_id, edits, language)
        index.stage_collocates(connection, analyser.collocates())
    index.store_staged_collocates(connection, build_id, VERB)


def _index_nouns(connection: Connection, build_id: int, language: Language) -> None:
    nouns = index.nouns_of_build(connection, build_id)
    noun_types = dict.fromkeys(nouns, "") | read_noun_types(connection, build_id, nouns)
    instructions = _Instructions(connection.engine.url, build_id, language.code, noun_types)
    ranges = id_ranges(count_stored_sentences(connection))
    filler_counts: Counter[str] = Counter()
    for _, reading in map_in_order(partial(_read_range, instructions), ranges, len(ranges) > 2):
        index.stage_collocates(connection, reading.noun_collocates)
        filler_counts.update(reading.filler_counts)
    index.store_staged_collocates(connection, build_id, NOUN)
    index.write_filler_counts(connection, build_id, filler_counts)


def _read_range(instructions: _Instructions, ids: IdRange) -> _Reading:
    language = load_language(instructions.language)
    reading = _Reading(noun_collocates=[], filler_counts=Counter())
    with open_engine(instructions.url).connect() as connection:
        for sentence in sentences_of_build(connection, instructions.build_id, *ids):
            found = read_noun_collocates(sentence, language, instructions.noun_types)
            reading.noun_collocates.extend(found)
            reading.filler_counts.update(possible_fillers(sentence))
    return reading
