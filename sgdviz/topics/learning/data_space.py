"""The examples, and what one run makes of them as it learns."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.jobs import Job, portion
from sgdviz.drawing import axes
from sgdviz.drawing.layers import Curve, Dots, Image, Layer, Marks, Paths
from sgdviz.drawing.palette import COLOURS, GREY, INK, PAPER
from sgdviz.drawing.scene import LegendEntry, Panel
from sgdviz.engine.recording import Recorder, record
from sgdviz.learning.batches import batches
from sgdviz.learning.boundaries import boundary
from sgdviz.learning.networks import Network
from sgdviz.learning.parts import parts
from sgdviz.learning.prototypes import LVQ2, KMeans, Prototypes
from sgdviz.learning.replay import Watched
from sgdviz.topics.learning.classes import class_legend

#: The most examples that a picture shows.
DOTS = 600
_RINGS, _GRID = 16, 49
_WRONG = LegendEntry("wrong", INK, "✕")


def upcoming(watched: Watched) -> Job[Floats | None]:
    """The examples of the run's next step, as (frame, column, example), if they are few."""
    trained, run = watched.trained, watched.run
    training = trained.training
    if training.sampling == "total" or training.batch > _RINGS:
        return None
    drawn = itertools.islice(batches(training, trained.model, np.array([run])), training.steps + 1)
    recorder = Recorder(trained.steps)
    yield from portion(record((b[..., 0] for b in drawn), training.steps, [recorder]), 1, 1)
    return recorder.positions


def _measuring(measure: Callable[[Floats, Floats], Floats], w: Floats, x: Floats) -> Job[Floats]:
    """A model's `scores` or `predict` at inputs (feature, point), a few points at a time."""
    found = []
    for points in parts(x.shape[1], w.size):
        found.append(measure(w, x[:, points, None]))
        yield 1
    return np.concatenate(found, axis=-2)


def _span(values: Floats) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    room = (0.12 if len(values) > 8 else 0.35) * (high - low) or 1
    return low - room, high + room


