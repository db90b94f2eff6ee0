"""Compare a build's lines with the senses of the outside dictionaries, and link its senses."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from lexbuild.curation.links import relink
from lexbuild.drafting.edits import Edits
from lexbuild.errors import LexbuildError
from lexbuild.home import Home
from lexbuild.languages import Language
from lexbuild.methods.dictionaries.fits import Construction, SenseVectors, fit_lines
from lexbuild.methods.dictionaries.texts import SenseTexts, text_keys, texts_of
from lexbuild.methods.encoding.remote import AnyEncoder
from lexbuild.methods.encoding.tuned import is_tuned
from lexbuild.model.dictionaries import OutsideSense, VerbFits
from lexbuild.model.headword import VERB, Headword
from lexbuild.model.sentence import Sentence
from lexbuild.model.vectors import Vectors, occurrence_keys
from lexbuild.pipeline.run import Run
from lexbuild.pipeline.steering import EditsByEntry
from lexbuild.progress import Progress
from lexbuild.store import sense_links
from lexbuild.store.dictionaries import dictionary_names, senses_by_lemma
from lexbuild.store.sense_links import EncodedLine
from lexbuild.store.vector_files import VectorStore
from lexbuild.tagging.vector_cache import cache_sentences, open_store


class CachedVectors(NamedTuple):
    """Two stores, since a dictionary may be added on a machine that encodes in another way."""

    lines: VectorStore
    texts: VectorStore


def encode_dictionaries(
    connection: Connection,
    home: Home,
    encoder: AnyEncoder,
    names: Sequence[str],
    lemmas: Collection[str],
    language: Language,
    progress: Progress,
) -> None:
    """Cache the vectors of the glosses and examples that these dictionaries give these verbs."""
    texts = []
    for name in names:
        for senses in senses_by_lemma(connection, name, lemmas).values():
            texts += [text for sense in senses for text in texts_of(sense, language).all]
    cache_texts(connection, home, encoder, texts, progress)


def cache_texts(
    connection: Connection,
    home: Home,
    encoder: AnyEncoder,
    texts: Sequence[Sentence],
    progress: Progress,
) -> None:
    if not texts:
        return
    folder = home.folder("vectors")
    keys = text_keys(texts)
    is_cached = open_store(connection, folder, encoder.key).contains(keys)
    missing = {keys[row]: texts[row] for row in np.flatnonzero(~is_cached).tolist()}
    cache_sentences(connection, folder, encoder, missing.values(), len(missing), progress)


def link_new_verbs(run: Run, verbs: Collection[str], edited: EditsByEntry) -> None:
    """An untuned encoder cannot match a use with a definition, so its vectors are not used."""
    names = dictionary_names(run.connection)
    vectors = CachedVectors(run.vectors, run.vectors) if is_tuned(run.encoder_key) else None
    fitted = fit_dictionaries(
        run.connection, run.id, names, verbs, vectors, run.language, run.progress
    )
    link_verbs(run.connection, run.id, fitted, edited)


def fit_dictionaries(
    connection: Connection,
    build_id: int,
    names: Sequence[str],
    verbs: Collection[str],
    vectors: CachedVectors | None,
    language: Language,
    progress: Progress,
) -> list[str]:
    """Store the fits, and return the verbs that have some. Without vectors, only frames count."""
    fitted: set[str] = set()
    for name in names:
        listed = senses_by_lemma(connection, name, verbs)
        with progress.bar(f"Comparing with {name}", len(listed), "verbs") as bar:
            for lemma, senses in listed.items():
                _fit_verb(connection, build_id, name, lemma, senses, vectors, language)
                bar.update()
        fitted.update(listed)
    return sorted(fitted)


def link_verbs(
    connection: Connection, build_id: int, lemmas: Sequence[str], edited: EditsByEntry
) -> None:
    for lemma in lemmas:
        relink(connection, build_id, edited.get(Headword(lemma, VERB)) or Edits(lemma))


def _fit_verb(
    connection: Connection,
    build_id: int,
    name: str,
    lemma: str,
    senses: Sequence[OutsideSense],
    vectors: CachedVectors | None,
    language: Language,
) -> None:
    no_texts = SenseTexts(gloss=None, examples=[])
    texts = {one.outside_id: texts_of(one, language) if vectors else no_texts for one in senses}
    comparable = [sense for sense in senses if texts[sense.outside_id].all or sense.frames]
    outside_ids = [sense.outside_id for sense in comparable]
    lines = sense_links.read_encoded_lines(connection, build_id, lemma) if comparable else []

    by_line, attested = {}, []
    if lines:
        fits = _fits(lemma, lines, comparable, [texts[one] for one in outside_ids], vectors)
        by_line = {line.occurrence: row for line, row in zip(lines, fits.tolist(), strict=True)}
        attested = [outside_ids[column] for column in _attested(fits)]
    sense_links.write_fits(
        connection,
        build_id,
        lemma,
        VerbFits(name, outside_ids if lines else [], by_line),
        attested_ids=attested,
        text_ids=[text.id for own in texts.values() for text in own.all],
    )


def _fits(
    lemma: str,
    lines: Sequence[EncodedLine],
    senses: Sequence[OutsideSense],
    texts: Sequence[SenseTexts],
    vectors: CachedVectors | None,
) -> Vectors:
    constructions = [Construction(line.frame, line.idiom) for line in lines]
    if vectors is None:
        return fit_lines(lemma, constructions, None, senses, [None for _ in senses])
    keys = occurrence_keys([line.occurrence for line in lines], VERB)
    if not vectors.lines.contains(keys).all():
        raise LexbuildError("The vectors of the build's lines are gone.")
    described = [_vectors_of(own, vectors.texts) if own.all else None for own in texts]
    return fit_lines(lemma, constructions, vectors.lines.read(keys), senses, described)


def _vectors_of(texts: SenseTexts, store: VectorStore) -> SenseVectors:
    vectors = store.read(text_keys(texts.all))
    if texts.gloss is None:
        return SenseVectors(gloss=None, examples=vectors)
    return SenseVectors(gloss=vectors[0], examples=vectors[1:])


def _attested(fits: Vectors) -> list[int]:
    """The senses that some line fits better than any other, and better than none."""
    is_best = (fits == fits.max(axis=1, keepdims=True)) & (fits > 0)
    return list(np.flatnonzero(is_best.any(axis=0)).tolist())
