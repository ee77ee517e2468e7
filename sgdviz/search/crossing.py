"""Descent/ascent in one dimension: from the left end to the right, through every valley.

The ends of the view and any gap in the cost count as infinitely high. Then a minimum is simply
wherever going down gives way to going up.
"""

import math

from sgdviz.search.local import plunges
from sgdviz.search.walk import Minimum, Phase, Sample, Sign, Steps, Walk

#: In widths of the view. Not a round number, so that no step lands on a removable gap such as 0.
LONGEST_STEP = 1 / 400.618
_SHORTEST_STEP = 1e-8
_MISMATCH = 0.05


def _mismatch(walk: Walk, a: Sample, b: Sample) -> float:
    """Over 1 where the two slopes do not explain the change in cost: something lies between."""
    if math.inf in (a.height, b.height):
        return 0 if a.height == b.height else math.inf
    half = (b.point - a.point).real / 2
    error = b.height - a.height - half * (a.slope + b.slope).real
    allowed = _MISMATCH * half * (abs(a.slope) + abs(b.slope)) + walk.rounding(a.height)
    if not allowed:
        return math.inf if error else 0
    return abs(error) / allowed


def _turning_point(a: Sample, b: Sample, precision: float) -> Steps[Sample]:
    """The zero between two opposite slopes, by false position (the Illinois rule)."""
    weight = a.slope.real
    while abs(b.point - a.point) > precision and b.slope:
        part = min(max(b.slope.real / (b.slope.real - weight), 1e-6), 0.99)
        new = yield b.point + part * (a.point - b.point)
        if new.height == math.inf:
            break
        if (new.slope.real > 0) != (b.slope.real > 0):
            a, weight = b, b.slope.real
        else:
            weight /= 2
        b = new
    return b


class _Crossing:
    def __init__(self, walk: Walk, start: Sample) -> None:
        self.walk = walk
        self.falling = True
        self.last_bottom, self.is_blurred = -math.inf, False
        #: The last point known to lie on the present slope, and the level steps since then.
        self.last, self.level_steps = start, 0

    def bottom(self, sample: Sample, on_edge: bool) -> Steps[None]:
        walk = self.walk
        # Among wells as narrow as a step nothing can be trusted, until they are far wider again.
        room, self.last_bottom = sample.point.real - self.last_bottom, sample.point.real
        self.is_blurred = room < _SHORTEST_STEP * (1000 if self.is_blurred else 30)
        if self.is_blurred:
            walk.signs.add(Sign.TOO_FINE)
        if self.is_blurred or sample.height == math.inf or (yield from plunges(walk, sample)):
            return
        on_edge &= bool(sample.slope)
        walk.minima.append(Minimum(sample, walk.evaluations, on_edge, self.level_steps > 10))

    def turn(self, to: Sample) -> Steps[None]:
        """Find and note the minimum or maximum that lies between the last slope and `to`."""
        walk, turn = self.walk, self.last
        sign = -1 if self.falling else 1
        if smooth := sign * turn.slope.real > 0 > sign * to.slope.real:
            turn = yield from _turning_point(turn, to, 1e-11 if self.falling else 1e-6)
        walk.move(turn, Phase.DESCENT if self.falling else Phase.ASCENT)
        if self.falling:
            yield from self.bottom(turn, on_edge=not smooth)
        else:
            walk.stop(turn)
        self.falling = not self.falling

    def step(self, to: Sample, rise: float, is_jump: bool = False) -> Steps[None]:
        """Move on to a point, where the cost is rising, falling or (at 0) level."""
        phase = Phase.DESCENT if self.falling else Phase.ASCENT
        if rise and (rise < 0) != self.falling:
            yield from self.turn(to._replace(slope=0j) if is_jump else to)
            phase = Phase.NUDGE
        self.walk.move(to, Phase.JUMP if is_jump else phase)
        self.last, self.level_steps = (to, 0) if rise else (self.last, self.level_steps + 1)


def cross(walk: Walk) -> Steps[None]:
    here = yield 0j
    walk.move(here, Phase.JUMP)
    crossing, step = _Crossing(walk, here), LONGEST_STEP / 8
    while here.point.real < 1:
        there = yield walk.clip(here.point + step)
        mismatch = _mismatch(walk, here, there)
        if mismatch > 1 and step > _SHORTEST_STEP:
            step = max(step / 2.1, _SHORTEST_STEP)
            continue
        rise = there.height - here.height
        # Even the shortest step crosses a pole, a jump or the rim of a gap.
        against = rise * here.slope.real <= 0 and rise * there.slope.real <= 0
        is_jump = mismatch > 1 and (math.isinf(rise) or against)
        if is_jump:
            yield from crossing.step(there, rise, is_jump=True)
        if there.slope or not is_jump:
            yield from crossing.step(there, there.slope.real)
        here, step = there, min(step * (2 if mismatch < 0.25 else 1), LONGEST_STEP)
    if crossing.falling and not walk.is_blank:
        yield from crossing.bottom(crossing.last if crossing.level_steps else here, on_edge=True)
