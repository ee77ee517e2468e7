"""What is known of a cost inside a view: its critical points, and the basin of any point."""

import functools
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from sgdviz.common.arrays import Flags, Floats, Ints
from sgdviz.common.wording import point
from sgdviz.formulas.cost import Cost
from sgdviz.landscapes.view import View, read_only

#: The basin of a point that drains to no listed minimum.
NO_BASIN = -1
#: A point is on a plateau, a maximum or a saddle, and in no basin, if its slope kept up across the
#: whole view would lose less than this part of its height above the minimum.
_LEVEL = 1e-6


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
        #: The cost on an even grid over the view, NaN where it is not finite.
        heights = cost.value(view.grid(4097 if self.dimensions == 1 else 257))
        self.heights = np.where(np.isfinite(heights), heights, np.nan)
        known = self.heights[~np.isnan(self.heights)]
        self._lowest = float(known.min()) if known.size else np.inf
        typical = float(np.median(known)) if known.size else 0.0
        #: How far a typical point lies above the low ones: the scale for "equal cost".
        self.relief = typical - float(np.quantile(known, 0.01)) if known.size else 0.0
        if known.size and not self.relief:  # Most of the view is one level floor.
            self.relief = float(known.mean()) - self._lowest

    def __setattr__(self, name: str, value: object) -> None:
        """Every array that a landscape keeps is shared, so none may be written to."""
        super().__setattr__(name, read_only(value) if isinstance(value, np.ndarray) else value)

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

    @np.errstate(all="ignore")
    def basin(self, points: Floats) -> Ints:
        """The minimum that each point drains to, or NO_BASIN."""
        basins = self._drain(points)
        if not self.depths.size:
            return basins
        depths = self.depths[basins]
        above = self.cost.value(points) - depths - 1000 * self.tolerance(depths)
        fall = (np.abs(self.cost.gradient(points)) * self.view.width).sum(axis=0)
        return np.where(fall < _LEVEL * above, NO_BASIN, basins)

    @abstractmethod
    def _drain(self, points: Floats) -> Ints:
        """The minimum that the gradient flow from each point reaches, or NO_BASIN."""

    @abstractmethod
    def resting_place(self, points: Floats, basins: Ints) -> Floats:
        """Where each point would come to rest: its minimum, or its own spot on a flat one."""

    @abstractmethod
    def _find_critical_points(self) -> CriticalPoints: ...

    @functools.cached_property
    def critical_points(self) -> CriticalPoints:
        return CriticalPoints(*map(read_only, self._find_critical_points()))

    @functools.cached_property
    def basin_map(self) -> Ints:
        """The basins of `view.grid(map_size)`, for pictures and for runs still under way."""
        nodes = self.view.grid(self.map_size)
        # Nudged, as a node exactly on a ridge would speak for a whole cell that is not on it.
        nudge = np.array([[1.3e-5], [0.7e-5]])[: self.dimensions] * self.view.width
        points = nodes.reshape(self.dimensions, -1) + nudge
        return read_only(self.basin(points).reshape(nodes.shape[1:]).astype(np.int16))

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
