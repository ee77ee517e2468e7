"""What is drawn over a backdrop. The player paints a layer; `traces` gives a frame of it to Plotly.

A layer with `at` changes over time: `at` lists the steps of its frames, and any array with one
dimension more than it needs has a row for each of them. NaN means "draw nothing here".
"""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.wording import percent
from sgdviz.drawing.palette import INK, PAPER

Trace = dict[str, Any]
#: Plotly hides what lies exactly on a surface, so traces float this part of its height above it.
_LIFT = 0.025


def plain(text: str) -> str:
    """Users' text, made safe for a Plotly title or label, which would read tags and $…$ in it."""
    return html.escape(text, quote=False).replace("$", "&#36;")


@dataclass(frozen=True, kw_only=True, eq=False)
class Layer:
    at: Ints | None = None
    axes: tuple[str, str] = ("x", "y")
    colours: Sequence[str] = (INK,)
    #: Each item's index into `colours`.
    group: Ints | None = None
    opacity: float = 1.0

    def traces(self) -> list[Trace]:
        """The last frame."""
        raise NotImplementedError

    def _groups(self, count: int) -> Ints:
        return np.zeros(count, int) if self.group is None else _last(self.group)

    def _item_colours(self, count: int) -> list[str]:
        return [self.colours[group] for group in self._groups(count)]

    def _scatter(self, x: Any, y: Any, z: Any = None, **style: Any) -> Trace:
        trace = {"x": x, "y": y, "opacity": self.opacity, "hoverinfo": "skip", **style}
        if z is not None:
            solid = {"type": "scatter3d", "z": z + _LIFT, "opacity": 1}
            if "line" in style:  # WebGL's lines come out far thinner than SVG's.
                solid["line"] = style["line"] | {"width": 4 * style["line"]["width"]}
            return trace | solid
        return {"type": "scatter", "xaxis": self.axes[0], "yaxis": self.axes[1], **trace}


def _last(values: NDArray[Any]) -> NDArray[Any]:
    return values[-1] if values.ndim == 2 else values


def _joined(*rows: Floats) -> Floats:
    """Columns of points as one line that breaks between them."""
    return np.stack([*rows, np.full(np.shape(rows[0]), np.nan)], axis=-1).ravel()


@dataclass(frozen=True, kw_only=True, eq=False)
class Dots(Layer):
    """Particles. With `curve`, evenly spaced heights from x_low to x_high, they ride on it."""

    x: Floats
    y: Floats | None = None
    z: Floats | None = None
    curve: tuple[float, float, Floats] | None = None
    size: float = 2.2
    trail: bool = False
    #: Slide between frames. Switch it off where each frame is a different thing.
    glide: bool = True
    #: A ring round each dot, for the few that matter.
    outline: bool = False
    #: (low, high) for each coordinate. Lets many dots travel as 16-bit codes; others are hidden.
    window: Sequence[tuple[float, float]] | None = None

    def traces(self) -> list[Trace]:
        x = _last(self.x)
        if self.curve:
            low, high, heights = self.curve
            y = np.interp(x, np.linspace(low, high, len(heights)), heights, np.nan, np.nan)
        else:
            y = _last(np.asarray(self.y))
        marker = {"size": 2 * self.size, "color": self._item_colours(len(x))}
        z = None if self.z is None else _last(self.z)
        return [self._scatter(x, y, z, mode="markers", marker=marker)]


@dataclass(frozen=True, kw_only=True, eq=False)
class Paths(Layer):
    """Lines that grow as time passes, as (point, path); `at` is each point's step.

    `x` may be (point,) for all paths. `group` is (path,), or (point, path) to colour the stretch
    that ends at each point.
    """

    x: Floats
    y: Floats
    z: Floats | None = None
    width: float = 1.3
    dash: bool = False

    def traces(self) -> list[Trace]:
        x = np.broadcast_to(self.x.reshape(len(self.y), -1), self.y.shape)
        groups = np.broadcast_to(0 if self.group is None else self.group, self.y.shape)
        traces = []
        for path in range(self.y.shape[1]):
            for group in np.unique(groups[:, path]):
                ends = groups[:, path] == group
                y = np.where(ends | np.append(ends[1:], False), self.y[:, path], np.nan)
                z = None if self.z is None else self.z[:, path]
                line = _line(self.colours[group], self.width, self.dash)
                traces.append(self._scatter(x[:, path], y, z, mode="lines", line=line))
        return traces


def _line(colour: str, width: float, dash: bool = False) -> dict[str, Any]:
    return {"color": colour, "width": width, "dash": "dash" if dash else "solid"}


@dataclass(frozen=True, kw_only=True, eq=False)
class Curve(Layer):
    """One line that changes shape, broken at NaN. `fill` closes it and shades the inside."""

    x: Floats
    y: Floats
    width: float = 2.0
    dash: bool = False
    fill: bool = False

    def traces(self) -> list[Trace]:
        style: Trace = {"line": _line(self.colours[0], self.width, self.dash)}
        if self.fill:
            style = {"fill": "toself", "fillcolor": self.colours[0], "line": {"width": 0}}
        return [self._scatter(_last(self.x), _last(self.y), mode="lines", **style)]


