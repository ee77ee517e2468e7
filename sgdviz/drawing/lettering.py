"""How much room text takes in a still picture. Plotly neither wraps it nor keeps labels apart."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from sgdviz.drawing.layers import Trace

#: Fonts that share their widths, and of which nearly every machine has one.
FAMILY = 'Arial, Helvetica, "Liberation Sans", Arimo, sans-serif'
SIZE, LINE = 13, 17
#: Upper bounds, in units of the font's size. Any other character counts as 1.05.
_WIDTHS = {
    **dict.fromkeys("abdeghnopqu0123456789_?$#–L", 0.56),
    **dict.fromkeys("cksvxyzJ^*", 0.5),
    **dict.fromkeys(" \xa0ijlftI.,:;!/|'[]", 0.28),
    **dict.fromkeys("r()-", 0.34),
    **dict.fromkeys("ABCDEFGHKNOPQRSTUVXYZw&", 0.76),
    **dict.fromkeys("+−=<>×αβεμσλγ", 0.6),
    **dict.fromkeys("mM%", 0.89),
}
Box = tuple[float, float, float, float]


def width_of(text: str, size: float = SIZE) -> float:
    return size * sum(_WIDTHS.get(character, 1.05) for character in text)


def marked_up_size(text: str, size: float = SIZE) -> tuple[float, float]:
    """The width and height of text that is in Plotly's markup."""
    lines = [html.unescape(re.sub(r"<[^>]*>", "", line)) for line in text.split("<br>")]
    return max(width_of(line, size) for line in lines), len(lines) * size * 1.15


def _pieces(word: str, room: float) -> Iterator[str]:
    """A formula may have no space to break at."""
    start, used = 0, 0.0
    for at, character in enumerate(word):
        if used + width_of(character) > room and at > start:
            yield word[start:at]
            start, used = at, 0.0
        used += width_of(character)
    yield word[start:]


def wrapped(text: str, room: float) -> list[str]:
    lines: list[str] = []
    for piece in (piece for word in text.split() for piece in _pieces(word, room)):
        if lines and width_of(f"{lines[-1]} {piece}") <= room:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    return lines


def _pixels(values: Any, axis: Mapping[str, Any], length: float) -> list[float]:
    """Along an axis whose whole paper is `length` long; NaN beyond the axis's ends."""
    places = np.asarray(values, float)
    (low, high), (start, end) = axis["range"], axis["domain"]
    part = ((np.log10(places) if axis.get("type") == "log" else places) - low) / (high - low)
    part = np.where(np.abs(part - 0.5) <= 0.501, part, np.nan)
    return list((start + part * (end - start)) * length)


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[1] and b[0] < a[1] and a[2] < b[3] and b[2] < a[3]


def _axes_of(trace: Trace, layout: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Its x and y axes, or none where Plotly is left to choose their ends."""
    axes = [layout[f"{letter}axis{trace[f'{letter}axis'][1:]}"] for letter in "xy"]
    return axes if all("range" in axis for axis in axes) else []


def _bar_boxes(trace: Trace, layout: Mapping[str, Any], paper: tuple[float, float]) -> list[Box]:
    """Each bar of a `Bars` layer, up to the top of its interval."""
    if not (trace.get("type") == "bar" and "width" in trace and (axes := _axes_of(trace, layout))):
        return []
    (across, up), x, half = axes, np.asarray(trace["x"]), np.asarray(trace["width"]) / 2
    tops = np.minimum(trace["y"] + trace.get("error_y", {}).get("array", 0), up["range"][1])
    lefts, rights = (_pixels(edge, across, paper[0]) for edge in (x - half, x + half))
    floor = up["domain"][0] * paper[1]
    # A label may graze a bar: its own, or one that is barely taller.
    edges = zip(lefts, rights, _pixels(tops, up, paper[1]), strict=True)
    return [(left + 2, right - 2, floor, top - 3) for left, right, top in edges]


def spaced_ticks(axis: Mapping[str, Any], length: float) -> dict[str, Any]:
    """An x axis whose names do not touch: they stand on end, or above a title some go."""
    if "ticktext" not in axis or "range" not in axis:
        return dict(axis)
    # Left of a row of names may lie another axis, with a number at its end.
    start = axis["domain"][0] * length
    taken: list[Box] = [] if axis["title"]["text"] else [(start - 100, start - 2, 0, 1)]
    names = []
    for name, x in zip(axis["ticktext"], _pixels(axis["tickvals"], axis, length), strict=True):
        width = marked_up_size(name)[0] + 2
        box = (x - width / 2, x + width / 2, 0, 1)
        fits = not any(_overlap(box, other) for other in taken)
        names.append(name if fits else "")
        if fits:
            taken.append(box)
    if names == list(axis["ticktext"]) or axis["title"]["text"]:
        return {**axis, "tickangle": 0, "ticktext": names}
    return {**axis, "tickangle": -90}


def thinned(
    traces: Sequence[Trace], layout: Mapping[str, Any], paper: tuple[float, float]
) -> list[Trace]:
    """Without any label that would touch a bar or an earlier one. `paper` is less the margins."""
    taken = [box for trace in traces for box in _bar_boxes(trace, layout, paper)]

    def kept(trace: Trace) -> Trace:
        if trace.get("type") != "scatter" or "text" not in trace.get("mode", ""):
            return trace
        if not (axes := _axes_of(trace, layout)):
            return trace
        xs, ys = map(_pixels, (trace["x"], trace["y"]), axes, paper)
        side = {"top": 1, "bottom": -1}.get(trace.get("textposition", "middle").split()[0], 0)
        marks = np.broadcast_to(trace.get("marker", {}).get("size", 0), len(xs))
        texts = []
        for text, x, y, mark in zip(trace["text"], xs, ys, marks, strict=False):
            width, height = marked_up_size(text, trace.get("textfont", {}).get("size", SIZE))
            y += side * (height + mark) / 2
            box = (x - width / 2 - 1.5, x + width / 2 + 1.5, y - height / 2, y + height / 2)
            fits = text and np.isfinite(x + y) and not any(_overlap(box, b) for b in taken)
            texts.append(text if fits else "")
            if fits:
                taken.append(box)
        return trace | {"text": texts}

    return [kept(trace) for trace in traces]
