"""Probability that has left the grid. It goes on down the gradient, but without noise."""

from statistics import NormalDist

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.erf import erf
from sgdviz.landscapes.view import View
from sgdviz.simulation.runs import DIVERGED_BEYOND
from sgdviz.theory.lattice import Cloud, grouped

_MOST_POINTS = 2000
#: Neighbours may always merge into a point of this much probability, which no result shows.
_LIGHT = 2e-5


def _nearest_for(risks: Floats) -> Floats:
    """The inverse of `OffGrid._risks`."""
    tails = np.clip(risks / 2, 1e-300, 0.5)
    return np.square(list(map(NormalDist().inv_cdf, tails.tolist())))


class OffGrid:
    def __init__(self, view: View) -> None:
        self._view = view
        self.points: Floats = np.empty((len(view.low), 0))
        self.masses: Floats = np.empty(0)
        # For each point: the variance of the noise that it has missed, and the least square
        # distance from the view that it has been, in units of that variance.
        self._missed: Floats = np.empty(0)
        self._nearest: Floats = np.empty(0)
        self._room = _MOST_POINTS
        self.diverged = 0.0

    def _risks(self) -> Floats:
        """A random walk covers a distance at some time twice as often as it ends beyond it."""
        return 1 - erf(np.sqrt(self._nearest / 2))

    @property
    def doubt(self) -> float:
        """The probability that has come back to the view, or that noise might have brought back."""
        return float(self.masses @ self._risks()) if self.masses.size else 0.0

    def add(self, cloud: Cloud) -> None:
        alive = self._view.contains(cloud.points, DIVERGED_BEYOND)
        self.diverged += float(cloud.masses[~alive].sum())
        points, masses = cloud.only(alive)
        self.points, self.masses = np.hstack([self.points, points]), np.append(self.masses, masses)
        self._missed = np.append(self._missed, np.zeros(len(masses)))
        self._nearest = np.append(self._nearest, np.full(len(masses), np.inf))
        if len(self.masses) > self._room:
            self.thin()

    def thin(self) -> None:
        """Merge neighbours, in boxes that grow with their distance from the view."""
        boxes = 16 * np.arcsinh(self._view.to_unit(self.points) - 0.5)
        count = min(_MOST_POINTS // 4, int(self.masses.sum() / _LIGHT))
        order, firsts = grouped(self.masses, boxes, count)
        sums = (np.vstack([self.points, self._missed, self._risks()]) * self.masses)[:, order]
        self.masses = np.add.reduceat(self.masses[order], firsts)
        values = np.add.reduceat(sums, firsts, axis=1) / self.masses
        self.points, self._missed = values[:-2], values[-2]
        self._nearest = _nearest_for(values[-1])
        self._room = _MOST_POINTS + 2 * len(self.masses)

    def move(self, points: Floats, variance: float) -> None:
        view = self._view
        self.points, self._missed = points, self._missed + variance
        gaps = np.maximum(np.maximum(view.low - points, points - view.high), 0)
        self._nearest = np.fmin(self._nearest, (gaps**2).sum(axis=0) / (self._missed + 1e-300))
        alive = (gaps <= DIVERGED_BEYOND * view.width).all(axis=0)
        if not alive.all():
            # What came back before it diverged keeps its doubt, so it is not let off here.
            alive |= self._nearest == 0
            self.diverged += float(self.masses[~alive].sum())
            self.points, self.masses = points[:, alive], self.masses[alive]
            self._missed, self._nearest = self._missed[alive], self._nearest[alive]
