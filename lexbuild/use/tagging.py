"""Label the verbs and nouns of any text with the published build."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.corpus import conllu
from lexbuild.corpus.analysis import Analyser, SetAside
from lexbuild.corpus.sources import Passage, read_passages
from lexbuild.encoding.vectors import Vectors
from lexbuild.errors import LexbuildError
from lexbuild.parallel import batched
from lexbuild.senses.features import with_valency
from lexbuild.sentence import HEADWORD_POS, Occurrence, Sentence
from lexbuild.use.model import Model, Place
from lexbuild.use.nouns import NounTagger
from lexbuild.valency import Verb, read_clauses

_KEYS = ("Sense", "Frame", "Idiom", "Supersense", "FineSupersense", "CustomSupersense")
_BATCH_SENTENCES = 1000

Labels = dict[str, str]


class Tagged(NamedTuple):
    sentence: Sentence
    labels: dict[int, Labels]
    """By token index: Sense, Frame and Idiom on verbs, Supersense and FineSupersense on nouns."""
    conllu: str


def tag_lines(
    connection: Connection, model: Model, path: Path, lines: Iterator[str], parser: str | None
) -> Iterator[Tagged]:
    analyser = Analyser(model.language.code, parser)
    nouns = NounTagger(connection, model.build.id)
    passages = enumerate(read_passages(path, lines, model.language), 1)
    for batch in batched(passages, _BATCH_SENTENCES):
        sentences = []
        for result in analyser([passage for _, passage in batch]):
            if isinstance(result, SetAside):
                raise LexbuildError(f"{path}, line {result.line_number}: {result.reason}.")
            sentences.append(result.sentence)
        labels = label_words(connection, model, nouns, sentences)
        for (number, passage), sentence, found in zip(batch, sentences, labels, strict=True):
            yield Tagged(sentence, found, _write(number, passage, sentence, found))


def _write(number: int, passage: Passage, sentence: Sentence, labels: dict[int, Labels]) -> str:
    given = passage.content
    block = conllu.to_block(sentence, str(number)) if isinstance(given, str) else given
    return conllu.write_block(block, sentence, labels, _KEYS)


def label_words(
    connection: Connection, model: Model, nouns: NounTagger, sentences: Sequence[Sentence]
) -> list[dict[int, Labels]]:
    places = [
        (number, index)
        for number, sentence in enumerate(sentences)
        for index, token in enumerate(sentence.tokens)
        if token.pos in HEADWORD_POS
    ]
    vectors = model.vectors_of(sentences, places)
    labels: list[dict[int, Labels]] = [{} for _ in sentences]
    for pos in HEADWORD_POS:
        rows = [
            row for row, (n, index) in enumerate(places) if sentences[n].tokens[index].pos == pos
        ]
        if not rows:
            continue
        chosen = [places[row] for row in rows]
        if pos == "NOUN":
            found = nouns.tag(sentences, chosen, vectors[rows])
        else:
            found = label_verbs(connection, model, sentences, chosen, vectors[rows])
        for (number, index), word_labels in zip(chosen, found, strict=True):
            labels[number][index] = word_labels
    return labels


def label_verbs(
    connection: Connection,
    model: Model,
    sentences: Sequence[Sentence],
    places: Sequence[Place],
    vectors: Vectors,
) -> list[Labels]:
    read = {
        (number, clause.start, clause.end): clause
        for number in dict.fromkeys(number for number, _ in places)
        for clause in read_clauses(sentences[number], model.language)
    }
    clauses = [read[number, *sentences[number].tokens[index][:2]] for number, index in places]
    words = [(c.lemma, Occurrence(c.sentence_id, c.start, c.end)) for c in clauses]
    verbs = model.verbs(connection, {clause.lemma for clause in clauses})
    placed = model.placed(connection, words)
    types = model.noun_types(connection, {a.filler for c in clauses for a in c.arguments})
    space = model.spaces["VERB"]
    points = space.project(vectors) if space else vectors
    labels = []
    for clause, word, point in zip(clauses, words, points, strict=True):
        sense = None
        if space and (verb := verbs.get(clause.lemma)):
            use = verb.valency.analyse(clause, types)
            nearest = verb.centroids.assign(with_valency(point[None], [use], space))[0]
            sense = placed.get(word, verb.sense_ids[nearest])
            use = use.in_sense(verb.reflexive.get(sense))
        else:
            use = Verb(clause.lemma).analyse(clause, types)
        found = {"Sense": sense, "Frame": use.frame, "Idiom": use.idiom}
        labels.append({key: str(value) for key, value in found.items() if value})
    return labels
