"""One dimension: a basin is the stretch between the two barriers on either side of a minimum."""

from collections.abc import Callable

import numpy as np

from sgdviz.common.arrays import Flags, Floats, Ints
from sgdviz.common.jobs import Job
from sgdviz.landscapes.floors import is_floor_edge
from sgdviz.landscapes.landscape import NO_BASIN, CriticalPoints, Landscape

_CELLS = 2**14
#: A narrower well, in widths of the view, is too fine to list unless it is the deepest.
_FINEST_WELL = 1 / 2000


def _boundary(
    holds: Callable[[Floats], Job[Flags]], inside: Floats, outside: Floats
) -> Job[Floats]:
    """The last point on the way from `inside` to `outside` at which `holds` is true."""
    if not len(inside):
        return inside
    fractions = np.linspace(0, 1, 17)[:, None]
    columns = np.arange(len(inside))
    for _ in range(14):
        tries = inside + fractions * (outside - inside)
        held = np.logical_and.accumulate((yield from holds(tries[1:-1])), axis=0).sum(axis=0)
        inside, outside = tries[held, columns], tries[held + 1, columns]
    return inside


class Line(Landscape):
    map_size = _CELLS + 1

    def surveying(self) -> Job[None]:
        yield from super().surveying()
        view = self.view
        # A little past both ends, to see a minimum that lies on one of them.
        self._x = x = view.from_unit(np.arange(-4, _CELLS + 5) / _CELLS)[0]
        self._sampled = slope = yield from self._slopes(x)
        direction = np.sign(slope)
        # The cost moving against its slope on both sides of a cell shows a pole or a jump.
        height = yield from self._values(x[None])
        rise = np.diff(height)
        against = rise * direction[1:] < -self.tolerance(height[1:])
        jumps = (direction[:-1] == direction[1:]) & against

        self._wall_in_floors(direction)

        # Stretches: neighbouring nodes that slope the same way, ignoring level nodes among them.
        sloping = np.flatnonzero(direction != 0)
        turns = direction[sloping[:-1]] != direction[sloping[1:]]
        ends = np.flatnonzero(turns | jumps[sloping[:-1]])
        first = np.concatenate([sloping[:1], sloping[ends + 1]])
        last = np.concatenate([sloping[ends], sloping[-1:]])
        falls, rises = direction[first] < 0, direction[first] > 0

        def reach(nodes: Ints, side: int, sign: int) -> Job[Floats]:
            """How far past a stretch's last node the slope keeps its sign."""
            beyond = np.clip(nodes + side, 0, len(x) - 1)
            at_jump = jumps[np.minimum(nodes, beyond).clip(max=len(jumps) - 1)]

            def continues(at: Floats) -> Job[Flags]:
                keeps_sign = yield from self._slopes_towards(sign, at)
                rise = (yield from self._values(at[None, :, at_jump])) - height[nodes[at_jump]]
                keeps_sign[:, at_jump] &= ~(sign * side * rise < 0)
                return keeps_sign

            return _boundary(continues, x[nodes], x[beyond])

        well = np.flatnonzero(falls[:-1] & rises[1:])
        top, foot, far_foot, far_top = first[well], last[well], first[well + 1], last[well + 1]
        floor = np.stack([(yield from reach(foot, 1, -1)), (yield from reach(far_foot, -1, 1))])
        rims = np.stack([(yield from reach(top, -1, -1)), (yield from reach(far_top, 1, 1))])
        steps = yield from self._lowest_steps(height, floor)
        floor, rims = np.hstack([floor, steps]), np.hstack([rims, steps])
        seen = np.clip(floor, view.low, view.high)
        bottoms = self._tidy(np.clip(seen.mean(axis=0), *floor))
        real = yield from self._is_extreme(bottoms, 1)
        real &= yield from self._is_one_well(rims, floor)
        depths = yield from self._values(bottoms[None])
        deepest = depths <= depths[real].min(initial=np.inf) + self.tolerance(depths)
        listed = real & (deepest | (rims[1] - rims[0] >= _FINEST_WELL * view.width[0]))

        order = self._list_minima(bottoms[None, listed])
        self._floors = floor[:, listed][:, order]
        #: Each minimum's basin, as (left and right end, minimum).
        self.rims = rims[:, listed][:, order]
        self._by_position = np.argsort(self.rims[0])
        hill = np.flatnonzero(rises[:-1] & falls[1:])
        self._hills = (x[last[hill]], x[first[hill + 1]])

    def _lowest_steps(self, height: Floats, known: Floats) -> Job[Floats]:
        """The ends of each level stretch with a step up on both sides, which no slope leads to."""
        x, rise = self._x, np.diff(height)
        changes = np.flatnonzero(rise)
        first, last = changes[:-1] + 1, changes[1:]
        is_step = (rise[first - 1] < 0) & (rise[last] > 0) & (last - first > 1)
        first, last = first[is_step], last[is_step]
        middle = (x[first] + x[last])[:, None] / 2
        is_new = ~((known[0] <= middle) & (middle <= known[1])).any(axis=1)
        for node, side in ((first, -1), (last, 1)):
            is_new &= is_floor_edge(self.cost, x[None, node], x[None, node + side])
        first, last = first[is_new], last[is_new]

        def is_as_low(at: Floats) -> Job[Flags]:
            return np.asarray((yield from self._values(at[None])) == height[first])

        left = yield from _boundary(is_as_low, x[first], x[first - 1])
        return np.stack([left, (yield from _boundary(is_as_low, x[last], x[last + 1]))])

    def _wall_in_floors(self, direction: Floats) -> None:
        """Give a level floor that runs off the view a far wall, so that it counts as a well."""
        sloping = np.flatnonzero(direction != 0)
        for end, side in ((0, -1), (-1, 1)):
            if sloping.size and direction[end] == 0 and direction[sloping[end]] == -side:
                edge = sloping[[end]]
                if is_floor_edge(self.cost, self._x[None, edge + side], self._x[None, edge])[0]:
                    direction[end] = side

    def _slopes(self, x: Floats) -> Job[Floats]:
        slopes: Floats = (yield from self._gradients(x[None]))[0]
        return slopes

    def _slopes_towards(self, sign: int, x: Floats) -> Job[Flags]:
        return sign * (yield from self._slopes(x)) > 0

    def _tidy(self, x: Floats) -> Floats:
        """Zero, where the search ended a rounding error away from it."""
        return np.where(np.abs(x) < 1e-15 * self.view.width[0], 0.0, x)

    def _is_extreme(self, x: Floats, sign: int) -> Job[Flags]:
        """Whether a turn of the slope is a true minimum (1) or maximum (−1) and not a pole."""
        offsets = np.array([1e-5, 1e-8, 1e-11])[:, None] * self.view.width[0]
        here = yield from self._values(x[None])
        extreme = np.isfinite(here) & self.view.contains(x[None], margin=1e-12)
        for side in (-1, 1):
            far, near, nearest = sign * (yield from self._values((x + side * offsets)[None]))
            # Towards a pole the cost keeps falling by as much again; at a minimum it levels off.
            extreme &= near - nearest <= 0.9 * np.abs(far - near) + self.tolerance(here)
        return np.asarray(extreme)

    def _is_one_well(self, rims: Floats, floor: Floats) -> Job[Flags]:
        """A second look between the nodes, where finer wells could pass for one."""
        fractions = (np.arange(1, 25) * 0.618034 % 0.98 + 0.01)[:, None, None]
        slopes = yield from self._slopes(floor + fractions * (rims - floor))
        return np.asarray(((slopes[:, 0] <= 0) & (slopes[:, 1] >= 0)).all(axis=0))

    def _flowing_home(self, points: Floats) -> Job[Ints]:
        return self._in_turns(self._well_of, points)

    def _well_of(self, points: Floats) -> Ints:
        x = points[0]
        if not self._by_position.size:
            return np.full(x.shape, NO_BASIN)
        before = np.searchsorted(self.rims[0, self._by_position], x, side="right") - 1
        wells = self._by_position[before]
        return np.where((before >= 0) & (x <= self.rims[1, wells]), wells, NO_BASIN)

    def resting(self, points: Floats, basins: Ints) -> Job[Floats]:
        yield 0
        return np.asarray(np.clip(points, *self._floors[:, basins]))

    def _searching(self) -> Job[CriticalPoints]:
        before, after = self._hills
        left = yield from _boundary(lambda x: self._slopes_towards(1, x), before, after)
        right = yield from _boundary(lambda x: self._slopes_towards(-1, x), after, before)
        maxima = self._tidy((left + right) / 2)
        room = np.diff(maxima, prepend=-np.inf, append=np.inf)
        clear = np.maximum(room[:-1], room[1:]) >= _FINEST_WELL * self.view.width[0]
        maxima = maxima[clear & (yield from self._is_extreme(maxima, -1))]
        return CriticalPoints(self.minima, maxima[None], (yield from self._inflections())[None])

    def _inflections(self) -> Job[Floats]:
        """Where the slope touches zero and keeps its sign, as x³ does."""
        slope, size = self._sampled, np.abs(self._sampled)
        dips = 1 + np.flatnonzero(
            (size[1:-1] < size[:-2]) & (size[1:-1] <= size[2:]) & (slope[:-2] * slope[2:] > 0)
        )
        sign = np.sign(slope[dips - 1])

        def flattens(x: Floats) -> Job[Flags]:
            bends = yield from self._in_turns(lambda at: self.cost.quadratic(at)[2][0, 0], x[None])
            return np.asarray(sign * bends < 0)

        flattest = yield from _boundary(flattens, self._x[dips - 1], self._x[dips + 1])
        slopes = yield from self._slopes(flattest)
        level = np.abs(slopes) <= 1e-5 * np.maximum(size[dips - 1], size[dips + 1])
        return self._tidy(flattest[level & self.view.contains(flattest[None])])
