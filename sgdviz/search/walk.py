"""A walk: what one searcher has seen so far, and the loop that answers its questions.

A strategy is a generator. It yields a point and is sent the cost and the gradient there, so that
is all it can ever know. Points and gradients are vectors (x, y), with y = 0 in one dimension,
measured from the view's low corner in widths of the view. They are held as complex numbers x + iy,
which Python adds and scales many times faster than small arrays.
"""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.jobs import Job, TimeSlice
from sgdviz.formulas.cost import Cost
from sgdviz.landscapes.view import View

T = TypeVar("T")
_HUGE = 1e100  # Anything larger counts as undefined, so that no product of two can overflow.
_TINY = 1e-90  # Likewise, smaller differences count as none.
_CELL = 0.00314  # Minima are filed by cell, so that recognising one does not slow with their count.


class Sample(NamedTuple):
    """`height` is infinite where the cost is undefined."""

    point: complex
    height: float
    slope: complex


Steps: TypeAlias = Generator[complex, Sample, T]


class Phase(IntEnum):
    DESCENT = 0
    ASCENT = 1
    TUNNEL = 2
    NUDGE = 3
    JUMP = 4


class Sign(Enum):
    """What a walk can notice, and tell of afterwards."""

    BUDGET = auto()
    CYCLE = auto()
    GAP = auto()
    PLUNGE = auto()
    TOO_FINE = auto()


@dataclass(eq=False)
class Minimum:
    sample: Sample
    evaluations: int
    #: At the edge of the view, or of where the cost is defined, with the cost still sloping.
    on_edge: bool = False
    #: One point of a level floor.
    flat: bool = False
    #: Another point this near is the same minimum.
    reach: float = 1e-4


class Walk:
    def __init__(self, view: View, keeps_trail: bool = True) -> None:
        self.view = view
        self._keeps_trail = keeps_trail
        widths = view.width[:, 0]
        # Only with one scale for both axes does descent cross the contours at right angles.
        alike = widths.max() <= 2.5 * widths.min()
        self.scales = np.full_like(widths, widths.max()) if alike else widths
        #: The view's high corner.
        self.corner = complex(*(widths / self.scales))
        self.on_line = len(widths) == 1
        self.evaluations = 0
        self.lowest, self.highest = math.inf, -math.inf
        #: Each place that it moved to: the evaluations so far, the point, its cost and the phase.
        self.trail: list[tuple[int, complex, float, Phase]] = []
        self.minima: list[Minimum] = []
        #: Where each ascent ended and each tunnel stalled, with the evaluations so far.
        self.stops: list[tuple[int, complex]] = []
        #: The minima of a repeating cycle, and the evaluations before its last lap.
        self.cycle: list[Minimum] = []
        self.cycle_since = 0
        self.signs: set[Sign] = set()
        self._cells: dict[tuple[int, int], list[Minimum]] = {}
        self._wide: list[Minimum] = []

    def clip(self, point: complex) -> complex:
        x, y, corner = point.real, point.imag, self.corner
        if 0 <= x <= corner.real and 0 <= y <= corner.imag:
            return point
        return complex(min(max(x, 0.0), corner.real), min(max(y, 0.0), corner.imag))

    def inwards(self, point: complex, direction: complex) -> complex:
        """The direction, less any part that leads from the view's edge out of it."""
        x, y, dx, dy = point.real, point.imag, direction.real, direction.imag
        if (x <= 0 and dx < 0) or (x >= self.corner.real and dx > 0):
            dx = 0.0
        if (y <= 0 and dy < 0) or (y >= self.corner.imag and dy > 0):
            dy = 0.0
        return complex(dx, dy)

    def rounding(self, height: float) -> float:
        """Costs closer than this cannot be told apart. A cost near 0 may be a difference."""
        return 4e-15 * (abs(height) + min(1.0, max(self.highest, -self.lowest))) + _TINY

    def doubt(self, bottom: Sample) -> float:
        """How far a minimum's cost may be off. A walk ends just up the side of a kink."""
        return self.rounding(bottom.height) + 4e-8 * abs(bottom.slope)

    def are_level(self, a: Minimum, b: Minimum) -> bool:
        gap = abs(a.sample.height - b.sample.height)
        return gap <= self.doubt(a.sample) + self.doubt(b.sample)

    @property
    def is_blank(self) -> bool:
        """Whether every cost so far was the same, or undefined."""
        return not self.highest - self.lowest > self.rounding(self.lowest)

    def move(self, to: Sample, phase: Phase) -> None:
        if self._keeps_trail:
            self.trail.append((self.evaluations, to.point, to.height, phase))

    def stop(self, at: Sample) -> None:
        if self._keeps_trail and at.height < math.inf:
            self.stops.append((self.evaluations, at.point))

    def record(self, minimum: Minimum) -> Minimum:
        self.minima.append(minimum)
        if minimum.flat or 2 * minimum.reach > _CELL:
            self._wide.append(minimum)
        else:
            corners = (minimum.sample.point + minimum.reach * (1 + 1j) * 1j**k for k in range(4))
            for cell in set(map(_cell, corners)):
                self._cells.setdefault(cell, []).append(minimum)
        return minimum

    def known(self, sample: Sample) -> Minimum | None:
        """The recorded minimum that a sample has all but reached."""
        for minimum in (*self._cells.get(_cell(sample.point), ()), *self._wide):
            if abs(minimum.sample.point - sample.point) <= minimum.reach:
                return minimum
        return None

    def positions(self, points: Sequence[complex]) -> Floats:
        """Points in the cost's own coordinates, as (dimension, point)."""
        parts = np.array([np.real(points), np.imag(points)])[: len(self.scales)]
        return np.asarray(np.minimum(self.view.low + parts * self.scales[:, None], self.view.high))

    def point(self, position: Floats) -> complex:
        """The nearest point of the view to a position in the cost's own coordinates."""
        return self.clip(complex(*((position - self.view.low[:, 0]) / self.scales)))


