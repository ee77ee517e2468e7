"""The Tune page's picture: success and settling time over two settings, and their frontier."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sgdviz import exports
from sgdviz.analysis.sweeps import Scores, scoring
from sgdviz.analysis.tuning import (
    DONE,
    STAGES,
    Advice,
    Grid,
    Side,
    Tuning,
    advising,
    frontier,
    grid_of,
    mapping,
    measured_closely,
    ranking,
)
from sgdviz.analysis.tuning import work_of as work_of
from sgdviz.arrays import Floats, Ints
from sgdviz.experiment import Experiment
from sgdviz.figures import axes
from sgdviz.figures.equations import experiment_latex
from sgdviz.figures.layers import Curve, Dots, Layer, Marks
from sgdviz.figures.palette import COLOURS, GREY, GRID, INK, MUTED
from sgdviz.figures.report import Report
from sgdviz.figures.scene import LegendEntry, Panel, Scene, Table
from sgdviz.jobs import Job, portion
from sgdviz.settings import joint_link
from sgdviz.wording import count_of, number, percent

if TYPE_CHECKING:
    import pandas as pd

_TRADE_OFF = (
    "Noise that fades slowly has longer to find the deepest well, but runs take longer to settle."
)
#: By title: what it shows, and its link. The page opens on the first.
PRESETS = {
    "Hassoun's α against β": (
        _TRADE_OFF,
        "cost=hassoun&steps=2500&precision=single&page.x=alpha&page.y=beta",
    ),
    "Double well: α against β": (
        "Too little noise never crosses the ridge, and noise that fades fast leaves it to chance.",
        "cost=double-well&steps=3000&alpha=0.01&beta=15&page.x=alpha&page.y=beta",
    ),
    "Rate against noise": (
        "The temperature is εβ²/2, so a larger rate needs less noise to cross the same ridge.",
        "cost=double-well&alpha=0.01&page.x=rate&page.x_range=0.001,0.1&page.y=beta",
    ),
    "Rate against momentum": (
        "In a ravine, momentum settles sooner and bears a larger rate, until it overshoots.",
        "cost=ravine&optimizer=momentum&rate=0.02&steps=1000&page.runs=10"
        "&page.x=rate&page.x_range=0.003,0.3&page.y=momentum&page.y_range=0,0.9",
    ),
}
#: The stage at which the map is whole and its best cell confirmed.
FINISHED = STAGES + 1
_MARK = COLOURS[1]
_BEST = LegendEntry("best", _MARK, "★")
_OWN = LegendEntry("yours", _MARK, "◆")
_ON_FRONTIER = LegendEntry("frontier", _MARK, "•")


def introduction(preset: str, options: Tuning) -> str:
    point = (
        PRESETS[preset][0] if preset else _TRADE_OFF * ({options.x, options.y} == {"alpha", "beta"})
    )
    return f"{point} Each cell is one experiment: click it to watch its runs.".strip()


@dataclass(frozen=True, kw_only=True, eq=False)
class Tuned(Report):
    grid: Grid
    #: The share of all the work that is behind this stage.
    progress: float = 1.0
    #: The cell to recommend; None while the map fills, or if there is none.
    best: Advice | None = None


def _name(side: Side) -> str:
    """The symbol that ends a label such as "Noise β", or else the label."""
    last = side.label.split()[-1]
    return last if len(last) <= 2 else side.label.lower()


def _where(grid: Grid, cell: int) -> str:
    pairs = zip((grid.x, grid.y), grid.values(cell), strict=True)
    return ", ".join(f"{_name(side)} = {number(value, 9)}" for side, value in pairs)


def _chance(score: np.void) -> str:
    return f"{percent(score['success'])} ({percent(score['low'])} to {percent(score['high'])})"


def _steps(score: np.void) -> str:
    steps = score["settling_steps"]
    return "not settled" if math.isnan(steps) else count_of(round(steps), "step")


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
    owns = (math.nan if values[s.key] == "random" else values[s.key] for s in (grid.x, grid.y))
    place = np.array(
        [s.place(np.ravel(own)) for s, own in zip((grid.x, grid.y), owns, strict=True)]
    )
    return place[:, np.isfinite(place).all(axis=0)]


def _heat(
    grid: Grid, scores: Scores, z: Floats, colour: str, span: Floats, **ticks: Any
) -> dict[str, Any]:
    """A map's backdrop. Pointing at a cell reads it out."""
    notes = [
        f"{_where(grid, cell)}<br>{_chance(score)}<br>{_steps(score)}" if score["high"] > 0 else ""
        for cell, score in enumerate(scores)
    ]
    bar = {"thickness": 9, "outlinewidth": 0, "xpad": 4, "ypad": 0, "tickfont": {"color": MUTED}}
    trace = {
        "type": "heatmap",
        "z": z.reshape(grid.shape),
        "text": np.reshape(notes, grid.shape).tolist(),
        "hoverinfo": "text",
        "hoverongaps": True,
        # The scale runs on past the values, so that the darkest cells keep some colour.
        "colorscale": [[0, GRID], [0.6, colour], [1, INK]],
        **{"zmin": span[0], "zmax": span[0] + 1.18 * (span[1] - span[0])},
        **{"xgap": 1, "ygap": 1, "colorbar": bar | ticks},
    }
    layout = axes.layout(_cell_axis(grid.x), _cell_axis(grid.y))
    return {"data": [trace], "layout": layout, "click": "Click a cell to open it in Explore"}


