"""A grid that holds probability: how weighted points are laid on it, blurred and taken off."""

import copy
import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from sgdviz.common.arrays import Floats, Ints
from sgdviz.landscapes.view import View

#: Laying a point on the grid adds this variance, in squared cells, wherever the point lies.
DEPOSIT_VARIANCE = 0.25
_KERNEL_SIGMAS = 4.8
_STRIP = 16  # Rows that one product blurs.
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


def _band(kernel: Floats) -> Floats:
    """The matrix that blurs one strip: each row holds the kernel, one place further right."""
    band, row = np.zeros((_STRIP, _STRIP + len(kernel) - 1)), np.arange(_STRIP)[:, None]
    band[row, row + np.arange(len(kernel))] = kernel
    return band


def _convolved(masses: Floats, band: Floats) -> Floats:
    """Down each column. As products of matrices, it is several times as fast as `np.correlate`."""
    (rows, columns), reach = masses.shape, band.shape[1] - _STRIP
    strips = math.ceil(rows / _STRIP)
    padded = np.zeros((strips * _STRIP + reach, columns))
    padded[reach // 2 : reach // 2 + rows] = masses
    down, along = padded.strides
    # Each strip, with the rows on either side that reach it.
    windows = as_strided(padded, (strips, _STRIP + reach, columns), (_STRIP * down, down, along))
    return np.asarray(band @ windows).reshape(-1, columns)[:rows]


class Stencil(NamedTuple):
    """The three nodes along each axis round each point, and their quadratic B-spline weights."""

    #: The number of the first of a point's nodes.
    corners: Ints
    #: (dimension, node, point)
    weights: Floats

    def only(self, chosen: np.ndarray) -> "Stencil":
        return Stencil(self.corners[chosen], self.weights.compress(chosen, axis=-1))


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

    def staggered(self) -> "Lattice":
        """The same, with its nodes in the middle of this one's cells."""
        other = copy.copy(self)
        other._origin = self._origin + self.spacing / 2
        other.nodes = self.nodes + self.spacing / 2
        return other

    @functools.cached_property
    def nodes(self) -> Floats:
        indices = np.indices(self.shape).reshape(-1, self.size)
        return np.asarray(self._origin + self.spacing * indices)

    def stencil(self, points: Floats) -> Stencil:
        place = (points - self._origin) / self.spacing
        nearest = np.rint(place)
        off = place - nearest
        weights = np.empty((len(points), 3, points.shape[1]))
        left, middle, right = weights.swapaxes(0, 1)
        np.multiply(0.5, (0.5 - off) ** 2, left)
        np.subtract(0.75, off**2, middle)
        np.multiply(0.5, (0.5 + off) ** 2, right)
        first = nearest - 1
        corners = first[0] * self.shape[1] + first[1] if len(points) == 2 else first[0]
        return Stencil(corners.astype(np.intp), weights)

    def deposit(self, stencil: Stencil, masses: Floats) -> Floats:
        """The nodes' masses. It keeps the points' mean, and adds `DEPOSIT_VARIANCE`."""
        laid = np.zeros(self.size)
        rows = stencil.weights[0] * masses if len(self.shape) == 2 else [masses]
        for row, in_row in enumerate(rows):
            for column, weights in enumerate(stencil.weights[-1]):
                np.add.at(laid[row * self.shape[-1] + column :], stencil.corners, in_row * weights)
        return laid

    def blur(self, masses: Floats, variance: float) -> Floats:
        """Add Gaussian noise to masses just deposited, less what the deposit has added."""
        kernel = _kernel(variance / self.spacing**2 - DEPOSIT_VARIANCE)
        if len(self.shape) == 1:
            masses = np.correlate(masses, kernel, "same")
        else:
            band = _band(kernel)
            masses = _convolved(_convolved(masses.reshape(self.shape), band).T, band).T.ravel()
        masses += 1e-40  # Keeps the tails from subnormal numbers, which are very slow.
        return masses
