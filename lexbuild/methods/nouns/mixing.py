"""SLICE's taggers, which choose a class from a noun's lexical and context signatures."""

from typing import NamedTuple

import numpy as np

from lexbuild.methods.nouns.arrays import Arrays, Labels, Matrix

PUBLISHED_ALPHA = 0.7
# The paper gives no size. This is that of its other perceptron, the one that reads the LSTMs.
_HIDDEN = (150, 150)
_EPOCHS = 100


def mix_linearly(lexical: Matrix, context: Matrix, alpha: float = PUBLISHED_ALPHA) -> Matrix:
    return alpha * lexical + (1 - alpha) * context


class Perceptron(NamedTuple):
    layers: list[Matrix]
    """The last row of each is its bias."""

    @classmethod
    def fit(cls, lexical: Matrix, context: Matrix, labels: Labels) -> "Perceptron":
        from sklearn.neural_network import MLPClassifier

        network = MLPClassifier(_HIDDEN, learning_rate_init=0.005, random_state=0)
        classes = np.arange(lexical.shape[1])
        inputs = np.hstack([lexical, context])
        # Unlike `fit`, this keeps an output for a class that a small training set lacks.
        for _ in range(_EPOCHS):
            network.partial_fit(inputs, labels, classes=classes)
        layers = [
            np.vstack([weights, bias])
            for weights, bias in zip(network.coefs_, network.intercepts_, strict=True)
        ]
        if len(classes) == 2:  # Two classes get a single output, which is the second's.
            layers[-1] = np.hstack([-layers[-1], layers[-1]])
        return cls(layers)

    def mix(self, lexical: Matrix, context: Matrix) -> Matrix:
        values = np.hstack([lexical, context])
        for layer in self.layers:
            weights, bias = layer[:-1], layer[-1]
            values = np.maximum(values, 0) @ weights + bias
        return values

    def to_arrays(self) -> Arrays:
        return {str(number): layer for number, layer in enumerate(self.layers)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Perceptron":
        return cls([arrays[str(number)] for number in range(len(arrays))])
