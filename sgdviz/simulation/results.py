"""Runs an experiment and keeps where every run ended."""

import functools
import operator
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from sgdviz.common.arrays import Columns, Flags, Floats, Ints, frame
from sgdviz.common.errors import InputError
from sgdviz.common.intervals import wilson
from sgdviz.common.jobs import Job, finish, portion
from sgdviz.common.notebook import ShowsItself
from sgdviz.engine.ahead import second_core
from sgdviz.engine.recording import Recorder, record
from sgdviz.landscapes.landscape import Landscape
from sgdviz.simulation import outcomes
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.runs import chunks, loop, replay
from sgdviz.simulation.speed import timing

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Result(ShowsItself):
    experiment: Experiment
    #: (runs, dimensions); NaN where a run diverged.
    final: Floats
    #: Each run's row in `outcomes`.
    outcome: Ints
    #: Whether each run is at rest in its minimum.
    settled: Flags
    #: Whether the optimiser could not take its proper step for each run, at the last step.
    hindered: Flags

    @property
    def landscape(self) -> Landscape:
        return self.experiment.landscape

    @functools.cached_property
    def counts(self) -> Ints:
        """Runs for each outcome."""
        return np.bincount(self.outcome, minlength=outcomes.outcome_count(self.landscape))

    @property
    def at_minima(self) -> Ints:
        """Runs in each minimum's basin."""
        return self.counts[: len(self.landscape.depths)]

    def count(self, kind: str) -> int:
        """Runs that ended as "other", "outside" or "diverged"."""
        return int(self.counts[outcomes.miss(self.landscape, kind)])

    @functools.cached_property
    def settled_counts(self) -> Ints:
        return np.bincount(self.outcome[self.settled], minlength=len(self.counts))

    @property
    def outcome_columns(self) -> Columns:
        counts, runs = self.counts, self.experiment.runs
        low, high = wilson(counts, runs)
        tallies = {"count": counts, "settled": self.settled_counts, "share": counts / runs}
        interval = {"low": low, "high": high}
        return outcomes.describe_outcomes(self.landscape) | tallies | interval

    @functools.cached_property
    def outcomes(self) -> "pd.DataFrame":
        """A row for each minimum in the view, then for other, outside and diverged."""
        return frame(self.outcome_columns)

    @property
    def succeeded(self) -> Flags:
        """Whether each run ended in the basin of a global minimum."""
        return np.isin(self.outcome, np.flatnonzero(self.landscape.is_global))

    @property
    def success(self) -> float:
        return float(self.succeeded.mean())

    @property
    def is_about_speed(self) -> bool:
        """Whether every run has the same global minimum, so that only "how fast?" is left."""
        return self.success == 1 and self.counts.max() == self.experiment.runs

    def path(self, run: int) -> Floats:
        """Every step of one run, as (steps + 1, dimensions), computed again from its seed."""
        experiment = self.experiment
        if not 0 <= operator.index(run) < experiment.runs:
            raise InputError("run", f"run must be from 0 to {experiment.runs - 1:,}, not {run}.")
        path = finish(replay(experiment, np.array([run]), np.arange(experiment.steps + 1)))
        defined = np.isfinite(experiment.function.value(path[:, :, 0].T))
        return np.where(defined[:, None], path[:, :, 0], np.nan)

    @functools.cached_property
    def curves(self) -> "pd.DataFrame":
        """C − C* against the step and the evaluations: its mean, median, and 10–90% band."""
        return frame(finish(timing(self.experiment)).columns)

    def steps_to(self, tolerance: float) -> Floats:
        """For each run, the step from which C − C* stays at or below `tolerance`; NaN if none."""
        if not tolerance >= 0:
            raise InputError("tolerance", f"tolerance must be 0 or more, not {tolerance}.")
        return finish(timing(self.experiment, tolerance)).steps_to

    def __repr__(self) -> str:
        return f"<Result of {self.experiment.runs:,} runs: {self.success:.1%} in a global basin>"


#: Lends recorders to one chunk of runs, and reads them when the chunk is done.
Watcher = Callable[[Ints], AbstractContextManager[Sequence[Recorder]]]


def simulating(
    experiment: Experiment, watch: Watcher = lambda runs: nullcontext(())
) -> Job[Result]:
    landscape = yield from experiment.surveying()
    steps, total = experiment.steps, experiment.runs
    final = np.empty((total, experiment.dimensions))
    outcome = np.empty(total, np.int16)
    settled, hindered = np.empty((2, total), bool)
    for runs in chunks(experiment):
        last = Recorder(outcomes.final_steps(steps))
        descent = loop(experiment, runs)
        with watch(runs) as recorders:
            running = record(descent, steps, [last, *recorders])
            yield from portion(running, runs[0] / total, (runs[-1] + 1) / total)
        final[runs] = last.positions[-1].T
        done = (runs[-1] + 1) / total
        ended = yield from portion(outcomes.classifying(landscape, last.positions[-1]), done, done)
        at_rest = yield from portion(
            outcomes.have_settled(landscape, last.positions, ended), done, done
        )
        outcome[runs], settled[runs] = ended, at_rest
        hindered[runs] = descent.now.hindered
        yield done
    final[outcome == outcomes.miss(landscape, "diverged")] = np.nan
    return Result(experiment, final, outcome, settled, hindered)


def simulate(experiment: Experiment) -> Result:
    """Compute every run of an experiment.

    >>> simulate(Experiment(cost="x^2", start=1, rate=0.25, steps=2, runs=1)).final
    array([[0.25]])
    """
    with second_core():
        return finish(simulating(experiment))
