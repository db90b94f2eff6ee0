"""Find the lines that are not the verb at all: *il vit que* under *vivre*, *la joue* under *jouer*.

Such lines gather in a cluster of one spelling, whereas a true sense is conjugated.
"""

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from lexbuild.languages import Language
from lexbuild.methods.senses.contexts import Clusters, Mask, Names
from lexbuild.model.analysis import Analysis
from lexbuild.model.arguments import Cue
from lexbuild.model.sentence import Occurrence, Sentence

_FEWEST_LINES = 3
_LEAST_SHARE_OF_THE_CLUSTER = 0.7
_LEAST_CONTRAST = 3
"""How many times commoner the spelling must be in the cluster than in the verb's other lines."""


class HomographFinder(NamedTuple):
    language: Language
    verbs: Container[str]
    nouns: Container[str]
    """Both have the lemmas of the corpus."""

    def find(
        self, lemma: str, occurrence: Occurrence, sentence: Sentence, analysis: Analysis
    ) -> str:
        """The spelling of an occurrence if it may well be another word there, or else "".

        A word with a subject of its own is hardly a noun, though it may be another verb.
        """
        spelling = sentence.text[occurrence.start : occurrence.end].lower()
        if spelling == lemma:
            return ""
        may_be_another_verb = any(
            verb != lemma and verb in self.verbs for verb in self.language.possible_verbs(spelling)
        )
        may_be_a_noun = spelling in self.nouns and not _has_own_subject(analysis)
        return spelling if may_be_another_verb or may_be_a_noun else ""


def _has_own_subject(analysis: Analysis) -> bool:
    subject = analysis.argument_in("expl") or analysis.argument_in("subj")
    if subject is None or subject.realisation == "unspoken":
        return False
    return not subject.cues & Cue.BORROWED


def mistaken_lines(homographs: Names, clusters: Clusters) -> Mask:
    """Whether each line is another word. It never says so of all the lines."""
    is_mistaken = np.zeros(len(clusters), np.bool_)
    if clusters.max() == 0:
        return is_mistaken
    for spelling in np.unique(homographs[homographs != ""]):
        has_it = homographs == spelling
        for cluster in np.unique(clusters[has_it]):
            inside, outside = has_it[clusters == cluster], has_it[clusters != cluster]
            least_share = max(_LEAST_SHARE_OF_THE_CLUSTER, _LEAST_CONTRAST * outside.mean())
            if inside.sum() >= _FEWEST_LINES and inside.mean() >= least_share:
                is_mistaken |= clusters == cluster
    return is_mistaken & ~is_mistaken.all()
