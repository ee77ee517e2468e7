"""The ways of getting from one minimum to the next: over a hill, through it, or by a jump."""

import cmath
import itertools
import math
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from sgdviz.landscapes.view import View
from sgdviz.search.crossing import cross
from sgdviz.search.local import descent, go_down
from sgdviz.search.options import Search
from sgdviz.search.walk import Minimum, Phase, Sample, Sign, Steps, Walk
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.runs import starts

#: In widths of the view.
NUDGE = 0.01
#: λ, the strength of a pole. Above 1, it outweighs a smooth minimum and so pushes the walk off it.
POLE_STRENGTH = 1.5
_POLES_PER_TUNNEL = 8
#: Tunneling ends after this many tunnels in a row that lead nowhere, by dimension.
PATIENCE = {1: 6, 2: 40}
#: A walk gives up when this many evaluations have shown it no two different costs.
_BLANK_EVALUATIONS = 1000


def _has_hope(walk: Walk) -> bool:
    return walk.evaluations < _BLANK_EVALUATIONS or not walk.is_blank


def _jump(walk: Walk, to: complex) -> Steps[Sample]:
    here = yield to
    walk.move(here, Phase.JUMP)
    return here


def _anywhere(walk: Walk, random: Random) -> complex:
    return complex(random.random() * walk.corner.real, random.random() * walk.corner.imag)


def _nudge(
    walk: Walk, start: complex, direction: complex, phase: Phase = Phase.NUDGE
) -> Steps[Sample]:
    """A short step that way. It bounces off the view's edge."""
    wanted = start + NUDGE * direction
    here = yield walk.clip(2 * walk.clip(wanted) - wanted)
    walk.move(here, phase)
    return here


def _upside_down(sample: Sample) -> tuple[float, complex]:
    return -sample.height if sample.height < math.inf else math.inf, -sample.slope


def _over_the_hill(walk: Walk, bottom: Sample, directions: Iterator[complex]) -> Steps[Sample]:
    """Nudge, ascend, and nudge again."""
    here = yield from _nudge(walk, bottom.point, next(directions))
    here = yield from go_down(walk, here, Phase.ASCENT, _upside_down, shortest=1e-5)
    walk.stop(here)
    return (yield from _nudge(walk, here.point, next(directions)))


def with_fixed_nudges(walk: Walk, start: complex, direction: complex) -> Steps[None]:
    """Each minimum decides the next, so the first one that is met twice closes a cycle."""
    here = yield from _jump(walk, start)
    left_at: dict[Minimum, int] = {}
    while True:
        here, minimum = yield from descent(walk, here)
        if minimum is None:
            return
        if minimum in left_at:
            walk.signs.add(Sign.CYCLE)
            walk.cycle = walk.minima[walk.minima.index(minimum) :]
            walk.cycle_since = left_at[minimum]
            return
        left_at[minimum] = walk.evaluations
        here = yield from _over_the_hill(walk, here, itertools.repeat(direction))


def _random_directions(walk: Walk, random: Random) -> Iterator[complex]:
    if walk.on_line:
        # There are only two, so their lengths vary too: no two tunnels then tread the same points.
        return (side * random.uniform(0.3, 2) for side in itertools.cycle((1 + 0j, -1 + 0j)))
    return (cmath.exp(2j * math.pi * random.random()) for _ in itertools.count())


def with_random_nudges(walk: Walk, random: Random) -> Steps[None]:
    directions = _random_directions(walk, random)
    here = yield from _jump(walk, 0j)
    while _has_hope(walk):
        here, minimum = yield from descent(walk, here)
        if minimum:
            here = yield from _over_the_hill(walk, here, directions)
        else:  # A plateau, a pole or a gap has no hill to climb.
            here = yield from _jump(walk, _anywhere(walk, random))


def multistart(walk: Walk, start: complex, random: Random) -> Steps[None]:
    while _has_hope(walk):
        here = yield from _jump(walk, start)
        yield from descent(walk, here)
        start = _anywhere(walk, random)


