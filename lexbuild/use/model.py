"""The published build, as a model to apply to sentences."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from sqlalchemy import Connection

from lexbuild.build.spaces import load_space
from lexbuild.build.vector_cache import open_store
from lexbuild.db.arrays import unpack
from lexbuild.db.builds import Published
from lexbuild.db.database import driver
from lexbuild.encoding.vectors import Target, Vectors, keys_of
from lexbuild.errors import LexbuildError
from lexbuild.home import Home
from lexbuild.languages import load_language
from lexbuild.senses.centroids import Centroids
from lexbuild.sentence import HEADWORD_POS, Occurrence, Sentence
from lexbuild.settings import Settings, read_settings
from lexbuild.valency import SeKind, Verb

if TYPE_CHECKING:
    from lexbuild.build.contexts import ContextIndex
    from lexbuild.encoding.encoder import Encoder

Place = tuple[int, int]
"""A word, as the indexes of its sentence and of its token."""


class VerbModel(NamedTuple):
    valency: Verb
    centroids: Centroids
    sense_ids: list[int]
    reflexive: dict[int, SeKind | None]
    """By sense id."""


class Model:
    """Outlives connections, so that a program which asks many questions loads the encoder once."""

    def __init__(self, home: Home, connection: Connection, build: Published) -> None:
        self.home, self.build = home, build
        self.language = load_language(build.language)
        self.vectors = open_store(connection, home.folder("vectors"), build.encoder)
        self.spaces = {pos: load_space(connection, build.id, pos) for pos in HEADWORD_POS}
        self.indexes: dict[str, ContextIndex] = {}

    @cached_property
    def encoder(self) -> "Encoder":
        from lexbuild.encoding.encoder import Encoder

        # The device is today's: a lexicon built on a GPU is read on a laptop.
        today = read_settings(self.home.settings_file, {})
        name, recipe = self.build.settings["encoder"], self.build.settings["recipe"]
        encoder = Encoder.for_settings(Settings(recipe, name, today.device, today.precision))
        if encoder.key.rpartition(" ")[0] != self.build.encoder.rpartition(" ")[0]:
            raise LexbuildError(
                f"The encoder {name} has changed since the build. Run: lexbuild build"
            )
        return encoder

    def vectors_of(self, sentences: Sequence[Sentence], places: Sequence[Place]) -> Vectors:
        """One row per place, from the cache where it has them. Places go by sentence."""
        words = [sentences[number].tokens[index] for number, index in places]
        targets = [Target(word.start, word.end, word.pos) for word in words]
        keys = keys_of([sentences[number] for number, _ in places], [[t] for t in targets])
        cached = self.vectors.contains(keys)
        missing: dict[int, list[Target]] = {}
        for row in np.flatnonzero(~cached).tolist():
            missing.setdefault(places[row][0], []).append(targets[row])
        if not missing:
            return self.vectors.read(keys) if len(keys) else np.empty((0, 0), np.float32)
        encoded = self.encoder.encode([sentences[n].text for n in missing], list(missing.values()))
        vectors = np.empty((len(keys), encoded.shape[1]), np.float32)
        vectors[~cached] = encoded
        if cached.any():
            vectors[cached] = self.vectors.read(keys[cached])
        return vectors

    def verbs(self, connection: Connection, lemmas: Iterable[str]) -> dict[str, VerbModel]:
        query = """SELECT lemma, valency, senses,
                          (SELECT jsonb_object_agg(sense_id, reflexive) FROM lexbuild.verb_sense s
                           WHERE (s.build_id, s.lemma) = (v.build_id, v.lemma))
                   FROM lexbuild.induced_verb v WHERE build_id = %s AND lemma = ANY(%s)"""
        verbs = {}
        for lemma, valency, packed, kinds in driver(connection).execute(
            query, (self.build.id, list(lemmas))
        ):
            arrays = unpack(packed)
            centroids = Centroids(*(arrays[name] for name in Centroids._fields))
            reflexive = {int(sense_id): kind for sense_id, kind in kinds.items()}
            ids = arrays["ids"].tolist()
            verbs[lemma] = VerbModel(Verb.from_json(valency), centroids, ids, reflexive)
        return verbs

    def placed(
        self, connection: Connection, words: Sequence[tuple[str, Occurrence]]
    ) -> dict[tuple[str, Occurrence], int]:
        """The sense ids of those occurrences that the build has placed itself."""
        query = """SELECT lemma, sentence_id, span_start, span_end, sense_id
                   FROM unnest(%s::text[], %s::bigint[]) AS asked (lemma, sentence_id)
                   JOIN lexbuild.verb_use USING (lemma, sentence_id)
                   WHERE build_id = %s AND sense_id IS NOT NULL"""
        asked = ([lemma for lemma, _ in words], [word.sentence_id for _, word in words])
        rows = driver(connection).execute(query, (*asked, self.build.id))
        return {(row[0], Occurrence(*row[1:4])): row[4] for row in rows}

    def noun_types(self, connection: Connection, lemmas: Iterable[str]) -> dict[str, str]:
        query = """SELECT DISTINCT ON (lemma) lemma, supersense FROM lexbuild.noun_supersense
                   WHERE build_id = %s AND inventory = 'fine' AND lemma = ANY(%s)
                   ORDER BY lemma, score DESC, supersense"""
        return dict(driver(connection).execute(query, (self.build.id, list(lemmas))).fetchall())
