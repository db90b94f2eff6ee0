"""The published build, as a model to apply to sentences."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from lexbuild.drafting.idioms import EditedIdioms
from lexbuild.drafting.reanalysis import rulings_of
from lexbuild.home import Home
from lexbuild.languages import load_language
from lexbuild.methods.senses.centroids import Centroids, centroids_of_parts
from lexbuild.methods.senses.features import with_valency
from lexbuild.methods.valency.refitting import FrameRulings
from lexbuild.model.analysis import Analysis, ReflexiveKind
from lexbuild.model.headword import HEADWORD_POS, VERB, PartOfSpeech
from lexbuild.model.sentence import Occurrence, Sentence
from lexbuild.model.valency import Valency
from lexbuild.model.vectors import Keys, Target, Vectors, keys_of, occurrence_keys
from lexbuild.settings import Settings, read_settings
from lexbuild.store.builds import Published
from lexbuild.store.curated_verbs import frames_of_sense
from lexbuild.store.tagged_verbs import VerbWithSenses, read_verbs_with_senses
from lexbuild.tagging.edited_verb import EditedVerb
from lexbuild.tagging.spaces import load_space
from lexbuild.tagging.vector_cache import lone_verbs, open_store

if TYPE_CHECKING:
    from lexbuild.methods.encoding.encoder import Encoder
    from lexbuild.tagging.context_index import ContextIndex

_ENCODING = Lock()
"""The encoder serves one thread at a time."""

Place = tuple[int, int]
"""A word, as the indexes of its sentence and of its token."""


class SensePoints(NamedTuple):
    """A verb's occurrences that have a sense, with where each lies in the build's space."""

    occurrences: list[Occurrence]
    points: Vectors
    sense_ids: list[int]


class VerbModel(NamedTuple):
    """What it takes to give a new occurrence of a verb its frame and its sense."""

    valency: Valency
    centroids: Centroids
    sense_ids: list[int]
    """By centroid. A merged sense has several."""
    reflexive_kinds: dict[int, ReflexiveKind | None]
    """By sense id, for the senses that are not rejected."""
    idioms: EditedIdioms | None = None
    rulings: Mapping[int, FrameRulings] = {}
    """By sense id, for the senses in which editors have accepted or rejected a frame."""

    def nearest_senses(self, points: Vectors) -> list[int]:
        return [self.sense_ids[centroid] for centroid in self.centroids.assign(points)]

    def is_rejected(self, sense_id: int) -> bool:
        return sense_id not in self.reflexive_kinds


class PublishedModel:
    """Outlives connections, so that a program which asks many questions loads the encoder once."""

    def __init__(self, home: Home, connection: Connection, build: Published) -> None:
        self.home = home
        self.build = build
        self.language = load_language(build.language)
        self.vectors = open_store(connection, home.folder("vectors"), build.encoder)
        self.spaces = {pos: load_space(connection, build.id, pos) for pos in HEADWORD_POS}
        self.indexes: dict[PartOfSpeech, ContextIndex] = {}
        self._edited_verbs: dict[str, tuple[int, VerbModel]] = {}
        """By lemma, each after the version of the entry that it was made from."""

    def refresh_vectors(self, connection: Connection) -> None:
        """Take account of the vectors that were cached or pruned since the last question."""
        folder = self.home.folder("vectors")
        self.vectors = open_store(connection, folder, self.build.encoder, self.vectors)

    @cached_property
    def encoder(self) -> "Encoder":
        from lexbuild.methods.encoding.encoder import Encoder

        # The device is today's: a lexicon built on a GPU is read on a laptop.
        device = read_settings(self.home.settings_file, {}).device
        name, recipe = self.build.settings["encoder"], self.build.settings["recipe"]
        return Encoder.for_key(Settings(recipe, name, device), self.build.encoder)

    def vectors_of(self, sentences: Sequence[Sentence], places: Sequence[Place]) -> Vectors:
        """One row per place, from the cache where it has them. Places go by sentence."""
        if not places:
            return np.empty((0, 0), np.float32)
        tokens = [sentences[number].tokens[index] for number, index in places]
        targets = [Target(token.start, token.end, token.pos) for token in tokens]
        keys = keys_of([sentences[number] for number, _ in places], [[one] for one in targets])
        cached = self.vectors.contains(keys)
        if cached.all():
            return self.vectors.read(keys)

        missing: dict[int, list[Target]] = {}
        for row in np.flatnonzero(~cached).tolist():
            number, _ = places[row]
            missing.setdefault(number, []).append(targets[row])
        texts = [sentences[number].text for number in missing]
        with _ENCODING:
            encoded = self.encoder.encode(texts, list(missing.values()))
        return self._with_cached(keys, cached, encoded)

    def verb_vectors(self, connection: Connection, occurrences: Sequence[Occurrence]) -> Vectors:
        """One row per occurrence. Only those that are not cached are read, and encoded."""
        keys = occurrence_keys(occurrences, VERB)
        cached = self.vectors.contains(keys)
        if cached.all():
            return self.vectors.read(keys)
        missing = list(compress(occurrences, ~cached))
        places = [(number, 0) for number in range(len(missing))]
        return self._with_cached(
            keys, cached, self.vectors_of(lone_verbs(connection, missing), places)
        )

    def _with_cached(self, keys: Keys, cached: NDArray[np.bool_], encoded: Vectors) -> Vectors:
        """`encoded` has the rows that the cache lacks."""
        vectors = np.empty((len(keys), encoded.shape[1]), np.float32)
        vectors[~cached] = encoded
        if cached.any():
            vectors[cached] = self.vectors.read(keys[cached])
        return vectors

    def points(self, vectors: Vectors, analyses: Sequence[Analysis]) -> Vectors:
        """Where verbs' occurrences lie in the space in which their senses were induced."""
        space = self.spaces[VERB]
        assert space, "only a build with verbs has senses to compare with"
        return with_valency(space.project(vectors), analyses, space)

    def edited_verb(self, connection: Connection, lemma: str) -> EditedVerb:
        return EditedVerb.read(connection, self.build.id, lemma, self.language)

    def sense_points(self, connection: Connection, verb: EditedVerb) -> SensePoints:
        senses = verb.outside_idioms
        occurrences = list(senses)
        vectors = self.verb_vectors(connection, occurrences)
        points = self.points(vectors, [verb.analysis(occurrence) for occurrence in occurrences])
        return SensePoints(occurrences, points, sense_ids=list(senses.values()))

    def verbs(self, connection: Connection, lemmas: Iterable[str]) -> dict[str, VerbModel]:
        """Those of these verbs that have a sense to give."""
        verbs = {}
        for lemma, stored in read_verbs_with_senses(connection, self.build.id, lemmas).items():
            verb = _as_induced(stored) or self._as_edited(connection, lemma, stored)
            if verb:
                verbs[lemma] = verb
        return verbs

    def _as_edited(
        self, connection: Connection, lemma: str, stored: VerbWithSenses
    ) -> VerbModel | None:
        """Each part of an induced sense gets a centroid, so moved lines stand for their like."""
        if lemma in self._edited_verbs:
            version, verb = self._edited_verbs[lemma]
            if version == stored.version:
                return verb._replace(reflexive_kinds=stored.reflexive_kinds)
        edited = self.edited_verb(connection, lemma)
        if not edited.outside_idioms or not self.spaces[VERB]:
            return None
        known = self.sense_points(connection, edited)
        origins = [edited.induced_sense(occurrence) or 0 for occurrence in known.occurrences]
        centroids, sense_ids = centroids_of_parts(known.points, known.sense_ids, origins)
        rulings = {}
        for sense in edited.edits.senses_with_rulings:
            listed = frames_of_sense(connection, self.build.id, sense)
            rulings[sense] = rulings_of(edited.edits.senses[sense].frames, listed)
        idioms = EditedIdioms(edited.edits, stored.valency, self.language)
        verb = VerbModel(
            stored.valency, centroids, sense_ids, stored.reflexive_kinds, idioms, rulings
        )
        self._edited_verbs[lemma] = (stored.version, verb)
        return verb


def _as_induced(stored: VerbWithSenses) -> VerbModel | None:
    """None if a decision has changed the verb."""
    clusters = stored.clusters
    if clusters is None:
        return None
    centroids = Centroids(means=clusters["means"], sizes=clusters["sizes"])
    return VerbModel(stored.valency, centroids, clusters["ids"].tolist(), stored.reflexive_kinds)
