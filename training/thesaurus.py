"""Make the French thesaurus from the model-written senses of `labels/`."""

import re

import numpy as np

from lexbuild.methods.encoding.definitions import encode_definitions
from lexbuild.methods.encoding.encoder import Encoder
from lexbuild.methods.senses.space import unit
from lexbuild.methods.senses.thesaurus import SynonymSet
from training import sources

# The gloss of a pronominal sense starts with its form: "s'abstenir de : éviter de faire".
_PRONOMINAL = re.compile(r"(?:se |s')[\w-]+(?=[^:]*:)")


def make_synonym_sets(encoder: Encoder) -> list[SynonymSet]:
    """A set's vector is that of its definition, under its headword."""
    senses = list(sources.modern_senses().itertuples())
    vectors = encode_definitions(encoder, [(sense.lemma, sense.gloss) for sense in senses])
    sets = []
    for sense, vector in zip(senses, unit(vectors.astype(np.float32)), strict=True):
        pronominal = _PRONOMINAL.match(sense.gloss)
        headword = pronominal[0] if pronominal else sense.lemma
        sets.append(SynonymSet([headword, *(word.strip() for word in sense.synonyms)], vector))
    return sets
