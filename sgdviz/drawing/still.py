"""A scene's last frame as one Plotly figure, with everything that the layers paint in it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sgdviz.common.errors import InputError, quoted
from sgdviz.common.wording import listed
from sgdviz.drawing.layers import Trace, plain
from sgdviz.drawing.lettering import FAMILY, LINE, SIZE, spaced_ticks, thinned, width_of, wrapped
from sgdviz.drawing.palette import INK, MUTED, PAPER
from sgdviz.drawing.scene import Panel, Scene

WIDTH, HEIGHT = 1200, 660
PANEL_WIDTH, PANEL_HEIGHT = 720, 480
# Room between and around panels for tick labels and titles, in pixels.
_ACROSS, _DOWN = 85, 62
_LEFT, _RIGHT, _TOP = 70, 30, 12
#: The least room in which a panel's axes can be read.
_SMALLEST = (120, 50)
Span = tuple[float, float]


def _spans(weights: list[float], gap: float) -> list[Span]:
    sizes = np.array(weights) / sum(weights) * (1 - gap * (len(weights) - 1))
    starts = np.cumsum(sizes + gap) - sizes - gap
    return [
        (max(a, 0), min(a + size, 1))
        for a, size in zip(starts.tolist(), sizes.tolist(), strict=True)
    ]


def _heading(panel: Panel, room: float) -> list[str]:
    """The title and the legend, as lines of markup. An entry is broken only if it fills a line."""
    bold = 1.1
    parts = [
        (f"<b>{plain(line)}</b>", bold * width_of(line))
        for line in wrapped(panel.title, room / bold)
    ]
    for entry in panel.legend:
        sign = f'<span style="color:{entry.colour}">{entry.sign}</span> '
        indent = width_of(f"{entry.sign} ")
        for count, line in enumerate(wrapped(entry.text, room - indent)):
            parts.append((("" if count else sign) + plain(line), indent + width_of(line)))
    gap = "\xa0" * 3
    lines: list[str] = []
    used = 0.0
    for text, width in parts:
        used += width_of(gap) + width
        if lines and used <= room:
            lines[-1] += gap + text
        else:
            lines.append(text)
            used = width
    return lines


def _note(lines: Sequence[str], x: float, y: float, **more: Any) -> dict[str, Any]:
    """Text that hangs from its top left corner."""
    place = {"x": x, "y": y, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "top"}
    return {"text": "<br>".join(lines), "align": "left", "showarrow": False, **place, **more}


def _standing_out(trace: Trace, ground: Trace) -> list[Trace]:
    """Letters are white where the ground is dark, and a line lies on a wider white one."""
    mode = trace.get("mode", "")
    if "text" in mode:
        column, row = (np.searchsorted(ground[name][:-1], trace[name]) for name in "xy")
        colours = np.where(ground["z"][row, column] < 0.4, PAPER, INK).tolist()
        halo = {"shadow": "auto"} if ground["type"] == "contour" else {}
        return [trace | {"textfont": {"color": colours, "weight": 700} | halo}]
    if "lines" not in mode or "fill" in trace or ground["type"] == "surface":
        return [trace]
    casing = trace["line"] | {"color": PAPER, "width": trace["line"]["width"] + 2}
    return [trace | {"mode": "lines", "line": casing, "opacity": trace["opacity"] ** 2}, trace]


def traces_of(panel: Panel) -> list[Trace]:
    """Its backdrop, and the last frame of its layers."""
    drawn = [trace for layer in panel.layers for trace in layer.traces()]
    for ground in (trace for trace in panel.data if trace["type"] in ("contour", "surface")):
        drawn = [each for trace in drawn for each in _standing_out(trace, ground)]
    return [*panel.data, *drawn]


def _centred(panel: Panel, box: dict[str, Span], paper: Span) -> dict[str, Span]:
    """The part of a box that a map of fixed shape fills, so that its scale can stand beside it."""
    ranges = np.array([np.ptp(panel.layout[f"{name}axis"]["range"]) for name in "xy"])
    rooms = np.array([np.ptp(box[name]) for name in "xy"])
    filled = ranges * (rooms * paper / ranges).min() / paper
    spare = np.nan_to_num(rooms - filled).clip(0) / 2
    return {
        name: (box[name][0] + each, box[name][1] - each)
        for name, each in zip("xy", spare.tolist(), strict=True)
    }


def _place(panel: Panel, box: dict[str, Span], layout: dict[str, Any], paper: Span) -> list[Trace]:
    """Give the panel's axes fresh names and their part of `box` in `layout`; return its traces."""
    paper_width = paper[0]
    if any("colorbar" in trace for trace in panel.data):
        box = box | {"x": (box["x"][0], box["x"][1] - 50 / paper_width)}
    if "scaleanchor" in panel.layout.get("yaxis", {}):
        box = _centred(panel, box, paper)
    bar = {
        "x": box["x"][1] + 8 / paper_width,
        "y": sum(box["y"]) / 2,
        "len": box["y"][1] - box["y"][0],
    }
    names = {}
    for letter in "xy":
        taken = sum(key.startswith(f"{letter}axis") for key in layout)
        own = [key.replace("axis", "") for key in panel.layout if key.startswith(f"{letter}axis")]
        for count, name in enumerate(own, taken + 1):
            names[name] = letter + (str(count) if count > 1 else "")
    for name, new in names.items():
        axis = dict(panel.layout[f"{name[0]}axis{name[1:]}"])
        low, high = box[name[0]]
        axis["domain"] = [min(low + part * (high - low), 1) for part in axis.get("domain", (0, 1))]
        axis.setdefault("anchor", "y" if name[0] == "x" else "x")
        axis |= {
            key: names[axis[key]] for key in ("anchor", "scaleanchor", "overlaying") if key in axis
        }
        if name[0] == "x":
            axis = spaced_ticks(axis, paper_width)
        layout[f"{new[0]}axis{new[1:]}"] = axis | {"automargin": False}
    traces = traces_of(panel)
    traces = [t | {"colorbar": t["colorbar"] | bar} if "colorbar" in t else t for t in traces]
    if "scene" in panel.layout:
        taken = sum(key.startswith("scene") for key in layout)
        scene = f"scene{taken + 1}" if taken else "scene"
        layout[scene] = panel.layout["scene"] | {"domain": {k: list(v) for k, v in box.items()}}
        return [trace | {"scene": scene} for trace in traces]
    return [
        trace | {f"{letter}axis": names[trace.get(f"{letter}axis", letter)] for letter in "xy"}
        for trace in traces
    ]