def _log_span(steps: Floats) -> tuple[float, float]:
    known = np.maximum(steps[np.isfinite(steps)], 1)
    return (known.min() / 1.2, known.max() * 1.2) if known.size else (1, 10)


def _scene(
    experiment: Experiment, options: Tuning, scores: Scores, best: Ints, own: Scores
) -> Scene:
    """`best` and `own` hold one entry each, or none while the map fills."""
    grid = grid_of(experiment, options)
    success, steps = scores["success"], np.maximum(scores["settling_steps"], 1)
    own_steps = np.maximum(own["settling_steps"], 1)
    edge, restless = frontier(scores), np.flatnonzero(np.isnan(steps) & ~np.isnan(success))
    highest = float(np.nanmax(success))
    top = min(math.floor(10 * highest + 1.2) / 10, 1)
    span = _log_span(np.append(steps, own_steps))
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
        legend=[_ON_FRONTIER] * bool(edge.size) + [_OWN] * len(row) + [_BEST] * len(best),
        **_heat(grid, scores, success, COLOURS[0], np.array([0, top]), **shares),
    )
    bar = {"tickvals": np.log(ticks).tolist(), "ticktext": labels}
    speed = Panel(
        name="settling",
        title="Steps until half the runs rest",
        summary=f"A map {over}. In {count_of(len(restless), 'cell')} they never do.",
        layers=[crosses, yours, star],
        legend=[LegendEntry("not by the last step", GREY, "✕")] * bool(restless.size),
        **_heat(grid, scores, np.log(steps), COLOURS[2], np.log(span), **bar),
    )
    stairs = np.repeat(edge, 2)
    layers: list[Layer] = [
        Dots(x=steps, y=success, colours=[COLOURS[0]], opacity=0.5),
        Curve(x=steps[stairs[1:]], y=success[stairs[:-1]], width=1.5, colours=[_MARK]),
        _marks(steps[edge], success[edge], "circle", 2.5),
        _marks(own_steps, own["success"], "diamond", 5),
        _marks(steps[best], success[best], "star", 4.5),
    ]
    along = axes.axis("steps until half the runs rest", span, log=True)
    trade = Panel(
        name="frontier",
        title="The trade-off",
        summary=f"{count_of(len(edge), 'cell')} cannot be beaten on both chance and steps.",
        layout=axes.layout(
            along | {"tickvals": ticks, "ticktext": labels},
            axes.axis("chance", (-0.04 * top, 1.08 * own["success"].max(initial=top)), **shares),
        ),
        layers=layers,
        legend=[LegendEntry("a cell", COLOURS[0], "●"), LegendEntry("frontier", _MARK)],
    )
    # With one minimum there is nothing to miss, and speed is what is left to tune.
    large, small = (speed, chance) if len(experiment.landscape.depths) == 1 else (chance, speed)
    shows = joint_link(experiment, options)
    return Scene(columns=[[large], [small, trade]], widths=(1.25, 1), shows=shows)


def _verdict(experiment: Experiment, grid: Grid, advice: Advice | None) -> str:
    if advice and advice.score["success"]:
        score, runs = advice.score, count_of(advice.experiment.runs, "run")
        start = f"Best: {_where(grid, advice.cell)}. Of {runs} on a fresh seed, {_chance(score)}"
        if math.isnan(score["settling_steps"]):
            return f"{start} ended in the basin of a global minimum, but under half came to rest."
        return f"{start} ended in a global minimum, and half were at rest after {_steps(score)}."
    if not experiment.landscape.is_global.any():
        return "The view holds no global minimum to tune for: try another view or cost."
    found = "no cell's success held up on fresh seeds" if advice else "no run succeeded"
    return f"Nothing to recommend, as {found}: try other ranges or more steps."


