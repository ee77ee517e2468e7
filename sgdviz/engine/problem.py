"""The one contract between the loop and an optimiser:  step(w, now) gives the next w.

Positions hold every run at once, as (weight, run) or (weight, cell, run).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from sgdviz.common.arrays import Flags, Floats, Ints
from sgdviz.common.errors import InputError


class Problem(ABC):
    """A cost that is the mean of so many `examples`, of which a step sees `batch`."""

    examples: int
    batch: int
    #: So many points may be sent to `cost` together, to spare calls, though some prove needless.
    at_once = 1

    @abstractmethod
    def draw(self) -> None:
        """Pick the examples of the next step."""

    @abstractmethod
    def estimate(self, w: Floats) -> Floats:
        """H: the gradient of the drawn examples. The next call may overwrite it."""

    @abstractmethod
    def cost(self, w: Floats) -> Floats: ...

    @abstractmethod
    def gradient(self, w: Floats) -> Floats: ...

    def hessian(self, w: Floats) -> Floats:
        """As (weight, weight, …)."""
        raise InputError("optimizer", "Only a landscape has a Hessian; a model does not.")


def lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt((vectors * vectors).sum(axis=0)))


class Now:
    """What an optimiser sees at one step. Whatever more it asks for is counted as work."""

    #: The estimate H at w, with its noise.
    gradient: Floats
    #: ε(t). It broadcasts against w, so it may differ by run.
    rate: Any

    def __init__(self, problem: Problem, shape: tuple[int, ...], clip: float) -> None:
        self.t = -1
        #: The optimiser's own memory, which is empty at the first step.
        self.state: dict[str, Any] = {}
        #: The runs for which the optimiser could not take its proper step this time.
        self.hindered: Flags | bool = False
        self.problem, self._clip = problem, clip
        self._noise: Floats | None = None
        self._asked = np.zeros(shape[1:])

    def advance(self, w: Floats, rate: Any, noise: Floats | None) -> None:
        """For the loop: go on to the next step."""
        self.t += 1
        self.rate, self._noise = rate, noise
        self.problem.draw()
        self.gradient = self._estimate(w, noise)

    def _estimate(self, w: Floats, noise: Floats | None) -> Floats:
        h = self.problem.estimate(w)
        if noise is not None:
            h += noise
        if self._clip:  # The 1e-6 is PyTorch's.
            h *= np.minimum(self._clip / (lengths(h) + 1e-6), 1)
        return h

    @property
    def evaluations(self) -> Floats:
        """For each run so far: the costs and the gradients of single examples."""
        return self._asked + (self.t + 1) * self.problem.batch

    def estimate_at(self, w: Floats, with_noise: bool = True) -> Floats:
        """H somewhere else, on this step's examples."""
        self._asked += self.problem.batch
        self.gradient = self.gradient.copy()
        return self._estimate(w, self._noise if with_noise else None)

    def cost(self, w: Floats) -> Floats:
        """The exact cost."""
        self._asked += self.problem.examples
        return self.problem.cost(w)

    def count_costs(self, runs: Ints, counts: Ints | int) -> None:
        """For an optimiser that asks the `problem` itself, as it wants costs for some runs only."""
        self._asked.reshape(-1)[runs] += counts * self.problem.examples

    def gradient_at(self, w: Floats) -> Floats:
        """The exact gradient."""
        self._asked += self.problem.examples
        return self.problem.gradient(w)

    def hessian(self, w: Floats) -> Floats:
        """It counts as one gradient for each dimension."""
        self._asked += self.problem.examples * len(w)
        return self.problem.hessian(w)


#: Gives the next w. It may change the one that it is given, and return that.
Step = Callable[[Floats, Now], Floats]
