"""A grid that holds probability: how weighted points are laid on it, blurred and taken off."""

import functools
import math
from typing import NamedTuple

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.landscapes.view import View

#: Laying a point on the grid adds this variance, in squared cells, wherever the point lies.
DEPOSIT_VARIANCE = 0.25
_KERNEL_SIGMAS = 4.8
_NEIGHBOURS = np.array([[-1], [0], [1]])
# Multiples of these irrationals, less their whole parts, fill an interval evenly.
_GOLDEN, _PLASTIC = 0.6180339887498949, 0.7548776662466927


class Cloud(NamedTuple):
    """Points, as (dimension, point), and the probability that each carries."""

    points: Floats
    masses: Floats

    def only(self, chosen: np.ndarray) -> "Cloud":
        return Cloud(self.points.compress(chosen, axis=1), self.masses[chosen])


def subdivided(points: Floats, counts: Ints, widths: Floats | float) -> tuple[Floats, Ints]:
    """So many points spread evenly over a box round each point, and the point each came from."""
    parents = np.repeat(np.arange(len(counts)), counts)
    index = np.arange(len(parents))
    rank = index - (np.cumsum(counts) - counts)[parents]
    shifts = (0.5 + np.arange(len(counts)) * _PLASTIC) % 1
    offsets = [(rank + shifts[parents]) / counts[parents]]
    if len(points) == 2:
        offsets.append(index * _GOLDEN % 1)
    return points.take(parents, axis=1) + widths * (np.array(offsets) - 0.5), parents


def scattered(cloud: Cloud, count: int, widths: Floats | float) -> Cloud:
    """Each point as the box that it stands for, filled with its share of about `count` points."""
    counts = np.ceil(cloud.masses * count).astype(int)
    points, parents = subdivided(cloud.points, counts, widths)
    return Cloud(points, cloud.masses[parents] / counts[parents])


def grouped(masses: Floats, boxes: Floats, count: int) -> tuple[Ints, Ints]:
    """An order for the points, and where in it each group starts.

    A group lies in one box and holds about 1/count of the mass at most. `boxes` places the points
    in units of one box.
    """
    keys = np.floor(np.clip(np.nan_to_num(boxes, nan=1e15), -1e15, 1e15))
    order = np.lexsort(keys)
    keys = np.vstack([keys[:, order], np.floor(np.cumsum(masses[order]) * count / masses.sum())])
    return order, np.flatnonzero(np.diff(keys, prepend=np.nan).any(axis=0))


def thinned(cloud: Cloud, side: float, count: int) -> Cloud:
    """One point for each group of neighbours. Not their mean, as chaos can revive their spread."""
    order, firsts = grouped(cloud.masses, cloud.points / side, count)
    middles = (firsts + np.append(firsts[1:], len(order))) // 2
    return Cloud(cloud.points[:, order[middles]], np.add.reduceat(cloud.masses[order], firsts))


@functools.lru_cache(maxsize=4)
def _kernel(variance: float) -> Floats:
    if variance <= 0.5:  # Sampled so coarsely, a Gaussian would have the wrong variance.
        return np.array([variance / 2, 1 - variance, variance / 2])
    radius = math.ceil(_KERNEL_SIGMAS * math.sqrt(variance))
    taps = np.exp(np.arange(-radius, radius + 1.0) ** 2 * (-0.5 / variance))
    return np.asarray(taps / taps.sum())


class Lattice:
    """Square cells over `inside`, where mass may be laid, and a rim round it for the blur."""

    def __init__(self, inside: View, variance: float, cells: int, finest: float) -> None:
        """About `cells` along each side, none under `finest`, to blur by up to `variance`."""
        self.inside, self.variance = inside, variance
        rim = _KERNEL_SIGMAS * math.sqrt(variance)
        sides = inside.width[:, 0] + 2 * rim
        side = max(float(np.prod(sides ** (1 / len(sides)))), float(sides.max()) / 4)
        self.spacing = h = max(side / cells, finest)
        # Off centre, so that no node falls on a pole at a round number.
        self._origin = inside.low - rim - (3 + _GOLDEN) * h
        self.shape = tuple((np.ceil(sides / h).astype(int) + 9).tolist())
        self.size = math.prod(self.shape)

    @functools.cached_property
    def nodes(self) -> Floats:
        indices = np.indices(self.shape).reshape(-1, self.size)
        return np.asarray(self._origin + self.spacing * indices)

    def stencil(self, points: Floats) -> tuple[Ints, Floats]:
        """The nodes round each point and its quadratic B-spline weights, as (node, point)."""
        place = (points - self._origin) / self.spacing
        nearest = np.rint(place)
        off = place - nearest
        left, right = 0.5 * (0.5 - off) ** 2, 0.5 * (0.5 + off) ** 2
        weights = np.array([left, 1 - left - right, right]).swapaxes(0, 1)
        nodes = nearest.astype(np.intp)[:, None] + _NEIGHBOURS
        if len(points) == 1:
            return nodes[0], weights[0]
        flat = (nodes[0] * self.shape[1])[:, None] + nodes[1]
        return flat.reshape(9, -1), (weights[0][:, None] * weights[1]).reshape(9, -1)

    def deposit(self, cloud: Cloud) -> Floats:
        """The nodes' masses. It keeps the cloud's mean, and adds `DEPOSIT_VARIANCE`."""
        nodes, weights = self.stencil(cloud.points)
        laid = np.bincount(nodes.ravel(), (weights * cloud.masses).ravel(), self.size)
        return laid.astype(float, copy=False)

    def blur(self, masses: Floats, variance: float) -> Floats:
        """Add Gaussian noise to masses just deposited, less what the deposit has added."""
        kernel = _kernel(variance / self.spacing**2 - DEPOSIT_VARIANCE)
        # The rim is empty, so rows can be blurred end to end without running into each other.
        masses = np.convolve(masses, kernel, "same")
        if len(self.shape) == 2:
            turned = np.convolve(masses.reshape(self.shape).T.ravel(), kernel, "same")
            masses = turned.reshape(self.shape[::-1]).T.ravel()
        masses += 1e-40  # Keeps the tails from subnormal numbers, which are very slow.
        return masses
