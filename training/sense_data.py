"""Gather the labelled development verbs as a build would see them: among lines of the corpus."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild import Lexicon
from lexbuild.corpus.analysis import Analyser
from lexbuild.corpus.answer_keys import read_key, read_named_sentences
from lexbuild.evaluation.trials import named_verbs
from lexbuild.languages import load_language
from lexbuild.methods.senses.homographs import HomographFinder
from lexbuild.methods.valency import Background, Clause, analyse_clause, learn_valency
from lexbuild.model.analysis import Analysis
from lexbuild.model.headword import VERB, Headword
from lexbuild.model.sentence import Occurrence, Sentence
from lexbuild.pipeline.clauses import distinct_clauses
from lexbuild.store.samples import count_forms, occurrences_in_samples
from lexbuild.store.sentences import read_sentences
from training import sources

# A build encodes at least 100 lines of a verb that has so many. Fewer keep this quick.
_CORPUS_LINES = {"frenchsemeval": 200, "mclwic": 40, "modern": 100}


@dataclass
class LabelledVerb:
    """A verb's lines, in the order of their sentences' ids, and what is known of some of them."""

    lemma: str
    occurrences: list[Occurrence]
    analyses: list[Analysis]
    homographs: list[str]
    commonness: float
    rows: dict[str, int]
    """The row of each labelled line, by its name in the key."""


@dataclass
class LabelledSet:
    key: list[dict[str, str]]
    verbs: list[LabelledVerb]
    sentences: dict[int, Sentence]


class _Corpus(NamedTuple):
    """The reference corpus, and the frequencies of its lemmas."""

    connection: Connection
    verbs: Counter[str]
    nouns: Counter[str]


def load_sets(data: Path, home: Path, work: Path) -> dict[str, LabelledSet]:
    """The sets owe nothing to the encoder, so they are read once and kept in `work`."""
    path = work / "labelled_verbs.pickle"
    if not path.exists():
        with Lexicon(home).database.snapshot() as connection:
            sets = _read_sets(connection, data / "gold")
        work.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(sets))
    loaded: dict[str, LabelledSet] = pickle.loads(path.read_bytes())
    return loaded


def _read_sets(connection: Connection, gold: Path) -> dict[str, LabelledSet]:
    corpus = _Corpus(connection, verbs=Counter(), nouns=Counter())
    for headword, forms in count_forms(connection):
        frequencies = corpus.verbs if headword.pos == VERB else corpus.nouns
        frequencies[headword.lemma] = sum(forms.values())
    return {
        "frenchsemeval_alone": _gold_set(gold, "frenchsemeval", "fr", corpus=None),
        "frenchsemeval_in_corpus": _gold_set(gold, "frenchsemeval", "fr", corpus),
        "pairs": _gold_set(gold, "mclwic", "fr", corpus),
        "semcor": _gold_set(gold, "semcor", "en", corpus=None),
        "modern": _modern_set(corpus),
    }


def _gold_set(gold: Path, name: str, language: str, corpus: _Corpus | None) -> LabelledSet:
    columns = ["first", "second"] if name == "mclwic" else ["token"]
    key = read_key(gold / f"{name}-dev.key.tsv", columns)
    named = read_named_sentences(gold / f"{name}-dev.conllu", Analyser(language))
    labelled = named_verbs(named, [row[column] for row in key for column in columns])
    sentences = {sentence.id: sentence for sentence in named.values()}
    sampled: dict[str, list[Occurrence]] = {}
    if corpus:
        sampled, of_corpus = _sample(corpus.connection, labelled, _CORPUS_LINES[name])
        sentences = of_corpus | sentences
    return LabelledSet(key, _analyse(labelled, sampled, sentences, language, corpus), sentences)


def _modern_set(corpus: _Corpus) -> LabelledSet:
    senses = sources.modern_senses()
    lines = sources.read_table(sources.LABELS / "lines.tsv")
    lines["occurrence"] = sources.labelled_occurrences()
    lines = lines[lines["lemma"].isin(senses["lemma"][senses["split"] == "dev"])]
    key = []
    labelled: dict[str, dict[str, Occurrence]] = {}
    for line in lines.itertuples():
        key.append({"token": line.occurrence_id, "lemma": line.lemma, "sense": str(line.sense)})
        labelled.setdefault(line.lemma, {})[line.occurrence_id] = line.occurrence
    sampled, sentences = _sample(corpus.connection, labelled, _CORPUS_LINES["modern"])
    sentences |= read_sentences(corpus.connection, {one.sentence_id for one in lines["occurrence"]})
    return LabelledSet(key, _analyse(labelled, sampled, sentences, "fr", corpus), sentences)


def _sample(
    connection: Connection, lemmas: Iterable[str], size: int
) -> tuple[dict[str, list[Occurrence]], dict[int, Sentence]]:
    """Each verb's first lines in the corpus, and their sentences."""
    sizes = {Headword(lemma, VERB): size for lemma in lemmas}
    lines = {
        headword.lemma: [Occurrence(*span) for span in spans[:size]]
        for headword, spans in occurrences_in_samples(connection, sizes)
        if headword in sizes
    }
    ids = {occurrence.sentence_id for own in lines.values() for occurrence in own}
    return lines, read_sentences(connection, ids)


def _analyse(
    labelled: Mapping[str, Mapping[str, Occurrence]],
    sampled: Mapping[str, list[Occurrence]],
    sentences: Mapping[int, Sentence],
    language_code: str,
    corpus: _Corpus | None,
) -> list[LabelledVerb]:
    """Valency is learnt from these sentences alone, and their nouns have no supersenses."""
    language = load_language(language_code)
    background = Background()
    clauses: dict[str, list[Clause]] = defaultdict(list)
    for _, sentence in sorted(sentences.items()):
        for clause in distinct_clauses(sentence, language):
            background.add(clause)
            clauses[clause.lemma].append(clause)
    in_sentences = Counter({lemma: len(own) for lemma, own in clauses.items()})
    frequencies = corpus.verbs if corpus else in_sentences
    finder = HomographFinder(language, verbs=frequencies, nouns=corpus.nouns if corpus else ())

    verbs = []
    for lemma, named in labelled.items():
        valency = learn_valency(lemma, clauses[lemma], background, language, {})
        analysed = {one.occurrence: analyse_clause(valency, one, {}) for one in clauses[lemma]}
        occurrences = sorted({*named.values(), *sampled.get(lemma, [])})
        analyses = [analysed.get(occurrence, Analysis()) for occurrence in occurrences]
        verb = LabelledVerb(
            lemma=lemma,
            occurrences=occurrences,
            analyses=analyses,
            homographs=[
                finder.find(lemma, occurrence, sentences[occurrence.sentence_id], analysis)
                for occurrence, analysis in zip(occurrences, analyses, strict=True)
            ],
            commonness=max(frequencies[lemma], len(occurrences)) / frequencies.total(),
            rows={name: occurrences.index(occurrence) for name, occurrence in named.items()},
        )
        verbs.append(verb)
    return verbs
