"""Which cell of a map to recommend, if any does better than the user's own settings."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sgdviz.common.arrays import Ints
from sgdviz.common.causes import Fates
from sgdviz.common.intervals import Z95
from sgdviz.common.jobs import Job, portion, remembered
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.explain import fates_of
from sgdviz.simulation.sweeps import SHARING_KEYS, Scores, scoring
from sgdviz.simulation.tuning import STAGES, Grid, Tuning, grid_of, mapping, ranking

SHORTLIST = 5
#: Runs for the shortlist's second try, and for a figure to quote, in multiples of a cell's.
_RETRY_RUNS, _FINAL_RUNS = 4, 10


class Trial(NamedTuple):
    """Settings as they were run for a figure to quote, and their score."""

    experiment: Experiment
    score: np.void


class Advice(NamedTuple):
    #: The map's best cells and their scores on a second seed, from the best there down.
    shortlist: Ints
    retried: Scores
    #: The winner of that second try, and how it did on a third seed.
    cell: int
    trial: Trial


def work_of(experiment: Experiment, options: Tuning) -> float:
    """The updates that the whole page takes."""
    grid = grid_of(experiment, options)
    cells = math.prod(grid.shape)
    # Steps and batches grow along an axis, so no cell is heavier than the last.
    last = next(cell for cell in reversed(range(cells)) if not grid.refusal(cell))
    heaviest = grid.cell(last)
    # Cells share a loop, unless they differ in a setting that the loop is built round.
    loops = math.prod(len(side.values) for side in (grid.x, grid.y) if side.key not in SHARING_KEYS)
    mapped = heaviest.work_of(options.runs * cells, loops)
    retried = heaviest.work_of(options.runs * (SHORTLIST * _RETRY_RUNS + _FINAL_RUNS), 2)
    return mapped + retried + experiment.work_of(options.runs * _FINAL_RUNS)


def _afresh(experiment: Experiment, grid: Grid, turn: int, times: int) -> Experiment:
    seed = (grid.experiment.seed + turn) % 2**32
    return experiment.replace(seed=seed, runs=times * grid.experiment.runs)


def trying(experiment: Experiment, grid: Grid) -> Job[Trial]:
    """The one way in which the best cell and the user's own settings are both measured."""
    final = _afresh(experiment, grid, 2, _FINAL_RUNS)
    (score,) = yield from scoring([final], grid.tolerance)
    return Trial(final, score)


@remembered
def advising(grid: Grid) -> Job[Advice | None]:
    """The best of many noisy scores flatters its cell, so the figure quoted is a fresh one."""
    scores = yield from portion(mapping(grid, STAGES), 0, 0)
    shortlist = ranking(scores)[:SHORTLIST]
    shortlist = shortlist[scores["success"][shortlist] > 0]
    if not shortlist.size:
        return None
    again = [_afresh(grid.cell(cell), grid, 1, _RETRY_RUNS) for cell in shortlist.tolist()]
    retried = yield from portion(scoring(again), 0, 0.7)
    order = ranking(retried)
    winner = int(shortlist[order[0]])
    trial = yield from portion(trying(grid.cell(winner), grid), 0.7, 1)
    return Advice(shortlist[order], retried[order], winner, trial)


def beats(rival: Trial, own: Trial) -> bool:
    """Whether the rival is likelier by more than luck explains, or as likely and quicker."""
    theirs, yours = rival.score["success"], own.score["success"]
    if not theirs or theirs < yours:
        return False
    luck = Z95 * math.sqrt((theirs * (1 - theirs) + yours * (1 - yours)) / own.experiment.runs)
    their_steps, your_steps = (
        np.nan_to_num(trial.score["settling_steps"], nan=np.inf) for trial in (rival, own)
    )
    return bool(theirs - yours > luck or their_steps < your_steps)


def _lost(scores: Scores | np.void, runs: int) -> tuple[int, int]:
    """How many runs diverged, and how many left the view."""
    return round(np.sum(scores["diverged"]) * runs), round(np.sum(scores["outside"]) * runs)


def trial_fates(trial: Trial) -> Fates:
    return fates_of(trial.experiment, *_lost(trial.score, trial.experiment.runs))


def map_fates(grid: Grid, scores: Scores) -> Fates:
    """What became of all the map's runs. The cell that lost the most says why."""
    cells, runs = np.flatnonzero(~np.isnan(scores["success"])), grid.experiment.runs
    scores = scores[cells]
    worst = int(cells[np.lexsort((scores["outside"], scores["diverged"]))[-1]])
    fates = fates_of(grid.cell(worst), *_lost(scores, runs))
    return replace(
        fates,
        runs=runs * len(cells),
        stalled=not any(grid.cell(cell).rates().any() for cell in cells.tolist()),
        has_minimum=fates.has_minimum or bool((scores["success"] + scores["settled"]).any()),
    )
