"""The cost over two weights, with paths and single-example gradients on it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.jobs import Job, portion
from sgdviz.drawing import axes
from sgdviz.drawing.layers import Arrows, Dots, Layer, Marks, Paths
from sgdviz.drawing.palette import COLOURS, INK, MUTED
from sgdviz.drawing.scene import LegendEntry, Panel
from sgdviz.drawing.terrain import contours
from sgdviz.learning.examples import Examples
from sgdviz.learning.parts import PART, parts
from sgdviz.learning.prototypes import Prototypes
from sgdviz.learning.replay import Watched
from sgdviz.learning.studies import CURVE_ROWS
from sgdviz.learning.train import costing

_GRID, _LEVELS, _FAN = 49, 16, 50
#: Nodes × examples × weights of the slice. A large model gets fewer examples, then fewer nodes.
_SLICE_WORK, _SLICE_ROWS, _FEWEST_ROWS, _COARSEST_GRID = 500_000_000, 1000, 30, 7
_TALL = np.array([1, 1.15])  # About the panel's shape, so that both weights have one scale.


def _until_wild(watched: Watched) -> Floats:
    """A run's frames, up to where it explodes."""
    path = watched.path
    usual = 1 + np.abs(watched.trained.examples.labels).max() + np.abs(path[0]).max()
    return np.asarray(path[np.logical_and.accumulate(np.abs(path).max(axis=1) <= 30 * usual)])


class WeightSpace:
    """A slice through the end of the first of the runs. `chosen` counts weights from 1."""

    def __init__(self, runs: Sequence[Watched], chosen: Sequence[int]) -> None:
        self.trained = runs[0].trained
        model = self.model = self.trained.model
        self.path = runs[0].path
        own = _until_wild(runs[0])
        first = 0
        if isinstance(model, Prototypes) and model.inputs > 1:
            travel = np.ptp(own, axis=0).reshape(-1, model.inputs)[:, :2].sum(axis=1)
            first = model.inputs * int(travel.argmax())
        wanted = [n - 1 for n in chosen if 0 < n <= len(model.names)]
        self.pair = list(dict.fromkeys([*wanted, first, first + 1]))[:2]
        self._held = own[-1]
        seen = np.vstack([_until_wild(each) for each in runs])[:, self.pair]
        self._middle = (seen.min(axis=0) + seen.max(axis=0)) / 2
        self._half = 0.85 * _TALL * max((np.ptp(seen, axis=0) / _TALL).max(), 0.5)

    def trail(self, path: Floats, at: Ints, colour: str) -> list[Layer]:
        x, y = path[:, self.pair].T[..., None]
        return [
            Paths(x=x, y=y, at=at, colours=[colour], width=2.2),
            Dots(x=x, y=y, at=at, colours=[colour], size=4.5, outline=True, glide=False),
        ]

    def _downhill(self, w: Floats, columns: Floats) -> Floats:
        """Minus the gradient of each example, as (2, example), by giving each a run of its own."""
        each, inputs = columns[:, None], self.model.inputs
        copies = np.repeat(w[:, None], columns.shape[1], axis=1)
        return -self.model.gradient(copies, each[:inputs], each[inputs:])[self.pair]

    def fan(self, current: Floats | None) -> Job[tuple[list[Layer], list[LegendEntry]]]:
        """Each frame's arrows share one scale, which makes the longest fit."""
        model, inputs = self.model, self.model.inputs
        affordable = 2 * PART // len(model.names)
        few, many = (self.trained.examples.sample(min(n, affordable)) for n in (_FAN, CURVE_ROWS))
        shown, whole = (model.columns(e.inputs, e.labels) for e in (few, many))
        frames = []
        for frame, w in enumerate(self.path):
            mean = -model.gradient(w[:, None], whole[:inputs, :, None], whole[inputs:, :, None])
            ahead = np.zeros(2)
            if current is not None:
                ahead = self._downhill(w, current[frame]).mean(axis=1)
            arrows = np.column_stack([self._downhill(w, shown), ahead, mean[self.pair]])
            frames.append(arrows * 0.55 * self._half[0] / (np.hypot(*arrows).max() or 1))
            yield 1
        dx, dy = np.stack(frames, axis=1)
        x, y = (np.broadcast_to(self.path[:, [n]], dx.shape) for n in self.pair)

        def drawn(part: slice, colour: str, **style: Any) -> Layer:
            moves = {"x": x[:, part], "y": y[:, part], "dx": dx[:, part], "dy": dy[:, part]}
            return Arrows(at=self.trained.steps, colours=[colour], **moves | style)

        layers = [
            drawn(slice(-2), MUTED, width=0.9, opacity=0.75),
            drawn(slice(-2, -1), INK, width=1.8, opacity=1),
            drawn(slice(-1, None), COLOURS[5], width=3, opacity=1),
        ]
        legend = [LegendEntry("examples", MUTED, "→"), LegendEntry("mean", COLOURS[5], "→")]
        if current is not None:
            legend.append(LegendEntry("next", INK, "→"))
        return layers, legend

    def _costing(self, examples: Examples, nodes: Floats) -> Job[Floats]:
        costs = []
        for part in parts(nodes.shape[1], len(self._held)):
            w = np.repeat(self._held[:, None], part.stop - part.start, axis=1)
            w[self.pair] = nodes[:, part]
            costs.append((yield from portion(costing(self.model, examples, w), 1, 1)))
        return np.concatenate(costs)

    def drawing(self, layers: Sequence[Layer], legend: Sequence[LegendEntry]) -> Job[Panel]:
        affordable = _SLICE_WORK // len(self._held)
        rows = min(max(affordable // _GRID**2, _FEWEST_ROWS), _SLICE_ROWS)
        examples = self.trained.examples.sample(rows)
        size = min(max(math.isqrt(affordable // examples.rows), _COARSEST_GRID), _GRID)
        x, y = np.linspace(self._middle - self._half, self._middle + self._half, size).T
        costs = yield from self._costing(examples, np.reshape(np.meshgrid(x, y), (2, -1)))
        least, relief = np.fmin.reduce(costs), np.fmax.reduce(costs) - np.fmin.reduce(costs) or 1
        heights = np.sqrt((costs.reshape(size, size) - least) / relief)
        names = [self.model.names[n] for n in self.pair]
        scaled = ", standardised" if (self.trained.examples.scale != 1).any() else ""
        across, up = (
            axes.axis(name, (at[0], at[-1]), showgrid=False)
            for name, at in zip(names, (x, y), strict=True)
        )
        start = Marks(
            x=self.path[0, self.pair[:1]], y=self.path[0, self.pair[1:]], labels=["start"], size=3
        )
        count = len(self.model.names)
        return Panel(
            name="weights",
            title=("Weights" if count == 2 else f"Slice: 2 of {count} weights") + scaled,
            summary=f"The path over the cost, against {names[0]} and {names[1]}; darker is lower.",
            layout=axes.layout(across, up),
            data=[contours(x, y, heights, _LEVELS, lambda height: least + relief * height**2)],
            layers=[*layers, start],
            legend=legend,
        )
