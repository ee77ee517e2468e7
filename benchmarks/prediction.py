"""`predict` against sampling to a standard error of 0.1 of a point, and the gap between the two."""

import io
import math
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import sgdviz
from benchmarks.timing import Row, medians, ratio_row

STANDARD_ERROR = 0.001
#: Smooth costs in one dimension, for which the speed is promised.
SMOOTH = {
    "double-well": dict(cost="double-well"),
    "a typed cost, cosine schedule": dict(
        cost="x^2/8 + sin(3x)", view=(-6, 6), start=4, rate=0.03, beta=8, schedule="cosine"
    ),
}
#: Many wells in two dimensions need the finest grids. They are timed against the first release too.
ROUGH, FIRST_RELEASE = ("rastrigin", "ackley"), "ba3c3dd"
_TIMED = """
import sys, time, sgdviz
predict, experiment = sgdviz.predict, sgdviz.Experiment(cost=sys.argv[1])
started = time.perf_counter()
predict(experiment)
print(time.perf_counter() - started)
"""
OTHERS = {name: dict(cost=name) for name in ("hassoun", "himmelblau", *ROUGH)}


def _fresh(experiment: sgdviz.Experiment, seed: int) -> sgdviz.Experiment:
    """A prediction is remembered whatever the seed, so β is changed by next to nothing."""
    return experiment.replace(beta=experiment.beta * (1 + seed * 1e-12))


def _seconds(folder: Path, cost: str) -> float:
    """For the package in that folder, in a Python of its own."""
    return float(subprocess.check_output([sys.executable, "-c", _TIMED, cost], cwd=folder))


def _against_the_first_release() -> Iterator[Row]:
    here = Path(__file__).parents[1]
    packed = subprocess.check_output(["git", "archive", "--format=zip", FIRST_RELEASE], cwd=here)
    with tempfile.TemporaryDirectory() as released:
        zipfile.ZipFile(io.BytesIO(packed)).extractall(released)
        for cost in ROUGH:
            ratios = [_seconds(Path(released), cost) / _seconds(here, cost) for _ in range(3)]
            yield ratio_row(f"predict, {cost}", "the first release", statistics.median(ratios), 5)


def measure() -> Iterator[Row]:
    yield from _against_the_first_release()
    for name, settings in (SMOOTH | OTHERS).items():
        experiment = sgdviz.Experiment(**settings)
        (predicting,) = medians(
            lambda seed, experiment=experiment: sgdviz.predict(_fresh(experiment, seed)),
            repeats=1 if name in ROUGH else 3,
        )
        shares = sgdviz.predict(experiment).outcomes.share
        runs = math.ceil((shares * (1 - shares)).max() / STANDARD_ERROR**2)
        started = time.perf_counter()
        result = sgdviz.simulate(experiment.replace(runs=runs))
        sampling = time.perf_counter() - started
        gap = 100 * np.abs(result.outcomes.share - shares).max()
        print(f"{name:30} predict {predicting:.2f} s, {runs:,} runs {sampling:.1f} s")
        work, against = f"predict, {name}", f"{runs:,} runs"
        if name in SMOOTH:
            yield ratio_row(work, f"simulating {against}", sampling / predicting, 10)
        yield Row(f"{work}: largest gap", against, "0.5 points", f"{gap:.2f} points", gap <= 0.5)
