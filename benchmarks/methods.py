"""Each newer method against the NumPy loop that a user would write, compiled optax, and SciPy."""

import statistics
from collections.abc import Callable, Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy import optimize

import sgdviz
from benchmarks.engine import ALPHA, CASES, STEPS, Case, ours
from benchmarks.timing import Row, medians, ratio_row

_OPTAX = {
    "adadelta": optax.adadelta,
    "adamw": lambda rate: optax.adamw(rate, weight_decay=0.01),
    "amsgrad": optax.amsgrad,
    "nadam": optax.nadam,
    "radam": optax.radam,
    "lion": lambda rate: optax.lion(rate, weight_decay=0),
}
#: The cases that the methods are timed on, with their costs in NumPy.
_COSTS = {
    CASES[0]: lambda x: x * np.sin(1 / x),
    CASES[1]: lambda x, y: (x * x + y - 11) ** 2 + (x + y * y - 7) ** 2,
    CASES[4]: lambda x, y: (
        (x * x + y * y) / 10 - 2 * np.exp(-((x - 1) ** 2) - y * y) + np.sin(x + 2 * y)
    ),
}


def plain_loop(case: Case, runs: int, name: str, seed: int) -> object:
    if name == "armijo":
        return plain_armijo(case, runs, seed)
    generator, rate = np.random.default_rng(seed), case.rate
    w = np.repeat(np.array(case.start, float)[:, None], runs, axis=1)
    m, s, u, product = np.zeros_like(w), np.zeros_like(w), np.zeros_like(w), 1.0
    for t in range(1, STEPS + 1):
        noise = case.beta * np.exp(-ALPHA * (t - 1)) * generator.standard_normal(w.shape)
        h = np.array(case.by_hand(*w)) + noise
        if name in ("adamw", "amsgrad", "nadam", "radam"):
            m, s = 0.9 * m + 0.1 * h, 0.999 * s + 0.001 * h * h
            if name == "amsgrad":
                u = np.maximum(u, s)
            spread = np.sqrt((u if name == "amsgrad" else s) / (1 - 0.999**t)) + 1e-8
        if name == "adamw":
            w = w * (1 - rate * 0.01) - rate * m / (1 - 0.9**t) / spread
        elif name == "amsgrad":
            w -= rate * m / (1 - 0.9**t) / spread
        elif name == "nadam":
            this, following = (0.9 * (1 - 0.5 * 0.96 ** (0.004 * n)) for n in (t, t + 1))
            product *= this
            ahead = following / (1 - product * following) * m + (1 - this) / (1 - product) * h
            w -= rate * ahead / spread
        elif name == "radam":
            span = 1999 - 2 * t * 0.999**t / (1 - 0.999**t)
            trust = (span - 4) * (span - 2) * 1999 / (1995 * 1997 * span)
            w -= rate * m / (1 - 0.9**t) * (trust**0.5 / spread if span > 5 else 1)
        elif name == "adadelta":
            s = 0.9 * s + 0.1 * h * h
            move = h * np.sqrt((u + 1e-6) / (s + 1e-6))
            u = 0.9 * u + 0.1 * move * move
            w -= rate * move
        elif name == "lion":
            w -= rate * np.sign(0.9 * m + 0.1 * h)
            m = 0.99 * m + 0.01 * h
        elif name == "sam":
            uphill = w + 0.05 * h / np.sqrt((h * h).sum(axis=0))
            w -= rate * (np.array(case.by_hand(*uphill)) + noise)
        elif name == "svrg":
            if t % 10 == 1:
                u = w.copy()
                s = np.array(case.by_hand(*u))
            w -= rate * (h - np.array(case.by_hand(*u)) + s)
    return w


def plain_armijo(case: Case, runs: int, seed: int) -> object:
    """Each halving tries only the runs that are still searching."""
    generator, cost = np.random.default_rng(seed), _COSTS[case]
    w = np.repeat(np.array(case.start, float)[:, None], runs, axis=1)
    for t in range(STEPS):
        noise = case.beta * np.exp(-ALPHA * t) * generator.standard_normal(w.shape)
        h = np.array(case.by_hand(*w)) + noise
        here, slope, left = cost(*w), (h * h).sum(axis=0), np.arange(runs)
        for size in case.rate * 0.5 ** np.arange(31):
            tried = w[:, left] - size * h[:, left]
            is_enough = cost(*tried) <= here[left] - 1e-4 * size * slope[left]
            w[:, left[is_enough]] = tried[:, is_enough]
            left = left[~is_enough]
            if not left.size:
                break
    return w


