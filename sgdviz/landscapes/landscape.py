"""What is known of a cost inside a view: its critical points, and the basin of any point.

On a long formula all of it takes seconds, so it is found by jobs. Each has a plain twin, such as
`basin` for `draining`, for a few points or for what a job has already found.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sgdviz.common.arrays import Flags, Floats, Ints
from sgdviz.common.jobs import Job, finish
from sgdviz.common.wording import point
from sgdviz.formulas.cost import Cost
from sgdviz.formulas.expression import in_order
from sgdviz.landscapes.view import View, read_only

#: The basin of a point that drains to no listed minimum.
NO_BASIN = -1
#: A point is on a plateau, a maximum or a saddle, and in no basin, if its slope kept up across the
#: whole view would lose less than this part of its height above the minimum.
_LEVEL = 1e-6
#: Points × the formula's nodes in one turn: at most some tens of milliseconds.
_TURN = 2**20


class CriticalPoints(NamedTuple):
    """Positions, as (dimension, point). In 1-D a saddle is a level point of inflection."""

    minima: Floats
    maxima: Floats
    saddles: Floats


class Landscape(ABC):
    """The minima are numbered from the lowest up; `basin` answers with those numbers."""

    #: Nodes along each side of `basin_map`.
    map_size: int

    def __init__(self, cost: Cost, view: View) -> None:
        self.cost = cost
        self.view = view
        self.dimensions = cost.dimensions
        #: The numbers, variables and operations in the formula.
        self.length = len(in_order([cost.graph]))
        self._basin_map: Ints | None = None
        self._critical_points: CriticalPoints | None = None

    def surveying(self) -> Job[None]:
        """Finds the heights, and in a subclass the minima. All else needs this done."""
        nodes = self.view.grid(4097 if self.dimensions == 1 else 257)
        heights = yield from self._values(nodes)
        #: The cost on an even grid over the view, NaN where it is not finite.
        self.heights = np.where(np.isfinite(heights), heights, np.nan)
        known = self.heights[~np.isnan(self.heights)]
        self._lowest = float(known.min()) if known.size else np.inf
        # Not `np.quantile`, which imports numpy.ma and so delays the command.
        ranks = np.linspace(0, 1, known.size)
        low, typical = np.interp([0.01, 0.5], ranks, np.sort(known)) if known.size else (0, 0)
        #: How far a typical point lies above the low ones: the scale for "equal cost".
        self.relief = float(typical - low)
        if known.size and not self.relief:  # Most of the view is one level floor.
            self.relief = float(known.mean()) - self._lowest

    def __setattr__(self, name: str, value: object) -> None:
        """Every array that a landscape keeps is shared, so none may be written to."""
        super().__setattr__(name, read_only(value) if isinstance(value, np.ndarray) else value)

    def _parts(self, points: Floats, times: int = 1) -> list[Floats]:
        """(dimension, point) in parts, each a turn's work if it is evaluated so many `times`."""
        size = max(_TURN // (self.length * times), 1)
        return np.split(points, range(size, points.shape[1], size), axis=1)

    def _in_turns(
        self, measure: Callable[[Floats], NDArray[Any]], points: Floats, times: int = 1
    ) -> Job[NDArray[Any]]:
        """`measure(points)`, for one that answers for each point along its last axis."""
        found = []
        for part in self._parts(points.reshape(self.dimensions, -1), times):
            found.append(measure(part))
            yield 0
        return np.concatenate(found, axis=-1).reshape(found[0].shape[:-1] + points.shape[1:])

    def _values(self, points: Floats) -> Job[Floats]:
        return self._in_turns(self.cost.value, points)

    def _gradients(self, points: Floats) -> Job[Floats]:
        return self._in_turns(self.cost.gradient, points)

    def _list_minima(self, positions: Floats) -> Ints:
        """Set `minima` and their `depths`, and return the order that they were put in."""
        depths = self.cost.value(positions)
        order = np.argsort(depths)
        # Ties are listed from right to left, whichever rounding error made the lower.
        gaps = np.diff(depths[order], prepend=-np.inf) > self.tolerance(depths[order])
        across = np.round(self.view.to_unit(positions)[::-1, order], 6)
        order = order[np.lexsort((*-across, np.cumsum(gaps)))]
        self.minima: Floats = positions[:, order]
        self.depths: Floats = depths[order]
        lowest = min(self._lowest, self.depths.min(initial=np.inf))
        self.is_global: Flags = self.depths <= lowest + self.tolerance(self.depths)
        return order

    def place(self, minimum: int) -> str:
        """Where a minimum lies, for people to read."""
        return point(self.minima[:, minimum], self.view.width.min())

    def tolerance(self, values: Floats) -> Floats:
        """Costs closer than this count as equal."""
        return 1e-14 * np.abs(values) + min(1e-9 * self.relief, 1e-7 * max(1, abs(self._lowest)))

    def draining(self, points: Floats) -> Job[Ints]:
        """The minimum that each point drains to, or NO_BASIN."""
        basins = yield from self._flowing_home(points)
        if not self.depths.size:
            return basins
        depths = self.depths[basins]
        above = (yield from self._values(points)) - depths - 1000 * self.tolerance(depths)
        fall = (np.abs((yield from self._gradients(points))) * self.view.width).sum(axis=0)
        return np.where(fall < _LEVEL * above, NO_BASIN, basins)

    def basin(self, points: Floats) -> Ints:
        return finish(self.draining(points))

    @abstractmethod
    def _flowing_home(self, points: Floats) -> Job[Ints]:
        """The minimum that the gradient flow from each point reaches, or NO_BASIN."""

    @abstractmethod
    def resting(self, points: Floats, basins: Ints) -> Job[Floats]:
        """Where each point would come to rest: its minimum, or its own spot on a flat one."""

    def resting_place(self, points: Floats, basins: Ints) -> Floats:
        return finish(self.resting(points, basins))

    @abstractmethod
    def _searching(self) -> Job[CriticalPoints]: ...

    def finding_critical_points(self) -> Job[CriticalPoints]:
        if self._critical_points is None:
            self._critical_points = CriticalPoints(*map(read_only, (yield from self._searching())))
        return self._critical_points

    @property
    def critical_points(self) -> CriticalPoints:
        return finish(self.finding_critical_points())

    def mapping(self) -> Job[Ints]:
        """The basins of `view.grid(map_size)`, for pictures and for runs still under way."""
        if self._basin_map is None:
            nodes = self.view.grid(self.map_size)
            # Nudged, as a node exactly on a ridge would speak for a whole cell that is not on it.
            nudge = np.array([[1.3e-5], [0.7e-5]])[: self.dimensions] * self.view.width
            basins = yield from self.draining(nodes.reshape(self.dimensions, -1) + nudge)
            self._basin_map = basins.reshape(nodes.shape[1:]).astype(np.int16)
        return self._basin_map

    @property
    def basin_map(self) -> Ints:
        return finish(self.mapping())

    @np.errstate(all="ignore")
    def eigenvalues(self, points: Floats) -> Floats:
        """The Hessian's, as (point, dimension) from the smallest up; NaN at a kink."""
        hessians = np.moveaxis(self.cost.quadratic(points)[2], -1, 0)
        smooth = np.asarray(np.isfinite(hessians).all(axis=(1, 2)))
        for axis, nudge in enumerate(np.diag(self.view.width[:, 0])):
            near, far = (
                np.abs(self.cost.gradient(points + d) - self.cost.gradient(points - d)).max(axis=0)
                for d in (1e-7 * nudge[:, None], 1e-5 * nudge[:, None])
            )
            # A smooth gradient changes a hundred times less over a hundredth of the distance.
            smooth &= (near <= 0.03 * far) | (far <= 1e-9 * self.relief / nudge[axis])
        values = np.linalg.eigvalsh(np.where(smooth[:, None, None], hessians, 0))
        return np.where(smooth[:, None], values, np.nan)

    def curvatures(self, points: Floats) -> Floats:
        """The `eigenvalues` for people to read: along a flat valley, 0 and not rounding error."""
        values = self.eigenvalues(points)
        values[np.abs(values) < 1e-8 * np.abs(values).max(axis=1, keepdims=True)] = 0
        return values
