"""Goes down to the nearest low point, choosing its own steps, and checks that it is a minimum."""

import cmath
import math
from collections.abc import Callable

from sgdviz.search.walk import Minimum, Phase, Sample, Sign, Steps, Walk

# Lengths are in widths of the view.
_FIRST_STEP = 0.01
_LONGEST_STEP = 0.04
_PROBES = (1e-5, 1e-4, 1e-3, 1e-2, 1e-1)
_PUSH = 3e-3
_MOST_RESTARTS = 30

#: Turns a sample into the height and slope to go down: upside down, say, for an ascent.
Lens = Callable[[Sample], tuple[float, complex]]


def _dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


class _Hessian:
    """The symmetric matrix B = [[mean + skew, cross], [cross, mean − skew]]."""

    __slots__ = ("cross", "mean", "skew")

    def __init__(self, curvature: float = 0.0) -> None:
        """The same curvature in every direction."""
        self.mean, self.skew, self.cross = curvature, 0.0, 0.0

    def times(self, v: complex) -> complex:
        x, y, skew, cross = v.real, v.imag, self.skew, self.cross
        return self.mean * v + complex(skew * x + cross * y, cross * x - skew * y)

    def curvature_along(self, unit: complex) -> float:
        x, y = unit.real, unit.imag
        return self.mean + (self.skew * (x * x - y * y) + self.cross * (2 * x * y))

    def newton_step(self, slope: complex) -> complex | None:
        """−B⁻¹·slope, or None unless both eigenvalues, mean ± gap, are positive."""
        mean, gap = self.mean, abs(complex(self.skew, self.cross))
        if mean - gap <= 1e-14 * mean:
            return None
        # Cramer's rule, divided through by the mean so that no product can overflow.
        x, y, skew, cross = slope.real, slope.imag, self.skew / mean, self.cross / mean
        determinant = (mean - gap) * (1 + gap / mean)
        return complex(skew * x + cross * y - x, cross * x - skew * y - y) / determinant

    def bfgs_update(self, y: complex, s_y: float, bs: complex, s_bs: float) -> None:
        """B ← B + y·yᵀ/(s·y) − Bs·(Bs)ᵀ/(s·Bs), after a step s changed the gradient by y."""
        u, v = y / math.sqrt(2 * s_y), bs / math.sqrt(2 * s_bs)
        # That is B + 2·u·uᵀ − 2·v·vᵀ, entry by entry.
        ux, uy, vx, vy = u.real, u.imag, v.real, v.imag
        self.mean += (ux * ux + uy * uy) - (vx * vx + vy * vy)
        self.skew += (ux * ux - uy * uy) - (vx * vx - vy * vy)
        self.cross += 2 * (ux * uy - vx * vy)


def _dogleg(slope: complex, hessian: _Hessian, radius: float, is_free: bool) -> complex:
    """Straight downhill, bending towards Newton's step only where that is near."""
    steepness = abs(slope)
    downhill = -slope / steepness
    bend = hessian.curvature_along(downhill)
    if steepness >= bend * radius:
        return radius * downhill
    near = -slope / bend
    newton = hessian.newton_step(slope) if is_free else None
    if newton is None:
        return near
    if abs(newton) <= radius:
        return newton
    onward = (newton - near) / abs(newton - near)
    along = _dot(near, onward)
    return near + onward * (math.sqrt(max(along**2 + radius**2 - abs(near) ** 2, 0)) - along)


def go_down(
    walk: Walk,
    here: Sample,
    phase: Phase,
    lens: Lens | None = None,
    until: Callable[[Sample], object] | None = None,
    shortest: float = 1e-9,
) -> Steps[Sample]:
    """A trust-region descent that learns the Hessian from the gradients it has seen (BFGS)."""
    height, slope = lens(here) if lens else (here.height, here.slope)
    radius, hessian = _FIRST_STEP, _Hessian()
    while free := -walk.inwards(here.point, -slope):
        step = _dogleg(free, hessian, radius, free == slope and not walk.on_line)
        if abs(step) < shortest:
            break
        step = walk.clip(here.point + step) - here.point
        expected_turn = hessian.times(step)
        promised = _dot(step, slope + expected_turn / 2)
        if not promised < 0:  # The view's edge cut the step short.
            radius /= 4
            continue
        there = yield walk.clip(here.point + step)
        new_height, new_slope = lens(there) if lens else (there.height, there.slope)
        change, turn, length = new_height - height, new_slope - slope, abs(step)
        if abs(change) <= 4e-16 * abs(height) and abs(new_slope) < abs(slope):
            change = promised  # Too near the bottom for the cost to tell; the slope still can.

        curving, expected_curving = _dot(step, turn), _dot(step, expected_turn)
        if there.height == math.inf or curving <= 1e-9 * length * abs(turn):
            hessian = _Hessian()  # BFGS holds only where the cost curves upwards.
        elif expected_curving <= 0 or walk.on_line:
            hessian = _Hessian(curving / length**2)  # The secant's guess.
        else:
            hessian.bfgs_update(turn, curving, expected_turn, expected_curving)

        if change > 0.25 * promised:
            radius = length / 3
        elif change < 0.6 * promised:
            radius = min(max(radius, 2 * length), _LONGEST_STEP)
        if change < 0:
            here, height, slope = there, new_height, new_slope
            walk.move(here, phase)
            if until and until(here):
                break
    return here


