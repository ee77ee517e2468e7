"""Surveys a cost in a view once, and keeps the last few surveys."""

import functools

from sgdviz.formulas.cost import Cost
from sgdviz.landscapes.landscape import Landscape
from sgdviz.landscapes.line import Line
from sgdviz.landscapes.view import View


@functools.lru_cache(maxsize=32)
def survey(cost: Cost, bounds: tuple[float, ...]) -> Landscape:
    if cost.dimensions == 1:
        return Line(cost, View(bounds))
    # Imported late: its part of SciPy would add a third to the start-up of every 1-D command.
    from sgdviz.landscapes.plane import Plane

    return Plane(cost, View(bounds))
