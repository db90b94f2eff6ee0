"""Take a labelled file's verbs through the stages of a build, and write nothing but vectors."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from lexbuild.corpus.answer_keys import locate
from lexbuild.home import Home
from lexbuild.languages import Language
from lexbuild.methods.encoding.encoder import Encoder
from lexbuild.methods.nouns.supervision import choose_supervision
from lexbuild.methods.senses.contexts import Contexts
from lexbuild.methods.senses.induction import partition
from lexbuild.methods.valency import Background, Clause
from lexbuild.model.headword import HEADWORD_POS, NOUN, VERB, Headword, PartOfSpeech
from lexbuild.model.sentence import Occurrence, Sentence
from lexbuild.model.vectors import Occurrences
from lexbuild.parallel import batched
from lexbuild.pipeline.clauses import distinct_clauses, file_clauses, load_clauses
from lexbuild.pipeline.noun_types import NO_TYPES, NounTypes, fit_noun_model, type_nouns
from lexbuild.pipeline.sampling import Plan, occurrences_to_encode, plan_build, usual_sample_size
from lexbuild.pipeline.spaces import choose_verb_space
from lexbuild.pipeline.steering import read_all_edits, with_editors_supersenses
from lexbuild.pipeline.verb_contexts import CorpusFacts, analyse_verb
from lexbuild.progress import Progress
from lexbuild.settings import Settings
from lexbuild.store.corpora import list_corpora
from lexbuild.store.sentences import read_sentences, sentences_in_corpus
from lexbuild.store.vector_files import VectorStore
from lexbuild.tagging.vector_cache import cache_sentences, missing_sentences, open_store

_ONLY_SHARD = 0
_SENTENCES_AT_ONCE = 1000


class Trial(NamedTuple):
    """One verb's occurrences, ready to be clustered under any settings."""

    contexts: Contexts
    sampled: int
    rows: dict[str, int]
    """The row of each labelled occurrence, by its name in the key."""


def induce_trials(trials: Mapping[str, Trial], settings: Settings) -> dict[str, int]:
    """Each labelled token's cluster, among those of its verb."""
    senses = {}
    for trial in trials.values():
        clusters = partition(trial.contexts, trial.sampled, settings).clusters.tolist()
        for name, row in trial.rows.items():
            senses[name] = clusters[row]
    return senses


def named_verbs(
    sentences: Mapping[str, Sentence], names: Iterable[str]
) -> dict[str, dict[str, Occurrence]]:
    """The occurrences that a key names, by lemma and then by name. Only verbs are kept."""
    verbs: dict[str, dict[str, Occurrence]] = {}
    for name in names:
        sentence, index = locate(sentences, name)
        token = sentence.tokens[index]
        if token.pos == VERB:
            occurrence = Occurrence(sentence.id, token.start, token.end)
            verbs.setdefault(token.lemma, {})[name] = occurrence
    return verbs