class DataSpace:
    """`drawing` picks the picture that suits the data. Its axes are in the data's own units."""

    def __init__(self, watched: Watched, current: Floats | None) -> None:
        trained = watched.trained
        self.model, self.examples = trained.model, trained.examples.sample(DOTS)
        self.at, self.path, self.current = trained.steps, watched.path.T, current
        count = len(self.model.titles if isinstance(self.model, KMeans) else self.examples.classes)
        first = 2 if isinstance(self.model, KMeans) else 0  # A cluster must not pass for a class.
        self.colours = [COLOURS[(first + n) % len(COLOURS)] for n in range(count or 1)]
        self.size = 7 if self.examples.rows <= 16 else 3.4 if self.examples.rows <= 150 else 2.6

    def drawing(self, title: str = "", name: str = "data") -> Job[Panel]:
        model, examples = self.model, self.examples
        is_prototypes = isinstance(model, Prototypes)
        drawable = 2 if examples.classes else 1  # A number to predict takes up one of the axes.
        if model.inputs == 1 and not (examples.classes or is_prototypes):
            panel = yield from self._fit()
        elif model.inputs > drawable and len(model.outputs) == 1 and not is_prototypes:
            panel = yield from self._outputs()
        else:
            panel = yield from self._plane()
        legend = [] if isinstance(model, KMeans) else class_legend(examples)
        legend += panel.pop("legend", [])
        if self.current is not None:
            legend.append(LegendEntry("next example", INK, "○"))
        own = panel.pop("title")
        summary = f"{own}, for {examples.rows:,} examples."
        return Panel(name=name, title=title or own, summary=summary, legend=legend, **panel)

    def _dots(self, x: Floats, y: Floats, group: Floats | None = None) -> Dots:
        if group is None and self.examples.classes:
            group = self.examples.labels
        groups = None if group is None else group.astype(np.uint8)
        style: dict[str, Any] = {"colours": self.colours, "size": self.size, "outline": True}
        return Dots(x=x, y=y, at=self.at, group=groups, **style)

    def _mistakes(self, guesses: Floats, x: Floats, y: Floats) -> Marks:
        """A cross under each example that is put in the wrong class, by (frame, example)."""
        wrong = np.where(guesses != self.examples.labels, x, np.nan)
        return Marks(x=wrong, y=y, at=self.at, symbols=["x"] * len(x), size=self.size + 2)

    def _rings(self, x: Floats, y: Floats) -> Marks:
        symbols = ["circle-open"] * x.shape[1]
        return Marks(x=x, y=y, at=self.at, symbols=symbols, size=self.size + 4)

    def _fit(self) -> Job[dict[str, Any]]:
        examples, units = self.examples, self.examples.in_units
        grid = np.linspace(*_span(examples.inputs[0]), 120)
        scores = yield from _measuring(self.model.scores, self.path, grid[None])
        fitted = units(scores[0].T, -1)
        x, y = units(grid, 0), units(examples.labels, -1)
        layers: list[Layer] = [
            self._dots(units(examples.inputs[0], 0), y),
            Curve(x=x, y=fitted, at=self.at, width=2.5),
        ]
        if self.current is not None:
            layers.append(self._rings(units(self.current[:, 0], 0), units(self.current[:, 1], -1)))
        across = axes.axis(examples.features[0], (x[0], x[-1]), showgrid=False)
        up = axes.axis(examples.label, _span(y), showgrid=False)
        return {"title": "The fit", "layout": axes.layout(across, up), "layers": layers}

    def _outputs(self) -> Job[dict[str, Any]]:
        """For inputs of too many dimensions to draw."""
        model, examples = self.model, self.examples
        scores = yield from _measuring(model.scores, self.path, examples.inputs)
        outputs = examples.in_units(scores[0].T, -1)
        if examples.classes:
            x = 1.0 + np.argsort(np.argsort(examples.labels, kind="stable"))
            across = axes.axis("examples, sorted by class", _span(x), showgrid=False)
            reach = 1.2 * np.abs(np.nan_to_num(outputs[-1])).max() or 1
            span, guide = (-reach, reach), axes.line(_span(x), (0, 0), GREY, 1.5)
        else:
            x = examples.in_units(examples.labels, -1)
            span = _span(x)
            across, guide = axes.axis(examples.label, span), axes.line(span, span, GREY, 1.5)
        layers: list[Layer] = [self._dots(x, outputs)]
        if examples.classes:
            guesses = yield from _measuring(model.predict, self.path, examples.inputs)
            layers.insert(0, self._mistakes(guesses.T, x, outputs))
        if self.current is not None and not examples.classes:
            ahead = model.scores(self.path, self.current[:, :-1].transpose(1, 2, 0))[0].T
            wanted = examples.in_units(self.current[:, -1], -1)
            layers.append(self._rings(wanted, examples.in_units(ahead, -1)))
        else:
            self.current = None  # No ring is drawn, so the legend must name none.
        layout = axes.layout(across, axes.axis("output", span))
        words = {"title": "Each example's output", "legend": [_WRONG] if examples.classes else []}
        return {**words, "layout": layout, "data": [guide], "layers": layers}

    def _place(self, points: Floats) -> dict[str, Any]:
        """(…, feature, item) on the axes. With one feature, items are spread out upwards."""
        x, units = points[..., 0, :], self.examples.in_units
        if self.model.inputs > 1:
            return {"x": units(x, 0), "y": units(points[..., 1, :], 1)}
        return {"x": units(x, 0), "y": (x * 1e4 * np.pi) % 1}

    def _regions(self, spans: list[tuple[float, float]], extent: list[float]) -> Job[list[Layer]]:
        grid = np.reshape(np.meshgrid(*(np.linspace(*span, _GRID) for span in spans)), (2, -1))
        is_smooth = isinstance(self.model, Network) and len(self.model.outputs) == 1
        shades, lines = [], []
        for w in self.path.T:
            scores = yield from _measuring(self.model.scores, w[:, None], grid[: self.model.inputs])
            scores = scores.reshape(-1, _GRID, _GRID)
            if len(scores) == 1 and not isinstance(self.model, KMeans):
                scores = np.concatenate([-scores, scores])
            shade = 127.5 * (1 + scores[1].clip(-1, 1)) if is_smooth else scores.argmax(axis=0)
            shades.append(np.where(np.isnan(scores[0]), 127 if is_smooth else 255, shade))
            lines.append(boundary(scores))
        longest = max(line.shape[1] for line in lines) + 1
        x, y = np.full((2, len(lines), longest), np.nan)
        for frame, line in enumerate(lines):
            x[frame, : line.shape[1]], y[frame, : line.shape[1]] = line
        low, cell = np.array(extent[::2]), np.diff(extent)[::2] / (_GRID - 1)
        return [
            Image(
                values=np.array(shades, np.uint8),
                extent=tuple((extent + np.outer(cell, [-0.5, 0.5]).ravel()).tolist()),
                at=self.at,
                colours=[COLOURS[0], PAPER, COLOURS[1]] if is_smooth else self.colours,
                ramp=is_smooth,
                opacity=0.36 if is_smooth else 0.13,
            ),
            Curve(x=low[0] + cell[0] * x, y=low[1] + cell[1] * y, at=self.at, width=1.8),
        ]

    def _prototypes(self, model: Prototypes) -> list[Layer]:
        place = self._place(model.points(self.path).transpose(2, 1, 0))
        if model.inputs == 1:
            place["y"] = np.full(place["x"].shape, 0.5)
        owners = model.owners if isinstance(model, LVQ2) else np.arange(len(model.titles))
        style: dict[str, Any] = {"at": self.at, "symbols": ["diamond"] * len(owners), **place}
        return [
            Paths(**place, at=self.at, opacity=0.45),
            Marks(**style, size=9),
            Marks(**style, size=5.5, colours=self.colours, group=owners),
        ]

    def _plane(self) -> Job[dict[str, Any]]:
        model, examples = self.model, self.examples
        place = self._place(examples.inputs)
        spans = [_span(values) for values in examples.inputs[:2]]
        if model.inputs == 1:
            spans.append((0, 1))
        extent = [end for values in place.values() for end in _span(values)]
        layers, legend = [], []
        if model.inputs <= 2:
            layers = yield from self._regions(spans, extent)
        guesses = (yield from _measuring(model.predict, self.path, examples.inputs)).T
        if not isinstance(model, KMeans):
            layers.append(self._mistakes(guesses, **place))
            legend.append(_WRONG)
        layers.append(self._dots(**place, group=guesses if isinstance(model, KMeans) else None))
        if isinstance(model, Prototypes):
            layers += self._prototypes(model)
            name = "prototype" if isinstance(model, LVQ2) else "centroid"
            legend.append(LegendEntry(name, INK, "◆"))
        if self.current is not None:
            layers.append(self._rings(**self._place(self.current)))
        names = (*examples.features, "")
        across = axes.axis(names[0], extent[:2], showgrid=False)
        up = axes.axis(names[1], extent[2:], showgrid=False, visible=model.inputs > 1)
        title = "Data" if model.inputs <= 2 else f"Data (2 of {model.inputs} features)"
        layout = axes.layout(across, up)
        return {"title": title, "layout": layout, "layers": layers, "legend": legend}