def _zoomed(panel: Panel, numbers: Sequence[float], tallness: float) -> Panel:
    layout = dict(panel.layout)
    if len(numbers) == 6 and "scene" in layout:
        eye, centre = (dict(zip("xyz", each, strict=True)) for each in (numbers[:3], numbers[3:]))
        layout["scene"] = layout["scene"] | {"camera": {"eye": eye, "center": centre}}
    elif "scene" in layout:
        # The camera fits the height, so it steps back from a narrow panel, and for the titles.
        camera, back = layout["scene"]["camera"], max(1.1, 1.3 * tallness)
        eye = {name: back * value for name, value in camera["eye"].items()}
        layout["scene"] = layout["scene"] | {"camera": camera | {"eye": eye}}
    elif len(numbers) == 4 and "xaxis" in layout:
        layout["xaxis"] = layout["xaxis"] | {"range": list(numbers[:2])}
        layout["yaxis"] = layout["yaxis"] | {"range": list(numbers[2:])}
    return replace(panel, layout=layout)


def panels_of(scene: Scene) -> dict[str, Panel]:
    return {panel.name: panel for column in scene.columns for panel in column}


def _printed(panel: Panel) -> Panel:
    """An exported image cannot use the page's font, and cannot be dragged."""
    layout = {**panel.layout, "font": {**panel.layout.get("font", {}), "family": FAMILY}}
    return replace(panel, layout=layout, title=panel.title.removesuffix(" (drag to turn)"))


