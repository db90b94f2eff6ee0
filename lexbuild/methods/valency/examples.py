"""Choose good dictionary examples, after GDEX (Kilgarriff et al. 2008)."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import compress
from statistics import median_low
from typing import NamedTuple

from lexbuild.languages.generic.grammar import Grammar
from lexbuild.model.analysis import Analysis
from lexbuild.model.arguments import Cue
from lexbuild.model.debris import has_debris
from lexbuild.model.entry import Example
from lexbuild.model.evidence import Attestation
from lexbuild.model.headword import HEADWORD_POS
from lexbuild.model.sentence import Sentence

_EXAMPLES = 5
_BEST_LENGTHS = range(7, 19)
_NEAR_DUPLICATE = 0.6
"""The share of words that two examples may have in common."""
_SAME_DOCUMENT = 0.6
_SAME_FILLERS = 0.7
_SHORTLIST = 60
_RARE = 5
_CLUTTER = frozenset('()[]{}<>|/\\_*=@#«»"“”—–;:')
_SUBORDINATE = ("acl", "acl:relcl", "advcl", "ccomp", "parataxis")


class Candidate(NamedTuple):
    """A sentence that could be an example, with what tells it from the others."""

    score: float
    document: Hashable
    words: frozenset[str]
    fillers: frozenset[str]
    has_debris: bool = False
    """Such a sentence is never chosen, even if there is no other. An editor may pin it."""


class ExampleChooser:
    """Scores each of a sense's attestations once, then chooses examples among any of them."""

    def __init__(
        self, attestations: Sequence[Attestation], grammar: Grammar, frequencies: Mapping[str, int]
    ) -> None:
        ordered = sorted(attestation.typicality for attestation in attestations)
        percentiles = {value: rank / len(ordered) for rank, value in enumerate(ordered, 1)}
        self.candidates = {
            one.occurrence: _assess(one, percentiles[one.typicality], grammar, frequencies)
            for one in attestations
        }
        is_sure = sure_members([attestation.typicality for attestation in attestations])
        self.sure = {one.occurrence for one in compress(attestations, is_sure)}

    def best_of(
        self, attestations: Sequence[Attestation], favoured: Sequence[Attestation] = ()
    ) -> list[Example]:
        """Only sure members of the sense are chosen. The `favoured` attestations score double."""
        attestations = self._surest(attestations)
        doubled = {attestation.occurrence for attestation in favoured}
        candidates = []
        for attestation in attestations:
            candidate = self.candidates[attestation.occurrence]
            if attestation.occurrence in doubled:
                candidate = candidate._replace(score=2 * candidate.score)
            candidates.append(candidate)
        chosen = choose_examples(candidates, _EXAMPLES)
        return [attestations[index].as_example() for index in chosen]

    def _surest(self, attestations: Sequence[Attestation]) -> list[Attestation]:
        """A frame that has no sure line still shows one line, as its evidence."""
        clean = [one for one in attestations if not self.candidates[one.occurrence].has_debris]
        sure = [one for one in clean if one.occurrence in self.sure]
        if sure or not clean:
            return sure
        return [max(clean, key=lambda one: one.typicality)]


def sure_members(typicalities: Sequence[float]) -> list[bool]:
    """Whether each line of a sense is in its surer half."""
    if not typicalities:
        return []
    middle = median_low(typicalities)
    return [typicality >= middle for typicality in typicalities]


def _assess(
    attestation: Attestation, typicality: float, grammar: Grammar, frequencies: Mapping[str, int]
) -> Candidate:
    """`typicality` runs from 0 to 1."""
    quotation, analysis = attestation.quotation, attestation.analysis
    sentence = quotation.sentence
    words = [token.form.lower() for token in sentence.tokens if token.pos != "PUNCT"]
    score = (
        _wholeness(sentence)
        * _length(len(words))
        * _plainness(sentence, frequencies)
        * _independence(words, grammar)
        * _clarity(analysis)
        * (0.5 + typicality / 2)
    )
    fillers = frozenset(
        argument.filler
        for argument in analysis.arguments
        if argument.realisation == "noun" and argument.slot != "subj"
    )
    return Candidate(
        score=score,
        document=(quotation.corpus, quotation.document),
        words=frozenset(words),
        fillers=fillers,
        has_debris=has_debris(sentence.text),
    )


