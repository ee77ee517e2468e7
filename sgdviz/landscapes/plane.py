"""Two dimensions: a point's basin is wherever the gradient flow takes it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sgdviz.common.arrays import Flags, Floats, Ints
from sgdviz.common.jobs import Job
from sgdviz.landscapes.floors import is_floor_edge, is_saturated
from sgdviz.landscapes.flow import flowing
from sgdviz.landscapes.landscape import NO_BASIN, CriticalPoints, Landscape
from sgdviz.landscapes.neighbours import close_pairs, linked_groups, nearest_sites, patches_of

#: Only the deepest are listed; a view with more has wells too fine to list.
MOST_MINIMA = 1000
# Lengths are in widths of the view.
_SAME_POINT = 1e-3
_SAME_FLOOR = 0.025  # Equally low points this close lie on one flat minimum, such as a ring.
_SURE_SIZE = 257
#: How often `_rises` and `eigenvalues` evaluate the formula for each point.
_PROBES = 21
#: Beyond so many seeds × the formula's length, the flow from fine grids would take many seconds.
_MOST_FOR_FINE_GRIDS = 600_000


def _circle(count: int) -> Floats:
    angles = np.arange(count) * 2 * np.pi / count
    return np.stack([np.cos(angles), np.sin(angles)])


def _around(grid: NDArray[Any]) -> NDArray[Any]:
    """Each node's 3 × 3 neighbourhood, along a new first axis."""
    padded = np.pad(grid, 1, mode="edge")
    rows, columns = grid.shape
    return np.stack([padded[i : i + rows, j : j + columns] for i in range(3) for j in range(3)])


