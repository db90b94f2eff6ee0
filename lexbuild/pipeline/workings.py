"""Keep what a build worked out on the way to its entries, so that the next need not do it again.

Workings serve only a build of exactly the same corpus, settings, dictionaries and program. They are
a file in the home, which may be deleted: without it, a build describes every entry.
"""

import pickle
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.digests import digest
from lexbuild.files import replacing
from lexbuild.home import Home
from lexbuild.methods.senses.links import SenseProfile
from lexbuild.methods.valency import Background
from lexbuild.model.evidence import LemmaCount
from lexbuild.model.headword import Headword
from lexbuild.pipeline.noun_types import NounTypes
from lexbuild.pipeline.sampling import Plan
from lexbuild.store.builds import find_published
from lexbuild.store.dictionaries import dictionary_ids
from lexbuild.store.loading import count_files_ever_loaded


class VerbWorkings(NamedTuple):
    profiles: dict[int, SenseProfile]
    """By sense id, in the order of the senses' ranks."""
    fillers: frozenset[str]
    """Those of all its clauses, adjuncts included. Their supersenses shaped the entry."""


class NounRuling(NamedTuple):
    """The part of a noun's edits that verbs depend on."""

    supersenses: tuple[str, ...]
    hidden: bool


@dataclass(frozen=True, kw_only=True)
class Workings:
    build_id: int
    token: str
    plan: Plan
    counts: Mapping[Headword, LemmaCount]
    noun_types: NounTypes
    """As induced, before any decision."""
    background: Background
    verbs: Mapping[str, VerbWorkings]
    """By lemma, in the plan's order."""
    verb_versions: Mapping[str, int]
    """For each edited verb, the last of its decisions that steered the build."""
    noun_rulings: Mapping[str, NounRuling]


def foundation_digest(connection: Connection, inputs: str, encoder_key: str) -> str:
    """Of all that a build rests on, apart from editors' decisions."""
    # A file that came and went may have left its own analyses of sentences that others have too.
    files = count_files_ever_loaded(connection)
    return digest(inputs, encoder_key, files, dictionary_ids(connection))


def save_workings(home: Home, foundation: str, workings: Workings) -> None:
    path = _path(home, workings.token, foundation)
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as draft, draft.open("wb") as file:
        pickle.dump(workings, file, pickle.HIGHEST_PROTOCOL)


def published_workings(connection: Connection, home: Home, foundation: str) -> Workings | None:
    """None unless the published build has this foundation, and its file is whole."""
    published = find_published(connection)
    if published is None:
        return None
    try:
        with _path(home, published.token, foundation).open("rb") as file:
            workings: Workings = pickle.load(file)
    except (OSError, EOFError, pickle.UnpicklingError):
        return None
    return workings


def _path(home: Home, token: str, foundation: str) -> Path:
    return home.folder("workings") / token / foundation
