"""A table as named columns. It needs no pandas, which a browser does not have."""

import functools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sgdviz.common.arrays import Flags, Floats
from sgdviz.tables.packed import Texts

#: The words of a column of truth values, which count as 0 and 1.
TRUTH_WORDS = ("False", "True")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    #: What a message calls each row: its number in the file.
    rows: NDArray[Any]
    #: NaN where a cell is empty. In a column of words, each cell's place in `words`.
    values: Floats
    words: Texts | tuple[str, ...] = ()
    is_numeric: bool = True

    def __len__(self) -> int:
        return len(self.values)

    def only(self, kept: Flags | slice) -> "Column":
        return replace(self, rows=self.rows[kept], values=self.values[kept])

    @property
    def is_filled(self) -> Flags:
        return ~np.isnan(self.values)

    def filled(self) -> "Column":
        return self.only(self.is_filled)

    @functools.cached_property
    def distinct(self) -> Floats:
        """The different values, in order."""
        return np.unique(self.values[self.is_filled])

    def written(self, values: Floats) -> Iterator[str]:
        """Some of the column's values as text. An empty cell is an empty text."""
        spell = (lambda place: self.words[int(place)]) if self.words else str
        return ("" if math.isnan(value) else spell(value) for value in map(float, values))


@dataclass(frozen=True, eq=False)
class Table:
    columns: Mapping[str, Column]
    #: What the reader guessed or left out.
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    @property
    def names(self) -> list[str]:
        return list(self.columns)

    @property
    def rows(self) -> NDArray[Any]:
        return next((column.rows for column in self.columns.values()), np.empty(0))

    def only(self, kept: Flags | slice) -> "Table":
        return replace(self, columns={name: self[name].only(kept) for name in self.columns})
