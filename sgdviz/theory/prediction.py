"""Where runs will be, worked out from their density instead of by sampling.

The density is computed on ever finer grids, and an answer is given only once two of them agree.
"""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from sgdviz.common.arrays import Floats, Ints, compass, frame
from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job, TimeSlice, finish, portion, remembered
from sgdviz.engine.recording import spaced_steps
from sgdviz.landscapes.landscape import Landscape
from sgdviz.simulation import outcomes
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.history import BINS, FRAMES
from sgdviz.theory.density import Density
from sgdviz.theory.lattice import Cloud, scattered

if TYPE_CHECKING:
    import pandas as pd

MOST_STEPS = 100_000
#: Cells along each side of the grids to try, by dimension.
_CELLS = {1: (320, 640, 1280, 2560, 5120, 10240, 20480), 2: (64, 96, 160, 224, 324)}
#: How far the grid may extend beyond the view, in its widths.
_REACHES = (0.5, 0.7, 1, 2, 5)
#: Two grids agree when no share differs by more than this: at the end, and on the way.
_AGREE_AT_END, _AGREE_ON_THE_WAY = 0.002, 0.01
_LUCKY_AFTER = 0.015
_MOST_DOUBT = 0.001
#: In points moved. A step itself costs as much as moving `_STEP_WORK` of them.
_MOST_WORK, _STEP_WORK = 8e8, 2000
_CLASSIFIED_AT_ONCE = 1024


@dataclass(frozen=True, eq=False, repr=False)
class Prediction:
    experiment: Experiment
    #: The step that each frame shows: the same as a history's.
    steps: Ints
    #: The chance of each outcome, as (frame, outcome).
    shares: Floats
    #: The chance of each of `BINS` parts of the view, as (frame, bin); in one dimension only.
    spread: Floats

    @functools.cached_property
    def outcomes(self) -> "pd.DataFrame":
        """A row for each minimum in the view, then for other, outside and diverged."""
        columns = outcomes.describe_outcomes(self.experiment.landscape)
        return frame(columns | {"share": self.shares[-1]})

    @property
    def success(self) -> float:
        """The chance of ending in the basin of a global minimum."""
        return float(self.shares[-1, np.flatnonzero(self.experiment.landscape.is_global)].sum())

    def __repr__(self) -> str:
        return f"<Prediction: {self.success:.1%} in a global basin>"


def _obstacle(experiment: Experiment) -> InputError | None:
    if not experiment.is_plain_sgd:
        return InputError(
            "optimizer",
            f"There is no prediction for {experiment.method_name}, as it is worked out for steps "
            "of −ε·H alone; set the optimiser to plain SGD.",
        )
    if experiment.is_sampled:
        return InputError(
            "sampling",
            "There is no prediction for the noise of sampled examples, which is not Gaussian; "
            "take the gradient from the full batch.",
        )
    if experiment.steps > MOST_STEPS:
        return InputError("steps", f"A prediction is limited to {MOST_STEPS:,} steps; take fewer.")
    return None


def _widest_cell(landscape: Landscape) -> float:
    """Two grids that both miss a well would agree, so cells must fit inside the deepest wells."""
    size = landscape.dimensions
    widest = float(landscape.view.width.min()) / (BINS if size == 1 else 20)
    distances = (widest / 1.3 ** np.arange(40))[::-1]
    ways = compass(size)[:, :, None, None]
    probes = landscape.minima[:, None, :8, None] + ways * distances
    walls = np.nan_to_num((landscape.cost.gradient(probes) * ways).sum(axis=0))
    # A wall ends where its slope has fallen well below the steepest so far.
    steepest = np.maximum.accumulate(walls, axis=-1)
    matters = steepest * distances > 1e-6 * landscape.relief
    matters &= steepest > walls[..., :1]  # A cusp is steepest at its tip, and has no width.
    ended = (matters & (walls < 0.5 * steepest)).any(axis=(0, 1))
    return float(distances[ended.argmax()] / 2 if ended.any() else widest)


def _spread(landscape: Landscape, cloud: Cloud, grain: float) -> Floats:
    """A point stands for a cell, so it is shared between the two bins that the cell may touch."""
    view = landscape.view
    width = min(grain * BINS / view.width[0, 0], 1) + 1e-12
    left = np.fmin(np.fmax(view.to_unit(cloud.points)[0] * BINS - (width - 1e-12) / 2, -2), BINS)
    first = np.floor(left)
    kept = cloud.masses * np.minimum((first + 1 - left) / width, 1)
    bins = first.astype(np.intp) + 2
    passed_on = np.bincount(bins + 1, cloud.masses - kept, BINS + 4)
    spread = np.bincount(bins, kept, BINS + 4) + passed_on
    return spread[2:-2].astype(float)


def _shares(landscape: Landscape, density: Density, grain: float, exactly: bool) -> Job[Floats]:
    cloud = density.cloud.only(density.cloud.masses > 1e-10)
    if grain:
        cloud = scattered(cloud, 2**14 if exactly else 2**8 * 4**landscape.dimensions, grain)
    points = np.hstack([cloud.points, density.off_grid.points])
    masses = np.append(cloud.masses, density.off_grid.masses)
    if exactly:
        ends = np.empty(len(masses), int)
        at_once = _CLASSIFIED_AT_ONCE * (64 if landscape.dimensions == 1 else 1)
        for first in range(0, len(ends), at_once):
            part = slice(first, first + at_once)
            ends[part] = outcomes.classify(landscape, points[:, part])
            yield 1.0
    else:
        ends = outcomes.classify_roughly(landscape, points)
    shares = np.bincount(ends, masses, outcomes.outcome_count(landscape)).astype(float)
    shares[outcomes.miss(landscape, "outside")] += density.slipped
    shares[outcomes.miss(landscape, "diverged")] += density.off_grid.diverged
    return shares.clip(max=1)


