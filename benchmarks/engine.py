"""`simulate` against compiled JAX and against the loop that a user would write in NumPy."""

import itertools
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

import sgdviz
from benchmarks.timing import Row, medians, ratio_row
from sgdviz.common.jobs import MEMORY_BYTES, Memory, remembering

jax.config.update("jax_enable_x64", True)
STEPS = 1000
ALPHA = 0.005


class Case(NamedTuple):
    cost: str
    start: tuple[float, ...]
    rate: float
    beta: float
    in_jax: Callable[..., Any]
    by_hand: Callable[..., Any]


def _himmelblau_gradient(x, y):
    a, b = x * x + y - 11, x + y * y - 7
    return 4 * x * a + 2 * b, 2 * a + 4 * y * b


def _bump_gradient(x, y):
    bump = 4 * np.exp(-(x - 1) * (x - 1) - y * y)
    return 0.2 * x + (x - 1) * bump + np.cos(x + 2 * y), 0.2 * y + y * bump + 2 * np.cos(x + 2 * y)


TAU = 2 * np.pi
CASES = [
    Case(
        "hassoun",
        (0.07,),
        1e-4,
        200,
        lambda x: x * jnp.sin(1 / x),
        lambda x: (np.sin(1 / x) - np.cos(1 / x) / x,),
    ),
    Case(
        "himmelblau",
        (0, 0),
        0.002,
        50,
        lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2,
        _himmelblau_gradient,
    ),
    Case(
        "rastrigin",
        (4, -3),
        0.002,
        100,
        lambda x, y: 20 + x**2 + y**2 - 10 * jnp.cos(TAU * x) - 10 * jnp.cos(TAU * y),
        lambda x, y: (2 * x + 10 * TAU * np.sin(TAU * x), 2 * y + 10 * TAU * np.sin(TAU * y)),
    ),
    Case(
        "x^4 - 3x^2 + x",
        (1,),
        0.01,
        15,
        lambda x: x**4 - 3 * x**2 + x,
        lambda x: (4 * x * x * x - 6 * x + 1,),
    ),
    Case(
        "(x^2 + y^2)/10 - 2exp(-(x - 1)^2 - y^2) + sin(x + 2y)",
        (-2, 2),
        0.02,
        8,
        lambda x, y: (x**2 + y**2) / 10 - 2 * jnp.exp(-((x - 1) ** 2) - y**2) + jnp.sin(x + 2 * y),
        _bump_gradient,
    ),
]


def ours(case: Case, runs: int, seed: int, **changes: Any) -> object:
    settings = dict(cost=case.cost, start=case.start, rate=case.rate, beta=case.beta, alpha=ALPHA)
    experiment = sgdviz.Experiment(**settings | changes, steps=STEPS, runs=runs, seed=seed)
    return sgdviz.simulate(experiment).outcomes


def plain_loop(case: Case, runs: int, seed: int) -> object:
    generator = np.random.default_rng(seed)
    w = np.repeat(np.array(case.start, float)[:, None], runs, axis=1)
    for t in range(STEPS):
        noise = case.beta * np.exp(-ALPHA * t) * generator.standard_normal(w.shape)
        w -= case.rate * (np.array(case.by_hand(*w)) + noise)
    return w


def in_jax(case: Case, runs: int, dtype: Any, generator: str) -> Callable[[int], object]:
    gradient = jax.vmap(jax.grad(lambda w: case.in_jax(*w)))

    def step(w, key_and_t):
        key, t = key_and_t
        noise = case.beta * jnp.exp(-ALPHA * t) * jax.random.normal(key, w.shape, dtype)
        return w - case.rate * (gradient(w) + noise), None

    @jax.jit
    def run(key):
        first = jnp.tile(jnp.array(case.start, dtype), (runs, 1))
        per_step = (jax.random.split(key, STEPS), jnp.arange(STEPS, dtype=dtype))
        return jax.lax.scan(step, first, per_step)[0]

    return lambda seed: run(jax.random.key(seed, impl=generator)).block_until_ready()


