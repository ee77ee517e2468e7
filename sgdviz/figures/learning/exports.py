"""A training's results as tables and as a script."""

from typing import TYPE_CHECKING

import numpy as np

from sgdviz import exports
from sgdviz.jobs import Job
from sgdviz.learning.examples import Examples
from sgdviz.learning.train import learned
from sgdviz.learning.training import Training

if TYPE_CHECKING:
    import pandas as pd


def runs_table(training: Training, examples: Examples) -> Job["pd.DataFrame"]:
    trained = yield from learned(training, examples)
    errors = {} if trained.error_rates is None else {"error_rate": trained.error_rates}
    return exports.frame({"run": np.arange(training.runs), "cost": trained.costs, **errors})


def best_weights(training: Training, examples: Examples) -> Job["pd.DataFrame"]:
    return (yield from learned(training, examples)).weights.reset_index(names="")


def script(training: Training) -> str:
    table = f", sgdviz.read_table({training.file!r})" * (training.data == "file")
    return (
        f"import sgdviz\n\ntraining = {exports.constructor(training)}\n"
        f"trained = sgdviz.train(training{table})\n"
        "print(trained.cost, trained.error_rate)\nprint(trained.weights.to_string())\n"
    )
