"""How fast runs close in: the excess cost C − C*, and the work until it stays small."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from sgdviz.common.arrays import Columns, Floats, Ints
from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job, portion, remembered
from sgdviz.engine.loop import Descent
from sgdviz.engine.recording import record, spaced_steps
from sgdviz.landscapes.landscape import Landscape
from sgdviz.settings.base import Settings, setting
from sgdviz.settings.knobs import Choice, Number
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.runs import chunks, loop

TOLERANCE = 1e-6
#: A curve has every step up to so many, and then ever fewer.
_POINTS = 1001
_QUANTILES = (0.1, 0.5, 0.9)


class SpeedOptions(Settings):
    """How a page measures speed."""

    quiet: ClassVar[tuple[str, ...]] = ("tolerance", "against")

    tolerance: float = setting(
        Number("Tolerance", TOLERANCE, 1e-30, 1e12, help="The excess cost that counts as arrived.")
    )
    against: str = setting(
        Choice(
            "Count",
            "steps",
            {"steps": "Steps", "evaluations": "Evaluations"},
            "An evaluation is the cost or the gradient of one example. A Hessian counts as one "
            "for each variable.",
        )
    )

    @property
    def of_speed(self) -> "SpeedOptions":
        """Without a page's other options."""
        return SpeedOptions(tolerance=self.tolerance, against=self.against)


def least_cost(landscape: Landscape) -> float:
    """C*."""
    if not landscape.is_global.any():
        message = "The view holds no global minimum to measure the cost from; try another view."
        raise InputError("view", message)
    return float(landscape.depths[0])


def excess_cost(landscape: Landscape, costs: Floats) -> Floats:
    """C − C*. It is infinite for a run that diverged, or fell to a lower cost beyond the view."""
    least = least_cost(landscape)
    excess = costs - least
    excess[~(excess >= -landscape.tolerance(np.array(least)))] = np.inf
    excess[excess < 0] = 0
    return excess


class Stopwatch:
    """Looks at every step of a descent, for when each run's excess cost last was too high."""

    #: At the step that was last given.
    excess: Floats

    def __init__(self, descent: Descent, landscape: Landscape, tolerance: float) -> None:
        self._descent, self._landscape, self._tolerance = descent, landscape, tolerance
        #: For each run: the step and the work from which it has stayed within the tolerance.
        self.steps, self.evaluations = np.full((2, *descent.w.shape[1:]), np.nan)

    def __iter__(self) -> Iterator[Floats]:
        """The positions, as the descent gives them."""
        was_within = np.zeros(self.steps.shape, bool)
        cost_at = self._landscape.cost.value_program.keeping_buffers()
        for t, w in enumerate(self._descent):
            self.excess = excess_cost(self._landscape, cost_at(w)[0])
            is_within = self.excess <= self._tolerance
            if (changed := is_within != was_within).any():
                self.steps[changed] = np.where(is_within[changed], t, np.nan)
                work = self._descent.now.evaluations[changed]
                self.evaluations[changed] = np.where(is_within[changed], work, np.nan)
            was_within = is_within
            yield w


def median(values: Floats) -> Floats:
    """Along the last axis, where NaN is "never". It is NaN unless half of the runs have a value."""
    return np.asarray(np.sort(values, axis=-1)[..., (values.shape[-1] - 1) // 2])


@dataclass(frozen=True, eq=False)
class Speed:
    tolerance: float
    #: The steps of the curves, and the mean work until each.
    steps: Ints
    evaluations: Floats
    #: Of C − C*: over all runs, and as (10%, 50%, 90%) over the first several thousand.
    mean: Floats
    quantiles: Floats
    #: For each run, from when it stays within the tolerance; NaN if it does not.
    steps_to: Floats
    evaluations_to: Floats
    #: Each run's C − C* at the last step.
    final: Floats

    def work(self, against: str) -> Floats:
        return self.evaluations if against == "evaluations" else self.steps * 1.0

    def arrival(self, against: str) -> float:
        """The median run's work to the tolerance; NaN if under half of the runs get there."""
        return float(median(self.evaluations_to if against == "evaluations" else self.steps_to))

    @property
    def facts(self) -> dict[str, float]:
        """Never is infinite here, so that a lesson can compare it."""
        units = ("steps", "evaluations")
        arrivals = {f"{unit}_to": self.arrival(unit) for unit in units}
        never = {name: np.inf for name, work in arrivals.items() if np.isnan(work)}
        return arrivals | never | {"excess": float(self.mean[-1])}

    @property
    def floor(self) -> float | None:
        """The mean excess cost over the last half of the steps, if it has stopped falling."""
        last = self.steps[-1]
        late = self.mean[2 * self.steps >= last]
        if len(late) < 6 or not np.isfinite(late).all():
            return None
        earlier, later = (half.mean() for half in np.array_split(late, 2))
        # A slow crawl changes as little, but it falls at every step.
        is_level = abs(earlier - later) <= 0.1 * later and (np.diff(late) >= 0).mean() > 0.25
        return float(late.mean()) if is_level else None

    @property
    def columns(self) -> Columns:
        low, middle, high = self.quantiles
        work = {"step": self.steps, "evaluations": self.evaluations}
        return work | {"mean": self.mean, "median": middle, "low": low, "high": high}


@remembered
def timing(experiment: Experiment, tolerance: float = TOLERANCE) -> Job[Speed]:
    total, steps = experiment.runs, spaced_steps(experiment.steps, _POINTS)
    # Runs that cannot differ are computed once.
    distinct = experiment if experiment.is_random else experiment.replace(runs=1)
    rows = {step: row for row, step in enumerate(steps.tolist())}
    sums, quantiles = np.zeros((2, len(steps))), np.empty((len(_QUANTILES), len(steps)))
    arrivals = np.empty((3, distinct.runs))

    def measuring(runs: Ints) -> Iterator[Floats]:
        descent = loop(distinct, runs)
        watch = Stopwatch(descent, experiment.landscape, tolerance)
        ranks = np.rint(np.array(_QUANTILES) * (len(runs) - 1)).astype(int)
        for t, w in enumerate(watch):
            if t in rows:
                excess = watch.excess
                sums[:, rows[t]] += descent.now.evaluations.sum(), excess.sum()
                if runs[0] == 0:
                    quantiles[:, rows[t]] = np.sort(excess)[ranks]
            yield w
        arrivals[:, runs] = watch.steps, watch.evaluations, watch.excess

    for runs in chunks(distinct):
        job = record(measuring(runs), experiment.steps, [])
        yield from portion(job, runs[0] / distinct.runs, (runs[-1] + 1) / distinct.runs)
    evaluations, mean = sums / distinct.runs
    by_run = np.repeat(arrivals, total // distinct.runs, axis=1)
    return Speed(tolerance, steps, evaluations, mean, quantiles, *by_run)
