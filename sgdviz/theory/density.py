"""The density qₜ of plain SGD with Gaussian noise, carried forward a step at a time.

Each step moves the mass down the gradient, lays it on a grid and blurs it by the step's noise. The
grid follows the mass, so it coarsens as the mass spreads. Noise too faint for the grid is owed: the
mass moves on as weighted points, and is laid down again once a cell's worth has built up.
"""

import math
from collections.abc import Callable

import numpy as np

from sgdviz.common.arrays import Flags, Floats
from sgdviz.landscapes.view import View
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.runs import PRECISIONS
from sgdviz.theory.lattice import DEPOSIT_VARIANCE, Cloud, Lattice, scattered, subdivided, thinned
from sgdviz.theory.off_grid import OffGrid

#: The most probability that may slip off the grid unfollowed, in all.
_SLIP = 2e-4
#: So little probability, in one step, shows in no result.
_NOTHING = 1e-11
#: Noise is faint below this variance a step, in squared cells.
_FAINT = 1 / 36
#: Points off the grid are thinned to no fewer than this, or less for a coarse grid.
_FEWEST_POINTS = 2048
#: In a plane a well has few cells, so it matters where they fall. Two staggered lattices take turns
#: of so many steps, and their errors cancel. Turns of one step would bias faint noise.
_TURN = 8
_THIN_EVERY = 128
_MOST_SUBPOINTS = {1: 512, 2: 16}


class _Slopes:
    """The gradient on a lattice, and how much it varies within each cell."""

    def __init__(self, lattice: Lattice, gradient: Callable[[Floats], Floats]) -> None:
        self.at_nodes = gradient(lattice.nodes)
        bends = np.zeros((len(lattice.shape), lattice.size))
        for bend, half in zip(bends, np.eye(len(bends)) * lattice.spacing / 2, strict=True):
            for nudge in (half, -half):
                beside = gradient(lattice.nodes + nudge[:, None])
                bend += np.nan_to_num(np.abs(beside - self.at_nodes)).sum(0) / lattice.spacing
                # A cell on the edge of an undefined region is divided as finely as any.
                bend[np.isnan(beside[0]) != np.isnan(self.at_nodes[0])] = 1e100
        #: Along the axis on which it varies most.
        self.bend = bends.max(axis=0)


class _Transfer:
    """One step from the nodes to the nodes as a sparse matrix, for as long as the rate holds."""

    def __init__(self, lattice: Lattice, moved: Cloud, parents: np.ndarray) -> None:
        held = lattice.inside.contains(moved.points)
        points, shares = moved.only(held)
        self._lattice, self._entries = lattice, (parents[held], shares, lattice.stencil(points))
        self.leaving, self.leavers = moved.only(~held), parents[~held]
        self._use_nodes(np.zeros(lattice.size, bool))

    def _use_nodes(self, used: Flags) -> None:
        sources, shares, stencil = self._entries
        kept = used[sources]
        self._sources, self._stencil = sources[kept], stencil.only(kept)
        self._stencil.weights[0] *= shares[kept]
        self._unused = np.flatnonzero(~used)

    def applied_to(self, masses: Floats) -> Floats:
        # Half the nodes are often as good as empty, and are passed over until mass reaches them.
        if masses.take(self._unused).sum() > _NOTHING:
            self._use_nodes(masses > _NOTHING / len(masses) / 10)
        return self._lattice.deposit(self._stencil, masses.take(self._sources))


