"""A model and its examples as the engine sees them, and the two gains that are no scalar."""

import functools
from collections.abc import Callable

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.errors import InputError
from sgdviz.engine.problem import Now, Problem, Step
from sgdviz.learning.batches import batches
from sgdviz.learning.model import Model
from sgdviz.learning.prototypes import KMeans
from sgdviz.learning.settings import Training

#: Weights × examples × runs in one NumPy call.
AT_ONCE = 2**19


class LearningProblem(Problem):
    def __init__(self, training: Training, model: Model, runs: Ints) -> None:
        self._model, self._decay = model, training.decay
        self.examples, self.batch = model.examples.rows, training.examples_per_step(model.examples)
        self._batches = batches(training, model, runs)
        self._most = max(AT_ONCE // len(model.names), 1)
        if training.method.needs:
            self._most = max(self._most // len(runs), 1)
        self._is_endless = training.sampling == "fresh"

    @functools.cached_property
    def _all(self) -> Floats:
        if self._is_endless:
            raise InputError("sampling", "Fresh examples never end, so they have no exact cost.")
        examples = self._model.examples
        return self._model.columns(examples.inputs, examples.labels)[..., None]

    def draw(self) -> None:
        #: This step's `Model.columns`, as (column, example, run).
        self.drawn = next(self._batches)

    def _mean(self, measure: Callable[..., Floats], w: Floats, columns: Floats) -> Floats:
        """Of a `measure` that is itself a mean over examples, taken a part at a time."""
        inputs, count = self._model.inputs, columns.shape[1]
        if count <= self._most:
            return measure(w, columns[:inputs], columns[inputs:])
        parts = np.split(columns, range(self._most, count, self._most), axis=1)
        means = (part.shape[1] / count * measure(w, part[:inputs], part[inputs:]) for part in parts)
        return np.asarray(sum(means))

    def _gradient_on(self, w: Floats, columns: Floats) -> Floats:
        h = self._mean(self._model.gradient, w, columns)
        return h + self._decay * w if self._decay else h

    def estimate(self, w: Floats) -> Floats:
        return self._gradient_on(w, self.drawn)

    def gradient(self, w: Floats) -> Floats:
        return self._gradient_on(w, self._all)

    def cost(self, w: Floats) -> Floats:
        loss = self._mean(lambda *given: self._model.loss(*given).mean(axis=0), w, self._all)
        return np.asarray(loss + self._decay / 2 * (w * w).sum(axis=0))


def with_gain(w: Floats, now: Now, step: Step, gain: Floats) -> Floats:
    """Another optimiser's step, on the gradient times a matrix for each output."""
    h = now.gradient
    now.gradient = (gain @ h.reshape(-1, len(gain), h.shape[1])).reshape(h.shape)
    return step(w, now)


def macqueen(w: Floats, now: Now, model: KMeans, problem: LearningProblem) -> Floats:
    """Each centroid's rate is 1 / (the examples it has won), which keeps it at their mean."""
    wins = model.wins(w, problem.drawn[: model.inputs]).sum(axis=1, keepdims=True)
    won = now.state["won"] = now.state.get("won", 0) + wins
    w -= (problem.batch / np.maximum(won, 1) * model.points(now.gradient)).reshape(w.shape)
    return w
