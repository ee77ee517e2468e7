"""Adaline, the perceptron and logistic regression: one weighted sum, and three losses on it."""

from abc import abstractmethod

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.engine.randomness import Stream
from sgdviz.learning.examples import Examples
from sgdviz.learning.model import Model, Weights, affine, affine_gradient, unstandardised
from sgdviz.learning.parts import parts


class Linear(Model):
    def __init__(self, examples: Examples, bias: bool, spread: float) -> None:
        super().__init__(examples)
        self.bias, self._spread = bias, spread
        self.names = [f"weight of {name}" for name in examples.features]
        if bias:
            self.names.append("bias")
        if len(self.outputs) > 1:
            self.names = [f"{name} ({output})" for output in self.outputs for name in self.names]

    @abstractmethod
    def slope(self, scores: Floats, y: Floats) -> Floats:
        """∂J/∂(w·x)."""

    def start(self, stream: Stream) -> Floats:
        return self._spread * (2 * stream.uniform(len(self.names)) - 1)

    def scores(self, w: Floats, x: Floats) -> Floats:
        return affine(w.reshape(len(self.outputs), -1, w.shape[1]), x)

    def gradient(self, w: Floats, x: Floats, y: Floats) -> Floats:
        return affine_gradient(self.slope(self.scores(w, x), y), x, self.bias)

    def design(self, rows: slice = slice(None)) -> Floats:
        """The inputs, with a row of ones for the bias."""
        inputs = self.examples.inputs[:, rows]
        return np.vstack([inputs, np.ones((int(self.bias), inputs.shape[1]))])

    def row_parts(self) -> list[slice]:
        return parts(self.examples.rows, self.inputs + len(self.outputs))

    def moments(self) -> Floats:
        """E xxᵀ, which is half the Hessian of Adaline's cost."""
        products = (design @ design.T for design in map(self.design, self.row_parts()))
        return np.asarray(sum(products) / self.examples.rows)

    def described(self, w: Floats) -> Weights:
        examples = self.examples
        matrix = np.pad(w.reshape(len(self.outputs), -1), ((0, 0), (0, 0 if self.bias else 1)))
        matrix = unstandardised(matrix, examples) * examples.scale[-1]
        matrix[:, -1] += examples.centre[-1]
        return Weights(self.outputs, [*examples.features, "bias"], matrix)


class Adaline(Linear):
    def loss(self, w: Floats, x: Floats, y: Floats) -> Floats:
        return np.asarray(np.square(y - self.scores(w, x)).sum(axis=0))

    def slope(self, scores: Floats, y: Floats) -> Floats:
        return 2 * (scores - y)

    def solution(self) -> Floats:
        """The least-squares weights, as (weight, 1)."""
        size = self.inputs + self.bias
        # The triangle of a QR decomposition stands for all the rows so far.
        triangle = np.empty((0, size + len(self.outputs)))
        for rows in self.row_parts():
            more = np.vstack([self.design(rows), self.targets(self.examples.labels[rows])]).T
            triangle = np.asarray(np.linalg.qr(np.vstack([triangle, more]), mode="r"))
        rounding = np.finfo(float).eps * max(self.examples.rows, size)
        weights = np.linalg.lstsq(triangle[:, :size], triangle[:, size:], rounding)[0]
        return np.asarray(weights.T.reshape(-1, 1))


class Perceptron(Linear):
    def loss(self, w: Floats, x: Floats, y: Floats) -> Floats:
        scores = self.scores(w, x)
        return np.asarray((self.slope(scores, y) * scores).sum(axis=0))

    def slope(self, scores: Floats, y: Floats) -> Floats:
        return np.where(scores > 0, 1.0, -1.0) - y


class Logistic(Linear):
    """Minus the log-likelihood: of a sigmoid for two classes, and of a softmax for more."""

    def loss(self, w: Floats, x: Floats, y: Floats) -> Floats:
        scores = self.scores(w, x)
        if len(scores) == 1:
            margins = y[0] * scores[0]
            return np.asarray(np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0))
        scores -= scores.max(axis=0)
        return np.asarray(np.log(np.exp(scores).sum(axis=0)) - (scores * (y > 0)).sum(axis=0))

    def slope(self, scores: Floats, y: Floats) -> Floats:
        if len(scores) == 1:
            return np.asarray(np.tanh(scores / 2) - y) / 2
        odds = np.exp(scores - scores.max(axis=0))
        return np.asarray(odds / odds.sum(axis=0) - (y > 0))
