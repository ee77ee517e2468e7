"""See how stochastic gradient descent behaves: thousands of runs, and where they end."""

from sgdviz.analysis.simulation import Result, simulate
from sgdviz.errors import InputError
from sgdviz.experiment import Experiment
from sgdviz.figures.plot import plot

__all__ = ["Experiment", "InputError", "Result", "plot", "simulate"]