class Bench:
    """What a first build would see if the file were its corpus, or were added to the corpus.

    `labelled` has the occurrences to score, as `named_verbs` gives them.
    """

    def __init__(
        self,
        connection: Connection,
        home: Home,
        language: Language,
        progress: Progress,
        *,
        sentences: Iterable[Sentence],
        labelled: Mapping[str, Mapping[str, Occurrence]],
        in_corpus: bool,
    ) -> None:
        self.connection = connection
        self.home = home
        self.language = language
        self.progress = progress
        self.labelled = labelled
        self.in_corpus = in_corpus and bool(list_corpora(connection))
        self.sentences = {sentence.id: sentence for sentence in sentences}
        """The file's."""
        self.stored = sentences_in_corpus(connection, self.sentences) if self.in_corpus else set()
        """Those of them that the corpus has too, and that must not be counted twice."""
        self.background = Background()
        self.clauses: dict[str, dict[Occurrence, Clause]] = {lemma: {} for lemma in labelled}
        if self.in_corpus:
            self._read_clauses_of_corpus()
        self._read_clauses_of_file()

    def trials(self, settings: Settings) -> dict[str, Trial]:
        """By lemma."""
        encoder = Encoder.for_settings(settings)
        plan = None
        if self.in_corpus:
            plan = plan_build(self.connection, settings, self.language, encoder.key)
        evidence = self._sample(settings, plan)
        vectors = self._encode(encoder, [evidence[Headword(one, VERB)] for one in self.labelled])
        frequencies = self._verb_frequencies(plan)
        verbs = _encoded(evidence, VERB, vectors)
        nouns = _encoded(evidence, NOUN, vectors)
        corpus = CorpusFacts(
            language=self.language.code,
            vectors=vectors,
            space=choose_verb_space(encoder.key, verbs, vectors),
            background=self.background,
            noun_types=self._type_nouns(settings, encoder.key, nouns, vectors),
            verbs=frozenset(frequencies),
            verb_occurrences=frequencies.total(),
        )
        return {
            lemma: self._trial(corpus, lemma, verbs[lemma], frequencies[lemma])
            for lemma in self.labelled
        }

    def _read_clauses_of_corpus(self) -> None:
        shard_of = dict.fromkeys(self.labelled, _ONLY_SHARD)
        with TemporaryDirectory(dir=self.home.folder("scratch")) as scratch:
            filed = file_clauses(
                self.connection, self.language, shard_of, Path(scratch), self.progress
            )
            for clause in load_clauses(filed.locations.get(_ONLY_SHARD, [])):
                self.clauses[clause.lemma][clause.occurrence] = clause
        self.background.update(filed.background)

    def _read_clauses_of_file(self) -> None:
        for sentence_id, sentence in sorted(self.sentences.items()):
            for clause in distinct_clauses(sentence, self.language):
                if sentence_id not in self.stored:
                    self.background.add(clause)
                if clause.lemma in self.clauses:
                    self.clauses[clause.lemma][clause.occurrence] = clause

    def _verb_frequencies(self, plan: Plan | None) -> Counter[str]:
        frequencies: Counter[str] = Counter()
        for sentence_id, sentence in self.sentences.items():
            if sentence_id not in self.stored:
                frequencies.update(token.lemma for token in sentence.tokens if token.pos == VERB)
        in_corpus = plan.frequencies if plan else {}
        for headword, frequency in in_corpus.items():
            if headword.pos == VERB:
                frequencies[headword.lemma] += frequency
        # The corpus may have a labelled verb's only sentence under another analysis.
        for lemma in self.labelled:
            frequencies[lemma] = max(1, frequencies[lemma])
        return frequencies

    def _sample(self, settings: Settings, plan: Plan | None) -> dict[Headword, Occurrences]:
        """Every verb and noun of the sentences that a build would choose."""
        found: dict[Headword, set[Occurrence]] = {}
        if plan:
            for pos, lemmas in ((VERB, plan.verbs), (NOUN, plan.nouns)):
                for lemma, occurrences in lemmas.items():
                    found[Headword(lemma, pos)] = set(occurrences.spans())
        for sentence_id in self._chosen_in_file(settings):
            for token in self.sentences[sentence_id].tokens:
                if token.pos in HEADWORD_POS:
                    headword = Headword(token.lemma, PartOfSpeech(token.pos))
                    occurrence = Occurrence(sentence_id, token.start, token.end)
                    found.setdefault(headword, set()).add(occurrence)

        deep_samples = plan.deep_samples if plan else {}
        evidence = {}
        for headword, candidates in sorted(found.items()):
            size = deep_samples.get(headword.lemma) or usual_sample_size(headword.pos, settings)
            evidence[headword] = occurrences_to_encode(headword.pos, sorted(candidates), size)
        # A build would leave some occurrences of a very frequent verb without a sense.
        for lemma, named in self.labelled.items():
            kept = evidence[Headword(lemma, VERB)]
            every = sorted({*kept.spans(), *named.values()})
            evidence[Headword(lemma, VERB)] = Occurrences.of(every, VERB, kept.sampled)
        return evidence

    def _chosen_in_file(self, settings: Settings) -> set[int]:
        """The file's sentences that are labelled, or are in the sample of a labelled verb."""
        chosen: set[int] = set()
        for lemma, named in self.labelled.items():
            sample = sorted(self.clauses[lemma])[: usual_sample_size(VERB, settings)]
            chosen.update(occurrence.sentence_id for occurrence in [*sample, *named.values()])
        return chosen & self.sentences.keys()

    def _encode(self, encoder: Encoder, needed: list[Occurrences]) -> VectorStore:
        folder = self.home.folder("vectors")
        missing = missing_sentences(open_store(self.connection, folder, encoder.key), needed)
        batches = (self._read(ids).values() for ids in batched(missing, _SENTENCES_AT_ONCE))
        sentences = chain.from_iterable(batches)
        cache_sentences(self.connection, folder, encoder, sentences, len(missing), self.progress)
        return open_store(self.connection, folder, encoder.key)

    def _read(self, ids: list[int]) -> dict[int, Sentence]:
        """The file's analysis of a sentence prevails over the corpus's."""
        of_file = {one: self.sentences[one] for one in ids if one in self.sentences}
        return of_file | read_sentences(self.connection, set(ids) - of_file.keys())

    def _type_nouns(
        self,
        settings: Settings,
        encoder_key: str,
        nouns: Mapping[str, Occurrences],
        vectors: VectorStore,
    ) -> NounTypes:
        supervision = choose_supervision(settings, self.language.code, encoder_key)
        # Only the fine classes type slots, and the file need not attest the seeds of the others.
        fine = {name: sources for name, sources in supervision.items() if name == "fine"}
        model = fit_noun_model(fine, nouns, vectors, settings, self.progress)
        if model is None:
            return NO_TYPES
        types = type_nouns(model, nouns, vectors)
        if self.in_corpus:
            return with_editors_supersenses(types, nouns, read_all_edits(self.connection))
        return types

    def _trial(
        self, corpus: CorpusFacts, lemma: str, encoded: Occurrences, frequency: int
    ) -> Trial:
        analysed = analyse_verb(
            corpus,
            lemma,
            frequency=frequency,
            clauses=[clause for _, clause in sorted(self.clauses[lemma].items())],
            encoded=encoded,
            sentences=self._read(encoded.sentences.tolist()),
        )
        row_of = {occurrence: row for row, occurrence in enumerate(encoded.spans())}
        rows = {name: row_of[occurrence] for name, occurrence in self.labelled[lemma].items()}
        return Trial(analysed.contexts, encoded.sampled, rows)


def _encoded(
    evidence: Mapping[Headword, Occurrences], pos: PartOfSpeech, vectors: VectorStore
) -> dict[str, Occurrences]:
    """The occurrences that have a vector. Only the labelled verbs' sentences are sure to."""
    by_lemma = {}
    for headword, found in evidence.items():
        if headword.pos == pos:
            is_cached = vectors.contains(found.keys)
            if is_cached.any():
                sampled = int(np.sum(is_cached[: found.sampled]))
                by_lemma[headword.lemma] = found.subset(is_cached)._replace(sampled=sampled)
    return by_lemma
