"""Check seeds and train heads against the corpus of the published build."""

from collections import Counter

import numpy as np
from sqlalchemy import Connection

from lexbuild.build.noun_heads import EncodedCorpus
from lexbuild.build.noun_models import locate, sample_nouns, seed_prototypes
from lexbuild.build.sampling import Occurrences, make_plan
from lexbuild.db.database import driver
from lexbuild.nouns.arrays import Matrix
from lexbuild.nouns.audit import find_strays, steady_class
from lexbuild.nouns.model import Classifier
from lexbuild.nouns.seeds import Seeds
from lexbuild.settings import Settings
from lexbuild.use.model import Model
from lexbuild.use.noun_records import SeedReport

_CONTEXTS_TO_ENCODE = 3
_CANDIDATES = 3000
_CANDIDATE_CONTEXTS = (3, 10)


def encoded_corpus(connection: Connection, model: Model) -> EncodedCorpus:
    """The corpus may have grown since the build: only what has a vector is kept."""
    plan = make_plan(connection, Settings(**model.build.settings), model.language, ())
    nouns = {}
    for lemma, (sentences, starts, ends, keys, sampled) in plan.nouns.items():
        if (kept := model.vectors.contains(keys)).any():
            columns = sentences[kept], starts[kept], ends[kept], keys[kept]
            nouns[lemma] = Occurrences(*columns, int(kept[:sampled].sum()))
    return EncodedCorpus(connection, model.language.code, model.build.encoder, nouns, model.vectors)


def check_seeds(connection: Connection, model: Model, seeds: Seeds, suggestions: int) -> SeedReport:
    corpus = encoded_corpus(connection, model)
    prototypes = seed_prototypes(seeds, corpus.nouns, corpus.store)
    unencoded = {lemma: seed for lemma, seed in seeds.spellings.items() if seed not in prototypes}
    prototypes |= _encode_prototypes(connection, model, unencoded)
    missing: dict[str, list[str]] = {}
    for seed, name in seeds.by_lemma.items():
        if seed not in prototypes:
            missing.setdefault(name, []).append(seed)
    counts = Counter(seeds.by_lemma[seed] for seed in prototypes)
    attested = {name: counts[name] for name in seeds.classes}
    if len(counts) < 2:
        return SeedReport(attested, seeds.overlaps, missing, [], {})
    suggested = _suggest(corpus, seeds, Classifier.from_seeds(seeds, prototypes), suggestions)
    return SeedReport(attested, seeds.overlaps, missing, find_strays(seeds, prototypes), suggested)


def _encode_prototypes(
    connection: Connection, model: Model, spellings: dict[str, str]
) -> dict[str, Matrix]:
    rows = sample_nouns(connection, list(spellings), _CONTEXTS_TO_ENCODE)
    vectors = model.vectors_of(*locate(connection, [row[:2] for row in rows]))
    owners = np.array([spellings[row[2]] for row in rows])
    return {seed: vectors[owners == seed].mean(axis=0) for seed in dict.fromkeys(owners.tolist())}


def _suggest(
    corpus: EncodedCorpus, seeds: Seeds, classifier: Classifier, count: int
) -> dict[str, list[str]]:
    """Frequent entries whose occurrences all fall in one class, the clearest first."""
    query = """SELECT lemma FROM lexicon.entry WHERE pos = 'NOUN'
               ORDER BY frequency DESC, lemma LIMIT %s"""
    taken = seeds.by_lemma.keys() | seeds.overlaps.keys()
    fewest, most = _CANDIDATE_CONTEXTS
    ranked = []
    for (lemma,) in driver(corpus.connection).execute(query, (_CANDIDATES,)):
        found = corpus.nouns.get(lemma)
        if lemma.lower() not in taken and found and len(found.keys) >= fewest:
            steady = steady_class(classifier, lemma, corpus.store.read(found.keys[:most]))
            ranked += [(-steady[1], lemma, steady[0])] if steady else []
    ranked.sort()
    lists = {name: [lemma for _, lemma, c in ranked if c == name] for name in seeds.classes}
    return {name: lemmas[:count] for name, lemmas in lists.items() if lemmas[:count]}
