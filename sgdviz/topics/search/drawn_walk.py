"""A walk as the arrays that its layers are made from."""

from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.drawing.layers import Paths
from sgdviz.drawing.palette import COLOURS, GREY, MUTED
from sgdviz.search.find import Found
from sgdviz.search.walk import Phase

#: By `Phase`. A jump is not drawn.
PHASE_COLOURS = (COLOURS[0], COLOURS[1], COLOURS[3], MUTED, GREY)
_MOST_MOVES = 4000


class DrawnWalk:
    """A walk's moves as arrays. A long walk keeps every change of phase, and some moves between."""

    def __init__(self, found: Found) -> None:
        spent, points, _, phases = map(np.array, zip(*found.walk.trail, strict=True))
        kept = np.arange(len(spent)) % (1 + len(spent) // _MOST_MOVES) == 0
        kept |= np.append(phases[1:] != phases[:-1], True) | (phases == Phase.JUMP)
        spent, points, phases = spent[kept], points[kept], phases[kept]
        self.moves = len(spent)
        if found.walk.on_line and not found.crosses and self.moves < _MOST_MOVES / 4:
            # A long step is cut in four, so that its line keeps to the curve.
            befores = np.where(phases == Phase.JUMP, points, np.roll(points, 1))[:, None]
            points = (befores + (points[:, None] - befores) * np.arange(1, 5) / 4).ravel()
            spent, phases = spent.repeat(4), phases.repeat(4)
        self.at: Ints = spent
        self.phases: Ints = phases
        self.positions = found.walk.positions(points)
        heights = found.experiment.function.value(self.positions)
        self.heights = np.where(np.isfinite(heights), heights.clip(-1e100, 1e100), np.nan)
        minima = found.walk.minima
        self.since = np.array([minimum.evaluations for minimum in minima], int)
        self.minima = found.walk.positions([minimum.sample.point for minimum in minima])
        self.depths = np.array([minimum.sample.height for minimum in minima])
        self.clock = np.unique(np.concatenate([self.at, self.since, [found.evaluations]]))
        #: The minima that were each the best so far.
        self.records: list[int] = []
        for k, minimum in enumerate(minima):
            best = minima[self.records[-1]] if self.records else None
            is_lower = best is None or minimum.sample.height < best.sample.height
            if is_lower and not (best and found.walk.are_level(minimum, best)):
                self.records.append(k)

    def best_by(self, spent: Ints) -> Floats:
        """The cost of the best minimum found by then; NaN before the first."""
        bests = np.append(np.nan, np.minimum.accumulate(self.depths))
        return bests[np.searchsorted(self.since, spent, side="right")]

    def line(self, x: Floats, y: Floats, kept: slice = slice(None), **style: Any) -> Paths:
        """The moves in the colours of their phases, with a break before each jump."""
        jumps = np.flatnonzero(self.phases[kept] == Phase.JUMP)
        at, group = (np.insert(v[kept], jumps, v[kept][jumps]) for v in (self.at, self.phases))
        x, y = (np.insert(v[kept], jumps, np.nan)[:, None] for v in (x, y))
        parts: dict[str, Any] = {"colours": PHASE_COLOURS, "group": group[:, None], **style}
        return Paths(x=x, y=y, at=at, **parts)
