"""The Tune page's picture: success and settling time over two settings, and their frontier."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.wording import count_of, number, percent
from sgdviz.drawing import axes
from sgdviz.drawing.layers import Curve, Dots, Layer, Marks
from sgdviz.drawing.palette import COLOURS, GREY, GRID, INK, MUTED
from sgdviz.drawing.scene import LegendEntry, Panel, Scene
from sgdviz.settings.base import joint_link
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.sweeps import SCORE, Scores
from sgdviz.simulation.tuning import Grid, Side, Tuning, frontier
from sgdviz.topics.tune.words import Findings, chance_of, steps_of, where

_MARK = COLOURS[1]
_BEST = LegendEntry("best", _MARK, "★")
_RIVAL = LegendEntry("no better", MUTED, "★")
_OWN = LegendEntry("yours", _MARK, "◆")
_ON_FRONTIER = LegendEntry("frontier", _MARK, "•")


def _round_ticks(low: float, high: float) -> list[float]:
    """For a log scale."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for leads in ((1,), (1, 3), (1, 2, 5), range(1, 10)):
        ticks = [float(f"{lead}e{power}") for power in powers for lead in leads]
        if len(ticks := [tick for tick in ticks if low <= tick <= high]) >= 3:
            break
    return ticks[:: len(ticks) // 6 + 1] or [round(math.sqrt(low * high))]


def _cell_axis(side: Side) -> axes.Axis:
    count = len(side.values)
    ticks = list(side.values[:: math.ceil((count - 1) / 3.5) or 1])
    if side.is_log and count > 4:
        ticks = _round_ticks(side.values[0], side.values[-1])
    text = [number(tick, 9) for tick in ticks]
    style = {"tickvals": side.place(ticks).tolist(), "ticktext": text, "tickangle": 0}
    return axes.axis(side.label, (-0.5, count - 0.5), showgrid=False, **style)


def _marks(x: Floats, y: Floats, symbol: str, size: float, colour: str = _MARK) -> Marks:
    return Marks(x=x, y=y, symbols=[symbol] * len(x), size=size, colours=[colour])


def _cell_marks(grid: Grid, cells: Ints, symbol: str, size: float, colour: str = _MARK) -> Marks:
    y, x = np.divmod(cells * 1.0, grid.shape[1])
    return _marks(x, y, symbol, size, colour)


def _own_place(grid: Grid, experiment: Experiment) -> Floats:
    """Where the experiment's own settings lie on the map, as (2, 1); or (2, 0) if off it."""
    values = experiment.flat_values()
    places = []
    for side in (grid.x, grid.y):
        own = values[side.key]
        places.append(side.place(np.ravel(math.nan if own == "random" else own)))
    place = np.array(places)
    return place[:, np.isfinite(place).all(axis=0)]


def _notes(grid: Grid, scores: Scores, blanks: Mapping[int, str]) -> list[str]:
    """What pointing at each cell reads out."""
    notes = [""] * len(scores)
    for cell, score in enumerate(scores):
        if cell in blanks:
            notes[cell] = f"{where(grid, cell)}<br>not a valid experiment"
        elif not math.isnan(score["success"]):
            notes[cell] = f"{where(grid, cell)}<br>{chance_of(score)}<br>{steps_of(score)}"
    return notes


def _heat(
    grid: Grid, notes: list[str], z: Floats, colour: str, span: Floats, **ticks: Any
) -> dict[str, Any]:
    """A map's backdrop."""
    bar = {"thickness": 9, "outlinewidth": 0, "xpad": 4, "ypad": 0, "tickfont": {"color": MUTED}}
    trace = {
        "type": "heatmap",
        "z": z.reshape(grid.shape),
        "text": np.reshape(notes, grid.shape).tolist(),
        "hoverinfo": "text",
        "hoverongaps": True,
        # The scale runs on past the values, so that the darkest cells keep some colour.
        "colorscale": [[0, GRID], [0.6, colour], [1, INK]],
        "zmin": span[0],
        "zmax": span[0] + 1.18 * (span[1] - span[0]),
        "xgap": 1,
        "ygap": 1,
        "colorbar": bar | ticks,
    }
    layout = axes.layout(_cell_axis(grid.x), _cell_axis(grid.y))
    return {"data": [trace], "layout": layout, "click": "Click a cell to open it in Explore"}


def _log_span(steps: Floats) -> tuple[float, float]:
    known = np.maximum(steps[np.isfinite(steps)], 1)
    return (known.min() / 1.2, known.max() * 1.2) if known.size else (1, 10)


def tune_scene(
    experiment: Experiment,
    options: Tuning,
    grid: Grid,
    scores: Scores,
    blanks: Mapping[int, str],
    found: Findings | None = None,
) -> Scene:
    """Nothing is `found` while the map fills."""
    recommended = found.recommended if found else None
    best = np.array([recommended.cell] if recommended else [], int)
    # The two marks' scores, measured alike. Each holds one entry or none.
    fresh = np.array([found.advice.trial.score] if found and found.advice else [], SCORE)
    own = np.array([found.own.score] if found else [], SCORE)
    success = scores["success"]
    steps, fresh_steps, own_steps = (
        np.maximum(measured["settling_steps"], 1) for measured in (scores, fresh, own)
    )
    notes = _notes(grid, scores, blanks)
    edge, restless = frontier(scores), np.flatnonzero(np.isnan(steps) & ~np.isnan(success))
    highest = float(np.nanmax(success))
    top = min(math.floor(10 * highest + 1.2) / 10, 1)
    span = _log_span(np.concatenate([steps, fresh_steps, own_steps]))
    ticks = _round_ticks(*span)
    labels = [number(tick) for tick in ticks]
    crosses, star = _cell_marks(grid, restless, "x", 2, GREY), _cell_marks(grid, best, "star", 4.5)
    column, row = _own_place(grid, experiment)
    yours = _marks(column, row, "diamond", 5)
    over = f"over {grid.x.label} and {grid.y.label}"

    every = 0.2 if top > 0.4 else 0.05
    shares = {"tickvals": np.arange(0, top + 0.01, every).tolist(), "tickformat": ".0%"}
    chance = Panel(
        name="success",
        title="Chance of a global minimum",
        summary=f"A map {over}. The highest chance is {percent(highest)}.",
        layers=[_cell_marks(grid, edge, "circle", 2.5), yours, star],
        legend=[
            entry
            for entry, marked in ((_ON_FRONTIER, edge), (_OWN, row), (_BEST, best))
            if marked.size
        ],
        **_heat(grid, notes, success, COLOURS[0], np.array([0, top]), **shares),
    )
    bar = {"tickvals": np.log(ticks).tolist(), "ticktext": labels}
    speed = Panel(
        name="settling",
        title="Steps until half the runs rest",
        summary=f"A map {over}. In {count_of(len(restless), 'cell')} they never do.",
        layers=[crosses, yours, star],
        legend=[LegendEntry("not by the last step", GREY, "✕")] if restless.size else [],
        **_heat(grid, notes, np.log(steps), COLOURS[2], np.log(span), **bar),
    )
    # The map's dots share their luck, so even a best cell that lost is drawn beside yours.
    rival = _BEST if recommended else _RIVAL
    stairs = np.repeat(edge, 2)
    layers: list[Layer] = [
        Dots(x=steps, y=success, colours=[COLOURS[0]], opacity=0.5),
        Curve(x=steps[stairs[1:]], y=success[stairs[:-1]], width=1.5, colours=[_MARK]),
        _marks(steps[edge], success[edge], "circle", 2.5),
        _marks(own_steps, own["success"], "diamond", 5),
        _marks(fresh_steps, fresh["success"], "star", 4.5, rival.colour),
    ]
    along = axes.axis("steps until half the runs rest", span, log=True)
    tallest = max([top, *own["success"], *fresh["success"]])
    up = axes.axis("chance", (-0.04 * top, 1.08 * tallest), **shares)
    trade = Panel(
        name="frontier",
        title="The trade-off",
        summary=f"{count_of(len(edge), 'cell')} cannot be beaten on both chance and steps.",
        layout=axes.layout(along | {"tickvals": ticks, "ticktext": labels}, up),
        layers=layers,
        legend=[
            LegendEntry("a cell", COLOURS[0], "●"),
            LegendEntry("frontier", _MARK),
            *([rival] if fresh.size else []),
        ],
    )
    # With one minimum there is nothing to miss, and speed is what is left to tune.
    large, small = (speed, chance) if len(experiment.landscape.depths) == 1 else (chance, speed)
    shows = joint_link(experiment, options)
    return Scene(columns=[[large], [small, trade]], widths=(1.25, 1), shows=shows)