class Plane(Landscape):
    def surveying(self) -> Job[None]:
        yield from super().surveying()
        self._level_points = yield from self._finding_level_points()
        is_cheap = self._seeds(1).shape[1] * self.length <= _MOST_FOR_FINE_GRIDS
        # Nodes along each side of the grid that covers a flat minimum, and of the basin map.
        self._floor_size, self.map_size = (97, 129) if is_cheap else (49, 65)
        members, groups, flat = yield from self._lowest_points(1)
        order = self._list_minima(self._representatives(members, groups))
        self._flat = flat[order]
        self._members = self.view.to_unit(members)
        self._member_basins = np.argsort(order)[groups]
        self._sure = yield from self._sure_basins()

    def _flow(
        self, starts: Floats, sign: int = 1, arrived: Callable[[Floats], Flags] | None = None
    ) -> Job[Floats]:
        def signed(at: Floats) -> tuple[Floats, Floats, Floats]:
            height, slope, bend = self.cost.quadratic(at)
            return sign * height, sign * slope, sign * bend

        ends = []
        for part in self._parts(starts):
            ends.append((yield from flowing(signed, self.view, part, arrived)))
        return np.hstack(ends)

    def _seeds(self, sign: int) -> Floats:
        """Points from which to look for the minima of sign · cost."""
        heights = np.nan_to_num(sign * self.heights, nan=np.inf)
        around = _around(heights)
        pits = np.flatnonzero((heights == around.min(axis=0)) & (heights < around.max(axis=0)))
        pits = pits[np.argsort(heights.flat[pits])[: 2 * MOST_MINIMA]]
        seeds = self.view.grid(len(heights)).reshape(2, -1)[:, pits]
        return np.hstack([seeds, self._level_points, self.view.grid(8).reshape(2, -1)])

    def _lowest_points(self, sign: int) -> Job[tuple[Floats, Ints, Flags]]:
        """The minima of sign · cost: points on them, each point's group, and which are flat."""
        ends = yield from self._flow(self._seeds(sign), sign)
        points, flat = yield from self._confirmed(ends, sign)
        floors = (yield from self._level_floors()) if sign == 1 else np.empty((2, 0))
        if flat.any() or floors.size:
            # A flat minimum has no one address, so cover it with points.
            nodes = self.view.grid(self._floor_size).reshape(2, -1)
            dense = yield from self._flow(nodes, sign)
            points, flat = yield from self._confirmed(np.hstack([points, dense]), sign)
            points = np.hstack([points, floors])
            flat = np.append(flat, np.ones(floors.shape[1], bool))
        groups = yield from self._grouped(points, flat)
        depths = np.full(groups.max(initial=-1) + 1, np.inf)
        np.minimum.at(depths, groups, sign * (yield from self._values(points)))
        kept = np.isin(groups, np.argsort(depths)[:MOST_MINIMA])
        groups = np.unique(groups[kept], return_inverse=True)[1]
        return points[:, kept], groups, np.bincount(groups, flat[kept]) > 0

    def _level_floors(self) -> Job[Floats]:
        """Points that cover each patch of level ground from which the cost rises on every side."""
        nodes = self.view.grid(self._floor_size)
        patches = patches_of(((yield from self._gradients(nodes)) == 0).all(axis=0))
        beside, beside_patches = np.stack([_around(axis) for axis in nodes]), _around(patches)
        floors: list[Floats] = [np.empty((2, 0))]
        # Fewer nodes than a 3 × 3 block may be a lone level point, which the flow finds anyway.
        for patch in 1 + np.flatnonzero(np.bincount(patches.ravel())[1:] >= 9):
            way, row, column = np.nonzero((patches == patch) & (beside_patches == 0))
            edges = is_floor_edge(self.cost, nodes[:, row, column], beside[:, way, row, column])
            if edges.size and edges.all():
                floors.append(nodes[:, patches == patch])
            yield 0
        return np.hstack(floors)

    def _rises(self, points: Floats, radius: float) -> Job[Floats]:
        """The change in cost a short way off in many directions, as (direction, point)."""
        return self._in_turns(lambda part: self._probed(part, radius), points, _PROBES)

    def _bends(self, points: Floats) -> Job[Floats]:
        """The `eigenvalues`."""
        return (yield from self._in_turns(lambda part: self.eigenvalues(part).T, points, _PROBES)).T

    def _probed(self, points: Floats, radius: float) -> Floats:
        height, _, bend = self.cost.quadratic(points)
        # The Hessian's own axes are tried too: a narrow way down would lie along one of them.
        angle = np.nan_to_num(np.arctan2(2 * bend[0, 1], bend[0, 0] - bend[1, 1]) / 2)
        angles = angle + np.arange(4)[:, None] * np.pi / 2
        own = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        own /= self.view.length(own)[:, None]
        even = np.broadcast_to((_circle(16) * self.view.width).T[..., None], (16, *points.shape))
        probes = points + radius * np.concatenate([own, even])
        rises = self.cost.value(np.moveaxis(probes, 1, 0)) - height
        return np.where(np.abs(rises) <= 4e-16 * np.abs(height), 0, rises)

    def _confirmed(self, ends: Floats, sign: int) -> Job[tuple[Floats, Flags]]:
        """The distinct `ends` that are minima of sign · cost, and whether each is on a flat one."""
        ends = ends[:, self.view.contains(ends, margin=1e-9)]
        ends = ends[:, np.argsort(sign * (yield from self._values(ends)), kind="stable")]
        cells = np.round(self.view.to_unit(ends) / (_SAME_POINT / 4))
        points = ends[:, np.unique(cells[0] * 1e5 + cells[1], return_index=True)[1]]
        far = sign * (yield from self._rises(points, 5e-4))
        near = sign * (yield from self._rises(points, 1e-6))
        nearest = sign * (yield from self._rises(points, 1e-9))
        wall = far.max(axis=0)
        lowest = (far.min(axis=0) >= -1e-9 * wall) & (wall > 1e-250)  # Less is underflow.
        # Towards a pole the cost keeps falling; at a minimum it levels off.
        lowest &= nearest.max(axis=0) <= 0.3 * wall
        lowest &= np.isfinite(near).all(axis=0)
        points = points[:, lowest]

        # Where the Hessian leaves doubt, push the point each way and see where it comes to rest.
        bends = sign * (yield from self._bends(points))
        doubtful = np.flatnonzero(~(bends.min(axis=1) > 1e-4 * bends.max(axis=1)))
        flat, real = np.zeros(points.shape[1], bool), np.ones(points.shape[1], bool)
        if doubtful.size:
            here = points[:, doubtful]
            pushes = (3 * _SAME_POINT * _circle(3) * self.view.width).T[..., None]
            rests = yield from self._flow(np.hstack(list(here + pushes)), sign)
            height = sign * (yield from self._values(here))
            drops = height - sign * (yield from self._values(rests)).reshape(3, -1)
            away = self.view.length(rests - np.tile(here, 3)).reshape(3, -1) > _SAME_POINT
            slack = 1e-6 * wall[lowest][doubtful] + 1e-14 * np.abs(height)
            real[doubtful] = ~(away & (drops > slack)).any(axis=0)
            flat[doubtful] = (away & (np.abs(drops) <= slack)).any(axis=0)
        # A valley that only looks level, as a function in the formula has flattened out.
        real[flat] &= ~(
            yield from self._in_turns(lambda at: is_saturated(self.cost, at), points[:, flat])
        )
        return points[:, real], flat[real]

    def _grouped(self, points: Floats, flat: Flags) -> Job[Ints]:
        """A number for each point, shared by those that are the same critical point."""
        unit, level = self.view.to_unit(points), np.flatnonzero(flat)
        chained = level[close_pairs(unit[:, level], _SAME_FLOOR)]
        first, second = (yield from self._values(points))[chained]
        equal = np.abs(first - second) <= 100 * self.tolerance(first)
        pairs = np.hstack([close_pairs(unit, _SAME_POINT), chained.compress(equal, axis=1)])
        return linked_groups(len(flat), pairs)

    def _representatives(self, points: Floats, groups: Ints) -> Floats:
        """For each group, its point nearest to the group's middle."""
        sizes = np.bincount(groups)
        middles = np.stack([np.bincount(groups, axis) / sizes for axis in points])
        off_centre = np.round(self.view.length(points - middles[:, groups]) / _SAME_POINT)
        order = np.lexsort((self.cost.value(points), off_centre, groups))
        chosen = points[:, order[np.cumsum(sizes) - sizes]]
        return np.where(np.abs(chosen) < 1e-11 * self.view.width, 0.0, chosen)

    def _finding_level_points(self) -> Job[Floats]:
        """Zeros of the gradient, by Newton's method from each cell in which it changes sign."""
        nodes = self.view.grid(len(self.heights))
        slopes = yield from self._gradients(nodes)
        sides = (slice(None, -1), slice(1, None))
        corners = np.stack([slopes[:, rows, columns] for rows in sides for columns in sides])
        crossed = ((corners.min(axis=0) <= 0) & (corners.max(axis=0) >= 0)).all(axis=0)
        crossed &= corners.any(axis=(0, 1))
        points = (nodes[:, :-1, :-1] + nodes[:, 1:, 1:])[:, crossed] / 2
        points = points[:, np.argsort((yield from self._values(points)))[: 4 * MOST_MINIMA]]
        move = np.zeros_like(points)
        for _ in range(50):
            yield 0
            _, slope, bend = self.cost.quadratic(points)
            # The damping lets a singular Hessian take the shortest step that solves it.
            square = np.einsum("ijn,jkn->ikn", bend, bend)
            square += np.eye(2)[..., None] * (1e-15 * (square[0, 0] + square[1, 1]) + 1e-150)
            pull = np.einsum("ijn,jn->in", bend, slope)
            adjugate = np.stack([square[1, 1], square[0, 0]]) * pull - square[0, 1] * pull[::-1]
            move = adjugate / (square[0, 0] * square[1, 1] - square[0, 1] ** 2)
            points = points - move
            if not (self.view.length(move) > 1e-12).any():
                break
        nearby = yield from self._gradients(points + 1e-3 * self.view.width * [[1.0], [0.6]])
        level = np.hypot(*(yield from self._gradients(points))) <= 1e-4 * np.hypot(*nearby)
        return points[:, level & self.view.contains(points, margin=1e-9)]

    def _sure_basins(self) -> Job[Ints]:
        """A map that knows the basin only well inside a disc in which all flow runs inwards."""
        nodes = self.view.grid(_SURE_SIZE).reshape(2, -1)
        sure = np.full(nodes.shape[1], NO_BASIN)
        if not self.minima.size:
            return sure
        distances, homes = nearest_sites(nodes, self.minima)
        slopes = yield from self._gradients(nodes)
        outwards = ((nodes - self.minima[:, homes]) * slopes).sum(axis=0)
        cell = float(np.hypot(*self.view.width[:, 0])) / (_SURE_SIZE - 1)
        # A disc ends at the first node that fails, and short of any other level point.
        radii = np.where(self._flat, 0, self.view.width.min() / 4)
        failed = ~(outwards > 0) & (distances > 1e-3 * cell)
        np.minimum.at(radii, homes[failed], distances[failed])
        others = np.hstack([self.minima, self._level_points])
        gaps, _ = nearest_sites(self.minima, others, beyond=_SAME_POINT * self.view.width.min())
        radii = np.minimum(radii, gaps)
        return np.where(distances + 2 * cell < radii[homes], homes, sure)

    def _looked_up(self, points: Floats) -> Ints:
        known = self._sure[self.view.nearest_node(points, _SURE_SIZE)]
        return np.where(self.view.contains(points), known, NO_BASIN)

    def _flowing_home(self, points: Floats) -> Job[Ints]:
        basins = self._looked_up(points)
        unsure = np.flatnonzero((basins == NO_BASIN) & np.isfinite(points).all(axis=0))
        if unsure.size and self.minima.size:
            ends = yield from self._flow(
                points[:, unsure], arrived=lambda at: self._looked_up(at) != NO_BASIN
            )
            found = self._looked_up(ends)
            resting = found == NO_BASIN
            found[resting] = yield from self._in_turns(self._basin_at_rest, ends[:, resting])
            basins[unsure] = found
        return basins

    def _basin_at_rest(self, ends: Floats) -> Ints:
        distances, member = nearest_sites(self.view.to_unit(ends), self._members)
        basins = self._member_basins[member]
        depths = self.depths[basins]
        on_floor = np.abs(self.cost.value(ends) - depths) <= 100 * self.tolerance(depths)
        there = (distances <= 2 * _SAME_POINT) | (self._flat[basins] & on_floor)
        return np.where(there & self.view.contains(ends, 2 * _SAME_POINT), basins, NO_BASIN)

    def resting(self, points: Floats, basins: Ints) -> Job[Floats]:
        places = self.minima[:, basins]
        flat = self._flat[basins]
        if flat.any():
            places[:, flat] = yield from self._flow(points[:, flat])
        return places

    def _searching(self) -> Job[CriticalPoints]:
        tops, groups, _ = yield from self._lowest_points(-1)
        rises = yield from self._rises(self._level_points, 5e-4)
        noise = 1e-9 * np.abs(rises).max(axis=0)
        passes = self._level_points[:, (rises.min(axis=0) < -noise) & (rises.max(axis=0) > noise)]
        bends = np.abs((yield from self._bends(passes)))
        ridges = yield from self._grouped(passes, ~(bends.min(axis=1) > 1e-6 * bends.max(axis=1)))
        return CriticalPoints(
            self.minima, self._representatives(tops, groups), self._representatives(passes, ridges)
        )
