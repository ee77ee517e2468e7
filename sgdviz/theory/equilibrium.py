"""Where runs would be if each temperature were held for ever: the Gibbs density ∝ e^(−C/T).

In one dimension the temperature may vary from place to place, as that of sampling noise does.
The density is then ∝ e^(−∫C′/T)/T.
"""

from dataclasses import dataclass

import numpy as np

from sgdviz.common.arrays import Floats, Ints, compass
from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job
from sgdviz.landscapes.landscape import Landscape
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.history import BINS
from sgdviz.simulation.outcomes import MISSES, classify_roughly, miss, outcome_count
from sgdviz.theory.temperature import sampling_covariance, sampling_variance, temperatures

#: Cells along each side, by dimension: in the view, and in ever longer strides on each side of it.
_CELLS = {1: (20 * BINS, 400), 2: (BINS, 32)}
#: In widths of the view.
_FARTHEST = 1000
_COLDEST = 1e-100


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """A row for each step asked for. It is NaN where the cost cannot hold so hot a density."""

    #: Where the temperature varies with position, its mean under the density.
    temperatures: Floats
    #: As (step, outcome).
    shares: Floats
    #: The chance of each of `history.BINS` parts of the view, as (step, dimension, bin).
    spread: Floats
    #: Whether the temperature varies with position.
    is_uneven: bool
    #: Whether the cost is lower somewhere beyond the view than anywhere in it.
    is_lower_beyond: bool


def _lowest_at(landscape: Landscape, widths: float) -> float:
    """The least cost at that distance from the view's centre. It seeks out narrow valleys."""
    view = landscape.view
    angles = np.linspace(0, 2 * np.pi, 65 if landscape.dimensions == 2 else 3)
    for _ in range(8 if landscape.dimensions == 2 else 1):
        ways = np.stack([np.cos(angles), np.sin(angles)])[: landscape.dimensions]
        costs = landscape.cost.value(view.from_unit(0.5 + widths * ways))
        costs[np.isnan(costs)] = np.inf
        angles = angles[costs.argmin()] + (angles[1] - angles[0]) * np.linspace(-1, 1, 65)
    return float(costs.min())


def _hottest(landscape: Landscape) -> float:
    """e^(−C/T) has a finite integral only where C outgrows T·log(volume) far away."""
    near, far = (_lowest_at(landscape, widths) for widths in (_FARTHEST**0.5, _FARTHEST))
    rise = np.inf if far == np.inf else far - near
    if not rise > 1e-2 * landscape.relief:
        raise InputError(
            "cost",
            "There is no Gibbs density: this cost does not keep rising far away, so under steady "
            "noise runs would wander off for good.",
        )
    if not landscape.is_global.any():
        message = "No Gibbs density is drawn, as the view holds no global minimum; widen it."
        raise InputError("view", message)
    return float(rise / (2 * landscape.dimensions * np.log(_FARTHEST**0.5)))


class _Cells:
    """A grid over all the space that matters: even in the view, and stretched beyond it."""

    def __init__(self, landscape: Landscape) -> None:
        self.landscape, size = landscape, landscape.dimensions
        self._inner, self._outer = _CELLS[size]
        beyond = np.geomspace(1 / self._inner, _FARTHEST, self._outer)
        edges = np.concatenate([-beyond[::-1], np.linspace(0, 1, self._inner + 1), 1 + beyond])
        # Off centre by a hair, so that no cell is judged by a pole at a round number.
        middles = landscape.view.from_unit(edges[:-1] + 0.500001 * np.diff(edges))
        self.points = np.stack(np.meshgrid(*middles, indexing="ij")).reshape(size, -1)
        self.volumes = np.prod(np.meshgrid(*[np.diff(edges)] * size), axis=0).ravel()
        self.outcomes = classify_roughly(landscape, self.points)
        self.count = outcome_count(landscape)
        costs = np.nan_to_num(landscape.cost.value(self.points), nan=np.inf, posinf=np.inf)
        # Each outcome's lowest cost, and each cell's height above that of its own.
        floors = np.full(self.count, np.inf)
        np.minimum.at(floors, self.outcomes, costs)
        self._heights = np.nan_to_num(costs - floors[self.outcomes], nan=np.inf, posinf=np.inf)
        self.is_lower_beyond = bool(floors[miss(landscape, "outside")] < landscape.depths[0])
        ties = np.where(landscape.is_global, landscape.depths[0], landscape.depths)
        self._depths = np.append(ties, np.maximum(floors[len(ties) :], -1e200))
        self._missed = np.append(floors[: len(ties)] - landscape.depths, np.zeros(len(MISSES)))
        nudges = compass(size) * landscape.view.width / self._inner
        beside = landscape.cost.value(landscape.minima[:, None] + nudges[..., None])
        #: The lowest temperature at which each outcome's density still spans a few cells.
        self._resolved = np.append(np.fmax.reduce(beside - landscape.depths), np.zeros(len(MISSES)))

    def _weights(self, temperature: Floats | float) -> tuple[Floats, Floats]:
        weights = self.volumes * np.exp(-np.minimum(self._heights / temperature, 600))
        return weights, np.bincount(self.outcomes, weights, self.count).astype(float)

    def gibbs(self, temperature: float) -> Floats:
        """Each cell's mass. A well too cold for the grid is weighed warmer, as mass ∝ T^(d/2)."""
        warm = np.fmax(self._resolved, temperature)
        logs = np.log(self._weights(warm[self.outcomes])[1]) - self._missed / warm
        logs += self.landscape.dimensions / 2 * np.log(temperature / warm)
        logs -= (self._depths - self._depths.min()) / temperature
        shares = np.nan_to_num(np.exp(logs - np.nanmax(logs)))
        weights, totals = self._weights(temperature)
        return np.asarray(weights * (shares / totals)[self.outcomes] / shares.sum())

    def uneven(self, temperature: Floats, slopes: Floats) -> Floats:
        """Each cell's mass on a line, for a temperature that differs from cell to cell."""
        pull = slopes / temperature
        rises = np.nan_to_num((pull[1:] + pull[:-1]) / 2 * np.diff(self.points[0]))
        # Summed outwards from the view, so that vast values far away do not swamp those in it.
        left, right = np.split(np.clip(rises, -1e6, 1e6), [self._outer])
        energies = np.concatenate([-np.cumsum(left[::-1])[::-1], [0], np.cumsum(right)])
        logs = np.where(np.isfinite(pull), np.log(self.volumes / temperature) - energies, -np.inf)
        masses = np.exp(logs - logs.max())
        return np.asarray(masses / masses.sum())

    def spread(self, masses: Floats) -> Floats:
        side, size = self._inner + 2 * self._outer, self.landscape.dimensions
        square = masses.reshape(side, -1)
        along = np.stack([square.sum(axis=1), square.sum(axis=0)] if size == 2 else [masses])
        return np.asarray(along[:, self._outer : -self._outer].reshape(size, BINS, -1).sum(axis=2))


