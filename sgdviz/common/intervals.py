"""How sure a share is."""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from sgdviz.common.arrays import Flags, Floats

Z95 = 1.959963984540054


def wilson(count: ArrayLike, total: ArrayLike) -> tuple[Floats, Floats]:
    """The 95% Wilson interval, which stays sensible at 0% and 100%."""
    hits, runs = np.asarray(count, float), np.asarray(total, float)
    middle = (hits + Z95**2 / 2) / (runs + Z95**2)
    half = Z95 * np.sqrt(hits * (runs - hits) / runs + Z95**2 / 4) / (runs + Z95**2)
    return np.where(hits == 0, 0, middle - half), np.where(hits == runs, 1, middle + half)


def difference(first: Flags, second: Flags, tests: int = 1) -> tuple[float, float]:
    """How much larger the second share is, and the 95% margin for that, over so many tests.

    Run k has the same noise in both, so the runs are compared in pairs as far as both go.
    """
    moves = np.zeros(max(len(first), len(second)))
    for sign, hits in ((-1, first), (1, second)):
        moves[: len(hits)] += sign * (hits - hits.mean()) / len(hits)
    # One imagined pair that disagrees keeps the margin honest when few do (Agresti and Min).
    variance = moves @ moves + min(len(first), len(second)) ** -2.0
    margin = NormalDist().inv_cdf(1 - 0.025 / tests) * variance**0.5
    return float(second.mean() - first.mean()), float(margin)
