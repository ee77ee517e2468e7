"""A scene's last frame as a PNG, for wherever a notebook's scripts may not run.

Plotly needs a browser to make an image, so matplotlib draws the same traces, more plainly.
"""

import html
import io
import re
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.text import Annotation
from matplotlib.ticker import PercentFormatter
from matplotlib.transforms import Bbox

from sgdviz.drawing.layers import Trace
from sgdviz.drawing.palette import GREY, INK, MUTED
from sgdviz.drawing.scene import Panel, Scene
from sgdviz.drawing.still import traces_of

_MARKERS = {"star": "*", "diamond": "D", "x": "x", "square": "s", "cross": "+", "triangle": "^"}
_TEXT: dict[str, Any] = {"fontsize": 8, "parse_math": False}


def _words(text: str) -> str:
    """Plotly's markup as plain text."""
    text = text.replace("<br>", "\n").replace("<sup>", "^")
    return html.unescape(re.sub(r"<[^>]*>", "", text))


def _colour(colour: Any) -> Any:
    """One colour or a list of them, with CSS's rgb() and rgba() as numbers."""
    if not isinstance(colour, str):
        return [_colour(each) for each in colour]
    if not colour.startswith("rgb"):
        return colour
    red, green, blue, *opacity = map(float, re.findall(r"[\d.]+", colour))
    return (red / 255, green / 255, blue / 255, *opacity)


def _field(axes: Axes, trace: Trace) -> None:
    z = np.ma.masked_invalid(np.asarray(trace["z"], float))
    x, y = trace.get("x", np.arange(z.shape[1])), trace.get("y", np.arange(z.shape[0]))
    stops = [(at, _colour(colour)) for at, colour in trace.get("colorscale", ())]
    shades = LinearSegmentedColormap.from_list("", stops) if stops else "Greys"
    if trace["type"] != "heatmap":
        if trace.get("contours", {}).get("coloring") not in ("none", "lines"):
            axes.contourf(x, y, z, 14, cmap=shades, zorder=0)
        axes.contour(x, y, z, 14, colors=GREY, linewidths=0.4, linestyles="solid", zorder=0)
        return
    limits: dict[str, Any] = {"vmin": trace.get("zmin"), "vmax": trace.get("zmax")}
    mesh = axes.pcolormesh(x, y, z, cmap=shades, alpha=trace.get("opacity"), **limits)
    if bar := trace.get("colorbar"):
        scale = axes.figure.colorbar(mesh, ax=axes, fraction=0.05)
        _ticks(scale.ax.yaxis, bar)


def _scatter(axes: Axes, trace: Trace) -> None:
    x, y = (np.asarray(trace[name], float) for name in "xy")
    mode, opacity = trace.get("mode", "lines"), trace.get("opacity", 1)
    line, marker = trace.get("line", {}), trace.get("marker", {})
    colour = _colour(line.get("color", INK))
    if trace.get("fill") == "toself":
        known = np.isfinite(x + y)
        axes.fill(x[known], y[known], color=_colour(trace["fillcolor"]), alpha=opacity, lw=0)
    if "lines" in mode:
        dash = "-" if line.get("dash", "solid") == "solid" else "--"
        width = line.get("width", 2) * (0.17 if "z" in trace else 0.7)
        axes.plot(x, y, dash, color=colour, lw=width, alpha=opacity)
    if "markers" in mode and len(x) and "angleref" not in marker:  # Arrows go without heads.
        symbols = np.broadcast_to(marker.get("symbol", "circle"), len(x))
        colours = np.broadcast_to(marker.get("color", INK), len(x))
        areas = np.broadcast_to(0.5 * np.square(marker.get("size", 6)), len(x))
        for symbol in np.unique(symbols):
            own, shape = symbols == symbol, _MARKERS.get(symbol.split("-")[0], "o")
            style = {"c": _colour(colours[own]), "alpha": opacity, "zorder": 3}
            axes.scatter(x[own], y[own], areas[own], marker=shape, **style)
    if "text" in mode:
        above: dict[str, Any] = {"xytext": (0, 4), "textcoords": "offset points", "ha": "center"}
        inks = trace.get("textfont", {}).get("color") or [INK] * len(x)
        for text, ink, *place in zip(trace.get("text", ()), inks, x, y, strict=False):
            axes.annotate(_words(text), tuple(place), color=ink, **above, **_TEXT)


