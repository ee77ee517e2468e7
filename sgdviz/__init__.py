"""See how stochastic gradient descent behaves: thousands of runs, and where they end."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sgdviz.common.errors import InputError as InputError
    from sgdviz.hosts.notebook.player import player as player
    from sgdviz.learning.settings import Training as Training
    from sgdviz.learning.train import train as train
    from sgdviz.search.find import find_minima as find_minima
    from sgdviz.simulation.experiment import Experiment as Experiment
    from sgdviz.simulation.results import Result as Result
    from sgdviz.simulation.results import simulate as simulate
    from sgdviz.simulation.sweeps import sweep as sweep
    from sgdviz.tables.frames import read_table as read_table
    from sgdviz.theory.prediction import predict as predict
    from sgdviz.topics.compare.library import compare as compare
    from sgdviz.topics.plot import plot as plot
    from sgdviz.topics.reports import report as report

# Each name is imported when it is first used, so that a command loads only what it needs.
_HOMES = {
    "Experiment": "simulation.experiment",
    "InputError": "common.errors",
    "Result": "simulation.results",
    "Training": "learning.settings",
    "compare": "topics.compare.library",
    "find_minima": "search.find",
    "player": "hosts.notebook.player",
    "plot": "topics.plot",
    "predict": "theory.prediction",
    "read_table": "tables.frames",
    "report": "topics.reports",
    "simulate": "simulation.results",
    "sweep": "simulation.sweeps",
    "train": "learning.train",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sgdviz' has no attribute {name!r}")
    return getattr(importlib.import_module(f"sgdviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
