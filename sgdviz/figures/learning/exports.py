"""A training's results as tables and as a script."""

from typing import TYPE_CHECKING

from sgdviz import exports
from sgdviz.figures.learning.report import TrainingReport
from sgdviz.jobs import Job
from sgdviz.learning.training import Training

if TYPE_CHECKING:
    import pandas as pd


def runs_table(report: TrainingReport) -> Job["pd.DataFrame"]:
    """One row for each run of every method."""
    import pandas as pd

    tables = []
    for name, columns in report.endings.items():
        tables.append(exports.frame({"method": name, **columns}))
        yield len(tables) / len(report.endings)
    return pd.concat(tables, ignore_index=True)


def shown_weights(report: TrainingReport) -> Job["pd.DataFrame"]:
    """The table "Weights" with all its digits. Its first heading names the run."""
    import pandas as pd

    assert report.weights is not None
    rows, columns, values = report.weights
    table = pd.DataFrame(values, columns=columns)
    table.insert(0, report.tables["Weights"].header[0], rows, allow_duplicates=True)
    yield 1
    return table


def script(training: Training) -> str:
    table = f", sgdviz.read_table({training.file!r})" * (training.data == "file")
    return (
        f"import sgdviz\n\ntraining = {exports.constructor(training)}\n"
        f"trained = sgdviz.train(training{table})\n"
        "print(trained.cost, trained.error_rate)\nprint(trained.weights.to_string())\n"
    )
