"""Tables to and from pandas, for the library. No page or command comes this way."""

import os
from typing import Any

import numpy as np
import pandas as pd

from sgdviz.common.errors import InputError
from sgdviz.tables.columns import TRUTH_WORDS, Column, Table
from sgdviz.tables.table import load_table


def _cells(column: Column) -> object:
    if not column.is_numeric:
        words = np.array([*column.words, None], object)
        return words[np.nan_to_num(column.values, nan=-1).astype(int)].tolist()
    if column.words:
        return pd.arrays.BooleanArray(column.values == 1, ~column.is_filled)
    return column.values


def frame_of(table: Table) -> pd.DataFrame:
    cells = {name: _cells(column) for name, column in table.columns.items()}
    frame = pd.DataFrame(cells, index=pd.Index(table.rows, name="row"))
    frame.attrs["notes"] = table.notes
    return frame


def _column(name: str, series: "pd.Series[Any]") -> Column:
    rows = series.index.to_numpy()
    if series.dtype.kind in "biuf":
        words = TRUTH_WORDS if series.dtype.kind == "b" else ()
        return Column(name, rows, series.to_numpy(float, na_value=np.nan), words)
    try:
        places, distinct = pd.factorize(series, sort=True)
    except TypeError:  # Cells such as lists have no order but that of their text.
        places, distinct = pd.factorize(series.map(str, na_action="ignore"), sort=True)
    values = np.where(places < 0, np.nan, places)
    return Column(name, rows, values, tuple(map(str, distinct.tolist())), is_numeric=False)


def table_of(frame: pd.DataFrame) -> Table:
    columns = {str(name): _column(str(name), series) for name, series in frame.items()}
    if len(columns) < frame.shape[1]:
        raise InputError("file", "Two columns of the table have the same name; rename one of them.")
    return Table(columns, tuple(frame.attrs.get("notes", ())))


def read_table(source: str | os.PathLike[str] | bytes) -> pd.DataFrame:
    """A text or xlsx file, from its path or its bytes. The index is the row in the file.

    A column becomes numbers only where it can be read in just one way. Otherwise it stays text,
    and `train` says why if it is needed. `attrs["notes"]` tells of a missing header and of summary
    rows that were left out.

    >>> read_table(b"Trial 4\\n\\nmass;kind\\n1,5;a\\nNA;b\\n")["mass"].tolist()
    [1.5, nan]
    """
    return frame_of(load_table(source))
