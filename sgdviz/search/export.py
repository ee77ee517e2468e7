"""A search as tables and as a script."""

from typing import TYPE_CHECKING

from sgdviz.experiment import Experiment
from sgdviz.exports import constructor
from sgdviz.jobs import Job
from sgdviz.search.find import finding
from sgdviz.search.options import Search

if TYPE_CHECKING:
    import pandas as pd


def table(kind: str, experiment: Experiment, search: Search) -> Job["pd.DataFrame"]:
    """The "minima" or the "path"."""
    found = yield from finding(experiment, search)
    return found.minima if kind == "minima" else found.path


def script(experiment: Experiment, search: Search) -> str:
    is_aimed = search.applies("angle") and experiment.dimensions == 2
    options = f"{search.method!r}, budget={search.budget}" + f", angle={search.angle!r}" * is_aimed
    return (
        f"import sgdviz\n\nexperiment = {constructor(experiment)}\n"
        f"found = sgdviz.find_minima(experiment, {options})\n"
        "print(found.message)\nprint(found.minima.to_string())\n"
    )
