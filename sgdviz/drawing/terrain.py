"""A landscape as a backdrop (curve, contours or surface), and how to place things on it."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.wording import count_of, number
from sgdviz.drawing import axes
from sgdviz.drawing.layers import Layer, Trace
from sgdviz.drawing.palette import CONTOUR, GRID, GROUND, INK, MUTED
from sgdviz.drawing.scene import LegendEntry, Panel
from sgdviz.landscapes.landscape import Landscape

_LEVELS = 18


def _ground(x: Floats, y: Floats, z: Floats) -> Trace:
    stops = [[place / (len(GROUND) - 1), colour] for place, colour in enumerate(GROUND)]
    return {"x": x, "y": y, "z": z, "colorscale": stops, "hoverinfo": "skip"}


def _cost_ticks(cost_at: Callable[[Floats], Floats]) -> dict[str, Any]:
    """For heights from 0 to 1 that stand for costs, in whatever proportion."""
    heights = np.linspace(0.1, 0.9, 5)
    costs = cost_at(heights)
    shown = np.where(np.abs(costs) < 1e-6 * np.abs(costs[1]), 0, costs)
    for digits in range(2, 12):  # As few as tell the ticks apart.
        texts = [number(cost, digits) for cost in shown]
        if len(set(texts)) == len(texts):
            break
    return {"tickvals": heights.tolist(), "ticktext": texts}


def contours(
    x: Floats, y: Floats, z: Floats, levels: int, cost_at: Callable[[Floats], Floats]
) -> Trace:
    """A map of heights from 0 to 1, darker where it is lower, with a scale of their costs."""
    return _ground(x, y, z) | {
        "type": "contour",
        "contours": {"start": 1 / levels, "end": 1 - 0.5 / levels, "size": 1 / levels},
        "line": {"color": CONTOUR, "width": 0.5},
        "colorbar": axes.colour_bar("cost", **_cost_ticks(cost_at)),
    }


class Terrain:
    """Use `terrain_of`. `at` and `dots_at` turn (…, dimension, run) into a layer's coordinates."""

    name: str
    title: str
    data: list[Trace]
    layout: dict[str, Any]

    def __init__(self, landscape: Landscape) -> None:
        self.landscape = landscape
        self.bounds = landscape.view.bounds
        known = landscape.heights[~np.isnan(landscape.heights)]
        self._known = np.clip(known, -1e100, 1e100) if known.size else np.array([0.0, 1.0])
        wider = landscape.view.widened(0.5)
        self._window = np.hstack([wider.low, wider.high]).tolist()

    def at(self, points: Floats) -> dict[str, Any]:
        raise NotImplementedError

    def dots_at(self, points: Floats) -> dict[str, Any]:
        return self.at(points) | {"window": self._window}

    def _costs(self, points: Floats) -> Floats:
        return self.landscape.cost.value(np.moveaxis(points, -2, 0))

    @property
    def summary(self) -> str:
        landscape = self.landscape
        if not landscape.depths.size:
            return "The cost has no minimum in the view."
        count = count_of(len(landscape.depths), "minimum", "minima")
        return f"The cost has {count} in the view, the lowest at {landscape.place(0)}."

    def panel(
        self, layers: Sequence[Layer], legend: Sequence[LegendEntry] = (), **changes: Any
    ) -> Panel:
        parts: dict[str, Any] = {"name": self.name, "title": self.title, "summary": self.summary}
        backdrop: dict[str, Any] = {"data": self.data, "layout": self.layout}
        return Panel(**parts | backdrop | changes, layers=layers, legend=legend)


class CurveTerrain(Terrain):
    name, title = "curve", "Landscape"

    def __init__(self, landscape: Landscape) -> None:
        super().__init__(landscape)
        self.span = self._span()
        heights = np.clip(landscape.heights, -1e100, 1e100)
        rises = np.diff(heights)
        # A leap off the picture against the slope on both sides is a pole, not a piece of curve.
        leaps = (np.abs(rises[1:-1]) > self.span[1] - self.span[0]) & (
            (np.sign(rises[1:-1]) != np.sign(rises[:-2]))
            & (np.sign(rises[:-2]) == np.sign(rises[2:]))
        )
        heights[2:-1][leaps] = np.nan
        room = 100 * (self.span[1] - self.span[0])
        self._heights = np.clip(heights, self.span[0] - room, self.span[1] + room)
        self.data = [axes.line(landscape.view.axes(len(heights))[0], self._heights, INK, 1.8)]
        x = axes.zoomable(landscape.cost.formula.variables[0], self.bounds)
        y = axes.axis("cost", self.span, fixedrange=False, showgrid=False)
        self.layout = axes.layout(x, y)

    def _span(self) -> tuple[float, float]:
        """The heights worth seeing: steep walls and poles must not flatten the wells."""
        landscape = self.landscape
        floor, low, high, top = np.quantile(self._known, [0, 0.05, 0.95, 1])
        if low - floor > 5 * (high - low) > 0:
            floor = low - (high - low) / 2
        if top - high > 5 * (high - low) > 0:
            top = high + (high - low) / 2
        floor = landscape.depths.min(initial=floor)
        peaks = landscape.cost.value(landscape.critical_points.maxima)
        if peaks.size and landscape.depths.size:
            top = min(top, floor + 3 * (peaks.max() - floor))
        room = top - floor if top - floor > 1e-12 * max(abs(top), 1e-90) else abs(top) or 1.0
        return float(floor - 0.14 * room), float(top + 0.06 * room)

    def at(self, points: Floats) -> dict[str, Any]:
        return {"x": points[..., 0, :], "y": self._costs(points)}

    def dots_at(self, points: Floats) -> dict[str, Any]:
        curve = (*self.bounds, self._heights)
        return {"x": points[..., 0, :], "curve": curve, "window": self._window}


