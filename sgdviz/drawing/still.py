"""A scene's last frame as one Plotly figure, with everything that the layers paint in it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sgdviz.drawing.axes import FONT
from sgdviz.drawing.layers import Trace, plain
from sgdviz.drawing.palette import INK, PAPER
from sgdviz.drawing.scene import Panel, Scene

WIDTH, HEIGHT = 1200, 660
# Room between panels for tick labels and titles, in pixels.
_ACROSS, _DOWN = 85, 100
Span = tuple[float, float]


def _spans(weights: list[float], gap: float) -> list[Span]:
    sizes = np.array(weights) / sum(weights) * (1 - gap * (len(weights) - 1))
    starts = np.cumsum(sizes + gap) - sizes - gap
    return [
        (max(a, 0), min(a + size, 1))
        for a, size in zip(starts.tolist(), sizes.tolist(), strict=True)
    ]


def _heading(panel: Panel, x: Span, y: Span) -> dict[str, Any]:
    entries = [
        f'<span style="color:{entry.colour}">{entry.sign}</span> {plain(entry.text)}'
        for entry in panel.legend
    ]
    return {
        "text": "   ".join([f"<b>{plain(panel.title)}</b>", *entries]),
        **{"x": x[0], "y": y[1], "xref": "paper", "yref": "paper", "xanchor": "left"},
        **{"yanchor": "bottom", "yshift": 4, "showarrow": False},
    }


def _place(panel: Panel, box: dict[str, Span], layout: dict[str, Any]) -> list[Trace]:
    """Give the panel's axes fresh names and their part of `box` in `layout`; return its traces."""
    if any("colorbar" in trace for trace in panel.data):
        box = box | {"x": (box["x"][0], box["x"][1] - 50 / WIDTH)}
    bar = {"x": box["x"][1], "y": sum(box["y"]) / 2, "len": box["y"][1] - box["y"][0]}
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
        layout[f"{new[0]}axis{new[1:]}"] = axis | {"automargin": False}
    traces = [*panel.data, *(trace for layer in panel.layers for trace in layer.traces())]
    traces = [t | {"colorbar": t["colorbar"] | bar} if "colorbar" in t else t for t in traces]
    if "scene" in panel.layout:
        scene = f"scene{sum(key.startswith('scene') for key in layout) + 1}".replace(
            "scene1", "scene"
        )
        layout[scene] = panel.layout["scene"] | {"domain": {k: list(v) for k, v in box.items()}}
        return [trace | {"scene": scene} for trace in traces]
    return [
        trace | {f"{letter}axis": names[trace.get(f"{letter}axis", letter)] for letter in "xy"}
        for trace in traces
    ]


def _zoomed(panel: Panel, numbers: Sequence[float]) -> Panel:
    layout = dict(panel.layout)
    if len(numbers) == 6 and "scene" in layout:
        eye, centre = (dict(zip("xyz", each, strict=True)) for each in (numbers[:3], numbers[3:]))
        layout["scene"] = layout["scene"] | {"camera": {"eye": eye, "center": centre}}
    elif len(numbers) == 4 and "xaxis" in layout:
        layout["xaxis"] = layout["xaxis"] | {"range": list(numbers[:2])}
        layout["yaxis"] = layout["yaxis"] | {"range": list(numbers[2:])}
    return replace(panel, layout=layout)


@np.errstate(all="ignore")
def still(scene: Scene, zooms: Mapping[str, Sequence[float]] | None = None) -> dict[str, Any]:
    """As a Plotly figure dictionary, with the panels named in `zooms` as the user set them."""
    height = scene.height + 100 if scene.height else HEIGHT
    layout: dict[str, Any] = {
        "font": FONT | {"color": INK},
        "height": height,
        "margin": {"l": 70, "r": 30, "t": 45, "b": 70},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "showlegend": False,
        "barmode": "overlay",
        "annotations": [],
    }
    data: list[Trace] = []
    across = _spans(list(scene.widths) or [1] * len(scene.columns), _ACROSS / WIDTH)
    for column, x in zip(scene.columns, across, strict=True):
        upwards = column[::-1]
        for panel, y in zip(
            upwards, _spans([p.weight for p in upwards], _DOWN / height), strict=True
        ):
            zoomed = _zoomed(panel, (zooms or {}).get(panel.name, ()))
            data += _place(zoomed, {"x": x, "y": y}, layout)
            layout["annotations"].append(_heading(panel, x, y))
    return {"data": data, "layout": layout}