def in_optax(case: Case, runs: int, name: str) -> Callable[[int], object]:
    gradient, rule = jax.vmap(jax.grad(lambda w: case.in_jax(*w))), _OPTAX[name](case.rate)

    def step(carried, key_and_t):
        (w, state), (key, t) = carried, key_and_t
        noise = case.beta * jnp.exp(-ALPHA * t) * jax.random.normal(key, w.shape)
        move, state = rule.update(gradient(w) + noise, state, w)
        return (w + move, state), None

    @jax.jit
    def run(key):
        first = jnp.tile(jnp.array(case.start, float), (runs, 1))
        per_step = (jax.random.split(key, STEPS), jnp.arange(STEPS, dtype=float))
        return jax.lax.scan(step, (first, rule.init(first)), per_step)[0][0]

    return lambda seed: run(jax.random.key(seed)).block_until_ready()


def _first_order(name: str) -> tuple[float, float]:
    """The geometric mean of its ratios to the loop and to optax, which may lack the rule."""
    ratios = []
    for case, runs in zip(_COSTS, (2000, 2000, 10_000), strict=True):
        rivals: list[Any] = [lambda seed, c=case, n=runs: plain_loop(c, n, name, seed)]
        rivals += [in_optax(case, runs, name)] if name in _OPTAX else []
        mine, *theirs = medians(
            lambda seed, c=case, n=runs: ours(c, n, seed, optimizer=name), *rivals, repeats=3
        )
        print(f"{name:9} {case.cost[:12]:12}", *(f"{1e3 * t:6.0f}" for t in (mine, *theirs)))
        ratios.append([seconds / mine for seconds in theirs])
    means = [statistics.geometric_mean(each) for each in zip(*ratios, strict=True)]
    return means[0], means[1] if name in _OPTAX else np.nan


def _second_order(name: str, method: str, steps: int) -> Row:
    """Rosenbrock from 2,000 starts. SciPy is timed on a tenth of them, and stops when it likes."""
    experiment = sgdviz.Experiment(
        cost="rosenbrock", start="random", optimizer=name, rate=1, steps=steps
    )
    derivatives = {"jac": optimize.rosen_der} | (
        {} if name == "bfgs" else {"hess": optimize.rosen_hess}
    )

    def loop(seed: int) -> None:
        for start in np.random.default_rng(seed).uniform(-2, 2, (200, 2)):
            optimize.minimize(optimize.rosen, start, method=method, **derivatives)

    assert np.abs(sgdviz.simulate(experiment).final - 1).max() < 1e-5
    mine, theirs = medians(
        lambda seed: sgdviz.simulate(experiment.replace(seed=seed)).outcomes, loop, repeats=3
    )
    return ratio_row(f"{name}, 2,000 starts", f"SciPy's {method}", 10 * theirs / mine, 20)


def _own_rule() -> Iterator[Row]:
    def heavy_ball(w, now):
        velocity = now.state["velocity"] = 0.9 * now.state.get("velocity", 0) + now.gradient
        return w - now.rate * velocity

    def by_hand(seed: int) -> object:
        generator, velocity = np.random.default_rng(seed), 0
        w = np.repeat(np.array(case.start, float)[:, None], 2000, axis=1)
        for t in range(STEPS):
            noise = case.beta * np.exp(-ALPHA * t) * generator.standard_normal(w.shape)
            velocity = 0.9 * velocity + np.array(case.by_hand(*w)) + noise
            w = w - case.rate * velocity
        return w

    case = CASES[1]
    own, built_in, plain = medians(
        lambda seed: ours(case, 2000, seed, optimizer=heavy_ball),
        lambda seed: ours(case, 2000, seed, optimizer="momentum"),
        by_hand,
    )
    ratio = own / built_in
    yield Row("A user's own rule", "the built-in one", "≤ 1.3×", f"{ratio:.2f}×", ratio <= 1.3)
    yield ratio_row("A user's own rule", "plain NumPy loop", plain / own, 2)


def measure() -> Iterator[Row]:
    for name in (*_OPTAX, "sam", "svrg", "armijo"):
        to_plain, to_optax = _first_order(name)
        yield ratio_row(name, "plain NumPy loop", to_plain, 2)
        if name in _OPTAX:
            yield ratio_row(name, "compiled optax", to_optax, 1)
    yield _second_order("newton", "Newton-CG", 20)
    yield _second_order("bfgs", "BFGS", 300)
    yield from _own_rule()
