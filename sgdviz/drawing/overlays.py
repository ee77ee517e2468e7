"""Layers that describe the landscape itself: minima, start, basins, field and critical points."""

import numpy as np

from sgdviz.drawing.display import Show
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.layers import Arrows, Image, Layer, Marks
from sgdviz.drawing.palette import GREY, INK, MUTED
from sgdviz.drawing.scene import LegendEntry
from sgdviz.drawing.terrain import CurveTerrain, SurfaceTerrain, Terrain
from sgdviz.landscapes.landscape import NO_BASIN
from sgdviz.simulation.experiment import Experiment

GLOBAL_LEGEND = LegendEntry("global minimum", INK, "★")
START_LEGEND = LegendEntry("start", INK, "○")
_CLEAR = 255


def minima_marks(terrain: Terrain, key: ColourKey) -> list[Layer]:
    """The coloured minima with their letters, and any further global ones as plain stars."""
    landscape = terrain.landscape
    names = {group.minimum: group.name for group in key.groups if group.minimum is not None}
    marked = list(dict.fromkeys([*names, *np.flatnonzero(landscape.is_global)[:100].tolist()]))
    marks = Marks(
        **terrain.at(landscape.minima[:, marked]),
        labels=[names.get(minimum, "") for minimum in marked],
        symbols=["star" if landscape.is_global[minimum] else "circle" for minimum in marked],
        colours=key.colours,
        group=key.group_of[marked],
        size=4,
        below=True,
    )
    return [marks] if marked else []


def start_mark(terrain: Terrain, experiment: Experiment) -> list[Layer]:
    if experiment.start == "random":
        return []
    at = terrain.at(np.array(experiment.start)[:, None])
    return [Marks(**at, symbols=["circle-open"], size=6)]


def basins(terrain: Terrain, key: ColourKey) -> Image:
    landscape = terrain.landscape
    basin = np.atleast_2d(landscape.basin_map[:: 8 if landscape.dimensions == 1 else 1])
    # Minima that share the grey of "rest" take turns with its shades, so their borders show.
    shades = (GREY, MUTED, INK)
    own = key.group_of[basin]
    is_rest = np.array([group.minimum is None for group in key.groups])[own]
    values = np.where(is_rest, len(key.colours) + (basin + basin // 3) % len(shades), own)
    view = landscape.view
    half_cell = view.width / (basin.shape[1] - 1) / 2
    extent = np.hstack([view.low - half_cell, view.high + half_cell]).ravel().tolist()
    return Image(
        values=np.where(basin == NO_BASIN, _CLEAR, values).astype(np.uint8),
        extent=(*extent, *(terrain.span if isinstance(terrain, CurveTerrain) else ())),
        colours=[*key.colours, *shades],
        opacity=0.22,
    )


def gradient_field(terrain: Terrain) -> Arrows:
    """Arrows point downhill. Their length ranks the slope, so that gentle ones can be seen too."""
    landscape = terrain.landscape
    view, count = landscape.view, 40 if landscape.dimensions == 1 else 20
    centres = view.from_unit((np.arange(count) + 0.5) / count)
    points = np.stack(np.meshgrid(*centres)).reshape(landscape.dimensions, -1)
    downhill = -landscape.cost.gradient(points)
    steepness = view.length(downhill)
    rank = np.searchsorted(np.sort(steepness), steepness, side="right") / steepness.size
    arrows = downhill / steepness * (0.35 + 0.5 * rank) / count
    tails = points - arrows / 2
    if isinstance(terrain, CurveTerrain):
        level = np.full(count, 0.03 * terrain.span[0] + 0.97 * terrain.span[1])
        tails, arrows = np.stack([tails[0], level]), np.stack([arrows[0], np.zeros(count)])
    return Arrows(x=tails[0], y=tails[1], dx=arrows[0], dy=arrows[1], colours=[MUTED], width=1)


def critical_marks(terrain: Terrain) -> tuple[list[Layer], list[LegendEntry]]:
    found = terrain.landscape.critical_points
    pass_name = "saddle" if terrain.landscape.dimensions == 2 else "inflection"
    kinds = [
        (found.minima, "circle", LegendEntry("minimum", MUTED, "●")),
        (found.maxima, "triangle-up", LegendEntry("maximum", MUTED, "▲")),
        (found.saddles, "x", LegendEntry(pass_name, MUTED, "✕")),
    ]
    kinds = [kind for kind in kinds if kind[0].size]
    layers: list[Layer] = [
        Marks(**terrain.at(points), symbols=[symbol] * points.shape[1], colours=[MUTED], size=3.5)
        for points, symbol, _ in kinds
    ]
    return layers, [entry for _, _, entry in kinds]


def dressed(
    terrain: Terrain, key: ColourKey, experiment: Experiment, show: Show, moving: list[Layer]
) -> tuple[list[Layer], list[LegendEntry]]:
    """`moving`, between the layers that `show` asks for and the marks that every landscape has."""
    flat = not isinstance(terrain, SurfaceTerrain)
    under: list[Layer] = [basins(terrain, key)] if show.basins and flat else []
    under += [gradient_field(terrain)] if show.field and flat else []
    critical, critical_legend = critical_marks(terrain) if show.critical else ([], [])
    start = start_mark(terrain, experiment)
    legend = [GLOBAL_LEGEND] if key.landscape.is_global.any() else []
    if start:
        legend.append(START_LEGEND)
    layers = [*under, *moving, *critical, *minima_marks(terrain, key), *start]
    return layers, legend + critical_legend