class ContourTerrain(Terrain):
    name, title = "contours", "Landscape"
    #: A cost with steep walls gets a log scale, bent just enough to lift its median this high.
    _median_level = 0.6

    def __init__(self, landscape: Landscape) -> None:
        super().__init__(landscape)
        low, middle, high = np.quantile(self._known, [0.0005, 0.5, 1])
        self._floor = float(landscape.depths.min(initial=self._known.min()))
        if low - self._floor > 5 * (middle - low) and not landscape.is_global.any():
            self._floor = float(low)  # A pole.
        self._room = float(high - self._floor) or 1.0
        typical = max((middle - self._floor) / self._room, 1e-30)
        softness = np.geomspace(1e-32, 100, 400)
        medians = np.log1p(typical / softness) / np.log1p(1 / softness)
        self._softness = softness[np.abs(medians - self._median_level).argmin()]
        self._x, self._y = landscape.view.axes(129)
        self._levels = self.level(landscape.heights[::2, ::2])
        self._draw()

    def level(self, costs: Floats) -> Floats:
        """Costs as heights from 0 to 1."""
        above = np.clip((costs - self._floor) / self._room, 0, 10)
        return np.asarray(np.log1p(above / self._softness) / np.log1p(1 / self._softness))

    def _cost_at(self, levels: Floats) -> Floats:
        stretched = np.expm1(levels * np.log1p(1 / self._softness))
        return np.asarray(self._floor + self._room * self._softness * stretched)

    def _draw(self) -> None:
        self.data = [contours(self._x, self._y, self._levels, _LEVELS, self._cost_at)]
        first, second = self.landscape.cost.formula.variables
        x, y = axes.zoomable(first, self.bounds[:2]), axes.zoomable(second, self.bounds[2:])
        widths = self.landscape.view.width[:, 0]
        if 0.4 <= widths[0] / widths[1] <= 2.5:
            # Only at equal scales does the gradient cross the contours at right angles.
            x |= {"constrain": "domain"}
            y |= {"constrain": "domain", "scaleanchor": "x"}
        self.layout = axes.layout(x, y)

    def at(self, points: Floats) -> dict[str, Any]:
        return {"x": points[..., 0, :], "y": points[..., 1, :]}


class SurfaceTerrain(ContourTerrain):
    name, title = "surface", "Landscape (drag to turn)"
    _median_level = 0.22  # More would sharpen round wells into spikes.

    def _draw(self) -> None:
        rings = {"show": True, "color": GROUND[1], "start": 0.03, "end": 1, "size": 1 / _LEVELS}
        quiet = {"highlight": False}
        surface = {
            "type": "surface",
            "showscale": False,
            "contours": {"x": quiet, "y": quiet, "z": rings | quiet},
            "lighting": {"ambient": 0.75, "diffuse": 0.35, "specular": 0.02},
        }
        self.data = [surface | _ground(self._x, self._y, self._levels)]
        height_title = "cost (log)" if self._softness < 3 else "cost"
        spans = (self.bounds[:2], self.bounds[2:], (0, 1))
        titles = (*self.landscape.cost.formula.variables, height_title)
        scene: dict[str, Any] = {
            f"{name}axis": {
                "title": {"text": title},
                "range": list(span),
                "color": MUTED,
                "gridcolor": GRID,
                "showbackground": False,
                "showspikes": False,
                "zeroline": False,
            }
            for name, title, span in zip("xyz", titles, spans, strict=True)
        }
        scene["zaxis"] |= _cost_ticks(self._cost_at)
        scene |= {
            "aspectratio": {"x": 1, "y": 1, "z": 0.5},
            "camera": {"eye": {"x": -0.6, "y": -1.25, "z": 1.15}, "center": {"z": -0.18}},
        }
        self.layout = axes.layout({}, {}, scene=scene, margin=dict.fromkeys("lrtb", 0))
        del self.layout["xaxis"], self.layout["yaxis"]

    def at(self, points: Floats) -> dict[str, Any]:
        inside = self.landscape.view.contains(points)
        return super().at(points) | {"z": np.where(inside, self.level(self._costs(points)), np.nan)}

    def dots_at(self, points: Floats) -> dict[str, Any]:
        return self.at(points) | {"window": [*self._window, (0, 2)]}


@functools.lru_cache(maxsize=16)
@np.errstate(all="ignore")
def terrain_of(landscape: Landscape, surface: bool = False) -> Terrain:
    if landscape.dimensions == 1:
        return CurveTerrain(landscape)
    return SurfaceTerrain(landscape) if surface else ContourTerrain(landscape)
