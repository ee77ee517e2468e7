"""Follows a cost downhill round ever wider rings, to find valleys too narrow for any grid."""

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.formulas.cost import Cost
from sgdviz.landscapes.view import View
from sgdviz.theory.convergence.rounding import rounding_error

_DIRECTIONS, _VALLEYS, _ZOOMS = 128, 4, 16


def valley_floors(cost: Cost, view: View, radii: Floats) -> Floats:
    """The lowest few points of rings round a 2-D view, as (dimension, ring, valley).

    The radii are in widths of the view. A point is NaN where its cost is lost in rounding.
    """
    middle, width = view.middle[..., None, None], view.width[..., None, None]

    def on_rings(angles: Floats) -> Floats:
        """From (ring, valley, try)."""
        ways = np.stack([np.cos(angles), np.sin(angles)])
        return np.asarray(middle + width * radii[:, None, None] * ways)

    def heights(angles: Floats) -> Floats:
        return np.nan_to_num(cost.value(on_rings(angles)), nan=np.inf)

    gap = 2 * np.pi / _DIRECTIONS
    around = heights(gap * np.arange(_DIRECTIONS)[None, None])[:, 0]
    dips = (around <= np.roll(around, 1, axis=1)) & (around <= np.roll(around, -1, axis=1))
    angles = gap * np.argsort(np.where(dips, around, np.inf))[:, :_VALLEYS, None]
    for _ in range(_ZOOMS):
        tries = angles + gap * np.linspace(-1, 1, 17)
        angles = np.take_along_axis(tries, heights(tries).argmin(axis=-1, keepdims=True), axis=-1)
        gap /= 8
    points = on_rings(angles)[..., 0]
    return np.where(np.abs(cost.value(points)) > rounding_error(cost, points), points, np.nan)
