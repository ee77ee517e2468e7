"""Bottou's Figure 2: the probability in small balls round a minimum, a slope and a hill."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sgdviz.common.arrays import Floats, Ints, compass
from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job, remembered
from sgdviz.engine.recording import Recorder, spaced_steps
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.history import FRAMES, PARTICLES
from sgdviz.simulation.results import Result, simulating

#: The ordinary point lies between these two.
MINIMUM, HILL = 0, 2


@dataclass(frozen=True, eq=False)
class Balls:
    """Round regions of the landscape, in which runs are counted."""

    #: As (dimension, ball). A landscape with no maximum or saddle has no `HILL`.
    centres: Floats
    radius: float
    names: tuple[str, ...]

    def hold(self, points: Floats) -> Ints:
        """The ball that each of (…, dimension, run) lies in, or the number of balls for none."""
        found = np.full(points[..., 0, :].shape, len(self.names), np.uint8)
        for ball, centre in enumerate(self.centres.T):
            found[np.square(points - centre[:, None]).sum(axis=-2) <= self.radius**2] = ball
        return found


@dataclass(frozen=True, eq=False)
class Flow:
    result: Result
    balls: Balls
    steps: Ints
    #: The first runs, as (frame, dimension, run).
    particles: Floats
    #: Qₜ, the share of all runs in each ball, as (frame, ball).
    shares: Floats


def _nearest(points: Floats, to: Floats) -> Floats:
    return np.asarray(points[:, [np.linalg.norm(points - to, axis=0).argmin()]])


def balls_of(experiment: Experiment) -> Balls:
    """Round the hill nearest the start, its nearest minimum, and the point halfway between."""
    landscape = experiment.landscape
    view, found = landscape.view, landscape.critical_points
    if not landscape.depths.size:
        raise InputError("view", "The view holds no minimum for runs to flow to; widen it.")
    hills, start = np.hstack([found.maxima, found.saddles]), view.from_unit(np.array(0.85))
    if experiment.start != "random":
        start = np.array(experiment.start)[:, None]
    elif found.maxima.size:
        hills, start = found.maxima, landscape.minima[:, :1]
    if landscape.dimensions == 1:
        hills = found.maxima
    top = _nearest(hills, start) if hills.size else start
    bottom = _nearest(landscape.minima, top)
    if not hills.size and view.length(top - bottom)[0] < 0.2:
        top = bottom + np.copysign(0.4 * view.width, view.middle - bottom)
    radius = min(float(np.linalg.norm(top - bottom)) / 4.5, float(view.width.min()) / 10)
    names: tuple[str, ...] = ("minimum", "ordinary point")
    if hills.size:
        names += ("maximum" if (found.maxima == top).all(axis=0).any() else "saddle",)
    return Balls(np.hstack([bottom, (bottom + top) / 2, top])[:, : len(names)], radius, names)


def drained(experiment: Experiment, balls: Balls, steps: Ints) -> Floats | None:
    """Qₜ at a rounded maximum from an even start: each step stretches lengths by 1 + ε·|C″|."""
    if balls.names[-1] != "maximum" or experiment.start != "random" or not experiment.is_plain_sgd:
        return None
    landscape, radius = experiment.landscape, balls.radius
    centre = balls.centres[:, [HILL]]
    bends = landscape.eigenvalues(centre)[0]
    rim = centre + radius * compass(len(bends))
    # The law holds while the ball sees only the hill's own curvature, and no noise brings runs in.
    outwards = -((rim - centre) * landscape.cost.gradient(rim)).sum() / (2 * radius**2)
    is_rounded = (bends < 0).all() and abs(outwards / bends.sum() + 1) < 0.15
    if experiment.beta or experiment.is_sampled or not is_rounded:
        return None
    volume = np.pi * radius**2 if len(bends) == 2 else 2 * radius
    stretches = np.log1p(-experiment.rates()[:, None] * bends).sum(axis=1)
    shrunk = np.exp(-np.append(0, np.cumsum(stretches)))[steps]
    return np.asarray(volume / landscape.view.width.prod() * shrunk)


@remembered
def flowing(experiment: Experiment) -> Job[Flow]:
    balls, steps = balls_of(experiment), spaced_steps(experiment.steps, FRAMES)
    counts, first = np.zeros((len(steps), len(balls.names))), Recorder(steps, PARTICLES)

    @contextlib.contextmanager
    def watch(runs: Ints) -> Iterator[list[Recorder]]:
        frames = Recorder(steps)
        yield [frames] if runs[0] else [frames, first]
        held = balls.hold(frames.positions)
        for ball in range(len(balls.names)):
            counts[:, ball] += (held == ball).sum(axis=1)

    result = yield from simulating(experiment, watch)
    return Flow(result, balls, steps, first.positions, counts / experiment.runs)
