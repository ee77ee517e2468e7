"""Times rivals in turns, so that a slow spell of the machine hits them alike."""

import itertools
import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

_SEEDS = itertools.count(1000)


class Row(NamedTuple):
    """One line of the closing table."""

    work: str
    against: str
    target: str
    measured: str
    met: bool


def medians(*rivals: Callable[[int], object], repeats: int = 5) -> list[float]:
    """Each rival's median seconds, after one warm-up. Every call gets a seed never used before."""
    seconds: list[list[float]] = [[] for _ in rivals]
    for _ in range(repeats + 1):
        for rival, times in zip(rivals, seconds, strict=True):
            started = time.perf_counter()
            rival(next(_SEEDS))
            times.append(time.perf_counter() - started)
    return [statistics.median(times[1:]) for times in seconds]


def ratio_row(work: str, against: str, ratio: float, target: float) -> Row:
    return Row(work, against, f"{target:g}×", f"{ratio:.1f}×", ratio >= target)
