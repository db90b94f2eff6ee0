"""Analyse a verb's occurrences, and lay them out for clustering.

A build and `lexbuild eval` both come through here, so that the figures are those of a build.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexbuild.languages import load_language
from lexbuild.methods.senses.constants import shipped_constants
from lexbuild.methods.senses.contexts import Contexts
from lexbuild.methods.senses.homographs import HomographFinder
from lexbuild.methods.senses.space import Space
from lexbuild.methods.valency import Background, Clause, analyse_clause, learn_valency
from lexbuild.model.analysis import Analysis
from lexbuild.model.headword import NOUN
from lexbuild.model.sentence import Occurrence, Sentence
from lexbuild.model.valency import Valency
from lexbuild.model.vectors import Occurrences, occurrence_keys
from lexbuild.pipeline.noun_types import NounTypes
from lexbuild.store.vector_files import VectorStore


@dataclass(frozen=True)
class CorpusFacts:
    """What has been learnt from the whole corpus, before any one verb is looked at."""

    language: str
    vectors: VectorStore
    space: Space
    background: Background
    noun_types: NounTypes
    verbs: frozenset[str]
    """The lemmas of all the verbs of the corpus."""
    verb_occurrences: int
    """How many occurrences of verbs the corpus has."""


class AnalysedVerb(NamedTuple):
    valency: Valency
    encoded: list[Analysis]
    """In the order of the encoded occurrences."""
    others: dict[Occurrence, Analysis]
    contexts: Contexts
    """The encoded occurrences, as clustering sees them."""


def analyse_verb(
    corpus: CorpusFacts,
    lemma: str,
    *,
    frequency: int,
    clauses: Sequence[Clause],
    encoded: Occurrences,
    sentences: Mapping[int, Sentence],
    was_split: bool = False,
) -> AnalysedVerb:
    """Learn the verb's valency from all its clauses, and analyse each clause with it.

    `sentences` are those of the encoded occurrences. `was_split` says whether the previous build
    gave the verb several senses.
    """
    language, types = load_language(corpus.language), corpus.noun_types.by_lemma
    valency = learn_valency(lemma, clauses, corpus.background, language, types)
    remaining = {clause.occurrence: analyse_clause(valency, clause, types) for clause in clauses}

    occurrences = encoded.spans()
    analyses = [remaining.pop(occurrence, Analysis()) for occurrence in occurrences]
    analyses = typed_in_context(occurrences, analyses, corpus.noun_types)

    finder = HomographFinder(language, verbs=corpus.verbs, nouns=types)
    homographs = [
        finder.find(lemma, occurrence, sentences[occurrence.sentence_id], analysis)
        for occurrence, analysis in zip(occurrences, analyses, strict=True)
    ]
    contexts = Contexts.of(
        corpus.vectors.read(encoded.keys),
        analyses,
        homographs,
        space=corpus.space,
        constants=shipped_constants(),
        commonness=frequency / corpus.verb_occurrences,
        was_split=was_split,
    )
    return AnalysedVerb(valency, encoded=analyses, others=remaining, contexts=contexts)


def typed_in_context(
    occurrences: Sequence[Occurrence], analyses: list[Analysis], types: NounTypes
) -> list[Analysis]:
    """Give each noun that fills a slot the supersense that it has in its sentence."""
    if not len(types.keys):
        return analyses
    fillers = [
        Occurrence(occurrence.sentence_id, argument.start, argument.end)
        for occurrence, analysis in zip(occurrences, analyses, strict=True)
        for argument in analysis.arguments
    ]
    keys = occurrence_keys(fillers, NOUN)
    places = np.searchsorted(types.keys, keys).clip(max=len(types.keys) - 1)
    is_encoded = (types.keys[places] == keys).tolist()
    found = zip(is_encoded, types.classes[places].tolist(), strict=True)

    typed = []
    for analysis in analyses:
        arguments = []
        for argument in analysis.arguments:
            has_class, index = next(found)
            arguments.append(
                argument._replace(supersense=types.names[index]) if has_class else argument
            )
        typed.append(analysis._replace(arguments=tuple(arguments)))
    return typed
