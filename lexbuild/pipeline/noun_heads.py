"""Train heads on labelled nouns, with the help of a corpus's seeds and unlabelled nouns."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from lexbuild.corpus.labelled_nouns import Labelled
from lexbuild.errors import LexbuildError
from lexbuild.methods.nouns.arrays import Matrix, one_hot
from lexbuild.methods.nouns.cues import CueModel
from lexbuild.methods.nouns.heads import Heads
from lexbuild.methods.nouns.inventory import identify
from lexbuild.methods.nouns.likely_classes import likely_classes, with_likely_classes
from lexbuild.methods.nouns.model import Classifier, NounModel, seed_examples
from lexbuild.methods.nouns.seeds import Seeds
from lexbuild.methods.nouns.training import train_network
from lexbuild.model.supersenses import FINE, SIX
from lexbuild.pipeline.sampling import make_plan
from lexbuild.settings import Settings
from lexbuild.store.vector_files import VectorStore
from lexbuild.tagging.model import PublishedModel
from lexbuild.tagging.noun_models import (
    EncodedNouns,
    fit_cues,
    only_encoded,
    score_nouns,
    seed_prototypes,
)

_SHIPPED_CLASSES = {"fine": FINE, "six": SIX}
_UNLABELLED_PER_LEMMA = 5
_MOST_UNLABELLED = 60_000


class EncodedCorpus(NamedTuple):
    connection: Connection
    language: str
    encoder_key: str
    nouns: EncodedNouns
    store: VectorStore


def encoded_corpus(connection: Connection, model: PublishedModel) -> EncodedCorpus:
    """The nouns that a build would sample today, as far as the published one has encoded them."""
    plan = make_plan(connection, Settings(**model.build.settings), model.language, seeds=())
    nouns = only_encoded(plan.nouns, model.vectors)
    return EncodedCorpus(connection, model.language.code, model.build.encoder, nouns, model.vectors)


def train_heads(
    corpus: EncodedCorpus, labelled: Labelled, vectors: Matrix, all_seeds: Mapping[str, Seeds]
) -> Heads:
    """`labelled` has one inventory, and `vectors` a row for each of its nouns."""
    [(column, names)] = labelled.labels.items()
    if len(set(names)) < 2:
        raise LexbuildError(f"Heads need two classes or more, and every label is {names[0]}.")
    if not corpus.nouns:
        raise LexbuildError("The corpus has no encoded noun to train with. Run: lexbuild build")
    inventory, classes = identify(_SHIPPED_CLASSES.get(column) or sorted(set(names)))
    seeds = all_seeds.get(inventory)
    if seeds and set(classes) <= set(seeds.classes):
        classes = seeds.classes

    likely = likely_classes(corpus.language)
    inputs = with_likely_classes(vectors, labelled.lemmas, likely)
    targets = one_hot(labelled.numbered(column, classes), len(classes))
    if seeds and seeds.classes == classes:
        inputs, targets = _with_seeds(corpus, seeds, inputs, targets)
    network = train_network(inputs, targets, _unlabelled_inputs(corpus))

    model = NounModel({inventory: Classifier(classes, network=network, likely=likely)})
    return Heads(corpus.encoder_key, corpus.language, classes, network, _learn_cues(corpus, model))


def _with_seeds(
    corpus: EncodedCorpus, seeds: Seeds, inputs: Matrix, targets: Matrix
) -> tuple[Matrix, Matrix]:
    """Seeds cover the classes that running text has few of, such as plants and animals."""
    prototypes = seed_prototypes(seeds, corpus.nouns, corpus.store)
    if not prototypes:
        return inputs, targets
    vectors, seed_targets = seed_examples(seeds, prototypes)
    seed_inputs = with_likely_classes(vectors, list(prototypes), likely_classes(corpus.language))
    return np.concatenate([inputs, seed_inputs]), np.concatenate([targets, seed_targets])


def _unlabelled_inputs(corpus: EncodedCorpus) -> Matrix:
    lemma_of_key = {}
    for lemma, found in corpus.nouns.items():
        lemma_of_key.update(dict.fromkeys(found.keys[:_UNLABELLED_PER_LEMMA].tolist(), lemma))
    # Keys are hashes, so the lowest are a random choice.
    keys = sorted(lemma_of_key)[:_MOST_UNLABELLED]
    vectors = corpus.store.read(np.array(keys))
    lemmas = [lemma_of_key[key] for key in keys]
    return with_likely_classes(vectors, lemmas, likely_classes(corpus.language))


def _learn_cues(corpus: EncodedCorpus, model: NounModel) -> CueModel:
    """Learn which contexts call for which class, from what the new heads say of the corpus."""
    scored = score_nouns(model, corpus.nouns, corpus.store)
    labels = [noun.scores[model.main].argmax(axis=1) for noun in scored]
    return fit_cues(corpus.connection, corpus.nouns, labels, model.inventories[model.main])
