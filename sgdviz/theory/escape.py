"""How long runs take to leave a well at steady temperatures, and what Kramers' law says."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job, portion, remembered
from sgdviz.common.wording import number
from sgdviz.engine.first_order import sgd
from sgdviz.engine.loop import Descent
from sgdviz.engine.noise import amplitude_for, injected_noise, normals
from sgdviz.engine.recording import Recorder, record, spaced_steps
from sgdviz.landscapes.landscape import Landscape
from sgdviz.simulation import outcomes
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.history import FRAMES, PARTICLES
from sgdviz.simulation.runs import LandscapeProblem, chunks

#: ΔC/T for each temperature. Run k is held at number k mod 6 of them.
RATIOS = np.linspace(1.5, 5, 6)
_FEWEST_ESCAPES = 5
_LOOK_EVERY = 4


@dataclass(frozen=True, eq=False)
class Well:
    minimum: int
    #: The ways out, as (dimension, pass), from the lowest up: maxima on a line, else saddles.
    passes: Floats
    #: Each pass's height above the minimum, and its escapes per unit of ε·t at infinite heat.
    barriers: Floats
    attempts: Floats

    @property
    def temperatures(self) -> Floats:
        return np.asarray(self.barriers[0] / RATIOS)

    def kramers(self, temperatures: Floats, rate: float) -> Floats:
        """The mean steps to escape, through all passes together."""
        flows = self.attempts @ np.exp(-self.barriers[:, None] / temperatures)
        return np.asarray(1 / (rate * flows))


@dataclass(frozen=True, eq=False)
class Escapes:
    well: Well
    steps: Ints
    #: The first runs, as (frame, dimension, run); NaN once they have escaped.
    particles: Floats
    #: The share still in the well, as (frame, temperature).
    waiting: Floats
    #: For each temperature: the mean steps to escape (NaN if too few did), and how many did.
    means: Floats
    counts: Ints
    #: Runs that left the well by blowing up, which is no escape.
    diverged: int


def _home(experiment: Experiment) -> int:
    """The well that holds the start; else the shallowest."""
    landscape = experiment.landscape
    if not landscape.depths.size:
        raise InputError("view", "The view holds no well to escape from; choose another landscape.")
    if experiment.start == "random":
        return len(landscape.depths) - 1
    home = outcomes.classify(landscape, np.array(experiment.start)[:, None])[0]
    return min(int(home), len(landscape.depths) - 1)


def _passes_from(landscape: Landscape, minimum: int) -> Floats:
    found = landscape.critical_points
    passes = found.maxima if landscape.dimensions == 1 else found.saddles
    hessians = np.nan_to_num(np.moveaxis(landscape.cost.quadratic(passes)[2], -1, 0))
    downhill = np.linalg.eigh(hessians)[1][..., 0].T
    nudge = 1e-4 * downhill / landscape.view.length(downhill)
    one, other = (landscape.basin(passes + way * nudge) == minimum for way in (-1, 1))
    return np.asarray(passes[:, one != other])


def well_of(experiment: Experiment) -> Well:
    """Raises `InputError` where Kramers' law has nothing to say."""
    landscape, minimum = experiment.landscape, _home(experiment)
    passes = _passes_from(landscape, minimum)
    if not passes.size:
        message = "The view holds no pass out of the start's well; choose a landscape with a ridge."
        raise InputError("view", message)
    barriers = landscape.cost.value(passes) - landscape.depths[minimum]
    order = np.argsort(barriers)
    passes, barriers = passes[:, order], barriers[order]
    bends = landscape.eigenvalues(np.hstack([landscape.minima[:, [minimum]], passes]))
    reaches = landscape.view.length(passes - landscape.minima[:, [minimum]]).min()
    typical = barriers[0] / (reaches * landscape.view.width.max()) ** 2
    if not (np.abs(bends) > 1e-3 * typical).all():
        message = "Kramers' law needs a rounded well and pass, with no kink; move the start."
        raise InputError("start", message)
    if not experiment.rate:
        raise InputError("rate", "No run moves, as the rate is 0; raise the rate.")
    if experiment.rate * bends[0, -1] >= 2:
        message = (
            f"Runs would diverge from this well, not escape: its stability limit is a rate of "
            f"{number(2 / bends[0, -1])}, so lower the rate."
        )
        raise InputError("rate", message)
    widths = np.sqrt(bends[0].prod() / -bends[1:].prod(axis=1))
    return Well(minimum, passes, barriers, -bends[1:, 0] * widths / (2 * np.pi))


