"""A model and its examples as the engine sees them, and the two gains that are no scalar."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.errors import InputError
from sgdviz.engine.problem import Now, Problem, Step
from sgdviz.learning.batches import batches
from sgdviz.learning.model import Model
from sgdviz.learning.parts import AT_ONCE, WholeSet, parts
from sgdviz.learning.prototypes import KMeans
from sgdviz.learning.settings import Training


class LearningProblem(Problem):
    def __init__(self, training: Training, model: Model, runs: Ints) -> None:
        self._model, self._decay = model, training.decay
        self.examples, self.batch = model.examples.rows, training.examples_per_step(model.examples)
        self._most = max(AT_ONCE // len(model.names), 1)
        if training.method.needs:
            self._most = max(self._most // len(runs), 1)
        self._is_endless = training.sampling == "fresh"
        self._steps: Iterator[Iterable[Floats]]
        if training.sampling == "total":
            copied = WholeSet(model, training.copies, self._most) if training.copies > 1 else None
            self._steps = itertools.repeat(copied or self._all)
        else:
            cuts = parts(self.batch, 1, self._most)
            self._steps = (
                [each[:, cut] for cut in cuts] for each in batches(training, model, runs)
            )

    @functools.cached_property
    def _all(self) -> WholeSet:
        if self._is_endless:
            raise InputError("sampling", "Fresh examples never end, so they have no exact cost.")
        return WholeSet(self._model, 1, self._most)

    def draw(self) -> None:
        #: This step's `Model.columns`, in parts of (column, example, run).
        self.drawn = next(self._steps)

    def _mean(
        self, measure: Callable[..., Floats], w: Floats, columns: Iterable[Floats], count: int
    ) -> Floats:
        """Of a `measure` that is itself a mean, over `count` examples that come in parts."""
        inputs, total = self._model.inputs, np.zeros(())
        for part in columns:
            mean = measure(w, part[:inputs], part[inputs:])
            if part.shape[1] == count:
                return mean
            total = total + part.shape[1] / count * mean
        return total

    def _gradient_on(self, w: Floats, columns: Iterable[Floats], count: int) -> Floats:
        h = self._mean(self._model.gradient, w, columns, count)
        return h + self._decay * w if self._decay else h

    def estimate(self, w: Floats) -> Floats:
        return self._gradient_on(w, self.drawn, self.batch)

    def gradient(self, w: Floats) -> Floats:
        return self._gradient_on(w, self._all, self.examples)

    def cost(self, w: Floats) -> Floats:
        def loss(*given: Floats) -> Floats:
            return np.asarray(self._model.loss(*given).mean(axis=0))

        mean = self._mean(loss, w, self._all, self.examples)
        return np.asarray(mean + self._decay / 2 * (w * w).sum(axis=0))


def with_gain(w: Floats, now: Now, step: Step, gain: Floats) -> Floats:
    """Another optimiser's step, on the gradient times a matrix for each output."""
    h = now.gradient
    now.gradient = (gain @ h.reshape(-1, len(gain), h.shape[1])).reshape(h.shape)
    return step(w, now)


def macqueen(w: Floats, now: Now, model: KMeans, problem: LearningProblem) -> Floats:
    """Each centroid's rate is 1 / (the examples it has won), which keeps it at their mean."""
    wins = (model.wins(w, part[: model.inputs]).sum(1, keepdims=True) for part in problem.drawn)
    won = now.state["won"] = sum(wins, now.state.get("won", 0))
    w -= (problem.batch / np.maximum(won, 1) * model.points(now.gradient)).reshape(w.shape)
    return w
