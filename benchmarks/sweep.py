"""`sweep` against the loop over cells that a user would write in NumPy."""

import functools
import itertools
from collections.abc import Callable, Iterator

import numpy as np

import sgdviz
from benchmarks.timing import Row, medians, ratio_row

SIDE, RUNS, STEPS = 20, 200, 1000
ALPHAS = np.geomspace(0.002, 0.2, SIDE)


def _himmelblau(w):
    x, y = w
    a, b = x * x + y - 11, x + y * y - 7
    return np.array([4 * x * a + 2 * b, 2 * a + 4 * y * b])


GRADIENTS: dict[str, Callable] = {
    "hassoun": lambda x: np.sin(1 / x) - np.cos(1 / x) / x,
    "double-well": lambda x: 4 * x * (x * x - 1) + 0.3,
    "himmelblau": _himmelblau,
}


def _betas(cost: str):
    return np.linspace(0.1, 2, SIDE) * sgdviz.Experiment(cost=cost).beta


def ours(cost: str, precision: str, seed: int) -> object:
    experiment = sgdviz.Experiment(
        cost=cost, runs=RUNS, steps=STEPS, seed=seed, precision=precision
    )
    return sgdviz.sweep(experiment, alpha=ALPHAS, beta=_betas(cost))


@np.errstate(all="ignore")
def plain_loop(cost: str, seed: int) -> object:
    """Only the final positions: unlike `sweep`, it finds neither basins nor settling times."""
    experiment, gradient = sgdviz.Experiment(cost=cost), GRADIENTS[cost]
    generator, rate, finals = np.random.default_rng(seed), experiment.rate, []
    for alpha, beta in itertools.product(ALPHAS, _betas(cost)):
        w = np.repeat(np.array(experiment.start)[:, None], RUNS, axis=1).squeeze()
        for t in range(STEPS):
            noise = beta * np.exp(-alpha * t) * generator.standard_normal(w.shape)
            w -= rate * (gradient(w) + noise)
        finals.append(w)
    return finals


def measure() -> Iterator[Row]:
    for cost in GRADIENTS:
        # Sines take most of the time on x·sin(1/x), and the Tune page asks for them in single.
        precisions = ("single", "double") if cost == "hassoun" else ("double",)
        rivals = [functools.partial(ours, cost, precision) for precision in precisions]
        *mine, plain = medians(*rivals, functools.partial(plain_loop, cost), repeats=1)
        for precision, seconds in zip(precisions, mine, strict=True):
            print(f"{cost:12} {precision} sweep {seconds:.2f} s, plain loop {plain:.2f} s")
            work = f"sweep, {SIDE} × {SIDE} cells of {RUNS} runs, {cost}, {precision}"
            yield ratio_row(work, "plain NumPy loop over cells", plain / seconds, 5)