class Density:
    """Call `step` for t = 0, 1, …; `cloud`, `off_grid` and `slipped` then hold all of qₜ₊₁.

    The grid has about `cells` along each side, and stays within `reach` widths of the view. A
    `probing` density nudges its points back and forth by noise that the grid would miss, and leaves
    the grid a cell more blurred. So it differs from a plain one wherever such detail matters.
    """

    def __init__(self, experiment: Experiment, cells: int, reach: float, probing: bool) -> None:
        dtype, view = PRECISIONS[experiment.precision], View(experiment.view)
        self._gradient = experiment.function.gradient_program(dtype).keeping_buffers()
        self._rates = experiment.rates().astype(dtype)
        variances = np.append((experiment.rates() * experiment.amplitudes()) ** 2, 0)
        variances[variances < (1e-16 * np.abs(view.bounds).max()) ** 2] = 0
        self._variances = variances
        self._to_come = np.cumsum(variances[::-1])[::-1]
        self._cells, self._view, self._probing = cells, view, probing
        self._usual = float(view.width.min()) / cells
        self._points = 16 * cells if experiment.dimensions == 1 else 2 * cells**2
        self._fewest = min(self._points // 10, _FEWEST_POINTS)
        self._signs = np.random.default_rng(cells).choice([-1.0, 1.0], 2**12 + 8 * self._points)
        self._slip = _SLIP / experiment.steps
        self._lattice: Lattice | None = None
        # The lattice that the mass was last laid on, and the staggered one that awaits its turn.
        self._last: Lattice | None = None
        self._resting: Lattice | None = None
        self._layings = 0
        self._slopes: dict[Lattice, _Slopes] = {}
        self._transfers: dict[Lattice, _Transfer] = {}
        self._owed, self._on_nodes, self._alike, self._free_steps = 0.0, False, 0, 0

        if experiment.start == "random":
            self.cloud = scattered(Cloud(view.middle, np.ones(1)), 3 * self._points, view.width)
        else:
            self.cloud = Cloud(np.array(experiment.start)[:, None], np.ones(1))
        low = np.minimum(view.low, self.cloud.points.min(axis=1, keepdims=True))
        high = np.maximum(view.high, self.cloud.points.max(axis=1, keepdims=True))
        self._limit = View.between(low - reach * view.width, high + reach * view.width)
        self.off_grid = OffGrid(view)
        self.slipped = 0.0
        #: The side of the box that each point of `cloud` stands for.
        self.grain = 0.0
        #: The side of the largest cells that the mass has been laid on.
        self.coarsest = 0.0
        #: Points moved so far.
        self.work = 0

    def _descended(self, points: Floats, t: int) -> Floats:
        return np.asarray(points - self._rates[t] * self._gradient(points))

    def _from_nodes(self, chosen: Flags, t: int) -> tuple[Cloud, np.ndarray]:
        """Where a step takes unit mass from each chosen node, and whose each piece is."""
        lattice, rate = self._last, self._rates[t]
        assert lattice
        if lattice not in self._slopes:
            self._slopes[lattice] = _Slopes(lattice, self._gradient)
        slopes = self._slopes[lattice]
        is_torn = rate * slopes.bend > 2
        whole, torn = np.flatnonzero(chosen & ~is_torn), np.flatnonzero(chosen & is_torn)
        moved = (lattice.nodes - rate * slopes.at_nodes).take(whole, axis=1)
        if not torn.size:
            return Cloud(moved, np.ones(len(whole))), whole
        most = min(_MOST_SUBPOINTS[len(lattice.shape)], max(4, 16 * lattice.size // torn.size))
        counts = np.minimum(2 * (rate * slopes.bend[torn]), most).astype(int)
        pieces, of = subdivided(lattice.nodes[:, torn], counts, lattice.spacing)
        points = np.hstack([moved, pieces - rate * self._gradient(pieces)])
        shares = np.append(np.ones(len(whole)), 1 / counts[of])
        return Cloud(points, shares), np.append(whole, torn[of])

    def _moved(self, t: int) -> Cloud:
        points, masses = self.cloud
        if not self._on_nodes:
            return Cloud(self._descended(points, t), masses)
        moved, parents = self._from_nodes(masses > self._slip / len(masses) / 10, t)
        return Cloud(moved.points, moved.masses * masses[parents])

    def _refit(self, cloud: Cloud) -> Lattice:
        """A lattice round the cloud, with room to move."""
        lightest = np.sort(cloud.masses)
        spared = np.searchsorted(np.cumsum(lightest), self._slip / 2).clip(max=len(lightest) - 1)
        weighty = cloud.masses >= lightest[spared]
        points = cloud.points[:, weighty & self._limit.contains(cloud.points)]
        points = points if points.size else self._view.low
        low, high = points.min(axis=1, keepdims=True), points.max(axis=1, keepdims=True)
        room = 0.1 * (high - low) + 2 * math.sqrt(self._owed)
        limit, old = self._limit, self._lattice
        low, high = np.maximum(low - room, limit.low), np.minimum(high + room, limit.high)
        finest = min(old.spacing, self._usual) if old else 1e-15 * np.abs(self._view.bounds).max()
        inside = View.between(low, high)
        self._lattice = Lattice(inside, 1.3 * self._owed, self._cells, float(finest))
        self._resting = self._lattice.staggered()
        self._slopes, self._transfers, self._alike = {}, {}, 0
        self.work += 10 * self._lattice.size
        return self._lattice

    def _may_leave(self, leaving: Cloud) -> bool:
        """Whether the grid need not grow for this mass: it is negligible, or out of reach."""
        if leaving.masses.sum() <= self._slip:
            return True
        return bool(leaving.masses[self._limit.contains(leaving.points)].sum() <= self._slip)

    def _let_go(self, leaving: Cloud) -> None:
        if (total := float(leaving.masses.sum())) > self._slip:
            # Most of these points weigh so little that together they may slip.
            weighty = leaving.masses > self._slip / len(leaving.masses) / 2
            beyond = leaving.only(weighty & ~self._limit.contains(leaving.points))
            self.off_grid.add(beyond)
            total -= float(beyond.masses.sum())
        self.slipped += total

    def _is_due(self, lattice: Lattice) -> bool:
        return self._owed >= DEPOSIT_VARIANCE * lattice.spacing**2

    def _suits(self, lattice: Lattice) -> bool:
        """Louder noise needs a wider rim; once it is quieter, the mass may fit a finer grid."""
        has_cooled = self._owed < lattice.variance / 2.5 and lattice.spacing > self._usual
        return self._owed <= lattice.variance and not has_cooled

    def _laid_by_matrix(self, t: int) -> Floats | None:
        """The quick way, once the lattice and the rate have lasted a few steps."""
        lattice = self._lattice
        if self._rates[t] != self._rates[t - 1]:
            self._transfers, self._alike = {}, 0
        if not (lattice and lattice is self._last and self._on_nodes and self._is_due(lattice)):
            return None
        self._alike += 1
        if self._alike < 4 or not self._suits(lattice):
            return None
        if lattice not in self._transfers:
            moves = self._from_nodes(np.ones(lattice.size, bool), t)
            self._transfers[lattice] = _Transfer(lattice, *moves)
        transfer, masses = self._transfers[lattice], self.cloud.masses
        leaving = Cloud(transfer.leaving.points, transfer.leaving.masses * masses[transfer.leavers])
        if not self._may_leave(leaving):
            return None
        self._let_go(leaving)
        return transfer.applied_to(masses)

    def _laid(self, cloud: Cloud) -> Floats | None:
        """The cloud on the lattice, or None while too little noise is owed for that."""
        lattice = self._lattice
        if not (self._is_due(lattice) if lattice else self._owed) or not cloud.masses.size:
            return None
        held = lattice.inside.contains(cloud.points) if lattice else np.zeros(0, bool)
        if lattice and self._suits(lattice) and held.all():
            self.work += 4 * len(held)
            return lattice.deposit(lattice.stencil(cloud.points), cloud.masses)
        if not (lattice and self._suits(lattice) and self._may_leave(cloud.only(~held))):
            lattice = self._refit(cloud)
            if not self._is_due(lattice):
                return None
            held = lattice.inside.contains(cloud.points)
        self._let_go(cloud.only(~held))
        self.work += 4 * len(held)
        points, masses = cloud.only(held)
        return lattice.deposit(lattice.stencil(points), masses)

    def _is_hushed(self, t: int) -> bool:
        """Whether no noise from step `t` on will be laid on the grid."""
        cell = self._lattice.spacing**2 if self._lattice else 0.0
        return bool(self._owed + self._to_come[t] < DEPOSIT_VARIANCE * cell)

    def _roam(self, t: int, shaken: bool) -> None:
        """Look after points that are off the grid."""
        if self.grain and (shaken or self._is_hushed(t + 1)):
            # A whole cell must not go one way at a ridge, with no more noise to even that out.
            side = 2 * self.grain if self._probing else self.grain
            self.cloud = scattered(self.cloud, self._points, side)
            self.grain = self._free_steps = 0
        if shaken:
            self.cloud = Cloud(self._nudged(self.cloud.points, t), self.cloud.masses)
        self._free_steps += 1
        is_time = self._free_steps % (16 + self._free_steps // 256 * 64) == 0
        if is_time and len(self.cloud.masses) > 1.2 * self._fewest:
            cell = min(self._usual, self._lattice.spacing) if self._lattice else self._usual
            # In chaos the points are only a sample, so a finer grid must keep more of them.
            count = self._fewest + int(self._points * self._stretched(cell / 8, t))
            self.cloud = thinned(self.cloud, cell / 8, count)

    def _stretched(self, distance: float, t: int) -> float:
        """The mass whose neighbours, that far off, the step pushes further away."""
        points, masses = self.cloud
        nudges = distance * np.eye(len(points))[..., None]
        moved = self._descended(points, t)
        gaps = [np.linalg.norm(self._descended(points + n, t) - moved, axis=0) for n in nudges]
        return float(masses[np.max(gaps, axis=0) > 1.001 * distance].sum())

    def _nudged(self, points: Floats, t: int) -> Floats:
        signs = self._signs[t * 2654435761 % 4093 :][: points.size]
        if signs.size < points.size:
            signs = np.resize(signs, points.size)
        return np.asarray(points + math.sqrt(self._variances[t]) * signs.reshape(points.shape))

    def step(self, t: int) -> None:
        variance, lattice = float(self._variances[t]), self._lattice
        is_faint = bool(lattice and variance < _FAINT * lattice.spacing**2)
        shaken = self._probing and variance > 0 and (is_faint or self._is_hushed(t))
        self._owed += 0 if shaken else variance
        if self.off_grid.masses.size:
            points = self._descended(self.off_grid.points, t)
            self.off_grid.move(self._nudged(points, t) if self._probing else points, variance)
            if t % _THIN_EVERY == 0:
                self.off_grid.thin()
        masses = self._laid_by_matrix(t)
        if masses is None:
            self.cloud = self._moved(t)
            masses = self._laid(self.cloud)
        self._on_nodes = masses is not None
        if masses is None or not self._lattice:
            self._roam(t, shaken)
        else:
            self.cloud = Cloud(self._lattice.nodes, self._lattice.blur(masses, self._owed))
            self.grain = self._lattice.spacing
            self.coarsest = max(self.coarsest, self.grain)
            self._owed, self._free_steps = 0.0, 0
            self._last, self._layings = self._lattice, self._layings + 1
            if len(self._lattice.shape) == 2 and self._layings % _TURN == 0:
                self._lattice, self._resting = self._resting, self._lattice
        self.work += len(self.cloud.masses) + len(self.off_grid.masses)
