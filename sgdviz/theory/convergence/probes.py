"""Looks for places where a cost misbehaves: across the view, far beyond it, and very close up.

The formula's graph says where it may break, and descent finds its valleys. Whatever is found is a
counterexample. Finding nothing is evidence, and never proof.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sgdviz.common.arrays import Flags, Floats
from sgdviz.landscapes.breaks import breaks_near, markers
from sgdviz.landscapes.landscape import Landscape
from sgdviz.landscapes.view import View
from sgdviz.theory.convergence.rounding import is_out_of_range
from sgdviz.theory.convergence.valleys import valley_floors

#: Maps (dimension, …) points to (…), or to (component, …) where it says so.
Field = Callable[[Floats], Floats]

#: The farthest and nearest looks, in widths of the view.
FARTHEST, NEAREST = 1e6, 1e-7
_BANDS, _RINGS, _DIRECTIONS = 7, 20, 32
#: Rings that close in are turned by this angle, to keep their points off the very line of a kink.
_TWIST = 0.0618
_MOST_MARKERS, _MOST_SUSPECTS = 60, 8


class Witness(NamedTuple):
    """A point at which something fails, and the offending value there."""

    point: Floats
    value: float = np.nan


def _largest(points: Floats, values: Floats) -> Witness:
    index = int(np.where(np.isnan(values), -np.inf, values).argmax())
    return Witness(points.reshape(len(points), -1)[:, index], float(values.flat[index]))


def _spread(values: Floats) -> Floats:
    """The range of (component, …, point) over its points, for the component that varies most."""
    return np.asarray((np.fmax.reduce(values, -1) - np.fmin.reduce(values, -1)).max(axis=0))


def _roughest(field: Field, view: View) -> Floats:
    """Closes in on the largest fourth difference of (component, …), which only a flaw keeps."""
    size, width = 4096 if len(view.low) == 1 else 128, view.width
    centre: Floats = view.middle
    while (width / view.width).max() > NEAREST / 10:
        steps = np.linspace(-0.5, 0.5, size)
        nodes = np.stack(np.meshgrid(*(centre + width * steps)))
        values = field(nodes)
        inner = (slice(None), *[slice(2, -2)] * len(centre))
        rough = np.zeros_like(values)
        for axis in range(1, values.ndim):
            fourth = np.diff(values, 4, axis, append=np.take(values, range(4), axis))
            rough += np.abs(np.roll(fourth, 2, axis))
        centre = _largest(nodes[inner], rough[inner].sum(axis=0)).point[:, None]
        width, size = width * 8 / size, 48
    return centre


class Probes:
    """Points to try. A set of bands is (dimension, band, point), and leads away or closes in."""

    @np.errstate(all="ignore")
    def __init__(self, landscape: Landscape) -> None:
        self.cost, self.view = cost, view = landscape.cost, landscape.view
        size = cost.dimensions
        self.grid = view.grid(4097 if size == 1 else 65).reshape(size, -1)

        far = self._bands(view.middle, 0.1, FARTHEST).reshape(size, -1)
        tried = np.hstack([self.grid, far])
        broken = np.flatnonzero(~np.isfinite(cost.value(tried)))
        #: A point where the cost has no value, for a reason other than the size of its numbers.
        self.undefined: Witness | None = None
        #: How far out the cost can be computed, in widths of the view.
        self.reach = FARTHEST
        if broken.size and not is_out_of_range(cost, first := tried[:, broken[:1]]):
            self.undefined = Witness(first[:, 0])
        elif broken.size:
            # Half way, so that the square of the slope can be computed too.
            self.reach = max(float(view.length(first - view.middle)[0]) / 2.5, 0.2)
        self.outwards = self._bands(view.middle, 0.1, self.reach)
        if size == 2:
            valleys = valley_floors(cost, view, np.geomspace(0.1, self.reach, _BANDS * _RINGS))
            self.outwards = np.concatenate([self.outwards, valleys.reshape(2, _BANDS, -1)], axis=2)

        self._fields: list[Field] = [lambda at: cost.value(at)[None], cost.gradient, self.hessian]
        self._least_jumps = [
            1e-7 * np.nan_to_num(np.abs(field(self.grid)), posinf=0).mean()
            for field in self._fields
        ]
        flaws = [_roughest(field, view) for field in self._fields]
        centres = np.hstack([landscape.minima[:, :2], *self._suspects(), *flaws]).T[..., None]
        self.inwards = [self._bands(centre, 1e-2, NEAREST, _TWIST) for centre in centres]
        self.points = np.hstack([self.grid, self.outwards.reshape(size, -1)])

    def _ways(self, twist: float) -> Floats:
        """Offsets of one width of the view, as (dimension, direction)."""
        angles = twist + np.arange(_DIRECTIONS) * 2 * np.pi / _DIRECTIONS
        is_plane = self.cost.dimensions == 2
        ways = np.round([np.cos(angles), np.sin(angles)], 12) if is_plane else [[1.0, -1.0]]
        return np.asarray(ways * self.view.width)

    def _bands(self, centre: Floats, first: float, last: float, twist: float = 0) -> Floats:
        radii = np.geomspace(first, last, _BANDS * _RINGS)
        points = centre[:, None] + radii[:, None] * self._ways(twist)[:, None]
        return np.asarray(points.reshape(len(centre), _BANDS, -1))

    def _suspects(self) -> list[Floats]:
        """A few of the formula's breaks, wherever they lie, that deserve a close look."""
        cost, view = self.cost, self.view
        starts = self._bands(view.middle, 0.01, self.reach, _TWIST).reshape(cost.dimensions, -1)
        starts = starts[:, :: 1 if cost.dimensions == 1 else 11]
        nearest, torn = [], []
        for marker in markers(cost)[:_MOST_MARKERS]:
            points = breaks_near(cost, marker, view, starts)
            distances = view.length(points - view.middle)
            points = points[:, np.argsort(distances)[: np.sum(distances <= self.reach)]]
            if points.size:
                nearest.append(points[:, :1])
                # A break may be harmless, as in |x|², or harmless only along a part of its line.
                torn += [points[:, self._seems_torn(order, points)][:, :1] for order in range(3)]
        return [point for point in torn if point.size][:_MOST_SUSPECTS] + nearest[:_MOST_SUSPECTS]

    def _seems_torn(self, order: int, points: Floats) -> Flags:
        """The test of `tear` on two rings only, which is quick for many points."""
        ways = self._ways(_TWIST)[:, None]
        near, far = (
            _spread(self._fields[order](points[..., None] + radius * ways))
            for radius in (NEAREST, 100 * NEAREST)
        )
        return np.asarray(near > np.maximum(0.5 * far, self._least_jumps[order]))

    def hessian(self, points: Floats) -> Floats:
        """As (component, …)."""
        return self.cost.quadratic(points)[2].reshape(-1, *points.shape[1:])

    def tear(self, order: int) -> Witness | None:
        """Where the cost (order 0), its gradient (1) or its Hessian (2) jumps."""
        for bands in self.inwards:
            # Across a jump the spread stays, however small the ring.
            spread = _spread(self._fields[order](bands))
            if spread[-1] > max(0.5 * spread[-4], self._least_jumps[order]):
                return Witness(bands[:, -1].mean(axis=-1), float(spread[-1]))
        return None

    def growth(self, field: Field, close_up: bool = True) -> Witness | None:
        """Where a positive quantity seems to have no bound: it sets records to the last band."""
        usual = np.quantile(np.nan_to_num(field(self.grid)), 0.5, method="lower")
        for bands in [*self.inwards, self.outwards] if close_up else [self.outwards]:
            values = field(bands)
            records = np.fmax.accumulate(np.fmax(np.fmax.reduce(values, -1), usual))
            # Cut short by overflow, the bands lie too close for slow growth to mean anything.
            cut_short = bands is self.outwards and self.reach < FARTHEST
            if (records[-3:] > (1.5 if cut_short else 1.05) * records[-4:-1]).all():
                band = np.searchsorted(records, 100 * usual, "right").clip(2, _BANDS - 1)
                return _largest(bands[:, band], values[band])
        return None
