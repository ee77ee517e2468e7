"""Where the runs are, as bars with intervals and as a table."""

from collections.abc import Mapping, Sequence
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


def _rooms(labels: Sequence[str]) -> Floats:
    """A word needs more than a letter."""
    return np.array([max(len(label) / 3.5, 1) for label in labels])


def category_places(labels: Sequence[str]) -> Floats:
    rooms = _rooms(labels)
    return np.asarray(np.cumsum(rooms) - rooms / 2)


def category_axis(labels: Sequence[str], **more: Any) -> axes.Axis:
    places = category_places(labels)
    ticks: axes.Axis = {"tickvals": places.tolist(), "ticktext": list(labels), "tickangle": 0}
    return axes.axis("", (-0.1, _rooms(labels).sum() + 0.1), **ticks, showgrid=False) | more


def worth_a_bar(names: Sequence[str], courses: Sequence[Floats]) -> list[int]:
    """Of outcomes with these names and (frame, outcome) shares, those that would not look empty."""
    at_the_end = np.max([each[-1] for each in courses], axis=0)
    at_most = np.max([each.max(axis=0) for each in courses], axis=0)

    def is_worth(name: str, last: float, most: float) -> bool:
        if name in ("other", "outside"):
            return last >= 0.005
        # A minimum that runs only pass through is seen in playback, and a global one's 0% is news.
        return last > 0 or most >= 0.02 or name.endswith(("★", "global"))

    worth = map(is_worth, names, at_the_end, at_most)
    return [place for place, is_kept in enumerate(worth) if is_kept]


class Slots:
    """Where each bar stands: under its minimum on the curve's axis in 1-D, else in a row.

    `courses` are the (frame, outcome) shares that will be drawn. What is empty gets no place.
    """

    def __init__(self, key: ColourKey, courses: Sequence[Floats]) -> None:
        self.key = key
        self.under_curve = key.landscape.dimensions == 1
        kept = worth_a_bar([*map(key.label, key.groups)], [*map(key.gather, courses)])
        #: The groups in the row, which in 1-D are only the misses beside the curve.
        self._row = [n for n in kept if not self.under_curve or key.groups[n].name in MISSES]
        self._labels = [key.label(key.groups[n]) for n in self._row]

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

        layers: list[Layer] = []
        if self._row:
            row, places = np.array(self._row), category_places(self._labels)
            ids = [key.groups[n].name for n in row]
            where = ("x2", "y2") if self.under_curve else ("x", "y")
            widths = np.full(len(row), 1.2 if self.under_curve else 0.7)
            layers.append(
                part(key.gather(shares)[..., row], places, widths, row, ids=ids, axes=where)
            )
        if self.under_curve and minima:
            x, names = landscape.minima[0], [letter(k) for k in range(minima)]
            gaps = np.abs(x[:, None] - x) + np.diag(np.full(minima, np.inf))
            widths = np.minimum(0.7 * gaps.min(axis=1), 0.04 * landscape.view.width[0])
            at_minima = (shares[..., :minima], x, widths, key.group_of[:minima])
            layers.append(part(*at_minima, ids=names, axes=("x", "y2")))
        return layers

    def tallest(self, shares: Floats) -> float:
        return float((shares if self.under_curve else self.key.gather(shares)).max())

    def row_axis(self, **more: Any) -> axes.Axis:
        return category_axis(self._labels, **more)

    def below(self, curve_layout: Mapping[str, Any], tallest: float) -> dict[str, Any]:
        """A curve's layout with room for bars under it, and for the misses beside them."""
        # One miss has its room kept, so that the curve does not jump as it comes and goes.
        end = 0.87 - 0.08 * max(len(self._row) - 1, 0)
        beside = {"xaxis2": self.row_axis(domain=[end + 0.03, 1], anchor="y2")} if self._row else {}
        stacked = {
            "xaxis": curve_layout["xaxis"] | {"domain": [0, end], "anchor": "y2"},
            "yaxis": curve_layout["yaxis"] | {"domain": [0.42, 1]},
            "yaxis2": axes.share_axis(tallest, domain=[0, 0.38], anchor="x"),
        }
        return {**curve_layout, **beside, **stacked}


def _fine_histogram(history: History, shares: Floats, **style: Any) -> Curve:
    edges = history.result.landscape.view.axes(shares.shape[1] + 1)[0]
    outline = np.pad(np.repeat(shares, 2, axis=1), ((0, 0), (1, 1)))
    return Curve(x=np.repeat(edges, 2), y=outline, at=history.steps, axes=("x", "y2"), **style)


def spread_silhouette(history: History) -> Curve:
    """A fine histogram of positions: it shows how far runs still are from their minima."""
    shares = history.spread / history.experiment.runs
    return _fine_histogram(history, shares, colours=[GREY], fill=True, opacity=0.45)


def predicted_layers(slots: Slots, history: History, prediction: Prediction) -> list[Layer]:
    """A level across each bar and, on a line, the outline that the silhouette should have."""
    style: dict[str, Any] = {"style": "tick", "colours": [INK], "labelled": False}
    layers = slots.bars(prediction.shares.round(3), widen=1.35, at=history.steps, **style)
    if slots.under_curve:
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
    runs, counts = result.experiment.runs, key.gather(result.counts)
    columns: dict[str, Sequence[str]] = dict(
        zip(("Outcome", "Where", "Cost"), zip(*group_cells(key), strict=True), strict=True)
    )
    columns["Runs"] = [f"{count:,}" for count in counts]
    columns["Settled"] = [f"{count:,}" for count in key.gather(result.settled_counts)]
    columns["Share"] = [percent(count / runs, True) for count in counts]
    if result.experiment.is_random:
        columns["95% interval"] = [interval_text(count, runs) for count in counts]
    columns["Curvature"] = _curvatures(key)
    reached = result.counts / runs
    if prediction:
        shares = prediction.shares[-1].round(4)
        columns["Predicted"] = [percent(share, True) for share in key.gather(shares)]
        reached = reached + shares
    # A minimum keeps its row, which says where it is.
    by_group = key.gather(reached)
    kept = [n for n, group in enumerate(key.groups) if by_group[n] or group.name not in MISSES]
    rows = [[column[n] for column in columns.values()] for n in kept]
    return Table(list(columns), rows, [key.colours[n] for n in kept])