def plunges(walk: Walk, bottom: Sample) -> Steps[bool]:
    """Whether the cost falls without limit here. At a minimum, even a sharp one, it levels off."""
    if abs(bottom.slope) * 1e-7 <= 100 * walk.rounding(bottom.height):
        return False
    uphill = bottom.slope / abs(bottom.slope)
    far = (yield walk.clip(bottom.point + 1e-4 * uphill)).height
    if not 0 < far - bottom.height < 0.5e-4 * abs(bottom.slope):
        return False
    near = (yield walk.clip(bottom.point + 10**-5.5 * uphill)).height
    nearest = (yield walk.clip(bottom.point + 1e-7 * uphill)).height
    if near - nearest > 0.9 * (far - near) > 0:
        walk.signs.add(Sign.PLUNGE)
        return True
    return False


def _push_test(walk: Walk, found: Minimum, ring: list[Sample]) -> Steps[Minimum | Sample]:
    """Where the curvature leaves doubt, push along the flattest way and see where that ends."""
    here = found.sample
    offsets = [(probe.point - here.point, probe.slope) for probe in ring]
    # Up to one factor, the Hessian has eigenvalues mean ± |skew|, steepest at half skew's angle.
    mean = sum(slope / offset for offset, slope in offsets).real
    skew = sum(slope / offset.conjugate() for offset, slope in offsets)
    if mean - abs(skew) > 1e-3 * mean > 0:
        return found
    flattest = 1j * cmath.exp(0.5j * cmath.phase(skew))
    slack = walk.doubt(here) + 1e-4 * (max(p.height for p in ring) - here.height)
    moves = len(walk.trail)
    # A descent can stall on a crease just short of its lowest point, so short pushes are tried too.
    for push in (_PUSH * size * side * flattest for size in (1, 0.1) for side in (1, -1)):
        pushed = yield walk.clip(here.point + push)
        rest = yield from go_down(walk, pushed, Phase.DESCENT)
        if rest.height < here.height - slack:
            return rest
        if abs(rest.point - here.point) > max(_PUSH / 3, found.reach):
            found.flat |= rest.height <= here.height + slack
    del walk.trail[moves:]
    found.reach = max(found.reach, _PUSH / 3)
    return found


def _look_round(walk: Walk, here: Sample) -> Steps[Minimum | Sample | None]:
    """A minimum, a lower point to go on from, or None on a plateau or at the rim of a gap."""
    ways = [1 + 0j, -1 + 0j] if walk.on_line else [cmath.exp(0.4j) * 1j**k for k in range(4)]
    rounding = walk.rounding(here.height)
    blocked = abs(walk.inwards(here.point, -here.slope) + here.slope)
    found, walled = Minimum(here, walk.evaluations), False
    ring: list[Sample] = []
    for radius in _PROBES:
        probes = {}
        for way in ways:
            point = walk.clip(here.point + radius * way)
            if abs(point - here.point) > radius / 4:
                probes[way] = yield point
        if not walk.on_line and any(probe.height == math.inf for probe in probes.values()):
            return None
        lowest = min(probes.values(), key=lambda probe: probe.height, default=here)
        if lowest.height < here.height - rounding:
            return lowest
        ring = ring or list(probes.values())
        # A way that looks level from here is tried again from further off.
        ways = [way for way, probe in probes.items() if probe.height <= here.height + rounding]
        walled |= len(ways) < len(probes)
        found.reach = max(found.reach, 2 * radius)
        if not ways:
            break
    if not walled:
        return None
    found.flat = bool(ways)
    found.on_edge = blocked > 1e-3 * max(abs(probe.slope) for probe in ring) or any(
        probe.height == math.inf for probe in ring
    )
    if walk.on_line or found.on_edge or len(ring) < 4:
        return found
    return (yield from _push_test(walk, found, ring))


def _listed(walk: Walk, found: Minimum) -> Minimum:
    """Record a minimum, unless it is a known one or lies on the same level floor as one."""
    if found.flat:
        found.reach = _PROBES[1]
        for other in walk.minima:
            if other.flat and walk.are_level(other, found):
                return other
    return walk.known(found.sample) or walk.record(found)


def descent(walk: Walk, here: Sample) -> Steps[tuple[Sample, Minimum | None]]:
    """Where a descent comes to rest, and the minimum there if it is one."""
    if here.height == math.inf:
        return here, None
    for _ in range(_MOST_RESTARTS):
        here = yield from go_down(walk, here, Phase.DESCENT, until=walk.known)
        if known := walk.known(here):
            return known.sample, known
        if (yield from plunges(walk, here)):
            break
        found = yield from _look_round(walk, here)
        if isinstance(found, Minimum):
            return here, _listed(walk, found)
        if found is None:
            break
        here = found
        walk.move(here, Phase.DESCENT)
    return here, None