def _is_uneven(experiment: Experiment) -> bool:
    """Whether sampling noise differs between places in the view, or between directions."""
    size = experiment.dimensions
    points = experiment.landscape.view.grid(33).reshape(size, -1)
    covariances = sampling_covariance(experiment, points)
    usual = np.nanmean(np.trace(covariances)) / size
    return bool((np.abs(covariances - usual * np.eye(size)[..., None]) > 1e-6 * usual).any())


def equilibrating(experiment: Experiment, steps: Ints) -> Job[Equilibrium]:
    """Raises `InputError` with the reason where there is no such density, or none is known."""
    landscape = experiment.landscape
    injected = temperatures(experiment, steps)
    per_variance = temperatures(experiment.replace(beta=1, alpha=0), steps)
    hottest, is_uneven = _hottest(landscape), _is_uneven(experiment)
    if is_uneven and experiment.dimensions == 2:
        raise InputError(
            "sampling",
            "No equilibrium is known for noise that varies over a plane; "
            "take the gradient from the full batch.",
        )
    cells = _Cells(landscape)
    sampled = sampling_variance(experiment, cells.points if is_uneven else landscape.minima[:, :1])
    slopes = landscape.cost.gradient(cells.points)[0]
    kinds, kind_of = np.unique(np.stack([injected, per_variance], 1), axis=0, return_inverse=True)
    means, shares, spread = [], [], []
    for index, (base, factor) in enumerate(kinds):
        local = np.maximum(base + factor * sampled, _COLDEST)
        masses = cells.uneven(local, slopes) if is_uneven else cells.gibbs(local[0])
        means.append(np.nansum(masses * local))
        if not means[-1] < hottest:
            masses *= np.nan
        shares.append(np.bincount(cells.outcomes, masses, cells.count))
        spread.append(cells.spread(masses))
        yield index / len(kinds)
    if min(means) >= hottest:
        message = "No Gibbs density is drawn, as the cost rises too slowly to hold it"
        raise InputError("beta", f"{message}; lower the noise size β.")
    heat, by_outcome, by_place = (np.array(rows)[kind_of] for rows in (means, shares, spread))
    return Equilibrium(heat, by_outcome, by_place, is_uneven, cells.is_lower_beyond)


def critical_depth(landscape: Landscape) -> float:
    """The highest climb that any point of a line needs to reach a global minimum; else NaN.

    Cooling as T = d/log t is sure to end in a global minimum just when d is at least this.
    """
    heights = landscape.heights
    if landscape.dimensions == 2 or not landscape.is_global.any() or np.isnan(heights).any():
        return np.nan
    climbs = np.full(len(heights), np.inf)
    for node in landscape.view.nearest_node(landscape.minima[:, landscape.is_global], len(heights)):
        left = np.maximum.accumulate(heights[node::-1])[:0:-1]
        passes = np.append(left, np.maximum.accumulate(heights[node:]))
        climbs = np.minimum(climbs, passes - heights)
    return float(climbs.max())
