"""How the runs' error falls with the step, beside what theory says of it."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.intervals import Z95
from sgdviz.common.jobs import Job, portion, remembered
from sgdviz.engine.recording import Recorder, record
from sgdviz.settings.base import Settings, setting
from sgdviz.settings.knobs import Choice
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.results import Result, simulating
from sgdviz.simulation.runs import DIVERGED_BEYOND, LandscapeProblem, without_diverged
from sgdviz.theory.convergence.quadratic import Law, as_bowl, late_law, second_moments
from sgdviz.theory.convergence.uniqueness import lone_minimum

MEASURES = {"distance": "Distance, E‖w − w*‖²", "gradient": "Gradient, E‖∇C‖²"}
_FRAMES = 110
_PARTICLES = 300
_EDGE_STEPS = 2000


class Convergence(Settings):
    """The Convergence page's own options. With no single minimum, the error is the gradient."""

    prefix: ClassVar[str] = "page."

    measure: str = setting(Choice("Error", "distance", MEASURES))


@dataclass(frozen=True, eq=False)
class Decay:
    result: Result
    #: Whether the error is ‖w − w*‖²; if not, it is ‖∇C‖².
    is_distance: bool
    #: From 0, then evenly spaced in log t. The next four arrays have an entry for each.
    steps: Ints
    #: Over all runs, so infinite once one has diverged; and half the width of its 95% interval.
    mean: Floats
    margin: Floats
    #: Over the first several thousand runs.
    median: Floats
    #: What the mean should be, on a quadratic cost under plain SGD.
    exact: Floats | None
    law: Law | None
    #: The first runs, as (step, dimension, run).
    particles: Floats

    @property
    def is_falling(self) -> bool:
        """Whether the error is still on its way down at the end, or has all but vanished."""
        curve, steps = self.mean if self.exact is None else self.exact, self.steps
        # Averages of several frames, so that a few runs' jitter does not decide.
        earlier = curve[steps <= steps[-1] / 4][-8:].mean()
        late = curve[steps > steps[-1] / 2].mean()
        return bool(late < 0.95 * earlier or late <= 1e-12 * curve[0])


@remembered
def decaying(experiment: Experiment, options: Convergence) -> Job[Decay]:
    landscape, total = experiment.landscape, experiment.runs
    minimum = lone_minimum(landscape)
    target = minimum if options.measure == "distance" else None
    steps = np.union1d([0], np.rint(np.geomspace(1, experiment.steps, _FRAMES)).astype(int))
    # Errors are summed as differences from the median, which keeps a narrow spread's digits.
    sums, median = np.zeros((2, len(steps))), np.empty(len(steps))
    particles = np.empty((len(steps), experiment.dimensions, min(total, _PARTICLES)))

    @contextlib.contextmanager
    def watch(runs: Ints) -> Iterator[list[Recorder]]:
        recorder = Recorder(steps)
        yield [recorder]
        positions = without_diverged(recorder.positions, landscape.view)
        points = np.moveaxis(positions, 1, 0)
        miss = landscape.cost.gradient(points) if target is None else points - target[..., None]
        errors = np.square(miss).sum(axis=0)
        errors[np.isnan(errors + points.sum(axis=0))] = np.inf
        if runs[0] == 0:
            median[...] = np.quantile(errors, 0.5, axis=1, method="lower")
            particles[...] = positions[..., :_PARTICLES]
        errors -= np.nan_to_num(median, posinf=0)[:, None]
        sums[...] += errors.sum(axis=1), np.square(errors).sum(axis=1)

    result = yield from portion(simulating(experiment, watch), 0, 0.95)
    shift, squares = sums / total
    mean = np.nan_to_num(median, posinf=0) + shift
    margin = Z95 * np.sqrt(np.maximum(squares - shift**2, 0) / max(total - 1, 1))

    exact = law = None
    bowl = None if minimum is None or not experiment.is_plain_sgd else as_bowl(experiment, minimum)
    if bowl:
        moments = yield from portion(second_moments(experiment, bowl, steps), 0.95, 1)
        weights = bowl.curvatures**2 if target is None else np.ones_like(bowl.curvatures)
        exact, law = moments @ weights, late_law(experiment, bowl, weights, steps, moments)
    return Decay(result, target is not None, steps, mean, margin, median, exact, law, particles)


def point_of_no_return(experiment: Experiment, side: int) -> Job[float]:
    """In 1-D without noise, the start beyond which every run diverges, as far as the view's edge.

    `side` is −1 for left of the lowest minimum and 1 for right. NaN where there is no such start.
    """
    landscape, rates = experiment.landscape, experiment.rates()[:_EDGE_STEPS]
    safe, lost = float(landscape.minima[0, 0]), experiment.view[1 if side > 0 else 0]
    for attempt in range(3):
        tried, last = np.linspace(lost, safe, 257), Recorder(np.array([len(rates)]))
        quiet = [None] * len(rates)
        problem = LandscapeProblem(experiment.replace(sampling="total"), np.arange(len(tried)))
        loop = experiment.descent(tried[None].copy(), problem, rates, quiet)
        yield from record(loop, len(rates), [last])
        first_safe = int(landscape.view.contains(last.positions[0], DIVERGED_BEYOND).argmax())
        if not first_safe or (not attempt and first_safe == len(tried) - 1):
            return np.nan
        lost, safe = tried[first_safe - 1 : first_safe + 1].tolist()
    return safe
