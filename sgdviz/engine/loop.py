"""The one loop:  w ← w − ε(t) · [H(w) + c(t) · N(t)], or another optimiser's step on that sum."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from sgdviz.common.arrays import Floats
from sgdviz.engine.problem import Now, Problem, Step


@dataclass
class Descent:
    """Iterate over it for the weights at t = 0, 1, 2, …, one step for each rate.

    They may be updated in place: copy what you keep. A rate or a noise is anything that broadcasts
    against them, so it may differ by weight or by run.
    """

    w: Floats
    problem: Problem
    step: Step
    rates: Iterable[Any]
    noises: Iterable[Floats | None]
    #: The largest length of a gradient estimate; 0 is none.
    clip: float = 0
    #: Whether to give the mean of w₁ … wₜ in place of wₜ. The steps themselves are unchanged.
    average: bool = False

    def __post_init__(self) -> None:
        self.now = Now(self.problem, self.w.shape, self.clip)

    def __iter__(self) -> Iterator[Floats]:
        w, now = self.w, self.now
        mean = w.copy()
        yield w
        for rate, noise in zip(self.rates, self.noises, strict=False):
            now.advance(w, rate, noise)
            self.w = w = self.step(w, now)
            if self.average:
                mean += (w - mean) / (now.t + 1)
            yield mean if self.average else w