def _arrivals(landscape: Landscape, well: Well) -> Floats:
    """For each outcome, the cost below which a run has left; on a pass it may turn back."""
    floor, barrier = landscape.depths[well.minimum], well.barriers[0]
    drops = np.abs(floor + barrier - landscape.depths)
    arrivals = np.full(outcomes.outcome_count(landscape), floor)
    arrivals[: len(drops)] = np.maximum(landscape.depths + drops / 4, floor - barrier)
    arrivals[well.minimum] = -np.inf
    arrivals[outcomes.miss(landscape, "diverged")] = np.inf
    return arrivals


def _escaping(
    experiment: Experiment, well: Well, runs: Ints, times: Floats, exits: Ints
) -> Iterator[Floats]:
    """The loop for these runs. It notes the step at which each first escapes, and to where."""
    landscape = experiment.landscape
    loudness = amplitude_for(well.temperatures, experiment.rate)[runs % len(RATIOS)]
    noises = injected_noise(
        lambda t: np.broadcast_to(loudness, (len(t), 1, len(runs))),
        normals(experiment.seed, runs, landscape.dimensions),
    )
    w = np.repeat(landscape.minima[:, [well.minimum]], len(runs), axis=1)
    problem = LandscapeProblem(experiment.replace(sampling="total"), runs)
    rates, arrivals = np.full(experiment.steps, experiment.rate), _arrivals(landscape, well)
    for t, points in enumerate(Descent(w, problem, sgd, rates, noises)):
        if t % _LOOK_EVERY == 0 or t == experiment.steps:
            waiting = np.flatnonzero(times[runs] > t)
            here = points[:, waiting]
            costs = np.nan_to_num(landscape.cost.value(here), nan=-np.inf)
            places = outcomes.classify_roughly(landscape, here)
            gone = costs < arrivals[places]
            times[runs[waiting[gone]]], exits[runs[waiting[gone]]] = t, places[gone]
        yield points


def _mean_time(times: Floats, steps: int) -> float:
    """Runs that still wait go on at the pace seen after the first tenth, when none yet arrives."""
    late = times[times > steps / 10]
    waits, left = np.minimum(times, steps), int(np.isinf(times).sum())
    if len(times) - left < _FEWEST_ESCAPES or 0 < left == len(late):
        return np.nan
    pace = (np.minimum(late, steps) - steps / 10).sum() / max(len(late) - left, 1)
    return float((waits.sum() + left * pace) / len(times))


@remembered
def timing_escapes(experiment: Experiment) -> Job[Escapes]:
    """Plain SGD at the experiment's first rate, from the bottom of its start's well."""
    well, steps = well_of(experiment), spaced_steps(experiment.steps, FRAMES)
    times, recorder = np.full(experiment.runs, np.inf), Recorder(steps, PARTICLES)
    exits = np.full(experiment.runs, well.minimum)
    for runs in chunks(experiment):
        loop = _escaping(experiment, well, runs, times, exits)
        running = record(loop, experiment.steps, [] if runs[0] else [recorder])
        yield from portion(running, runs[0] / len(times), (runs[-1] + 1) / len(times))
    gone = times[: recorder.positions.shape[-1]] <= steps[:, None, None]
    groups = [np.sort(times[level :: len(RATIOS)]) for level in range(len(RATIOS))]
    left = [np.searchsorted(group, steps, "right") / np.float64(len(group)) for group in groups]
    return Escapes(
        well,
        steps,
        np.where(gone, np.nan, recorder.positions),
        1 - np.stack(left, axis=1),
        np.array([_mean_time(group, experiment.steps) for group in groups]),
        np.array([np.isfinite(group).sum() for group in groups]),
        int((exits == outcomes.miss(experiment.landscape, "diverged")).sum()),
    )