def _one_case(case: Case, runs: int) -> Iterator[tuple[float, float, float]]:
    """For each precision: the ratios to JAX, to NumPy, and to NumPy when only β changed."""
    (plain,) = medians(lambda seed: plain_loop(case, runs, seed), repeats=3)
    for precision, dtype in (("double", jnp.float64), ("single", jnp.float32)):
        rivals = [in_jax(case, runs, dtype, name) for name in ("threefry2x32", "rbg", "unsafe_rbg")]
        new_seed, *compiled = medians(
            lambda seed, p=precision: ours(case, runs, seed, precision=p), *rivals, repeats=3
        )
        with remembering(Memory(MEMORY_BYTES)):  # As in the app, whose cache keeps the noise.
            (new_beta,) = medians(
                lambda n, p=precision: ours(case, runs, 1, precision=p, beta=case.beta + n / 1e4)
            )
        times = (new_seed, new_beta, min(compiled), plain)
        print(f"{case.cost[:18]:18} {runs:6} {precision:7}", *(f"{1e3 * t:8.0f}" for t in times))
        yield min(compiled) / new_seed, plain / new_seed, plain / new_beta


def _first_result(case: Case) -> float:
    """The ratio for a formula that neither side has seen: a constant in it is always new."""

    def rival(n: int) -> object:
        scaled = case._replace(in_jax=lambda *w: (1 + n / 1e5) * case.in_jax(*w))
        return in_jax(scaled, 2000, jnp.float64, "threefry2x32")(n)

    known = sgdviz.Experiment(cost=case.cost)
    formula, view = known.entry.formula, known.view
    mine, theirs = medians(
        lambda n: ours(case, 2000, n, cost=f"{1 + n / 1e5}*({formula})", view=view), rival
    )
    print(f"{case.cost[:18]:18} new formula: {1e3 * mine:.0f} ms, JAX {1e3 * theirs:.0f} ms")
    return theirs / mine


def _at_scale(runs: int) -> tuple[float, float]:
    """Seconds and peak megabytes, in a process of its own."""
    script = (
        "import sgdviz, time\n"
        "sgdviz.simulate(sgdviz.Experiment(steps=10)).outcomes\n"
        "started = time.perf_counter()\n"
        f"sgdviz.simulate(sgdviz.Experiment(runs={runs}, steps={STEPS})).outcomes\n"
        "peak = [line for line in open('/proc/self/status') if 'VmHWM' in line][0].split()[1]\n"
        "print(time.perf_counter() - started, int(peak) / 1024)"
    )
    seconds, megabytes = subprocess.check_output([sys.executable, "-c", script]).split()
    return float(seconds), float(megabytes)


def measure() -> Iterator[Row]:
    print(f"{'ms':33}", *(f"{name:>8}" for name in ("ours", "new β", "JAX", "NumPy")))
    ratios = {
        runs: list(itertools.chain.from_iterable(_one_case(case, runs) for case in CASES))
        for runs in (2000, 20_000)
    }
    to_jax, to_plain, same_noise = map(
        statistics.geometric_mean, zip(*ratios[2000], *ratios[20_000], strict=True)
    )
    yield ratio_row("simulate, geometric mean", "compiled JAX", to_jax, 2.5)
    worst = min(row[0] for rows in ratios.values() for row in rows)
    yield ratio_row("simulate, worst case", "compiled JAX", worst, 1.5)
    yield ratio_row("simulate, geometric mean", "plain NumPy loop", to_plain, 2)
    yield ratio_row("simulate, only β changed", "plain NumPy loop", same_noise, 4)
    first = min(_first_result(case) for case in CASES)
    yield ratio_row("First result for a new formula, worst case", "JAX, compiling", first, 2)
    time.sleep(1)
    (small, _), (large, megabytes) = _at_scale(100_000), _at_scale(1_000_000)
    yield Row(
        "1,000,000 runs × 1,000 steps",
        "100,000 runs",
        "≤ 11× the time, < 500 MB",
        f"{large / small:.1f}× ({large:.1f} s), {megabytes:.0f} MB",
        large <= 11 * small and megabytes < 500,
    )
