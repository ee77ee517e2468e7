"""Puts a model into the engine's loop, for many runs at once."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from sgdviz.common.arrays import Flags, Floats, Ints
from sgdviz.common.causes import Fates
from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job, finish, portion, remembered
from sgdviz.common.notebook import ShowsItself
from sgdviz.engine.loop import Descent
from sgdviz.engine.noise import injected_noise, normals
from sgdviz.engine.randomness import Purpose, Stream
from sgdviz.engine.recording import Recorder, record, spaced_steps
from sgdviz.learning.examples import Examples
from sgdviz.learning.linear import Adaline, Linear
from sgdviz.learning.model import Model
from sgdviz.learning.networks import Network
from sgdviz.learning.parts import AT_ONCE, PART, parts
from sgdviz.learning.problem import LearningProblem, macqueen, with_gain
from sgdviz.learning.prototypes import MANY, KMeans
from sgdviz.learning.settings import Training
from sgdviz.learning.sources import examples_of
from sgdviz.learning.territories import Territories

if TYPE_CHECKING:
    import pandas as pd

#: Or fewer of a model so large that one run's would pass `_MOST_IN_A_PATH` numbers.
FRAMES, _MOST_IN_A_PATH = 100, 2_500_000
#: So many runs are kept at every frame, or fewer of a large model.
WATCHED = 200
_MOST_KEPT = 20_000_000
#: A run has diverged if its cost ends so many times higher than before it learned anything.
_BLOWN_UP = 100


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Trained(ShowsItself):
    training: Training
    examples: Examples
    model: Model
    #: (run, weight), for standardised inputs; NaN where a run diverged.
    final: Floats
    #: Of each run at its end, on all the examples. Weight decay is not counted in.
    costs: Floats
    #: None unless the model is a classifier.
    error_rates: Floats | None
    #: The steps of the frames, and the first runs' weights then, as (frame, weight, run).
    steps: Ints
    frames: Floats

    @property
    def fates(self) -> Fates:
        training = self.training
        return Fates(
            runs=training.runs,
            diverged=int(np.isnan(self.costs).sum()),
            stalled=training.applies("rate") and not training.rates().any(),
            why_lost=_why_lost(training),
        )

    @property
    def best(self) -> int:
        if self.training.kind.ranked_by_errors and self.error_rates is not None:
            return int(np.lexsort((self.costs, self.error_rates))[0])
        return int(np.argsort(self.costs, kind="stable")[0])  # Unlike argmin, it puts NaN last.

    @property
    def cost(self) -> float:
        """Of the best run, as are `error_rate` and `weights`."""
        return float(self.costs[self.best])

    @property
    def error_rate(self) -> float | None:
        return None if self.error_rates is None else float(self.error_rates[self.best])

    @property
    def weights(self) -> "pd.DataFrame":
        """In the units of the data."""
        import pandas as pd

        rows, columns, values = self.model.described(self.final[self.best])
        return pd.DataFrame(values, index=rows, columns=columns)

    def __repr__(self) -> str:
        runs = f"{self.training.runs:,} runs of {self.training.model}"
        return f"<Trained, {runs}: the best has cost {self.cost:.4g}>"


def _why_lost(training: Training) -> str:
    if not training.applies("rate"):
        return "The noise throws the weights far from the data; lower the noise size β."
    mends = ["lower the learning rate"]
    if training.beta or training.output_beta:
        mends.append("lower the noise size β")
    if training.applies("standardise") and not training.standardise:
        mends.append("standardise the data")
    return f"The steps are so long that the cost grows instead of falling; {', or '.join(mends)}."


def starting(training: Training, model: Model, runs: Ints) -> Job[Floats]:
    """The first weights of these runs."""
    starts, work = [], len(model.names) * min(model.candidates, model.examples.rows)
    for part in parts(len(runs), work, 4 * PART):
        starts.append(model.start(Stream(training.seed, Purpose.START, runs[part])))
        yield 0
    return np.hstack(starts)


def _problem(training: Training, model: Model, runs: Ints) -> LearningProblem:
    if isinstance(model, KMeans) and training.sampling == "total" and model.examples.rows >= MANY:
        return Territories(training, model, runs)
    return LearningProblem(training, model, runs)


def learning_loop(training: Training, model: Model, runs: Ints, start: Floats) -> Descent:
    """The weights of these runs at t = 0, 1, 2, …"""
    size, problem = len(model.names), _problem(training, model, runs)

    def amplitudes(t: Floats) -> Floats:
        if not (training.layered and isinstance(model, Network)):
            return training.amplitudes(t)
        is_hidden = np.arange(size)[:, None] < model.hidden_size
        layers = (training.amplitudes(t), training.output_amplitudes(t))
        return np.where(is_hidden, *(c[:, None, None] for c in layers))

    noises = injected_noise(amplitudes, normals(training.seed, runs, size))
    descent = training.descent(start, problem, training.rates().tolist(), noises)
    if training.gain == "macqueen" and isinstance(model, KMeans):
        descent.step = functools.partial(macqueen, model=model, problem=problem)
    if training.gain == "matrix" and isinstance(model, Linear):
        gain = np.linalg.pinv(model.moments(), 1e-12, hermitian=True)
        descent.step = functools.partial(with_gain, step=descent.step, gain=gain)
    return descent


def _averaging(
    measure: Callable[[Floats, Floats, Floats], Floats], examples: Examples, w: Floats
) -> Job[Floats]:
    """The mean of `measure(w, inputs, labels)`, for weights (…, weight, run), as (…, run)."""
    flat = np.moveaxis(w, -2, 0).reshape(w.shape[-2], -1)
    wide = min(flat.shape[1], 256, max(AT_ONCE // len(flat), 1))
    deep = max(AT_ONCE // 4 // (len(flat) * wide), 16)
    sums = np.zeros(flat.shape[1])
    for first in range(0, len(sums), wide):
        part = np.ascontiguousarray(flat[:, first : first + wide])
        for row in range(0, examples.rows, deep):
            rows = slice(row, row + deep)
            each = measure(part, examples.inputs[:, rows, None], examples.labels[rows, None])
            sums[first : first + wide] += each.sum(axis=0)
            yield (first + part.shape[1] * row / examples.rows) / len(sums)
    sums[~np.isfinite(sums + flat.sum(axis=0))] = np.nan
    return sums.reshape(*w.shape[:-2], -1) / examples.rows


def costing(model: Model, examples: Examples, w: Floats) -> Job[Floats]:
    """The mean loss of weights (…, weight, run), as (…, run)."""
    return _averaging(lambda w, x, labels: model.loss(w, x, model.targets(labels)), examples, w)


def _blown_up(training: Training, model: Model, final: Floats, costs: Floats) -> Job[Flags]:
    """Marks the runs that were diverging when the steps ran out, before any number overflowed."""
    if training.kind.ranked_by_errors:  # The size of such a cost says nothing about the run.
        return np.zeros(len(costs), bool)

    def with_decay(costs: Floats, w: Floats) -> Floats:
        return np.asarray(costs + training.decay / 2 * np.einsum("wr,wr->r", w, w))

    # Plain descent of a quadratic cost climbs only when the rate is beyond the stable limit.
    is_plain = training.sampling == "total" and training.is_plain_sgd and not training.beta
    factor = 1 + 1e-9 if is_plain and isinstance(model, Adaline) else _BLOWN_UP
    # A lucky start is no fair measure, so a run must also do worse than weights of zero.
    untrained = yield from costing(model, model.examples, np.zeros((len(final), 1)))
    ends = with_decay(costs, final)
    blown_up: Flags = ends > factor * untrained
    for runs in run_groups(training, model):
        if blown_up[runs].any():
            start = yield from starting(training, model, runs)
            first_costs = yield from costing(model, model.examples, start)
            blown_up[runs] &= ends[runs] > factor * with_decay(first_costs, start)
    return blown_up


def run_groups(training: Training, model: Model) -> list[Ints]:
    """The runs that go through the loop together."""
    most = AT_ONCE // (len(model.names) * training.examples_per_step(model.examples))
    if training.sampling == "epochs":  # Each run holds a shuffle of the whole set.
        most = min(most, 16 * AT_ONCE // (model.examples.rows * training.copies))
    width = int(np.clip(most, 1, 1024))
    return np.split(np.arange(training.runs), range(width, training.runs, width))


def blank_overflows(w: Floats, examples: Examples) -> None:
    """Write NaN over weights (…, weight, run) that are far beyond any that the data could need."""
    sizes = np.maximum(w.max(axis=-2, keepdims=True), -w.min(axis=-2, keepdims=True))
    np.copyto(w, np.nan, where=~(sizes < 1e9 * (1 + examples.reach)))


@remembered
def learned(training: Training, examples: Examples) -> Job[Trained]:
    model = training.make_model(examples)
    size = len(model.names)
    if size * training.runs > _MOST_KEPT:
        raise InputError("runs", f"Runs × weights must be at most {_MOST_KEPT:,}; lower the runs.")
    if training.copies > 1 and examples.inputs.size * training.copies > _MOST_KEPT:
        message = f"Copies × rows × features must be at most {_MOST_KEPT:,}; lower the copies."
        raise InputError("copies", message)
    steps = spaced_steps(training.steps, min(FRAMES, _MOST_IN_A_PATH // size))
    watched = int(np.clip(_MOST_KEPT // (10 * FRAMES * size), 1, WATCHED))
    final, frames_by_group = np.empty((size, training.runs)), []
    for runs in run_groups(training, model):
        first = int(runs[0])
        done, then = 0.9 * first / training.runs, 0.9 * (runs[-1] + 1) / training.runs
        start = yield from portion(starting(training, model, runs), done, done)
        recorders = [Recorder(steps[-1:]), Recorder(steps, max(watched - first, 0))]
        job = record(learning_loop(training, model, runs, start), training.steps, recorders)
        yield from portion(job, done, then)
        final[:, first : first + len(runs)] = recorders[0].positions[0]
        frames_by_group.append(recorders[1].positions)
    frames = np.concatenate(frames_by_group, axis=2)
    blank_overflows(final, examples)
    blank_overflows(frames, examples)
    costs = yield from portion(costing(model, examples, final), 0.9, 0.95)
    lost = yield from portion(_blown_up(training, model, final, costs), 0.95, 0.95)
    lost |= np.isnan(costs)
    costs[lost] = np.nan
    final[:, lost] = np.nan
    frames[-1] = final[:, : frames.shape[2]]
    error_rates = None
    if examples.classes and training.kind.learns:
        errors = _averaging(
            lambda w, x, labels: 1.0 * (model.predict(w, x) != labels), examples, final
        )
        error_rates = yield from portion(errors, 0.95, 1)
    return Trained(
        training=training,
        examples=examples,
        model=model,
        final=final.T,
        costs=costs,
        error_rates=error_rates,
        steps=steps,
        frames=frames,
    )


def train(training: Training, table: "pd.DataFrame | None" = None) -> Trained:
    """Run a training. With `data="file"` it learns from `table`, such as `read_table` gives.

    >>> train(Training(model="perceptron", runs=5)).error_rate
    0.0
    """
    return finish(learned(training, examples_of(training, table)))
