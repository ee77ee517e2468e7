"""Surveys a cost in a view once, and keeps the last few surveys."""

import threading

from cachetools import LRUCache

from sgdviz.common.jobs import Job, finish
from sgdviz.formulas.cost import Cost
from sgdviz.landscapes.landscape import Landscape
from sgdviz.landscapes.line import Line
from sgdviz.landscapes.plane import Plane
from sgdviz.landscapes.view import View

_KEPT: LRUCache[tuple[Cost, tuple[float, ...]], Landscape] = LRUCache(32)
_LOCK = threading.Lock()


def surveying(cost: Cost, bounds: tuple[float, ...]) -> Job[Landscape]:
    with _LOCK:
        if kept := _KEPT.get((cost, bounds)):
            return kept
    landscape = (Line if cost.dimensions == 1 else Plane)(cost, View(bounds))
    yield from landscape.surveying()
    with _LOCK:
        return _KEPT.setdefault((cost, bounds), landscape)


def survey(cost: Cost, bounds: tuple[float, ...]) -> Landscape:
    return finish(surveying(cost, bounds))
