"""Where each run ended.

An outcome is a row of the table: the landscape's minima in their order, then the three `MISSES`.
"""

from typing import Any

import numpy as np

from sgdviz.common.arrays import Flags, Floats, Ints
from sgdviz.common.jobs import Job, finish
from sgdviz.landscapes.landscape import NO_BASIN, Landscape
from sgdviz.simulation.runs import DIVERGED_BEYOND

MISSES = ("other", "outside", "diverged")
#: A run has settled when this many last steps stay this near its minimum, in widths of the view.
SETTLED_STEPS = 10
SETTLED_WITHIN = 1e-3


def outcome_count(landscape: Landscape) -> int:
    return len(landscape.depths) + len(MISSES)


def miss(landscape: Landscape, kind: str) -> int:
    """The outcome number of one of the `MISSES`."""
    return len(landscape.depths) + MISSES.index(kind)


def classifying(landscape: Landscape, points: Floats) -> Job[Ints]:
    """The outcome of each of (dimension, run)."""
    view = landscape.view
    alive = view.contains(points, DIVERGED_BEYOND) & np.isfinite(landscape.cost.value(points))
    outcomes = np.where(alive, miss(landscape, "outside"), miss(landscape, "diverged"))
    inside = alive & view.contains(points)
    basins = yield from landscape.draining(points[:, inside])
    outcomes[inside] = np.where(basins == NO_BASIN, miss(landscape, "other"), basins)
    return outcomes


def classify(landscape: Landscape, points: Floats) -> Ints:
    """For a few points."""
    return finish(classifying(landscape, points))


def classify_roughly(landscape: Landscape, points: Floats) -> Ints:
    """Outcomes of (…, dimension, run) read off the basin map: quick, and good to one cell."""
    view = landscape.view
    outcomes: Ints = landscape.basin_map.take(view.nearest_node(points, landscape.map_size))
    outcomes[outcomes == NO_BASIN] = miss(landscape, "other")
    if not (inside := view.contains(points)).all():
        outcomes[~inside] = miss(landscape, "outside")
        outcomes[~view.contains(points, DIVERGED_BEYOND)] = miss(landscape, "diverged")
    return outcomes


def final_steps(steps: int) -> Ints:
    """Those at which a run must be at its minimum to have settled."""
    return np.arange(max(steps + 1 - SETTLED_STEPS, 0), steps + 1)


def have_settled(landscape: Landscape, last_steps: Floats, outcomes: Ints) -> Job[Flags]:
    """Whether each run's (step, dimension, run) positions all lie at its minimum."""
    settled = np.zeros(len(outcomes), bool)
    homed = np.flatnonzero(outcomes < len(landscape.depths))
    if homed.size:
        recent = last_steps.take(homed, axis=-1)
        homes = yield from landscape.resting(recent[-1], outcomes[homed])
        settled[homed] = landscape.view.length(recent - homes).max(axis=0) <= SETTLED_WITHIN
    return settled


def describe_outcomes(landscape: Landscape) -> dict[str, Any]:
    """The columns that say what each outcome is: kind, x, y, cost and is_global."""
    count, blanks = len(landscape.depths), np.full(len(MISSES), np.nan)
    y = landscape.minima[1] if landscape.dimensions == 2 else np.full(count, np.nan)
    return {
        "kind": ["minimum"] * count + list(MISSES),
        "x": np.append(landscape.minima[0], blanks),
        "y": np.append(y, blanks),
        "cost": np.append(landscape.depths, blanks),
        "is_global": np.append(landscape.is_global, [False] * len(MISSES)),
    }