def choose_examples(candidates: Sequence[Candidate], count: int) -> list[int]:
    """The indexes of the best candidates, each unlike those chosen before it."""
    clean = [index for index, candidate in enumerate(candidates) if not candidate.has_debris]
    by_score = sorted(clean, key=lambda index: -candidates[index].score)
    shortlist = by_score[:_SHORTLIST]
    scores = {index: candidates[index].score for index in shortlist}
    chosen: list[int] = []
    while scores and len(chosen) < count:
        chosen.append(max(scores, key=scores.__getitem__))
        last = candidates[chosen[-1]]
        for index in list(scores):
            other = candidates[index]
            if len(last.words & other.words) >= _NEAR_DUPLICATE * len(last.words | other.words):
                del scores[index]
                continue
            if other.document == last.document:
                scores[index] *= _SAME_DOCUMENT
            if other.fillers & last.fillers:
                scores[index] *= _SAME_FILLERS
    return chosen


def _wholeness(sentence: Sentence) -> float:
    """An example should be a whole sentence, from its capital to its full stop."""
    text, tokens = sentence
    score = 1.0
    if not text[:1].isalpha() or text[:1].islower():
        score *= 0.2
    if not text.endswith((".", "!", "?", "。")) or text.endswith(("..", "?.", "!.")):
        score *= 0.2
    if " ," in text or text.endswith(" ."):
        score *= 0.5  # Tokenised text.
    is_subordinate = tokens[0].pos == "SCONJ" and "," not in text
    if is_subordinate or not any("VerbForm=Fin" in token.feats for token in tokens):
        score *= 0.4
    return score


def _length(words: int) -> float:
    if words < _BEST_LENGTHS.start:
        return words / _BEST_LENGTHS.start
    return min(1, _BEST_LENGTHS[-1] / words) ** 2


def _plainness(sentence: Sentence, frequencies: Mapping[str, int]) -> float:
    """Symbols, rare words, names and subordinate clauses all make an example harder to read."""
    score = 0.7 ** sum(map(sentence.text.count, _CLUTTER))
    for token in sentence.tokens:
        if token.pos in HEADWORD_POS:
            if frequencies.get(token.lemma, 0) < _RARE:
                score *= 0.75
        elif token.pos in ("PROPN", "NUM", "X", "SYM"):
            score *= 0.85
        if token.form == "," or token.relation in _SUBORDINATE:
            score *= 0.92
    return score


def _independence(words: Sequence[str], grammar: Grammar) -> float:
    """A pronoun or connective points outside the sentence, all the more at its start."""
    score = 1.0
    for position, word in enumerate(words):
        if word in grammar.anaphors:
            score *= 0.6 if position == 0 else 0.9
    return score


def _clarity(analysis: Analysis) -> float:
    """An example should show each slot, in its usual place, filled by a full word."""
    score = 1.0 if analysis.voice in ("active", None) else 0.7
    is_bare = all(argument.slot in ("subj", "expl", "refl") for argument in analysis.arguments)
    for argument in analysis.arguments:
        if argument.slot in ("expl", "refl"):
            continue
        if argument.realisation == "unspoken" or argument.cues & (Cue.BORROWED | Cue.NOMINAL):
            score *= 0.75
        elif argument.realisation == "clitic":
            score *= 0.8 if argument.supersense == "person" else 0.6
        if argument.cues & Cue.AMBIGUOUS:
            score *= 0.8
        if argument.cues & Cue.ADJUNCTS:
            score *= 0.7
        if argument.cues & (Cue.UNFINISHED | Cue.ADJUNCTS) and is_bare:
            score *= 0.3
    return score
