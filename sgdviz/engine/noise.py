"""Injected noise: c(t) · N(t), drawn a block of steps at a time."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.jobs import MEMORY_BYTES, current_memory
from sgdviz.engine.randomness import Purpose, Stream

#: An experiment with no more normal numbers than this may have them kept, in half the memory.
MOST_KEPT = MEMORY_BYTES // 8
_ASKED_ONCE = object()
_BLOCK_NUMBERS = 2**20  # Enough to hide the cost of calling each tile's generator.
_STEPS_AHEAD = 256
_SILENT = 1e-30  # Quieter noise is none: smaller numbers would leave float32's normal range.


def temperature(rate: ArrayLike, variance: ArrayLike, momentum: float = 0) -> Floats:
    """T = ε·c²/(2(1 − μ)), for noise of variance c² in the gradient."""
    return np.asarray(np.multiply(rate, variance) / (2 * (1 - momentum)))


def amplitude_for(temperature: ArrayLike, rate: float, momentum: float = 0) -> Floats:
    """The c that gives this temperature."""
    return np.asarray(np.sqrt(2 * (1 - momentum) * np.asarray(temperature) / rate))


def normals(seed: int, runs: Ints, weights: int) -> Iterator[Floats]:
    """N(t) as (weight, run), for t = 0, 1, 2, … Copy what you keep."""
    pairs = 2 ** int(np.log2(np.clip(_BLOCK_NUMBERS / (2 * weights * len(runs)), 1, 32)))
    blocks = Stream(seed, Purpose.NOISE, runs).normals(pairs, weights)
    return itertools.chain.from_iterable(blocks)


def kept_normals(seed: int, runs: Ints, weights: int, steps: int) -> Iterator[Floats]:
    """The same, for so many steps. Those asked for twice are kept, as a slider will ask again."""
    memory, key = current_memory(), (kept_normals, seed, runs.tobytes(), weights, steps)
    kept = memory.get(key)
    if kept is _ASKED_ONCE:
        kept = np.fromiter(normals(seed, runs, weights), (np.float32, (weights, len(runs))), steps)
    memory.put(key, _ASKED_ONCE if kept is None else kept)
    yield from normals(seed, runs, weights) if kept is None else kept


def injected_noise(
    amplitude: Callable[[Floats], Floats], normals: Iterator[Floats]
) -> Iterator[Floats | None]:
    """Yield the noise for t = 0, 1, 2, …, and None once it has died away.

    `amplitude` maps steps to c(t), which must never rise. It returns (step,), or (step, weight, 1)
    for a schedule per weight, or (step, 1, cell, 1) for cells that share their runs' noise.
    """
    for first in itertools.count(0, _STEPS_AHEAD):
        amplitudes = amplitude(np.arange(first, first + _STEPS_AHEAD, dtype=float))
        amplitudes = np.where(amplitudes < _SILENT, 0, amplitudes).astype(np.float32)
        if not amplitudes.any():
            break
        for t, normal in zip(range(_STEPS_AHEAD), normals, strict=False):
            # With `...` even a single amplitude is an array, by which NumPy multiplies faster.
            yield amplitudes[t, ...] * (normal[:, None] if amplitudes.ndim == 4 else normal)
    yield from itertools.repeat(None)
