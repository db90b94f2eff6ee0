"""Label the verbs and nouns of any text with the published build."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.corpus import conllu
from lexbuild.corpus.analysis import Analyser, SetAside
from lexbuild.corpus.sources import Passage, read_passages
from lexbuild.curation.case import noun_types
from lexbuild.encoding.vectors import Vectors
from lexbuild.errors import LexbuildError
from lexbuild.nouns.inventory import MISC_KEYS, OUTSIDE
from lexbuild.parallel import batched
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
            _obey_editors(
                connection, model, [sentences[n].tokens[i].lemma for n, i in chosen], found
            )
        else:
            found = label_verbs(connection, model, sentences, chosen, vectors[rows])
        for (number, index), word_labels in zip(chosen, found, strict=True):
            labels[number][index] = word_labels
    return labels


def _obey_editors(
    connection: Connection, model: Model, lemmas: Sequence[str], labels: Sequence[Labels]
) -> None:
    """The context still chooses, but only among the supersenses that an editor left the noun."""
    ruled = model.ruled_nouns(connection, set(lemmas))
    for lemma, found in zip(lemmas, labels, strict=True):
        for inventory, scores in ruled.get(lemma, {}).items():
            key, best = MISC_KEYS[inventory], max(sorted(scores), key=scores.__getitem__)
            if best != OUTSIDE and scores[best] and not scores.get(found.get(key, "")):
                found[key] = best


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
    readings = model.readings(connection, words)
    verbs = model.verbs(
        connection, {c.lemma for c in clauses} | {r.lemma for r in readings.values()}
    )
    fillers = {argument.filler for clause in clauses for argument in clause.arguments}
    types = noun_types(connection, model.build.id, list(fillers))
    labels = []
    for clause, (_, word), vector in zip(clauses, words, vectors, strict=True):
        reading = readings.get(word)
        verb = verbs.get(reading.lemma if reading else clause.lemma)
        use = (verb.valency if verb else Verb(clause.lemma)).analyse(clause, types)
        sense = None
        if verb:
            nearest = verb.centroids.assign(model.points(vector[None], [use]))[0]
            sense = (reading and reading.sense) or verb.sense_ids[nearest]
            use = use.in_sense(verb.reflexive.get(sense))
            sense = sense if sense in verb.reflexive else None
        shown = reading or use
        found = {"Sense": sense, "Frame": shown.frame, "Idiom": shown.idiom}
        is_verb = not (reading and reading.excluded)
        labels.append({key: str(value) for key, value in found.items() if value and is_verb})
    return labels