def for_export(scene: Scene, name: str = "") -> Scene:
    """The whole scene, or only the panel of that name."""
    scene = replace(scene, columns=[[*map(_printed, column)] for column in scene.columns])
    if not name:
        return scene
    panels = panels_of(scene)
    if name not in panels:
        message = f"There is no panel called {quoted(name)}; this picture has {listed(panels)}."
        raise InputError("panel", message)
    panel = panels[name]
    if not set(scene.key) & set(panel.legend):
        panel = replace(panel, legend=[*scene.key, *panel.legend])
    return replace(scene, columns=[[panel]], widths=())


def _too_small(width: int, height: int) -> InputError:
    advice = "choose a larger size, one panel or no caption"
    return InputError("size", f"The picture does not fit in {width} × {height} pixels; {advice}.")


@np.errstate(all="ignore")
def still(
    scene: Scene,
    zooms: Mapping[str, Sequence[float]] | None = None,
    panel: str = "",
    size: tuple[int, int] | None = None,
    caption: str = "",
) -> dict[str, Any]:
    """As a Plotly figure dictionary, with the panels named in `zooms` as the user set them.

    `panel` picks one by its name. `size` is the width and height in pixels, with the `caption`.
    """
    width, height = WIDTH, scene.height + 100 if scene.height else HEIGHT
    if panel:
        width, height = PANEL_WIDTH, PANEL_HEIGHT
    scene = for_export(scene, panel)
    width, height = size or (width, height)
    paper_width = width - _LEFT - _RIGHT
    if paper_width < (_SMALLEST[0] + _ACROSS) * len(scene.columns) - _ACROSS:
        raise _too_small(width, height)
    across = _spans(list(scene.widths) or [1] * len(scene.columns), _ACROSS / paper_width)
    headings = [
        [_heading(each, (x[1] - x[0]) * paper_width + _RIGHT / 2) for each in column]
        for column, x in zip(scene.columns, across, strict=True)
    ]
    words = [plain(line) for line in wrapped(caption, width - 2 * _RIGHT)]
    bottom = _DOWN + (LINE * len(words) + _TOP if words else 0)
    if not size:  # Words take no room from the panels.
        height += bottom - _DOWN + LINE * max(sum(len(h) - 1 for h in own) for own in headings)
    paper_height = height - _TOP - bottom
    layout: dict[str, Any] = {
        "font": {"family": FAMILY, "size": SIZE, "color": INK},
        "width": width,
        "height": height,
        "margin": {"l": _LEFT, "r": _RIGHT, "t": _TOP, "b": bottom, "autoexpand": False},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "showlegend": False,
        "barmode": "overlay",
        "annotations": [],
    }
    data: list[Trace] = []
    for column, x, own in zip(scene.columns, across, headings, strict=True):
        heads = [LINE * len(lines) + 10 for lines in own]
        room = paper_height - sum(heads) - _DOWN * (len(column) - 1)
        if room < _SMALLEST[1] * len(column):
            raise _too_small(width, height)
        top = 1.0
        for each, lines, head in zip(column, own, heads, strict=True):
            layout["annotations"].append(_note(lines, x[0], top))
            high = top - head / paper_height
            low = high - room * each.weight / sum(p.weight for p in column) / paper_height
            tallness = (high - low) * paper_height / ((x[1] - x[0]) * paper_width)
            zoomed = _zoomed(each, (zooms or {}).get(each.name, ()), tallness)
            box = {"x": x, "y": (max(low, 0), high)}
            data += _place(zoomed, box, layout, (paper_width, paper_height))
            top = low - _DOWN / paper_height
    if words:
        shift = {"xshift": _RIGHT - _LEFT, "yshift": -_DOWN}
        layout["annotations"].append(_note(words, 0, 0, font={"color": MUTED}, **shift))
    return {"data": thinned(data, layout, (paper_width, paper_height)), "layout": layout}
