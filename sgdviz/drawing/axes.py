"""Axes and layouts in the one house style, as plain Plotly dictionaries."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sgdviz.common.arrays import Floats
from sgdviz.drawing.layers import Trace, plain
from sgdviz.drawing.palette import GREY, GRID, INK, MUTED

Axis = dict[str, Any]
FONT = {"family": '"Source Sans", "Source Sans Pro", system-ui, sans-serif', "size": 13}


def axis(
    title: str = "", span: Sequence[float] | None = None, log: bool = False, **more: Any
) -> Axis:
    """`span` is in the data's units, on a log axis too. Layers need one: Plotly can't see them."""
    style: Axis = {
        "title": {"text": plain(title), "standoff": 4, "font": {"size": FONT["size"]}},
        "type": "log" if log else "linear",
        "color": MUTED,
        "gridcolor": GRID,
        "linecolor": GREY,
        "showline": True,
        "zeroline": False,
        "ticks": "outside",
        "ticklen": 3,
        "tickcolor": GREY,
        "exponentformat": "power",
        "fixedrange": True,
        "automargin": True,
        "ticklabeloverflow": "allow",
    }
    if span is not None:
        style["range"] = [math.log10(end) if log else float(end) for end in span]
        if log and span[1] >= 100 * span[0]:
            style["dtick"] = math.ceil(math.log10(span[1] / span[0]) / 5)
    return style | more


def zoomable(title: str, span: Sequence[float]) -> Axis:
    """An axis that can be zoomed into, but not out beyond what was computed."""
    limits: Axis = {"minallowed": float(span[0]), "maxallowed": float(span[1])}
    return axis(title, span, fixedrange=False, showgrid=False, **limits)


def colour_bar(title: str = "", **ticks: Any) -> dict[str, Any]:
    label = {"text": title, "side": "top", "font": {"color": MUTED}}
    look = {"thickness": 10, "outlinewidth": 0, "xpad": 2, "ypad": 6, "tickfont": {"color": MUTED}}
    return {"title": label, **look, **ticks}


def layout(x: Axis, y: Axis, **more: Any) -> dict[str, Any]:
    return {
        "xaxis": x,
        "yaxis": y,
        "font": FONT | {"color": INK},
        "margin": {"l": 52, "r": 18, "t": 6, "b": 38},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": False,
        "barmode": "overlay",
        "minreducedheight": 16,  # Else in a low panel the axis title would lie on the ticks.
        **more,
    }


def line(
    x: ArrayLike,
    y: ArrayLike,
    colour: str = INK,
    width: float = 2,
    dash: str = "solid",
    **more: Any,
) -> Trace:
    """A line for a backdrop."""
    style = {"color": colour, "width": width, "dash": dash}
    trace = {"type": "scatter", "mode": "lines", "line": style, "hoverinfo": "skip"}
    return trace | {"x": np.asarray(x, float), "y": np.asarray(y, float)} | more


def share_axis(highest: float = 1.0, title: str = "share of runs", **more: Any) -> Axis:
    """Its top moves in large strides, so that bars can be compared while a setting moves."""
    top = next((top for top in (0.05, 0.1, 0.25, 0.5) if highest <= top), 1.0)
    ticks = np.linspace(0, top, 3 if top in (0.1, 1.0) else 6).tolist()
    return axis(title, (0, 1.14 * top), tickformat=".0%", tickvals=ticks) | more


def padded_span(values: ArrayLike, log: bool = False) -> tuple[float, float]:
    """Round limits that hold every finite value (on a log axis, every positive one)."""
    known = np.asarray(values, float)
    known = known[np.abs(known) < 1e100]
    if log:
        known = known[known > 1e-100]
    if not known.size:
        return (0.1, 10) if log else (0, 1)
    low, high = float(known.min()), float(known.max())
    if log:
        lowest, highest = math.floor(math.log10(low) - 0.02), math.ceil(math.log10(high) + 0.02)
        return 10.0**lowest, 10.0**highest
    room = max(high - low, 1e-9 * abs(high)) if high - low > 1e-100 else abs(high) or 1
    unit = 2.0 ** math.floor(math.log2(room / 8))
    return (math.floor(low / unit - 0.3)) * unit, (math.ceil(high / unit + 0.3)) * unit


def value_axis(title: str, values: ArrayLike) -> Axis:
    """Logarithmic where positive values span over three decades, and then at most twelve."""
    known = np.asarray(values, float)
    known = known[np.abs(known) < 1e100]
    positive = known[known > 1e-100]
    if positive.size and known.min() > -1e-12 and positive.max() > 1e3 * positive.min():
        low, high = padded_span(positive, log=True)
        # A cost that falls is cut at the bottom, and one that explodes at the top.
        first = float(positive[0])
        return axis(title, (max(low, first * 1e-10), min(high, first * 1e10)), log=True)
    return axis(title, padded_span(known))


class StepAxis:
    """Steps along an axis. A long run is drawn against log(1 + t), which opens up its start."""

    def __init__(self, steps: int, title: str = "step", longest_even: int = 200) -> None:
        self._stretched = steps > longest_even
        self.axis = axis(title, (0, steps))
        if self._stretched:
            ticks = [0] + [10**power for power in range(1, int(math.log10(steps)) + 1)]
            labels = [
                f"{tick:,}" if tick < 10**5 else f"10<sup>{len(str(tick)) - 1}</sup>"
                for tick in ticks
            ]
            marks: Axis = {"tickvals": self.place(ticks).tolist(), "ticktext": labels}
            self.axis = axis(f"{title} (log scale)", (0, math.log1p(steps)), tickangle=0, **marks)

    def place(self, steps: ArrayLike) -> Floats:
        t = np.asarray(steps, float)
        return np.log1p(t) if self._stretched else t
