"""`find_minima` against SciPy's `shgo` and a loop over `minimize`, at listing every minimum.

The rivals get the cost and its gradient as hand-written Python. Whoever has a dial for effort gets,
with hindsight, the smallest power of two at which it lists all the minima.
"""

import functools
from collections.abc import Callable, Iterator
from math import cos, pi, sin
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize, shgo

import sgdviz
from benchmarks.timing import Row, medians, ratio_row

MOST_DOUBLINGS = 13


class Case(NamedTuple):
    name: str
    cost: str
    view: tuple[float, ...]
    by_hand: Callable[..., tuple[float, list[float]]]


def _two_sines(x):
    return sin(x) + sin(10 * x / 3), [cos(x) + 10 / 3 * cos(10 * x / 3)]


def _shubert(x):
    angles = [(k, (k + 1) * x + k) for k in range(1, 6)]
    return sum(k * cos(a) for k, a in angles), [-sum(k * (k + 1) * sin(a) for k, a in angles)]


def _branin(x, y):
    inner = y - 0.129 * x * x + 1.6 * x - 6
    slope = 2 * inner * (1.6 - 0.258 * x) - 9.6 * sin(x)
    return inner * inner + 9.6 * cos(x), [slope, 2 * inner]


def _egg_crate(x, y):
    value = x * x + y * y + 25 * (sin(x) ** 2 + sin(y) ** 2)
    return value, [2 * x + 25 * sin(2 * x), 2 * y + 25 * sin(2 * y)]


def _ripples(x, y):
    a, b = pi * x + y / 2, pi * y - x / 3
    slopes = [x / 10 + pi * cos(a) - cos(b) / 3, y / 10 + cos(a) / 2 + pi * cos(b)]
    return (x * x + y * y) / 20 + sin(a) + sin(b), slopes


_SHUBERT = "+".join(f"{k}*cos({k + 1}*x+{k})" for k in range(1, 6))
CASES = [
    Case("two sines", "sin(x)+sin(10x/3)", (2.7, 7.5), _two_sines),
    Case("Shubert", _SHUBERT, (-50, 50), _shubert),
    Case("Branin", "(y-0.129x^2+1.6x-6)^2+9.6cos(x)", (-5, 10, 0, 15), _branin),
    Case("egg crate", "x^2+y^2+25(sin(x)^2+sin(y)^2)", (-7, 7, -7, 7), _egg_crate),
    Case("ripples", "(x^2+y^2)/20+sin(pi*x+y/2)+sin(pi*y-x/3)", (-10, 10, -10, 10), _ripples),
]


def _bounds(case):
    return np.reshape(case.view, (-1, 2))


def _walk(case, effort, seed=0):
    experiment = sgdviz.Experiment(cost=case.cost, view=case.view, seed=seed)
    if experiment.dimensions == 1:
        return sgdviz.find_minima(experiment)
    return sgdviz.find_minima(experiment, "multistart", budget=min(16 * effort, 200_000))


def ours(case, effort, seed=0):
    return _walk(case, effort, seed).minima[["x", "y"]].to_numpy()[:, : len(case.view) // 2]


def by_shgo(case, effort, seed=0):
    both = functools.lru_cache(1)(case.by_hand)
    local = {"method": "SLSQP", "jac": lambda w: np.array(both(*w.tolist())[1])}
    options = {"n": effort, "sampling_method": "sobol", "minimizer_kwargs": local}
    return shgo(lambda w: both(*w.tolist())[0], _bounds(case), **options).get(
        "xl", np.empty((0, 1))
    )


def by_loop(case, effort, seed=0):
    bounds = _bounds(case)
    starts = np.random.default_rng(seed).uniform(*bounds.T, (effort, len(bounds)))
    options = {"method": "L-BFGS-B", "jac": True, "bounds": bounds}
    return np.array([minimize(lambda w: case.by_hand(*w.tolist()), w, **options).x for w in starts])


def _least_effort(method, case, wanted):
    """The first power of two at which the method lists them all, or else the last tried."""
    for effort in 2 ** np.arange(1, MOST_DOUBLINGS):
        gaps = np.abs(method(case, int(effort))[:, None] - wanted).max(axis=-1)
        listed = int((gaps.min(axis=0, initial=np.inf) < 1e-2).sum())
        if listed == len(wanted):
            break
    return int(effort), listed


def measure() -> Iterator[Row]:
    for case in CASES:
        wanted = sgdviz.Experiment(cost=case.cost, view=case.view).landscape.minima.T
        methods = {"sgdviz": ours, "shgo": by_shgo, "a loop over minimize": by_loop}
        efforts = {name: _least_effort(method, case, wanted) for name, method in methods.items()}
        calls = [functools.partial(methods[name], case, efforts[name][0]) for name in methods]
        seconds = dict(zip(methods, medians(*calls, repeats=3), strict=True))
        for name, (effort, listed) in efforts.items():
            print(
                f"{case.name}: {name} lists {listed} at {effort} in {1000 * seconds[name]:.1f} ms"
            )
        work = f"List the {len(wanted)} minima of {case.name} ({wanted.shape[1]}-D)"
        for name in list(methods)[1:]:
            against = name + f" (lists only {efforts[name][1]})" * (efforts[name][1] < len(wanted))
            yield ratio_row(work, against, seconds[name] / seconds["sgdviz"], 2)
