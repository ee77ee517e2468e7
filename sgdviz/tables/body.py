"""The rows of a file that are taken for data."""

import itertools
from collections.abc import Collection, Iterator

import numpy as np

from sgdviz.common.arrays import Flags, Ints
from sgdviz.tables.packed import Rows


class Body:
    """Rows go by their numbers in the file, which count from 1."""

    def __init__(self, rows: Rows, is_data: Flags) -> None:
        self._rows, self._is_data = rows, is_data

    def __len__(self) -> int:
        return int(self._is_data.sum())

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        return itertools.compress(enumerate(self._rows, 1), self._is_data)

    @property
    def numbers(self) -> Ints:
        return np.flatnonzero(self._is_data) + 1

    def follows_gap(self, number: int) -> bool:
        return number > 1 and not any(self._rows[number - 2])

    def last(self, count: int) -> list[tuple[int, list[str]]]:
        """From the bottom up."""
        return [(number, self._rows[number - 1]) for number in self.numbers[::-1][:count].tolist()]

    def remove(self, numbers: Collection[int]) -> None:
        self._is_data[np.fromiter(numbers, int) - 1] = False
