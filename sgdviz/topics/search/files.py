"""A search as tables and as a script."""

from sgdviz.common.arrays import Columns
from sgdviz.common.jobs import Job
from sgdviz.common.wording import letter
from sgdviz.interface.exports import Files, csv_file, experiment_script, script_file
from sgdviz.search.find import finding
from sgdviz.search.options import Search
from sgdviz.simulation.experiment import Experiment
from sgdviz.topics.search.race import race_times
from sgdviz.topics.search.tables import numbers_given


def _minima(experiment: Experiment, search: Search) -> Job[Columns]:
    """With the walk's number for each, and its letter where the analytic route lists it."""
    found = yield from finding(experiment, search)
    given = numbers_given(found, experiment.landscape).tolist()
    letters = {number: letter(minimum) for minimum, number in enumerate(given)}
    numbers = range(1, len(found.walk.minima) + 1)
    named = [letters.get(number, "") for number in numbers]
    return {"number": numbers, "minimum": named, **found.minima_columns}


def _walk(experiment: Experiment, search: Search) -> Job[Columns]:
    return (yield from finding(experiment, search)).path_columns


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
