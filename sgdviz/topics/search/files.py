"""A search as tables and as a script."""

from typing import TYPE_CHECKING

from sgdviz.common.jobs import Job
from sgdviz.common.wording import letter
from sgdviz.interface.exports import Files, csv_file, experiment_script, script_file
from sgdviz.search.find import finding
from sgdviz.search.options import Search
from sgdviz.simulation.experiment import Experiment
from sgdviz.topics.search.race import race_times
from sgdviz.topics.search.tables import numbers_given

if TYPE_CHECKING:
    import pandas as pd


def _minima(experiment: Experiment, search: Search) -> Job["pd.DataFrame"]:
    """With the walk's number for each, and its letter where the analytic route lists it."""
    found = yield from finding(experiment, search)
    given = numbers_given(found, experiment.landscape).tolist()
    letters = {number: letter(minimum) for minimum, number in enumerate(given)}
    table, numbers = found.minima.copy(), range(1, len(found.minima) + 1)
    table.insert(0, "number", numbers)
    table.insert(1, "minimum", [letters.get(number, "") for number in numbers])
    return table


def _walk(experiment: Experiment, search: Search) -> Job["pd.DataFrame"]:
    return (yield from finding(experiment, search)).path


def _script(experiment: Experiment, search: Search) -> str:
    options = f"{search.method!r}, budget={search.budget}"
    if search.applies("angle") and experiment.dimensions == 2:
        options += f", angle={search.angle!r}"
    walk = f"found = sgdviz.find_minima(experiment, {options})\nprint(found.minima.to_string())"
    return experiment_script("search", experiment, search, walk)


def files(experiment: Experiment, search: Search) -> Files:
    return {
        "Minima (CSV)": csv_file("minima", _minima, experiment, search),
        "Walk (CSV)": csv_file("walk", _walk, experiment, search),
        "Race (CSV)": csv_file("race", race_times, experiment, search),
        "Python script": script_file(_script, experiment, search),
    }
