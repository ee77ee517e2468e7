"""What every model is: a loss and its gradient.

The last axis is always the run. Weights are (weight, run); inputs `x` and targets `y` are
(column, example, run), with a single run where all runs see the same examples.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.engine.randomness import Stream
from sgdviz.learning.examples import Examples


class Weights(NamedTuple):
    """One run's weights in the units of the data, as a table. NaN marks an empty cell."""

    rows: list[str]
    columns: list[str]
    values: Floats


class Model(ABC):
    #: What each weight is called.
    names: list[str]
    #: How many examples `start` measures each weight against.
    candidates = 1

    def __init__(self, examples: Examples) -> None:
        self.examples = examples
        self.inputs = len(examples.features)
        #: One output tells two classes apart; more classes have one each.
        self.outputs = list(examples.classes) or [examples.label]
        if len(self.outputs) == 2:
            del self.outputs[0]

    @abstractmethod
    def start(self, stream: Stream) -> Floats:
        """The first weights."""

    @abstractmethod
    def loss(self, w: Floats, x: Floats, y: Floats) -> Floats:
        """J, as (example, run)."""

    @abstractmethod
    def gradient(self, w: Floats, x: Floats, y: Floats) -> Floats:
        """The mean of ∇J over the examples, as (weight, run)."""

    @abstractmethod
    def scores(self, w: Floats, x: Floats) -> Floats:
        """(output, example, run): the predicted number, or how much each class is favoured."""

    @abstractmethod
    def described(self, w: Floats) -> Weights:
        """For the weights of one run."""

    def predict(self, w: Floats, x: Floats) -> Floats:
        """The label, as (example, run)."""
        scores = self.scores(w, x)
        if len(scores) > 1:
            return np.asarray(scores.argmax(axis=0), float)
        return np.asarray(scores[0] > 0 if self.examples.classes else scores[0], float)

    def targets(self, labels: Floats) -> Floats:
        """What the outputs should be: the number itself, or +1 for the class and −1 for others."""
        count = len(self.examples.classes)
        if not count:
            return labels[None]
        return np.where(np.equal.outer([1] if count == 2 else range(count), labels), 1.0, -1.0)

    def columns(self, inputs: Floats, labels: Floats) -> Floats:
        """`x` on top of `y`."""
        return np.concatenate([inputs, self.targets(labels)])


def affine(matrix: Floats, x: Floats) -> Floats:
    """(output, input, run) times (input, example, run). A spare last input is the bias."""
    slopes = matrix[:, : len(x)]
    sums: Floats = x[..., 0].T @ slopes if x.shape[2] == 1 else np.einsum("oir,ier->oer", slopes, x)
    if matrix.shape[1] > len(x):
        sums += matrix[:, -1:]
    return sums


def affine_gradient(errors: Floats, x: Floats, bias: bool = True) -> Floats:
    """The mean gradient for `affine`'s matrix, given ∂J/∂(its result)."""
    sums = x[..., 0] @ errors if x.shape[2] == 1 else np.einsum("oer,ier->oir", errors, x)
    if bias:
        sums = np.concatenate([sums, np.add.reduce(errors, 1, keepdims=True)], axis=1)
    return np.asarray(sums.reshape(-1, sums.shape[2]) / x.shape[1])


def unstandardised(matrix: Floats, examples: Examples) -> Floats:
    """Rows of slopes and a bias, for inputs in the units of the data."""
    slopes = matrix[:, :-1] / examples.scale[:-1]
    return np.column_stack([slopes, matrix[:, -1] - slopes @ examples.centre[:-1]])
