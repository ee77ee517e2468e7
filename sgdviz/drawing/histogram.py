"""Where the runs are, as bars with intervals and as a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.intervals import wilson
from sgdviz.common.wording import interval, letter, listed, number, percent
from sgdviz.drawing import axes
from sgdviz.drawing.key import REST, ColourKey
from sgdviz.drawing.layers import Bars, Curve, Layer
from sgdviz.drawing.palette import GREY, INK
from sgdviz.drawing.scene import Table
from sgdviz.simulation.history import History
from sgdviz.simulation.outcomes import MISSES
from sgdviz.simulation.results import Result
from sgdviz.theory.prediction import Prediction

_MEANINGS = {"other": "no basin", "outside": "beyond the view", "diverged": "blew up or undefined"}


def category_axis(labels: Sequence[str], **more: Any) -> axes.Axis:
    """Names at 0, 1, 2, … Where the misses would touch, the middle one steps down."""
    low = () if 3 < len(labels) < 6 else (REST, "outside")
    names = [f"<br>{label}" if label in low else label for label in labels]
    ticks: axes.Axis = {"tickvals": list(range(len(labels))), "ticktext": names, "showgrid": False}
    upright: axes.Axis = {"tickangle": 0} if "outside" in labels else {}
    return axes.axis("", (-0.6, len(labels) - 0.4), **ticks, **upright) | more


def group_axis(key: ColourKey) -> axes.Axis:
    return category_axis([key.label(group) for group in key.groups])


class Slots:
    """Where each bar stands: under its minimum on the curve's axis in 1-D, else in a row."""

    def __init__(self, key: ColourKey) -> None:
        self.key = key
        self.under_curve = key.landscape.dimensions == 1

    def bars(
        self, shares: Floats, runs: int | None = None, widen: float = 1, **style: Any
    ) -> list[Layer]:
        """Bars for (…, outcome) shares, with intervals if they come from so many `runs`."""
        key, landscape = self.key, self.key.landscape
        minima = len(landscape.depths)

        def part(share: Floats, x: Floats, width: Floats, group: Ints, **place: Any) -> Bars:
            low, high = wilson(np.rint(share * runs), runs) if runs else (None, None)
            own = style if "colours" in style else {"colours": key.colours, "group": group, **style}
            return Bars(x=x, width=width * widen, share=share, low=low, high=high, **place, **own)

        if not self.under_curve:
            places = np.arange(len(key.groups))
            ids = [group.name for group in key.groups]
            return [part(key.gather(shares), places * 1.0, places * 0 + 0.7, places, ids=ids)]
        x = landscape.minima[0]
        gaps = np.abs(x[:, None] - x) + np.diag(np.full(minima, np.inf))
        widths = np.minimum(0.7 * gaps.min(axis=1, initial=np.inf), 0.04 * landscape.view.width[0])
        names = [letter(k) for k in range(minima)]
        beside = np.arange(len(MISSES), dtype=float)
        misses = (shares[..., minima:], beside, np.full(len(MISSES), 0.7), key.group_of[minima:])
        layers: list[Layer] = [part(*misses, ids=MISSES, axes=("x2", "y2"))]
        if minima:
            at_minima = (shares[..., :minima], x, widths, key.group_of[:minima])
            layers.append(part(*at_minima, ids=names, axes=("x", "y2")))
        return layers

    def tallest(self, shares: Floats) -> float:
        return float((shares if self.under_curve else self.key.gather(shares)).max())


def with_histogram_below(curve_layout: dict[str, Any], tallest: float) -> dict[str, Any]:
    """A curve's layout with room under it for bars on the same x axis, and the misses beside."""
    return curve_layout | {
        "xaxis": curve_layout["xaxis"] | {"domain": [0, 0.82], "anchor": "y2"},
        "yaxis": curve_layout["yaxis"] | {"domain": [0.42, 1]},
        "xaxis2": category_axis(MISSES, domain=[0.84, 1], anchor="y2"),
        "yaxis2": axes.share_axis(tallest, domain=[0, 0.38], anchor="x"),
    }


def _fine_histogram(history: History, shares: Floats, **style: Any) -> Curve:
    edges = history.result.landscape.view.axes(shares.shape[1] + 1)[0]
    outline = np.pad(np.repeat(shares, 2, axis=1), ((0, 0), (1, 1)))
    return Curve(x=np.repeat(edges, 2), y=outline, at=history.steps, axes=("x", "y2"), **style)


def spread_silhouette(history: History) -> Curve:
    """A fine histogram of positions: it shows how far runs still are from their minima."""
    shares = history.spread / history.experiment.runs
    return _fine_histogram(history, shares, colours=[GREY], fill=True, opacity=0.45)


def predicted_layers(key: ColourKey, history: History, prediction: Prediction) -> list[Layer]:
    """A level across each bar and, on a line, the outline that the silhouette should have."""
    style: dict[str, Any] = {"style": "tick", "colours": [INK], "labelled": False}
    layers = Slots(key).bars(prediction.shares.round(3), widen=1.35, at=history.steps, **style)
    if key.landscape.dimensions == 1:
        layers.append(_fine_histogram(history, prediction.spread, width=1, opacity=0.6))
    return layers


def histogram_summary(key: ColourKey, result: Result) -> str:
    shares = key.gather(result.counts) / result.experiment.runs
    reached = zip(key.groups, shares, strict=True)
    return "Where runs ended: " + ", ".join(f"{g.name} {percent(s)}" for g, s in reached if s) + "."


def interval_text(count: int, runs: int) -> str:
    return interval(*map(float, wilson(count, runs)))


def group_cells(key: ColourKey) -> list[list[str]]:
    """What each group is: its label, its place and its cost."""
    landscape = key.landscape
    depths = landscape.depths
    costs = np.where(np.abs(depths) <= landscape.tolerance(depths), 0, depths)
    rows = []
    for group in key.groups:
        if (k := group.minimum) is not None:
            rows.append([key.label(group), landscape.place(k), number(costs[k], 4)])
        elif group.name == REST:
            rows.append([REST, f"{len(group.outcomes)} more minima", ""])
        else:
            rows.append([group.name, _MEANINGS[group.name], ""])
    return rows


def _curvatures(key: ColourKey) -> list[str]:
    """The Hessian's eigenvalues at each group's minimum."""
    minima = [group.minimum for group in key.groups if group.minimum is not None]
    texts = {}
    if minima:
        found = key.landscape.curvatures(key.landscape.minima[:, minima])
        for minimum, values in zip(minima, found, strict=True):
            texts[minimum] = "a kink" if np.isnan(values).any() else listed(map(number, values))
    return ["" if group.minimum is None else texts[group.minimum] for group in key.groups]


def outcome_table(key: ColourKey, result: Result, prediction: Prediction | None = None) -> Table:
    runs = result.experiment.runs
    tallies = zip(key.gather(result.counts), key.gather(result.settled_counts), strict=True)
    rows = group_cells(key)
    for row, (count, settled) in zip(rows, tallies, strict=True):
        share = percent(count / runs, True)
        row += [f"{count:,}", f"{settled:,}", share, interval_text(count, runs)]
    header = ["Outcome", "Where", "Cost", "Runs", "Settled", "Share", "95% interval", "Curvature"]
    for row, text in zip(rows, _curvatures(key), strict=True):
        row.append(text)
    if prediction:
        header.append("Predicted")
        for row, share in zip(rows, key.gather(prediction.shares[-1]), strict=True):
            row.append(percent(round(share, 4), True))
    return Table(header, rows, key.colours)
