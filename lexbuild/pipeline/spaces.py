"""Choose the spaces in which a build compares its verbs, and its nouns."""

from collections.abc import Mapping

from lexbuild.methods.encoding.tuned import is_tuned
from lexbuild.methods.senses.constants import shipped_constants
from lexbuild.methods.senses.space import Space, standardised_space, tuned_space
from lexbuild.model.vectors import Occurrences
from lexbuild.store.vector_files import VectorStore

_MOST_LEMMAS = 3000
_OF_EACH_LEMMA = 20


def choose_verb_space(
    encoder_key: str, verbs: Mapping[str, Occurrences], vectors: VectorStore
) -> Space:
    if not is_tuned(encoder_key):
        return learn_space(verbs, vectors)
    any_verb = next(iter(verbs.values()))
    [any_vector] = vectors.read(any_verb.keys[:1])
    return tuned_space(len(any_vector), shipped_constants())


def learn_space(lemmas: Mapping[str, Occurrences], vectors: VectorStore) -> Space:
    """From a few occurrences of each of the commonest lemmas, so that none of them shapes it."""
    commonest = sorted(lemmas.values(), key=lambda found: -len(found.keys))[:_MOST_LEMMAS]
    return standardised_space([vectors.read(found.keys[:_OF_EACH_LEMMA]) for found in commonest])
