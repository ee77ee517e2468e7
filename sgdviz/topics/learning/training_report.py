"""A report of the Learning or Networks page, which knows what was trained for it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sgdviz.common.arrays import Floats
from sgdviz.common.causes import Cause, cause_among
from sgdviz.common.wording import number
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import Table
from sgdviz.learning.model import Weights
from sgdviz.learning.replay import Watched
from sgdviz.learning.settings import Training
from sgdviz.learning.studies import Course
from sgdviz.learning.train import Trained
from sgdviz.topics.learning import words

#: By heading, with an entry for each run.
Columns = Mapping[str, NDArray[Any]]


@dataclass(frozen=True, kw_only=True, eq=False)
class TrainingReport(Report):
    #: By the name on screen, with the rates that were really used.
    trainings: Mapping[str, Training]
    #: How the runs of each training ended.
    endings: Mapping[str, Columns]
    #: The training and the run in the picture; the first training, where all are drawn.
    shown: str
    run: int = 0
    #: The numbers of the table "Weights", in a view that has one.
    weights: Weights | None = None

    def saying(self, more: str) -> Self:
        """With more at the end of its sentence, where no cause can crowd it out."""
        return replace(self, sentence=f"{self.sentence} {more}")


def how_it_ended(watched: Watched, who: str) -> str:
    """A sentence on a run that the visitor chose."""
    if np.isnan(watched.trained.costs[watched.run]):
        return f"Shown is {who}, which diverged."
    return f"Shown is {who}, which {words.ending(watched.trained, watched.run)}."


def measured(value: float) -> str:
    """Only divergence leaves a run with no cost or size."""
    return number(value, otherwise="diverged")


def common_cause(courses: Mapping[str, Course]) -> Cause | None:
    return cause_among({name: course.trained.fates for name, course in courses.items()})


def median_heading(quantity: str, counted: int, runs: int) -> str:
    """Curves follow only the first runs, and a table of their ends must say so."""
    heading = f"Median {quantity}"
    return heading if counted == runs else f"{heading} (first {counted} runs)"


def endings_of(trained: Trained, **of_first_runs: Floats) -> Columns:
    """What the page measured on the first runs alone is left empty for the others."""
    runs = trained.training.runs
    columns: dict[str, NDArray[Any]] = {"run": np.arange(runs), "cost": trained.costs}
    if trained.error_rates is not None:
        columns["error_rate"] = trained.error_rates
    columns["diverged"] = np.isnan(trained.costs)
    for heading, values in of_first_runs.items():
        columns[heading] = np.pad(values, (0, runs - len(values)), constant_values=np.nan)
    return columns


def weights_of(watched: Watched) -> Weights:
    return watched.trained.model.described(watched.trained.final[watched.run])


def weights_table(watched: Watched, title: str) -> Table:
    """`title` heads the first column, and says whose weights these are."""
    table = words.weights_table(watched.trained, watched.run)
    return table._replace(header=[title, *table.header[1:]])
