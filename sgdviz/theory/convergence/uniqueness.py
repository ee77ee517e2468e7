"""Whether a cost has one minimum: in the view, on that minimum's own floor, and beyond the view."""

import functools

import numpy as np

from sgdviz.common.arrays import Floats, compass
from sgdviz.landscapes.landscape import Landscape
from sgdviz.landscapes.survey import survey

#: The views that are surveyed beyond the user's, as multiples of its width.
WIDER = (4, 32, 512)
#: Nearer than this, in widths of a view, two points are one minimum.
_APART = 3e-3


def lone_minimum(landscape: Landscape) -> Floats | None:
    """w* as a column, if the view has a minimum, it is a single point, and no other is found."""
    is_alone = landscape.depths.size and other_minimum(landscape) is None
    return landscape.minima if is_alone else None


@functools.lru_cache(maxsize=8)
@np.errstate(all="ignore")
def other_minimum(landscape: Landscape) -> Floats | None:
    """A minimum besides the view's lowest, or another point on the floor of that one."""
    if len(landscape.depths) > 1:
        return landscape.minima[:, 1]
    view, size = landscape.view, landscape.dimensions
    pushed = landscape.minima + 0.01 * view.width * compass(size)
    rests = landscape.resting_place(pushed, np.zeros(2 * size, int))
    away = view.length(rests - landscape.minima)
    if away.max() > _APART:
        return rests[:, away.argmax()]
    for times in WIDER:
        found = survey(landscape.cost, view.widened((times - 1) / 2).bounds).minima
        away = view.length(found - landscape.minima)
        if (others := np.flatnonzero(away > _APART * times)).size:
            return found[:, others[away[others].argmin()]]
    return None