def _reason(grid: Grid, scores: Scores, best: Advice, own: np.void) -> str:
    """How the experiment's own settings do, and the first thing that could mislead."""
    rest = "" if math.isnan(own["settling_steps"]) else f" after {_steps(own)}"
    yours = f"Your own settings give {percent(own['success'])}{rest or ' and do not settle'}."
    success, mapped = scores["success"], scores[best.cell]
    restless = np.isnan(scores["settling_steps"])
    if restless.all():
        return f"{yours} No cell settles: try more steps, or map the rate."
    if (higher := success[restless & (scores["low"] > mapped["high"])]).size:
        return f"{yours} Other cells reach {percent(higher.max())}, but do not settle in time."
    if own["success"] >= best.score["low"] and own["settling_steps"] < best.score["settling_steps"]:
        return f"{yours} That is about as likely, and quicker."
    if mapped["success"] > best.score["high"] + 0.01:
        said = percent(mapped["success"])
        return f"{yours} The map said {said}: the best of many cells is partly lucky."
    if not np.ptp(success):
        return f"{yours} Every cell has the same chance, so the quickest wins."
    for along, side in enumerate((grid.y, grid.x)):
        if not np.ptp(success.reshape(grid.shape), axis=along).any():
            return f"{yours} {side.label} makes no difference to the chance here."
    return yours


def _tables(grid: Grid, scores: Scores, advice: Advice) -> dict[str, Table]:
    finals = {advice.cell: _chance(advice.score)}
    shortlist = [
        (_where(grid, cell), _chance(scores[cell]), _chance(again), finals.get(cell, ""))
        for cell, again in zip(advice.shortlist.tolist(), advice.retried, strict=True)
    ]
    edge = [
        (_where(grid, cell), _chance(scores[cell]), _steps(scores[cell]))
        for cell in frontier(scores).tolist()
    ]
    tries = ("Best cells", "On the map", "On a second seed", "The winner, on a third")
    tables = {
        "Confirmation": Table(tries, shortlist),
        "Frontier": Table(("On the frontier", "Chance", "Half at rest after"), edge),
    }
    return {label: table for label, table in tables.items() if table.rows}


def _facts(grid: Grid, scores: Scores, best: Advice | None, own: np.void) -> dict[str, float]:
    x, y = grid.values(best.cell) if best else (math.nan, math.nan)
    facts = {
        "cells": len(scores),
        "map_highest": scores["success"].max(),
        "map_lowest": scores["success"].min(),
        "frontier_cells": len(frontier(scores)),
        "best_x": x,
        "best_y": y,
        "best_on_map": scores["success"][best.cell] if best else math.nan,
    }
    table = scores.reshape(grid.shape)
    left, right = (column[ranking(column)[0]] for column in (table[:, 0], table[:, -1]))
    for name, score in dict(best=best and best.score, own=own, left=left, right=right).items():
        facts[f"{name}_success"] = math.nan if score is None else score["success"]
        facts[f"{name}_steps"] = math.nan if score is None else score["settling_steps"]
    return {name: float(value) for name, value in facts.items()}


def tuning(experiment: Experiment, options: Tuning, stage: int = FINISHED) -> Job[Tuned]:
    """The page at a stage from 1 to `FINISHED`. Each stage builds on what the last remembered."""
    grid, equations = grid_of(experiment, options), experiment_latex(experiment)
    mapped = min(stage, STAGES)
    progress = 0.85 * DONE[mapped]
    scores = yield from portion(mapping(grid, mapped), 0, progress)
    if stage < FINISHED:
        done = int(np.isfinite(scores["success"]).sum())
        return Tuned(
            scene=_scene(experiment, options, scores, np.zeros(0, int), scores[:0]),
            sentence=f"Mapped {done} of {len(scores)} cells, of {options.runs:,} runs each.",
            reason="The best of them are then run again on fresh seeds, before one is recommended.",
            equations=equations,
            grid=grid,
            progress=progress,
        )
    advice = yield from portion(advising(grid), progress, 0.95)
    own = yield from portion(scoring([measured_closely(experiment, options)]), 0.95, 1)
    best = advice if advice and advice.score["success"] else None
    return Tuned(
        scene=_scene(experiment, options, scores, np.array([best.cell] if best else [], int), own),
        sentence=_verdict(experiment, grid, advice),
        reason=_reason(grid, scores, best, own[0]) if best else "",
        equations=equations,
        tables=_tables(grid, scores, advice) if advice else {},
        facts=_facts(grid, scores, best, own[0]),
        grid=grid,
        best=best,
    )


def map_table(grid: Grid) -> Job["pd.DataFrame"]:
    """What `sweep` returns for the map's cells."""
    scores = yield from mapping(grid, STAGES)
    x, y = zip(*map(grid.values, range(len(scores))), strict=True)
    measured = {name: scores[name] for name in scores.dtype.names or ()}
    return exports.frame({grid.x.key: x, grid.y.key: y} | measured)


def map_script(grid: Grid) -> str:
    """Python that computes the map again."""
    sides = "".join(f"    {side.key!r}: {list(side.values)},\n" for side in (grid.x, grid.y))
    return (
        f"import sgdviz\n\nexperiment = {exports.constructor(grid.experiment)}\n"
        f"settings = {{\n{sides}}}\ncells = sgdviz.sweep(experiment, **settings)\n"
        "print(cells.to_string())\n"
    )
