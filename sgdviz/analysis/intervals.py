"""How sure a share is."""

import numpy as np
from numpy.typing import ArrayLike

from sgdviz.arrays import Floats

Z95 = 1.959963984540054


def wilson(count: ArrayLike, total: ArrayLike) -> tuple[Floats, Floats]:
    """The 95% Wilson interval, which stays sensible at 0% and 100%."""
    hits, runs = np.asarray(count, float), np.asarray(total, float)
    middle = (hits + Z95**2 / 2) / (runs + Z95**2)
    half = Z95 * np.sqrt(hits * (runs - hits) / runs + Z95**2 / 4) / (runs + Z95**2)
    return np.where(hits == 0, 0, middle - half), np.where(hits == runs, 1, middle + half)