def _tunnel(walk: Walk, lowest: Sequence[Minimum], direction: complex) -> Steps[Sample | None]:
    """Descend T = (C − C*) / Π‖w − pole‖^2λ from the last of the lowest minima until T ≤ 0."""
    floor = min(minimum.sample.height for minimum in lowest)
    poles = [minimum.sample.point for minimum in lowest[-_POLES_PER_TUNNEL:]]
    rise = 0.0

    def log_of_t(sample: Sample) -> tuple[float, complex]:
        above = sample.height - floor
        if above <= 0:
            return -math.inf, 0j
        height, slope = math.log(above), sample.slope / max(above, 1e-20 * abs(sample.slope))
        for pole in poles:
            offset = sample.point - pole or 1e-12
            height -= 2 * POLE_STRENGTH * math.log(abs(offset))
            slope -= 2 * POLE_STRENGTH / offset.conjugate()  # 1/z̄ is z/|z|².
        return height, slope

    def is_through(sample: Sample) -> bool:
        # An equally deep minimum makes T zero at one point only, so very near is enough.
        nonlocal rise
        rise = max(rise, sample.height - floor)
        return sample.height - floor < 1e-4 * rise

    here = lowest[-1].sample
    walk.move(here, Phase.JUMP)
    for _ in range(_POLES_PER_TUNNEL):
        start, here = here, (yield from _nudge(walk, here.point, direction, Phase.TUNNEL))
        if here.height == math.inf:
            break
        if not is_through(here):
            here = yield from go_down(walk, here, Phase.TUNNEL, log_of_t, is_through, 1e-4)
        if is_through(here):
            return here
        onward = here.point - start.point or direction
        direction = onward / abs(onward)
        if abs(walk.inwards(here.point, direction)) < 0.999:
            break
        poles.append(here.point)
        walk.stop(here)
    return None


def tunneling(walk: Walk, start: complex, random: Random) -> Steps[None]:
    """Levy and Montalvo's method: descend, tunnel to a point no higher, and descend again."""
    while True:
        here = yield from _jump(walk, start)
        _, first = yield from descent(walk, here)
        if first:
            break
        if not _has_hope(walk):
            return
        start = _anywhere(walk, random)
    directions = _random_directions(walk, random)
    lowest, failures, direction = [first], 0, next(directions)
    while failures < PATIENCE[len(walk.scales)]:
        if failures:  # A direction that led deeper is tried again.
            direction = next(directions)
        failures += 1
        if not (mouth := (yield from _tunnel(walk, lowest, direction))):
            continue
        _, found = yield from descent(walk, mouth)
        if not found or found in lowest:
            continue
        if walk.are_level(found, lowest[-1]):
            lowest, failures = [*lowest, found], 0
        elif found.sample.height < lowest[-1].sample.height:
            lowest, failures = [found], 0


def walkers(
    experiment: Experiment, search: Search, count: int, keeps_trail: bool = True
) -> list[tuple[Walk, Steps[None]]]:
    """Walks 0 to count − 1. Like a run, walk k depends on the seed and on k alone."""
    view = View(experiment.view)

    def strategy(walk: Walk, start: complex, random: Random) -> Steps[None]:
        if search.method == "tunneling":
            return tunneling(walk, start, random)
        if search.method == "multistart":
            return multistart(walk, start, random)
        if walk.on_line:
            return cross(walk)
        if search.nudge == "random":
            return with_random_nudges(walk, random)
        return with_fixed_nudges(walk, start, cmath.exp(1j * math.radians(search.angle)))

    walks = [Walk(view, keeps_trail) for _ in range(count)]
    firsts = starts(experiment, np.arange(count)).T
    return [
        (walk, strategy(walk, walk.point(first), Random(k * 2**32 + experiment.seed)))
        for k, (walk, first) in enumerate(zip(walks, firsts, strict=True))
    ]
