"""A simulation with enough of its history kept to draw it moving."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.jobs import Job, remembered
from sgdviz.engine.recording import Recorder, spaced_steps
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.outcomes import classify, classify_roughly, outcome_count
from sgdviz.simulation.results import Result, simulating
from sgdviz.simulation.runs import replay, without_diverged

FRAMES = 100
PARTICLES = 1000
PATHS = 12
PATH_POINTS = 1000
BINS = 160
#: The band round the median cost, which is taken over the particles.
BAND = (0.1, 0.5, 0.9)
_COUNTED_AT_ONCE = 2**15  # Coordinates: so many stay in the processor's cache.


@dataclass(frozen=True, eq=False)
class Trails:
    """A few runs in fine detail."""

    runs: Ints
    steps: Ints
    #: (step, dimension, run)
    positions: Floats


@dataclass(frozen=True, eq=False)
class History:
    result: Result
    #: The step that each frame shows.
    steps: Ints
    #: The first runs, as (frame, dimension, run).
    particles: Floats
    #: All runs by outcome, as (frame, outcome). The last frame is the result's own count.
    counts: Ints
    #: All runs by position across the view, as (frame, bin); in one dimension only.
    spread: Ints
    #: The `BAND` quantiles of the cost, as (quantile, frame). A diverged run counts as infinite.
    costs: Floats
    trails: Trails

    @property
    def experiment(self) -> Experiment:
        return self.result.experiment


def _count_rows(values: Ints, size: int) -> Ints:
    """A bincount of each row."""
    shifted = values + np.arange(len(values))[:, None] * size
    return np.bincount(shifted.ravel(), minlength=len(values) * size).reshape(-1, size)


def _cost_quantiles(experiment: Experiment, positions: Floats) -> Floats:
    costs = experiment.function.value(np.moveaxis(positions, 1, 0))
    costs[np.isnan(costs)] = np.inf
    ranks = np.rint(np.array(BAND) * (costs.shape[1] - 1)).astype(int)
    quantiles = []
    # Sorting is slow in a browser, and partitioning at several ranks at once is slow elsewhere.
    for skipped in np.diff(ranks, prepend=0):
        costs.partition(skipped, axis=1)
        costs = costs[:, skipped:]
        quantiles.append(costs[:, 0].copy())
    return np.array(quantiles)


@remembered
def keeping_history(experiment: Experiment) -> Job[History]:
    landscape = yield from experiment.surveying(mapped=True, critical=experiment.dimensions == 1)
    view, steps = landscape.view, spaced_steps(experiment.steps, FRAMES)
    counts = np.zeros((len(steps), outcome_count(landscape)), int)
    spread = np.zeros((len(steps), BINS), int)
    first_runs = Recorder(steps, PARTICLES)
    trails = Recorder(spaced_steps(experiment.steps, PATH_POINTS + 1), PATHS)

    @contextlib.contextmanager
    def watch(runs: Ints) -> Iterator[list[Recorder]]:
        frames = Recorder(steps)
        yield [frames, first_runs, trails] if runs[0] == 0 else [frames]
        at_once = max(_COUNTED_AT_ONCE // frames.positions[0].size, 1)
        for first in range(0, len(steps), at_once):
            rows = slice(first, first + at_once)
            positions = frames.positions[rows]
            counts[rows] += _count_rows(classify_roughly(landscape, positions), counts.shape[1])
            if experiment.dimensions == 1:
                bins = np.fmin(np.fmax(view.to_unit(positions[:, 0]) * BINS + 1, 0), BINS + 1)
                spread[rows] += _count_rows(bins.astype(np.intp), BINS + 2)[:, 1:-1]

    result = yield from simulating(experiment, watch)
    counts[-1] = result.counts
    if experiment.start != "random":
        # The map is only good to a cell, and a start is often put on a ridge on purpose.
        counts[0] = 0
        counts[0, classify(landscape, first_runs.positions[0, :, :1])] = experiment.runs
    paths = without_diverged(trails.positions, view)
    return History(
        result,
        steps,
        first_runs.positions,
        counts,
        spread,
        _cost_quantiles(experiment, first_runs.positions),
        Trails(np.arange(paths.shape[-1]), trails.at, paths),
    )


@remembered
def trailing(experiment: Experiment, runs: tuple[int, ...]) -> Job[Trails]:
    """Any runs in the detail that a history has for its first few."""
    steps = spaced_steps(experiment.steps, PATH_POINTS + 1)
    positions = yield from replay(experiment, np.array(runs), steps)
    return Trails(np.array(runs), steps, positions)