def _cell(point: complex) -> tuple[int, int]:
    return int(point.real / _CELL), int(point.imag / _CELL)


def walking(
    cost: Cost, walkers: Sequence[tuple[Walk, Steps[None]]], budget: int, target: float = -math.inf
) -> Job[None]:
    """Run walks in one view side by side, until each ends, sees `target` or spends the budget."""
    # NumPy works in place twice as fast on two numbers as on one.
    inputs, compute = cost.slope_program.bind((max(len(walkers), 2),))
    inputs[...] = 0
    outputs, first = compute(), walkers[0][0]
    # Single numbers go in and out of memory views several times faster than of arrays.
    spare = np.zeros((2, len(walkers)))
    xs, ys, *_ = (row.data for row in (*inputs, spare[0]))
    heights, x_slopes, y_slopes, *_ = (row.data for row in (*outputs, spare[1]))
    x_low, y_low, *_ = map(float, np.append(first.view.low, 0))
    x_scale, y_scale, *_ = map(float, np.append(first.scales, 0))

    asking = [(k, walk, steps, next(steps)) for k, (walk, steps) in enumerate(walkers)]
    turn = TimeSlice()
    for spent in range(1, budget + 1):
        for k, _, _, point in asking:
            xs[k], ys[k] = x_low + x_scale * point.real, y_low + y_scale * point.imag
        compute()
        asked, asking = asking, []
        for k, walk, steps, point in asked:
            walk.evaluations = spent
            height: float = heights[k]
            dx, dy = x_slopes[k] * x_scale, y_slopes[k] * y_scale
            if -_HUGE < height < _HUGE:
                if height < walk.lowest:
                    walk.lowest = height
                if height > walk.highest:
                    walk.highest = height
                if height <= target:
                    continue
            else:
                height = math.inf
                walk.signs.add(Sign.GAP)
            # A slope too slight to change the cost across the whole view is rounding error.
            sloping = 1e-14 * abs(height) + 1 / _HUGE < abs(dx) + abs(dy) < 1e20 * _HUGE
            try:
                wanted = steps.send(Sample(point, height, complex(dx, dy) if sloping else 0j))
            except StopIteration:
                continue
            asking.append((k, walk, steps, wanted))
        if not asking:
            return
        if turn.is_over():
            yield spent / budget
            turn = TimeSlice()
    for _, walk, _, _ in asking:
        walk.signs.add(Sign.BUDGET)
