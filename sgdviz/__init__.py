"""See how stochastic gradient descent behaves: thousands of runs, and where they end."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sgdviz.analysis.prediction import predict as predict
    from sgdviz.analysis.simulation import Result as Result
    from sgdviz.analysis.simulation import simulate as simulate
    from sgdviz.analysis.sweeps import sweep as sweep
    from sgdviz.errors import InputError as InputError
    from sgdviz.experiment import Experiment as Experiment
    from sgdviz.figures.plot import plot as plot
    from sgdviz.learning.table import read_table as read_table
    from sgdviz.learning.train import train as train
    from sgdviz.learning.training import Training as Training
    from sgdviz.lessons.reports import report as report
    from sgdviz.search.find import find_minima as find_minima

# Each name is imported when it is first used, so that a command loads only what it needs.
_HOMES = {
    "Experiment": "experiment",
    "InputError": "errors",
    "Result": "analysis.simulation",
    "Training": "learning.training",
    "find_minima": "search.find",
    "plot": "figures.plot",
    "predict": "analysis.prediction",
    "read_table": "learning.table",
    "report": "lessons.reports",
    "simulate": "analysis.simulation",
    "sweep": "analysis.sweeps",
    "train": "learning.train",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sgdviz' has no attribute {name!r}")
    return getattr(importlib.import_module(f"sgdviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
