"""Curves over time, and the histogram of final costs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sgdviz.common.arrays import Flags, Floats, Ints
from sgdviz.common.intervals import wilson
from sgdviz.common.wording import number, percent
from sgdviz.drawing import axes
from sgdviz.drawing.histogram import category_axis, category_places
from sgdviz.drawing.layers import Bars, Layer
from sgdviz.drawing.palette import COLOURS, GREY, INK
from sgdviz.drawing.scene import LegendEntry, Panel
from sgdviz.drawing.timelines import band
from sgdviz.learning.studies import quantiles
from sgdviz.learning.train import Trained
from sgdviz.topics.learning.training_report import measured

WORK = "example gradients"
_BINS = 20


class Series(NamedTuple):
    """`values` is (frame, run), and `at` each frame's time."""

    name: str
    colour: str
    at: Ints
    values: Floats


def _layers(series: Series, along: axes.StepAxis) -> list[Layer]:
    at, spread = series.at, quantiles(series.values)
    if at[1] > 1:  # Nothing changes until the first large batch is done.
        at, spread = np.insert(at, 1, at[1] - 1), np.insert(spread, 1, spread[:, 0], axis=1)
    return band(along.place(at), spread, at, series.colour)


def curves(
    title: str, quantity: str, series: Sequence[Series], unit: str = "step", log: bool = False
) -> Panel:
    """The median of the runs, in a band from 10% to 90%."""
    along = axes.StepAxis(max(int(each.at[-1]) for each in series), unit)
    medians = [quantiles(each.values)[1] for each in series]
    known = np.concatenate(medians)
    # One curve that explodes must not flatten the others.
    known = known[known <= 100 * max(median[0] for median in medians) + 1e-9]
    y = axes.value_axis(quantity, known)
    if log and y["type"] != "log":
        y = axes.axis(quantity, axes.padded_span(known, log=True), log=True)
    elif y["type"] != "log":
        y = axes.axis(quantity, (0, 1.15 * known.max(initial=0) or 1))
    ends = "; ".join(f"{s.name} {measured(m[-1])}" for s, m in zip(series, medians, strict=True))
    return Panel(
        name="curves",
        title=title,
        summary=f"The median {quantity} at the end: {ends}.",
        layout=axes.layout(along.axis, y),
        layers=[layer for each in series for layer in _layers(each, along)],
        legend=[LegendEntry(each.name, each.colour) for each in series],
    )


def final_costs(trained: Trained, run: int) -> Panel:
    """A bar's id is the first of its runs."""
    held = np.flatnonzero(np.isfinite(trained.costs))
    known = trained.costs[held]
    low = known.min() if known.size else 0
    # Costs that differ by a hair are one minimum, and must look like one.
    width = (max(known.max(initial=0) - low, 0.5 * low) or 1) / (_BINS - 1)
    places = np.rint((trained.costs - low) / width)
    bins, first, counts = np.unique(places[held], return_index=True, return_counts=True)
    shares = counts / len(places)
    bars = Bars(
        x=low + width * bins,
        width=np.full(len(bins), 0.9 * width),
        share=shares,
        labelled=bool((np.diff(bins[shares >= 0.05]) > 1).all()),
        colours=[GREY, COLOURS[0]],
        group=(bins == places[run]).astype(np.uint8),
        ids=[str(n) for n in held[first]],
    )
    across = axes.axis(
        "final cost", (low - 1.5 * width, low + (_BINS + 0.5) * width), showgrid=False, nticks=5
    )
    summary = "Every run diverged."
    if known.size:
        summary = f"Final costs run from {number(low)} to {number(known.max())}."
    return Panel(
        name="histogram",
        title="Where the runs end",
        summary=summary,
        layout=axes.layout(across, axes.share_axis(shares.max(initial=0))),
        layers=[bars] if known.size else [],
        legend=[LegendEntry(f"run {run}", COLOURS[0], "■")],
    )


def success_bars(title: str, hits: Mapping[str, Flags], ids: Sequence[str]) -> Panel:
    counts = np.array([each.sum() for each in hits.values()])
    runs, x = len(next(iter(hits.values()))), np.arange(len(hits))
    low, high = wilson(counts, runs)
    across = category_axis(list(hits))
    shares = counts / runs
    bars = Bars(
        x=category_places(list(hits)),
        width=np.full(len(x), 1.2),
        share=shares,
        low=low,
        high=high,
        colours=COLOURS,
        group=x,
        ids=ids,
    )
    return Panel(
        name="success",
        title=title,
        summary=", ".join(f"{n} {percent(s)}" for n, s in zip(hits, shares, strict=True)),
        layout=axes.layout(across, axes.share_axis()),
        layers=[bars],
        legend=[LegendEntry("95% interval", INK, "│")],
    )
