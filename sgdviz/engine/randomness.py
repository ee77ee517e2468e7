"""Random numbers for run k that depend on the seed and on k alone.

Runs are grouped in tiles of 1,024, each with a generator of its own that is read a row at a time.
So a run gets the same numbers whichever runs are computed beside it and however many rows are
drawn at once, which is what lets settings share noise and any run be replayed.
"""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from sgdviz.arrays import Floats, Ints, aligned

TILE = 1024
_GOLDEN = np.uint32(2654435769)  # 2³² divided by the golden ratio.


class Purpose(IntEnum):
    """Each purpose has its own stream. The numbers are part of what a link means."""

    NOISE = 0
    START = 1
    EXAMPLES = 2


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
        for tile in np.unique(runs // TILE):
            columns = np.flatnonzero(runs // TILE == tile)
            generator = np.random.SFC64([seed, purpose, int(tile)])
            self._tiles.append((generator, _as_slice(columns), _as_slice(runs[columns] % TILE)))

    def _fill(self, bits: NDArray[np.uint32]) -> NDArray[np.uint32]:
        """Write the next rows of 32 random bits."""
        for generator, columns, members in self._tiles:
            raw = generator.random_raw(len(bits) * TILE // 2).view(np.uint32)
            bits[:, columns] = raw.reshape(-1, TILE)[:, members]
        return bits

    def uniform(self, rows: int) -> Floats:
        """Between 0 and 1."""
        return (self._fill(np.empty((rows, self.width), np.uint32)) + 0.5) * 2.0**-32

    def integers(self, rows: int, below: int) -> Ints:
        return (self._fill(np.empty((rows, self.width), np.uint32)) * np.int64(below)) >> 32

    def normals(self, pairs: int, size: int) -> Iterator[Floats]:
        """Blocks of standard normals, as (2·pairs, size, run). Each block overwrites the last.

        This is Box–Muller in float32, five times as fast as `Generator.standard_normal`. One
        32-bit number gives both the radius and, times the golden ratio, the angle: it picks one
        of 2³² points that cover the plane as evenly as a sunflower's seeds, out to 6.7σ.
        """
        bits = np.empty((pairs * size, self.width), np.uint32)
        radius, angle = aligned((2, pairs, size, self.width), np.float32)
        block = aligned((pairs, 2, size, self.width), np.float32)
        while True:
            radius[...] = self._fill(bits).reshape(radius.shape)
            radius *= np.float32(2.0**-32)
            radius += np.float32(2.0**-33)
            np.log(radius, out=radius)
            radius *= np.float32(-2)
            np.sqrt(radius, out=radius)
            bits *= _GOLDEN
            angle[...] = bits.view(np.int32).reshape(angle.shape)
            angle *= np.float32(2 * np.pi * 2.0**-32)
            np.cos(angle, out=block[:, 0])
            np.sin(angle, out=block[:, 1])
            block *= radius[:, None]
            yield block.reshape(2 * pairs, size, self.width)
