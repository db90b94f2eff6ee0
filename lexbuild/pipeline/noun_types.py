"""Fit the noun model, and give every encoded noun the supersense with which it fills slots."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexbuild.errors import LexbuildError
from lexbuild.files import read_lines
from lexbuild.languages import Language
from lexbuild.methods.nouns.arrays import Labels
from lexbuild.methods.nouns.model import Classifier, NounModel
from lexbuild.methods.nouns.supervision import Supervision, choose_supervision
from lexbuild.model.supersenses import FINE
from lexbuild.model.vectors import Keys, Occurrences
from lexbuild.progress import Progress
from lexbuild.settings import Settings
from lexbuild.store.vector_files import VectorStore
from lexbuild.tagging.noun_models import EncodedNouns, ScoredNoun, score_nouns, seed_prototypes

# A frequent noun comes along in thousands of sentences, and the first of them are enough.
_SIGNATURE_OCCURRENCES = 200
_UNDOUBTED = 0.95


class NounTypes(NamedTuple):
    """The fine supersenses that type verbs' slots."""

    by_lemma: dict[str, str]
    names: tuple[str, ...]
    keys: Keys
    """The vector keys of the encoded nouns, sorted."""
    classes: Keys
    """For each key, an index into `names`."""


NO_TYPES = NounTypes({}, names=(), keys=np.empty(0, np.int64), classes=np.empty(0, np.int64))


def seeds_to_sample(settings: Settings, language: Language, encoder_key: str) -> Collection[str]:
    """Nouns whose vectors the noun model needs, whether or not they get an entry.

    It opens every file that the noun stage will need, so that a bad one fails before the encoding.
    """
    if settings.recipe == "paper" and settings.paper_labels:
        next(read_lines(Path(settings.paper_labels)), None)
    lemmas: set[str] = set()
    for supervision in choose_supervision(settings, language.code, encoder_key).values():
        if supervision.seeds:
            lemmas.update(supervision.seeds.spellings)
    return sorted(lemmas)


def fit_noun_model(
    supervision: Mapping[str, Supervision],
    nouns: EncodedNouns,
    vectors: VectorStore,
    settings: Settings,
    progress: Progress,
) -> NounModel | None:
    """A classifier for each inventory of `supervision`. None if there is nothing to learn from."""
    classifiers = {}
    for inventory, sources in supervision.items():
        classifier = _fit_classifier(sources, nouns, vectors, settings, progress)
        if classifier is not None:
            classifiers[inventory] = classifier
    return NounModel(classifiers) if classifiers and nouns else None


def _fit_classifier(
    supervision: Supervision,
    nouns: EncodedNouns,
    vectors: VectorStore,
    settings: Settings,
    progress: Progress,
) -> Classifier | None:
    seeds, heads, likely = supervision
    network = heads.network if heads else None
    if seeds:
        prototypes = seed_prototypes(seeds, nouns, vectors)
        attested = {seeds.by_lemma[seed] for seed in prototypes}
        if len(attested) > 1:
            absent = [name for name in seeds.classes if name not in attested]
            if absent and not heads:
                progress.say(f"The corpus has no seed of the classes {', '.join(absent)}.")
            return Classifier.from_seeds(seeds, prototypes, network, likely)
        if not heads and seeds.inventory != "fine":
            raise LexbuildError(
                f"The corpus has seeds of fewer than two of the classes of {settings.seeds}. "
                "Seeds are the lemmas of nouns."
            )
    if heads is None:
        return None
    return Classifier(heads.classes, network=network, likely=likely)


def signature_samples(nouns: EncodedNouns) -> dict[str, Occurrences]:
    """The occurrences from which each noun's signature is made."""
    return {
        lemma: found.first(max(found.sampled, _SIGNATURE_OCCURRENCES))
        for lemma, found in nouns.items()
    }


def type_nouns(
    model: NounModel,
    nouns: EncodedNouns,
    vectors: VectorStore,
    on_scored: Callable[[ScoredNoun], None] | None = None,
) -> NounTypes:
    """`on_scored` is shown each noun's signature sample, which spares scoring it a second time."""
    by_lemma, sampled = {}, {}
    for noun in score_nouns(model, signature_samples(nouns), vectors):
        if on_scored:
            on_scored(noun)
        if "fine" in noun.scores:
            scores = noun.scores["fine"]
            by_lemma[noun.lemma] = FINE[scores.sum(axis=0).argmax()]
            sampled[noun.lemma] = scores.argmax(axis=1).astype(np.int16)
    if not by_lemma:
        return NO_TYPES
    all_keys = np.concatenate([found.keys for found in nouns.values()])
    keys, rows = np.unique(all_keys, return_index=True)
    classes = type_all_occurrences(model, nouns, vectors, sampled)
    return NounTypes(by_lemma, names=FINE, keys=keys, classes=classes[rows].astype(np.int64))


def type_all_occurrences(
    model: NounModel, nouns: EncodedNouns, vectors: VectorStore, sampled: Mapping[str, Labels]
) -> Labels:
    """The fine class of each occurrence, noun after noun, given those of the nouns' samples.

    Those beyond a noun's sample are scored only if the sample leaves a doubt.
    """
    classes, doubtful = {}, {}
    for lemma, found in nouns.items():
        size = len(sampled[lemma])
        classes[lemma] = sampled[lemma]
        if size < len(found.keys):
            votes = np.bincount(sampled[lemma])
            rest = np.full(len(found.keys) - size, votes.argmax(), np.int16)
            classes[lemma] = np.concatenate([sampled[lemma], rest])
            if votes.max() < _UNDOUBTED * size:
                doubtful[lemma] = found.subset(slice(size, None))
    for noun in score_nouns(model, doubtful, vectors):
        size = len(sampled[noun.lemma])
        classes[noun.lemma][size:] = noun.scores["fine"].argmax(axis=1)
    return np.concatenate(list(classes.values()))