def _evolving(
    experiment: Experiment, density: Density, work: float, cell: float
) -> Job[Prediction | None]:
    """One grid's prediction; None if it needs more `work` or a wider `cell`, or loses the mass."""
    landscape, steps = experiment.landscape, spaced_steps(experiment.steps, FRAMES)
    shares = np.zeros((len(steps), outcomes.outcome_count(landscape)))
    spread = np.zeros((len(steps), BINS))
    turn = TimeSlice()
    for row, step in enumerate(steps.tolist()):
        for t in range(steps[row - 1] if row else 0, step):
            density.step(t)
            density.work += _STEP_WORK
            if density.work >= work or density.coarsest > cell:
                return None
            if turn.is_over():
                yield t / experiment.steps
                turn = TimeSlice()
        if density.off_grid.doubt > _MOST_DOUBT:
            return None
        exactly = step == experiment.steps or (step == 0 and experiment.start != "random")
        done = step / experiment.steps
        counting = _shares(landscape, density, density.grain, exactly)
        shares[row] = yield from portion(counting, done, done)
        if experiment.dimensions == 1:
            spread[row] = _spread(landscape, density.cloud, density.grain)
    return Prediction(experiment, steps, shares, spread)


def _gaps(tries: list[Prediction]) -> Floats:
    """The largest change in a share between the last three grids, as (change, frame)."""
    shares = [prediction.shares for prediction in tries[-3:]]
    return np.asarray(np.abs(np.diff(shares, axis=0)).max(axis=2))


def _have_converged(gaps: Floats) -> bool:
    """The last two agree, and not by luck straight after a wide disagreement."""
    if not len(gaps) or gaps[0, -1] > _LUCKY_AFTER:
        return False
    return bool(gaps[-1, -1] <= _AGREE_AT_END and gaps[-1].max() <= _AGREE_ON_THE_WAY)


def _is_sharp(prediction: Prediction, density: Density) -> Job[bool]:
    """Whether the last shares stand a blur of one more cell; mass heaped at a border does not."""
    if not density.grain:
        return True
    landscape = prediction.experiment.landscape
    blurred = yield from _shares(landscape, density, 2 * density.grain, True)
    return bool(np.abs(blurred - prediction.shares[-1]).max() <= 2 * _AGREE_AT_END)


@remembered
def _attempting(experiment: Experiment) -> Job[Prediction | InputError]:
    """A refusal is a result too, as it can take longer to reach than an answer."""
    grids, reaches = list(_CELLS[experiment.dimensions]), list(_REACHES)
    widest, work, done = _widest_cell(experiment.landscape), _MOST_WORK, 0.0
    tries: list[Prediction] = []
    while grids and work > 0:
        density = Density(experiment, grids[0], reaches[0], probing=len(grids) % 2 == 1)
        # A grid is of use only if it resolves the wells, or can check a next one that does.
        cell = widest * (grids[1] / grids[0] if len(grids) > 1 else 1)
        evolving = _evolving(experiment, density, work, cell)
        fine = yield from portion(evolving, done, (1 + 2 * done) / 3)
        work, done = work - density.work, (1 + 2 * done) / 3
        if density.off_grid.doubt > _MOST_DOUBT:
            if len(reaches) == 1:
                return InputError(
                    "view",
                    "There is no prediction, as too many runs go far beyond the view and might "
                    "come back; widen the view, or lower the noise or the rate.",
                )
            reaches.pop(0)
            continue
        if density.coarsest > cell:
            grids.pop(0)
            continue
        if not fine:
            break
        tries.append(fine)
        gaps = _gaps(tries)
        agreed = density.coarsest <= widest and _have_converged(gaps)
        if agreed and (yield from portion(_is_sharp(fine, density), done, done)):
            return fine
        grids.pop(0)
        # The finest grids cost the most, so none is begun that could not give an answer.
        if len(grids) == 1 and len(gaps) and gaps[-1, -1] > _LUCKY_AFTER:
            break
        if grids and work < 1.5 * density.work:
            work = 0
    if work <= 0:
        return InputError(
            "steps",
            "There is no prediction, as a grid fine enough to trust would take too long; "
            "take fewer steps, or narrow the view.",
        )
    return InputError(
        "beta",
        "There is no prediction, as the result turns on detail finer than the finest grid, such as "
        "very faint noise or a very narrow well; try more noise or a narrower view.",
    )


def predicting(experiment: Experiment) -> Job[Prediction]:
    """`predict` as a job. Its result is remembered, whatever the seed and the number of runs."""
    result = _obstacle(experiment) or (yield from _attempting(experiment.replace(runs=1, seed=0)))
    if isinstance(result, InputError):
        raise InputError(result.field, result.message)
    return Prediction(experiment, result.steps, result.shares, result.spread)


def predict(experiment: Experiment) -> Prediction:
    """The chance of each outcome, without sampling. Raises `InputError` where it cannot be sure.

    >>> predict(Experiment(cost="(x^2 - 1)^2", start=0, beta=1)).outcomes.share.round(2).tolist()
    [0.5, 0.5, 0.0, 0.0, 0.0]
    """
    return finish(predicting(experiment))
