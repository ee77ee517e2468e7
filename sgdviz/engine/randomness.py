"""Random numbers for run k that depend on the seed and on k alone.

Runs are grouped in tiles of 1,024, each with a generator of its own that is read a row at a time.
So a run gets the same numbers whichever runs are computed beside it and however many rows are
drawn at once, which is what lets settings share noise and any run be replayed. The generator
cannot skip ahead, so one run costs it as much as a whole tile.
"""

import functools
import itertools
from collections.abc import Iterator
from enum import IntEnum
from statistics import NormalDist
from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats, Ints, aligned
from sgdviz.engine.ahead import ahead

TILE = 1024
#: A whole tile is drawn even for one run, so rows come a few at a time, which stay in the cache.
_ROWS_AT_ONCE = 64


class Purpose(IntEnum):
    """Each purpose has its own stream. The numbers are part of what a link means."""

    NOISE = 0
    START = 1
    EXAMPLES = 2


@functools.cache
def _normals_over_root_two() -> Floats:
    """The mean of each of 2¹⁶ equally likely slices of the normal distribution."""
    edges = np.array(list(map(NormalDist().inv_cdf, (np.arange(2**15, 2**16) / 2**16).tolist())))
    upper = -np.diff(np.exp(-edges * edges / 2), append=0)
    means = np.concatenate([-upper[::-1], upper])
    return np.asarray(means / means.std() / np.sqrt(2), np.float32)


def _as_slice(indices: Ints) -> slice | Ints:
    """Slices copy several times faster than index arrays."""
    if np.all(np.diff(indices) == 1):
        return slice(int(indices[0]), int(indices[-1]) + 1)
    return indices


class Stream:
    """Rows of random numbers, with a column for each of `runs`."""

    def __init__(self, seed: int, purpose: int, runs: Ints) -> None:
        self.width = len(runs)
        self._tiles = []
        for tile in np.flatnonzero(np.bincount(runs // TILE)):  # `unique` imports numpy.ma.
            columns = np.flatnonzero(runs // TILE == tile)
            generator = np.random.SFC64([seed, purpose, int(tile)])
            self._tiles.append((generator, _as_slice(columns), _as_slice(runs[columns] % TILE)))

    def _fill(self, rows: Ints, word: type[np.unsignedinteger[Any]] = np.uint32) -> Ints:
        """Write the next rows of random words."""
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            part = rows[first : first + _ROWS_AT_ONCE]
            count = len(part) * TILE * word().nbytes // 8
            for generator, columns, members in self._tiles:
                raw = generator.random_raw(count).view(word)
                part[:, columns] = raw.reshape(-1, TILE)[:, members]
        return rows

    def uniform(self, rows: int) -> Floats:
        """Between 0 and 1."""
        return (self._fill(np.empty((rows, self.width), np.uint32)) + 0.5) * 2.0**-32

    def integers(self, rows: int, below: int) -> Ints:
        drawn = (self._fill(np.empty((rows, self.width), np.uint32)) * np.int64(below)) >> 32
        # In a browser indices have 32 bits, and `bincount` refuses wider ones.
        return drawn.astype(np.intp, copy=False)

    def normals(self, pairs: int, size: int) -> Iterator[Floats]:
        """Blocks of standard normals, as (2·pairs, size, run). Each block overwrites the last.

        Several times as fast as `Generator.standard_normal`. Two 16-bit words pick a and b from
        a table of normals. Then (a + b)/√2 and (a − b)/√2 are independent normals too, and far
        finer: each takes billions of values, out to 6.2σ.
        """
        block = aligned((pairs, 2, size, self.width), np.float32)
        for drawn in ahead(self._from_the_table(block.shape)):
            np.add(drawn[:, 0], drawn[:, 1], block[:, 0])
            np.subtract(drawn[:, 0], drawn[:, 1], block[:, 1])
            yield block.reshape(2 * pairs, size, self.width)

    def _from_the_table(self, shape: tuple[int, ...]) -> Iterator[Floats]:
        """Two buffers take turns, so that one can be used while the other is filled."""
        table = _normals_over_root_two()
        picks = np.empty(shape, np.intp).reshape(-1, self.width)
        for drawn in itertools.cycle(aligned((2, *shape), np.float32)):
            table.take(self._fill(picks, np.uint16), None, drawn.reshape(picks.shape), "wrap")
            yield drawn
