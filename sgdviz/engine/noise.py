"""Injected noise: c(t) · N(t), drawn a block of steps at a time."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import DTypeLike

from sgdviz.arrays import Floats, Ints
from sgdviz.engine.randomness import Purpose, Stream

_BLOCK_NUMBERS = 2**18  # Small enough to stay in the processor's cache.
_STEPS_AHEAD = 256
_SILENT = 1e-30  # Quieter noise is none: smaller numbers would leave float32's normal range.


def injected_noise(
    amplitude: Callable[[Floats], Floats],
    seed: int,
    runs: Ints,
    weights: int,
    dtype: DTypeLike = np.float64,
) -> Iterator[Floats | None]:
    """Yield the noise for t = 0, 1, 2, …, and None once it has died away.

    `amplitude` maps steps to c(t), which must never rise. It returns (step,), or (step, weight, 1)
    for a schedule per weight, or (step, 1, cell, 1) for cells that share their runs' noise.
    """
    pairs = 2 ** int(np.log2(np.clip(_BLOCK_NUMBERS / (2 * weights * len(runs)), 1, 32)))
    blocks = Stream(seed, Purpose.NOISE, runs).normals(pairs, weights)
    normals = itertools.chain.from_iterable(blocks)
    for first in itertools.count(0, _STEPS_AHEAD):
        amplitudes = amplitude(np.arange(first, first + _STEPS_AHEAD, dtype=float))
        amplitudes = np.where(amplitudes < _SILENT, 0, amplitudes).astype(dtype)
        if not amplitudes.any():
            break
        for c, normal in zip(amplitudes, normals, strict=False):
            yield c * (normal[:, None] if amplitudes.ndim == 4 else normal)
    yield from itertools.repeat(None)
