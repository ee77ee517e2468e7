"""The runs of one experiment, or of named variants, as tables."""

from collections.abc import Callable, Mapping

import numpy as np

from sgdviz.common.arrays import Columns
from sgdviz.common.jobs import Job
from sgdviz.common.wording import letter
from sgdviz.interface.exports import Files, csv_file, stacked
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.history import keeping_history
from sgdviz.simulation.outcomes import MISSES
from sgdviz.simulation.results import Result
from sgdviz.simulation.runs import replay

#: The paths file holds every step of this many runs, or of fewer if it would pass the rows.
PATH_RUNS = 100
PATH_ROWS = 250_000


def _letters(result: Result) -> np.ndarray:
    """For each outcome: its minimum's letter, or nothing."""
    return np.array([*map(letter, range(len(result.at_minima))), *[""] * len(MISSES)])


def _outcomes(result: Result) -> Job[Columns]:
    yield 1
    return {"minimum": _letters(result), **result.outcome_columns}


def final_positions(result: Result) -> Job[Columns]:
    """One row a run."""
    kinds = np.array(["minimum"] * len(result.at_minima) + list(MISSES))
    yield 1
    return {
        "run": np.arange(len(result.final)),
        **dict(zip("xy", result.final.T, strict=False)),
        "cost": result.landscape.cost.value(result.final.T),
        "kind": kinds[result.outcome],
        "minimum": _letters(result)[result.outcome],
        "is_global": result.succeeded,
        "settled": result.settled,
    }


def _first_paths(result: Result) -> Job[Columns]:
    """One row for each step of the first runs, with the minimum that the run ends in."""
    experiment = result.experiment
    steps = np.arange(experiment.steps + 1)
    runs = np.arange(min(experiment.runs, PATH_RUNS, max(PATH_ROWS // len(steps), 1)))
    positions = (yield from replay(experiment, runs, steps)).transpose(1, 2, 0)
    return {
        "run": np.repeat(runs, len(steps)),
        "step": np.tile(steps, len(runs)),
        **{name: along.ravel() for name, along in zip("xy", positions, strict=False)},
        "minimum": np.repeat(_letters(result)[result.outcome[runs]], len(steps)),
    }


def _of_each(
    table: Callable[[Result], Job[Columns]], experiments: Mapping[str, Experiment]
) -> Job[Columns]:
    tables = []
    for number, (name, experiment) in enumerate(experiments.items(), 1):
        columns = yield from table((yield from keeping_history(experiment)).result)
        if len(experiments) == 1:
            return columns
        rows = len(columns["minimum"])
        tables.append(
            {"variant": np.full(rows, number), "name": np.full(rows, name, object), **columns}
        )
    return stacked(tables)


def run_files(experiments: Mapping[str, Experiment]) -> Files:
    """With several experiments, each row gives the number and the name of its own."""
    return {
        "Outcomes (CSV)": csv_file("outcomes", _of_each, _outcomes, experiments),
        "Final positions (CSV)": csv_file("final", _of_each, final_positions, experiments),
        "Paths (CSV)": csv_file("paths", _of_each, _first_paths, experiments),
    }
