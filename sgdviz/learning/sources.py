"""The examples that a training names."""

import functools
from importlib import resources
from typing import TYPE_CHECKING

from sgdviz.common.errors import InputError, quoted
from sgdviz.learning.columns import chosen_examples
from sgdviz.learning.datasets import made
from sgdviz.learning.examples import Examples
from sgdviz.learning.settings import Training
from sgdviz.tables.columns import Table
from sgdviz.tables.table import load_table

if TYPE_CHECKING:
    import pandas as pd

_UNSEEN_ROWS = 4000


@functools.cache
def penguins() -> Table:
    return load_table((resources.files("sgdviz.learning") / "penguins.csv").read_bytes())


def examples_of(training: Training, table: "Table | pd.DataFrame | None" = None) -> Examples:
    if table is not None and training.data != "file":
        raise InputError(
            "data", f"data must be 'file' to learn from a table, not '{training.data}'."
        )
    if not training.uses_table:
        return made(training.data, training.rows, training.dimensions, training.sample)
    if table is None and training.data == "file":
        which = f"the file {quoted(training.file)}" if training.file else "a table"
        raise InputError("file", f"This experiment needs {which}, which a link does not hold.")
    if table is not None and not isinstance(table, Table):
        from sgdviz.tables.frames import table_of  # Late, as only the library has pandas.

        table = table_of(table)
    return chosen_examples(penguins() if table is None else table, training)


def unseen_examples(training: Training) -> Examples:
    """A large sample from the same generator, which stands in for the expectation."""
    return made(training.data, _UNSEEN_ROWS, training.dimensions, training.sample + 2**32)
