"""The error function, which NumPy lacks."""

import functools
import math

import numpy as np

from sgdviz.common.arrays import Floats

_SPACING = 2.0**-12
#: From here on, erf rounds to 1.
_LAST = 6


@functools.cache
def _taylor_terms() -> Floats:
    """A cubic for each entry of the table, highest power first, in units of the spacing."""
    x = np.arange(_LAST / _SPACING + 1) * _SPACING
    slope = 2 / math.sqrt(math.pi) * np.exp(-x * x)
    cubic = slope * (2 * x * x - 1) / 3 * _SPACING**3
    square = -slope * x * _SPACING**2
    return np.array([cubic, square, slope * _SPACING, list(map(math.erf, x.tolist()))])


def erf(x: Floats, out: Floats | None = None) -> Floats:
    """From the nearest entry in a table, and a Taylor step for the small rest. Good to 1e-15."""
    place = np.minimum(np.abs(x), _LAST) / _SPACING
    nearest = np.rint(np.fmax(place, 0))  # A NaN gets entry 0, and lives on in the rest.
    entry, rest = nearest.astype(np.intp), place - nearest
    highest, *lower = _taylor_terms()
    total = highest.take(entry)
    for term in lower:
        total *= rest
        total += term.take(entry)
    signed: Floats = np.copysign(total, x, out)
    return signed
