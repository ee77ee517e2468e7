"""A heat map over a grid of two settings, and the marks on it."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.wording import number
from sgdviz.drawing import axes
from sgdviz.drawing.layers import Marks
from sgdviz.drawing.palette import COLOURS, GRID, INK
from sgdviz.drawing.scene import LegendEntry
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.sweeps import Scores
from sgdviz.simulation.tuning import Grid, Side
from sgdviz.topics.tune.words import where

MARK = COLOURS[1]
BEST = LegendEntry("best", MARK, "★")
OWN = LegendEntry("yours", MARK, "◆")


def round_ticks(low: float, high: float) -> list[float]:
    """For a log scale."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for leads in ((1,), (1, 3), (1, 2, 5), range(1, 10)):
        ticks = [float(f"{lead}e{power}") for power in powers for lead in leads]
        if len(ticks := [tick for tick in ticks if low <= tick <= high]) >= 3:
            break
    return ticks[:: len(ticks) // 6 + 1] or [float(f"{math.sqrt(low * high):.2g}")]


def _cell_axis(side: Side) -> axes.Axis:
    count = len(side.values)
    ticks = list(side.values[:: math.ceil((count - 1) / 3.5) or 1])
    if side.is_log and count > 4:
        ticks = round_ticks(side.values[0], side.values[-1])
    text = [number(tick, 9) for tick in ticks]
    style = {"tickvals": side.place(ticks).tolist(), "ticktext": text, "tickangle": 0}
    return axes.axis(side.label, (-0.5, count - 0.5), showgrid=False, **style)


def marks(x: Floats, y: Floats, symbol: str, size: float, colour: str = MARK) -> Marks:
    return Marks(x=x, y=y, symbols=[symbol] * len(x), size=size, colours=[colour])


def cell_marks(grid: Grid, cells: Ints, symbol: str, size: float, colour: str = MARK) -> Marks:
    y, x = np.divmod(cells * 1.0, grid.shape[1])
    return marks(x, y, symbol, size, colour)


def own_place(grid: Grid, experiment: Experiment) -> Floats:
    """Where the experiment's own settings lie on the map, as (2, 1); or (2, 0) if off it."""
    values = experiment.flat_values()
    places = []
    for side in (grid.x, grid.y):
        own = values[side.key]
        places.append(side.place(np.ravel(math.nan if own == "random" else own)))
    place = np.array(places)
    return place[:, np.isfinite(place).all(axis=0)]


def notes(
    grid: Grid, scores: Scores, blanks: Mapping[int, str], reading: Callable[[np.void], str]
) -> list[str]:
    """What pointing at each cell reads out."""
    texts = [""] * len(scores)
    for cell, score in enumerate(scores):
        if cell in blanks:
            texts[cell] = f"{where(grid, cell)}<br>not a valid experiment"
        elif not math.isnan(score["success"]):
            texts[cell] = f"{where(grid, cell)}<br>{reading(score)}"
    return texts


def heat(
    grid: Grid, texts: list[str], z: Floats, colour: str, span: Floats, **ticks: Any
) -> dict[str, Any]:
    """A map's backdrop."""
    trace = {
        "type": "heatmap",
        "z": z.reshape(grid.shape),
        "text": np.reshape(texts, grid.shape).tolist(),
        "hoverinfo": "text",
        "hoverongaps": True,
        # The scale runs on past the values, so that the darkest cells keep some colour.
        "colorscale": [[0, GRID], [0.6, colour], [1, INK]],
        "zmin": span[0],
        "zmax": span[0] + 1.18 * (span[1] - span[0]),
        "xgap": 1,
        "ygap": 1,
        "colorbar": axes.colour_bar(**ticks),
    }
    layout = axes.layout(_cell_axis(grid.x), _cell_axis(grid.y))
    return {"data": [trace], "layout": layout, "click": "Click a cell to open it in Explore"}


def log_span(values: Floats) -> tuple[float, float]:
    known = values[np.isfinite(values)]
    return (known.min() / 1.2, known.max() * 1.2) if known.size else (1, 10)


def log_heat(
    grid: Grid, texts: list[str], z: Floats, colour: str, span: tuple[float, float]
) -> dict[str, Any]:
    """A map's backdrop, with colours on a log scale."""
    ticks = round_ticks(*span)
    bar = {"tickvals": np.log(ticks).tolist(), "ticktext": [number(tick) for tick in ticks]}
    return heat(grid, texts, np.log(z), colour, np.log(span), **bar)
