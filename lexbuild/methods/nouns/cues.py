"""Word-blind context signatures, from cues such as "obj of boire".

They need a parse and no encoder, so a whole corpus can be searched for contexts at odds with their
noun, and each score can name its reason.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from lexbuild.methods.nouns.arrays import Labels, Matrix, Places, one_hot
from lexbuild.methods.nouns.signatures import sigmoid, to_scores
from lexbuild.model.sentence import NO_SYNTAX, Sentence

_FEWEST_SIGHTINGS = 3
_PENALTY = 1.0
_PENALTY_AFTER_A_PRIOR = 10.0
_ITERATIONS = 40
_REASONS = 2


def read_cues(sentences: Sequence[Sentence], places: Places) -> Iterator[list[str]]:
    """Nothing of a noun is read but its number."""
    reader = None
    for sentence, noun in places:
        if reader is None or reader.tokens is not sentences[sentence].tokens:
            reader = _CueReader(sentences[sentence])
        yield reader.cues(noun)


class _CueReader:
    """Reads the cues of the nouns of one sentence."""

    def __init__(self, sentence: Sentence) -> None:
        self.tokens = sentence.tokens
        self.children: list[list[int]] = [[] for _ in self.tokens]
        self.links = [token.relation for token in self.tokens]
        """Each token's relation, with its preposition or conjunction: `obl:dans`."""
        for place, token in enumerate(self.tokens):
            if token.head >= 0 and token.pos != "PUNCT":
                self.children[token.head].append(place)
                if token.relation in ("case", "mark"):
                    self.links[token.head] += f":{token.lemma}"

    def cues(self, noun: int) -> list[str]:
        token, link = self.tokens[noun], self.links[noun]
        before = [word.lemma for word in self.tokens[max(noun - 2, 0) : noun]]
        after = [word.lemma for word in self.tokens[noun + 1 : noun + 3]]
        cues = ["any context", f"number {token.feature('Number')}"]
        for size in (1, 2):
            cues += [f"after {' '.join(before[-size:])}", f"before {' '.join(after[:size])}"]
        if token.relation != NO_SYNTAX:
            cues.append(f"as {link}")
        if token.head >= 0:
            cues.append(self.governor(noun))
        for child in self.children[noun]:
            cues.append(f"with {self.links[child]}")
            cues.append(f"with {self.links[child]} {self.tokens[child].lemma}")
        return cues

    def governor(self, noun: int) -> str:
        return f"{self.links[noun]} of {self.tokens[self.tokens[noun].head].lemma}"


