"""The one loop:  w ← w − ε(t) · [H(w) + c(t) · N(t)]."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from sgdviz.common.arrays import Floats
from sgdviz.engine.optimizers import Optimizer

#: H: any function of the weights, random or not, whose mean is the gradient of the cost.
#: The loop may overwrite the array that it returns.
Estimate = Callable[[Floats], Floats]


def descend(
    w: Floats,
    estimate: Estimate,
    optimizer: Optimizer,
    rates: Iterable[Any],
    noises: Iterable[Floats | None],
) -> Iterator[Floats]:
    """Yield the weights at t = 0, 1, 2, …, one step for each rate.

    `w` holds every run at once, as (weight, run) or (weight, cell, run), and is updated in
    place: copy what you keep. A rate or a noise is anything that broadcasts against it, so it
    may differ by weight or by run.
    """
    state = optimizer.init(w)
    yield w
    for rate, noise in zip(rates, noises, strict=False):
        h = estimate(w)
        if noise is not None:
            h += noise
        change, state = optimizer.step(h, rate, state)
        w -= change
        yield w