def _bars(axes: Axes, trace: Trace) -> None:
    marker = trace.get("marker", {})
    colour = _colour(marker.get("color", INK))
    edge = _colour(marker.get("line", {}).get("color", "none"))
    axes.bar(trace["x"], trace["y"], trace.get("width", 0.8), color=colour, edgecolor=edge)
    if errors := trace.get("error_y"):
        reach = np.maximum([errors["arrayminus"], errors["array"]], 0)
        axes.errorbar(trace["x"], trace["y"], reach, fmt="none", ecolor=INK, elinewidth=1)


def _ticks(axis: Any, style: Mapping[str, Any]) -> None:
    if "ticktext" in style:
        axis.set_ticks(style["tickvals"], [_words(text) for text in style["ticktext"]], **_TEXT)
    elif "tickvals" in style:
        axis.set_ticks(style["tickvals"])
    if style.get("tickformat", "").endswith("%"):
        axis.set_major_formatter(PercentFormatter(1, 0))
    if style.get("showticklabels") is False:
        axis.set_ticks([])
    axis.set_tick_params(labelsize=8, colors=MUTED)


def _dress(axes: Axes, letter: str, style: Mapping[str, Any]) -> None:
    axis, is_log = getattr(axes, f"{letter}axis"), style.get("type") == "log"
    axes.set(**{f"{letter}scale": "log" if is_log else "linear"})
    _ticks(axis, style)
    axis.set_label_text(_words(style.get("title", {}).get("text", "")), color=MUTED, **_TEXT)
    if "range" in style:
        axes.set(**{f"{letter}lim": [10.0**end if is_log else end for end in style["range"]]})


def _draw(figure: SubFigure, panel: Panel) -> None:
    """A surface is seen from above."""
    axes, layout = figure.subplots(), panel.layout.get("scene", panel.layout)
    axes.set_title(panel.title, loc="left", fontsize=9, fontweight="bold", parse_math=False)
    by_axes: dict[tuple[str, str], list[Trace]] = {("x", "y"): []}
    for trace in traces_of(panel):
        by_axes.setdefault((trace.get("xaxis", "x"), trace.get("yaxis", "y")), []).append(trace)
    for names, traces in by_axes.items():
        across, up = (layout[f"{name[0]}axis{name[1:]}"] for name in names)
        part = axes
        if len(by_axes) > 1:
            (left, right), (low, high) = across.get("domain", (0, 1)), up.get("domain", (0, 1))
            part = axes.inset_axes((left, low, right - left, high - low))
            axes.set_axis_off()
        part.spines[["top", "right"]].set_visible(False)
        for trace in traces:
            if draw := _DRAWN_BY.get(trace["type"]):
                draw(part, trace)
        _dress(part, "x", across)
        _dress(part, "y", up)
    if panel.legend:
        texts = [f"{entry.sign} {entry.text}".replace("$", r"\$") for entry in panel.legend]
        colours = [_colour(entry.colour) for entry in panel.legend]
        blanks = [Line2D([], [], linestyle="none")] * len(texts)
        style: dict[str, Any] = {"fontsize": 7, "handlelength": 0, "handletextpad": 0}
        axes.legend(blanks, texts, labelcolor=colours, loc="upper right", **style).set_zorder(9)


def _drop_colliding_labels(figure: Figure) -> None:
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    taken: list[Bbox] = []
    for label in figure.findobj(Annotation):
        box = label.get_window_extent()
        if box.count_overlaps(taken):
            label.set_visible(False)
        else:
            taken.append(box)


_DRAWN_BY = {
    **dict.fromkeys(("contour", "heatmap", "surface"), _field),
    **dict.fromkeys(("scatter", "scatter3d"), _scatter),
    "bar": _bars,
}


@np.errstate(all="ignore")
def poster(scene: Scene) -> bytes:
    figure, file = Figure((10, 5), dpi=90, layout="constrained"), io.BytesIO()
    columns = figure.add_gridspec(1, len(scene.columns), width_ratios=scene.widths or None)
    with warnings.catch_warnings(action="ignore"):  # Such as a letter that the font lacks.
        for index, panels in enumerate(scene.columns):
            rows = columns[index].subgridspec(
                len(panels), 1, height_ratios=[panel.weight for panel in panels]
            )
            for row, panel in enumerate(panels):
                _draw(figure.add_subfigure(rows[row]), panel)
        _drop_colliding_labels(figure)
        figure.savefig(file, format="png")
    return file.getvalue()