class CueModel(NamedTuple):
    """A logistic regression for each class."""

    classes: NDArray[np.str_]
    hashes: NDArray[np.uint32]
    """Of the cues that have weights, sorted."""
    weights: Matrix

    @classmethod
    def fit(
        cls,
        contexts: Iterable[list[str]],
        labels: Labels,
        classes: Sequence[str],
        prior: "CueModel | None" = None,
    ) -> "CueModel":
        """Weights stay at the prior's, or at 0, until the contexts give reason to move them."""
        from scipy.sparse import csr_array

        rows, seen = _hashed(contexts)
        hashes, counts = np.unique(seen, return_counts=True)
        # The commonest cue is kept however few the contexts are, so that there is always one.
        hashes = hashes[(counts >= _FEWEST_SIGHTINGS) | (counts == counts.max())]
        if prior:
            hashes = np.union1d(hashes, prior.hashes)
        start = np.zeros((len(hashes), len(classes)), np.float32)
        if prior:
            start[np.searchsorted(hashes, prior.hashes)] = prior.weights

        columns, known = _find(hashes, seen)
        ones = np.ones(known.sum(), np.float32)
        design = csr_array((ones, (rows[known], columns[known])), shape=(len(labels), len(hashes)))
        weights = _fit_weights(
            design,
            targets=one_hot(labels, len(classes)),
            start=start,
            penalty=_PENALTY_AFTER_A_PRIOR if prior else _PENALTY,
        )
        return cls(np.array(classes), hashes, weights)

    def scores(self, sentences: Sequence[Sentence], places: Places) -> Matrix:
        rows, seen = _hashed(read_cues(sentences, places))
        logits = np.zeros((len(places), len(self.classes)), np.float32)
        np.add.at(logits, rows, self._weights_of(seen))
        return to_scores(sigmoid(logits))

    def reasons(self, sentence: Sentence, noun: int, supersense: str) -> list[str]:
        """The cues that most favour a class over all the others."""
        cues = list(dict.fromkeys(_CueReader(sentence).cues(noun)))
        _, hashes = _hashed([cues])
        weights = self._weights_of(hashes)
        wanted = self.classes == supersense
        margins = weights[:, wanted][:, 0] - weights[:, ~wanted].max(axis=1)
        return [cues[row] for row in np.argsort(-margins)[:_REASONS] if margins[row] > 0]

    def selection(self, sentence: Sentence, noun: int) -> Matrix:
        """How much the verb that governs a noun favours each class; 0 without such a verb."""
        head = sentence.tokens[noun].head
        is_governed = head >= 0 and sentence.tokens[head].pos == "VERB"
        cues = [_CueReader(sentence).governor(noun)] if is_governed else []
        _, hashes = _hashed([cues])
        weights: Matrix = self._weights_of(hashes).sum(axis=0)
        return weights

    def _weights_of(self, seen: NDArray[np.uint32]) -> Matrix:
        """A row for each hash. That of a cue without weights is 0."""
        columns, known = _find(self.hashes, seen)
        return self.weights[columns] * known[:, None]


def _fit_weights(design: Any, targets: Matrix, start: Matrix, penalty: float) -> Matrix:
    """Logistic regressions, penalised by the squared distance of their weights from `start`.

    `design` is a sparse array, with a row for each context and a column for each cue.
    """
    from scipy.optimize import minimize

    # Frequent cues take smaller steps; without this, rare ones need hundreds of iterations.
    steps = 1 / np.sqrt(design.sum(axis=0)[:, None] / 10 + penalty)

    def change_of_weights(parameters: Matrix) -> Matrix:
        change: Matrix = parameters.astype(np.float32).reshape(start.shape) * steps
        return change

    def loss_and_gradient(parameters: Matrix) -> tuple[float, Matrix]:
        change = change_of_weights(parameters)
        logits = design @ (start + change)
        cross_entropy = np.maximum(logits, 0) + np.log1p(np.exp(-abs(logits))) - targets * logits
        gradient = design.T @ (sigmoid(logits) - targets) + penalty * change
        loss = cross_entropy.sum(dtype=float) + penalty / 2 * np.square(change).sum(dtype=float)
        return loss, (gradient * steps).ravel().astype(float)

    best = minimize(
        loss_and_gradient,
        np.zeros(start.size),
        method="L-BFGS-B",
        jac=True,
        options={"maxiter": _ITERATIONS, "maxcor": 4},
    )
    return start + change_of_weights(best.x)


def _hashed(contexts: Iterable[list[str]]) -> tuple[Labels, NDArray[np.uint32]]:
    """For every cue of every context, that context's index and the cue's hash."""
    sizes = []

    def hashes() -> Iterator[int]:
        for cues in contexts:
            sizes.append(len(cues))
            yield from map(crc32, map(str.encode, cues))

    seen = np.fromiter(hashes(), np.uint32)
    return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes), seen


def _find(hashes: NDArray[np.uint32], seen: NDArray[np.uint32]) -> tuple[Labels, NDArray[np.bool_]]:
    """Where each of `seen` is among the sorted `hashes`, and whether it is there at all."""
    columns = np.searchsorted(hashes, seen).clip(max=len(hashes) - 1).astype(np.int32)
    return columns, hashes[columns] == seen
