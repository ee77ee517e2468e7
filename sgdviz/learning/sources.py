"""The examples that a training names. Tables are imported late, as pandas is slow to load."""

import functools
from importlib import resources
from typing import TYPE_CHECKING

from sgdviz.common.errors import InputError, quoted
from sgdviz.learning.datasets import made
from sgdviz.learning.examples import Examples
from sgdviz.learning.settings import Training

if TYPE_CHECKING:
    import pandas as pd

_UNSEEN_ROWS = 4000


@functools.cache
def penguins() -> "pd.DataFrame":
    from sgdviz.tables.table import read_table

    return read_table((resources.files("sgdviz.learning") / "penguins.csv").read_bytes())


def examples_of(training: Training, table: "pd.DataFrame | None" = None) -> Examples:
    if table is not None and training.data != "file":
        raise InputError(
            "data", f"data must be 'file' to learn from a table, not '{training.data}'."
        )
    if not training.uses_table:
        return made(training.data, training.rows, training.dimensions, training.sample)
    if table is None and training.data == "file":
        which = f"the file {quoted(training.file)}" if training.file else "a table"
        raise InputError("file", f"This experiment needs {which}, which a link does not hold.")
    from sgdviz.learning.columns import chosen_examples

    return chosen_examples(penguins() if table is None else table, training)


def unseen_examples(training: Training) -> Examples:
    """A large sample from the same generator, which stands in for the expectation."""
    return made(training.data, _UNSEEN_ROWS, training.dimensions, training.sample + 2**32)