@dataclass(frozen=True, kw_only=True, eq=False)
class Bars(Layer):
    """Shares from 0 to 1. `style` is "solid", "ghost" (an outline) or "tick" (a level line)."""

    x: Floats
    width: Floats
    share: Floats
    low: Floats | None = None
    high: Floats | None = None
    style: str = "solid"
    #: Write each share above its bar, where there is room.
    labelled: bool = True
    #: What a click on each bar reports.
    ids: Sequence[str] = ()

    def traces(self) -> list[Trace]:
        share, colours = _last(self.share), self._item_colours(len(self.x))
        if self.style == "tick":
            x = _joined(self.x - self.width / 2, self.x + self.width / 2)
            line = _line(self.colours[0], 2.5)
            return [self._scatter(x, _joined(share, share), mode="lines", line=line)]
        marker: Trace = {"color": colours, "line": {"width": 0}}
        if self.style == "ghost":
            marker = {"color": "rgba(0,0,0,0)", "line": {"color": colours, "width": 1.5}}
        bars = self._scatter(self.x, share, width=self.width, marker=marker) | {"type": "bar"}
        tops = share
        if self.low is not None and self.high is not None:
            tops = _last(self.high)
            below = share - _last(self.low)
            bars["error_y"] = {"array": tops - share, "arrayminus": below, "color": INK, "width": 0}
        if not self.labelled or self.style == "ghost":
            return [bars]
        # The tallest come first, as of two labels that collide the earlier is kept.
        order = np.argsort(-share, kind="stable")
        roomy = order[share[order] >= 0.005]
        text = [plain(percent(value)) for value in share[roomy]]
        style = {"mode": "text", "text": text, "textposition": "top center", "cliponaxis": False}
        return [bars, self._scatter(self.x[roomy], tops[roomy], **style)]


@dataclass(frozen=True, kw_only=True, eq=False)
class Arrows(Layer):
    """From (x, y) by (dx, dy), all in the first of `colours`."""

    x: Floats
    y: Floats
    dx: Floats
    dy: Floats
    width: float = 1.2

    def traces(self) -> list[Trace]:
        x, y, dx, dy = (_last(values) for values in (self.x, self.y, self.dx, self.dy))
        sizes = np.tile([0, 5 + 2 * self.width, 0], len(x))
        head = {"symbol": "arrow", "angleref": "previous", "size": sizes, "line": {"width": 0}}
        line = _line(self.colours[0], self.width)
        style = {"mode": "lines+markers", "marker": head, "line": line}
        return [self._scatter(_joined(x, x + dx), _joined(y, y + dy), **style)]


@dataclass(frozen=True, kw_only=True, eq=False)
class Image(Layer):
    """uint8 `values`, as (y, x) from the bottom left, that fill (x_low, x_high, y_low, y_high).

    They index `colours`, and any beyond are clear. With `ramp`, 0 to 255 runs through the colours.
    """

    values: NDArray[np.uint8]
    extent: tuple[float, ...]
    ramp: bool = False

    def traces(self) -> list[Trace]:
        values = self.values[-1] if self.values.ndim == 3 else self.values
        colours = self.colours if len(self.colours) > 1 else [*self.colours, *self.colours]
        x = np.linspace(self.extent[0], self.extent[1], values.shape[1] + 1)
        y = np.linspace(self.extent[2], self.extent[3], values.shape[0] + 1)
        z = values if self.ramp else np.where(values < len(self.colours), values, np.nan)
        stops = [[n / (len(colours) - 1), colour] for n, colour in enumerate(colours)]
        scale = {"colorscale": stops, "zmin": 0, "zmax": 255 if self.ramp else len(colours) - 1}
        return [self._scatter(x, y, **scale, showscale=False) | {"type": "heatmap", "z": z}]


@dataclass(frozen=True, kw_only=True, eq=False)
class Marks(Layer):
    """Labelled points. Where labels would collide, the earlier one is kept.

    A symbol is "circle", "star", "diamond", "square", "triangle-up", "x", "circle-open" or "" for
    the label alone. `since` gives the step at which each appears.
    """

    x: Floats
    y: Floats
    z: Floats | None = None
    labels: Sequence[str] = ()
    symbols: Sequence[str] = ()
    size: float = 5.0
    below: bool = False
    since: Ints | None = None

    def traces(self) -> list[Trace]:
        x, colours = _last(self.x), self._item_colours(_last(self.x).size)
        symbols = list(self.symbols) or ["circle"] * len(x)
        if self.z is not None:  # Plotly has few symbols in three dimensions.
            solid = {"star": "diamond", "circle-open": "circle-open", "x": "x"}
            symbols = [solid.get(symbol, "circle") for symbol in symbols]
        sizes = [self.size * {"star": 3.2, "": 0}.get(symbol, 2) for symbol in symbols]
        marker = {
            "symbol": [symbol or "circle" for symbol in symbols],
            "size": sizes,
            "color": colours,
            "opacity": 1,
            "line": {"color": PAPER, "width": 1},
        }
        side = "bottom" if self.below and self.z is None else "top"
        text = {
            "text": [plain(label) for label in self.labels],
            "textposition": f"{side if any(symbols) else 'middle'} center",
        }
        return [self._scatter(x, _last(self.y), self.z, mode="markers+text", marker=marker, **text)]
