"""Plugs an experiment into the engine's loop."""

import math
from collections.abc import Iterator

import numpy as np

from sgdviz.common.arrays import Floats, Ints, aligned
from sgdviz.common.jobs import Job
from sgdviz.engine.loop import Descent
from sgdviz.engine.noise import MOST_KEPT, injected_noise, kept_normals, normals
from sgdviz.engine.problem import Problem
from sgdviz.engine.randomness import TILE, Purpose, Stream
from sgdviz.engine.recording import Recorder, record
from sgdviz.landscapes.view import View
from sgdviz.simulation.experiment import Experiment

PRECISIONS = {"double": np.float64, "single": np.float32}
#: A run this many widths from the view has diverged.
DIVERGED_BEYOND = 1e9
_CHUNK_NUMBERS = 20 * TILE  # Positions at once: enough to hide NumPy's overhead, yet in cache.


def chunks(experiment: Experiment) -> list[Ints]:
    """The experiment's run numbers, in about equal groups that are computed one after another."""
    tiles = math.ceil(experiment.runs / TILE)
    count = math.ceil(tiles * TILE * experiment.dimensions / _CHUNK_NUMBERS)
    size = math.ceil(tiles / count) * TILE
    return np.split(np.arange(experiment.runs), range(size, experiment.runs, size))


def starts(experiment: Experiment, runs: Ints) -> Floats:
    w = aligned((experiment.dimensions, len(runs)))
    if experiment.start == "random":
        fractions = Stream(experiment.seed, Purpose.START, runs).uniform(experiment.dimensions)
        w[...] = View(experiment.view).from_unit(fractions)
    else:
        w[...] = np.array(experiment.start)[:, None]
    return w


def _example_weights(experiment: Experiment, runs: Ints) -> Iterator[Floats]:
    """For each step, each example's share of the batch, as (example, run)."""
    stream = Stream(experiment.seed, Purpose.EXAMPLES, runs)
    examples, batch, width = experiment.function.examples, experiment.batch, len(runs)
    steps = max(1, 2**15 // (max(batch, examples) * max(width, TILE)))
    # Counts for all steps and runs come from one bincount over (step, example, run).
    places = np.arange(steps)[:, None, None] * examples * width + np.arange(width)
    while True:
        drawn = stream.integers(steps * batch, examples).reshape(steps, batch, width)
        counts = np.bincount((places + drawn * width).ravel(), minlength=steps * examples * width)
        yield from counts.reshape(steps, examples, width) / batch


class LandscapeProblem(Problem):
    """For positions of shape (dimension, *cells, run). The cells share their runs' examples."""

    at_once = 2**15

    def __init__(self, experiment: Experiment, runs: Ints, cells: tuple[int, ...] = ()) -> None:
        self._cost, self._is_sampled = experiment.function, experiment.is_sampled
        self.examples = self._cost.examples
        self.batch = experiment.batch if self._is_sampled else self.examples
        program = self._cost.gradient_program(PRECISIONS[experiment.precision], self._is_sampled)
        inputs, self._compute = program.bind((*cells, len(runs)))
        self._positions = inputs[: experiment.dimensions]
        self._shares = np.moveaxis(inputs[experiment.dimensions :], 0, -2)
        self._value = self._cost.value_program.keeping_buffers()
        self._weights = _example_weights(experiment, runs)

    def draw(self) -> None:
        if self._is_sampled:
            self._shares[...] = next(self._weights)

    def estimate(self, w: Floats) -> Floats:
        self._positions[...] = w
        return self._compute()

    def cost(self, w: Floats) -> Floats:
        return np.asarray(self._value(w)[0])

    def gradient(self, w: Floats) -> Floats:
        return self._cost.gradient(w)

    def hessian(self, w: Floats) -> Floats:
        return self._cost.quadratic(w)[2]


def loop(experiment: Experiment, runs: Ints) -> Descent:
    """The positions of the given runs at t = 0, 1, …, steps."""
    stream = (experiment.seed, runs, experiment.dimensions)
    fits = experiment.runs * experiment.dimensions * experiment.steps <= MOST_KEPT
    draws = kept_normals(*stream, experiment.steps) if fits else normals(*stream)
    return experiment.descent(
        starts(experiment, runs),
        LandscapeProblem(experiment, runs),
        # NumPy multiplies by the 0-d arrays that this yields faster than by numbers.
        np.nditer(experiment.rates().astype(PRECISIONS[experiment.precision])),
        injected_noise(experiment.amplitudes, draws),
    )


def without_diverged(positions: Floats, view: View) -> Floats:
    """NaN in place of (…, dimension, run) positions that are not finite or absurdly far off."""
    return np.where(view.contains(positions, DIVERGED_BEYOND)[..., None, :], positions, np.nan)


def replay(experiment: Experiment, runs: Ints, at: Ints) -> Job[Floats]:
    """The positions of any runs at the steps `at`, as (step, dimension, run)."""
    recorder = Recorder(at)
    yield from record(loop(experiment, runs), experiment.steps, [recorder])
    return without_diverged(recorder.positions, View(experiment.view))
