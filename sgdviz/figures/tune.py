"""The Tune page's picture: success and settling time over two settings, and their frontier."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sgdviz import exports
from sgdviz.analysis.sweeps import Scores
from sgdviz.analysis.tuning import (
    STAGES,
    Advice,
    Grid,
    Side,
    Tuning,
    advising,
    frontier,
    grid_of,
    mapping,
)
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

PRESET = Experiment(cost="hassoun", steps=2500).link() + "&page.x=alpha&page.y=beta"
#: The stage at which the map is whole and its best cell confirmed.
FINISHED = STAGES + 1
_BEST = LegendEntry("recommended", INK, "★")
_ON_FRONTIER = LegendEntry("frontier", INK, "●")


@dataclass(frozen=True, kw_only=True, eq=False)
class Tuned(Report):
    grid: Grid
    #: The cell to recommend, as it was confirmed; None while the map fills, or if there is none.
    best: Experiment | None
    best_cell: int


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


def _cell_axis(side: Side) -> axes.Axis:
    count = len(side.values)
    ticks = list(range(0, count, math.ceil((count - 1) / 3.5) or 1))
    text = [number(side.values[tick], 9) for tick in ticks]
    style = {"tickvals": ticks, "ticktext": text, "tickangle": 0, "showgrid": False}
    return axes.axis(side.label, (-0.5, count - 0.5), **style)


def _cell_marks(grid: Grid, cells: Ints, symbol: str, size: float, colour: str = INK) -> Marks:
    y, x = np.divmod(cells * 1.0, grid.shape[1])
    return Marks(x=x, y=y, symbols=[symbol] * len(cells), size=size, colours=[colour])


def _heat(grid: Grid, scores: Scores, z: Floats, colour: str, **style: Any) -> dict[str, Any]:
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
        "colorscale": [[0, GRID], [1, colour]],
        **{"xgap": 1, "ygap": 1, "colorbar": bar | style.pop("ticks"), **style},
    }
    layout = axes.layout(_cell_axis(grid.x), _cell_axis(grid.y))
    return {"data": [trace], "layout": layout, "click": "Click a cell to open it in Explore"}


def _log_span(steps: Floats) -> tuple[float, float]:
    known = np.maximum(steps[np.isfinite(steps)], 1)
    return (known.min() / 1.2, known.max() * 1.2) if known.size else (1, 10)


def _step_ticks(low: float, high: float) -> list[int]:
    for leads in ((1,), (1, 3), (1, 2, 5), range(1, 10)):
        ticks = [lead * 10**power for power in range(7) for lead in leads]
        if len(ticks := [tick for tick in ticks if low <= tick <= high]) >= 3:
            break
    return ticks or [round(math.sqrt(low * high))]


def _scene(grid: Grid, scores: Scores, best: Ints, shows: str) -> Scene:
    success, steps = scores["success"], np.maximum(scores["settling_steps"], 1)
    edge, restless = frontier(scores), np.flatnonzero(np.isnan(steps) & ~np.isnan(success))
    highest = float(np.nanmax(success))
    top = next(top for top in (0.05, 0.1, 0.25, 0.5, 0.75, 1) if highest <= top)
    span = _log_span(steps)
    ticks = _step_ticks(*span)
    labels = [f"{tick:,}" for tick in ticks]
    crosses, star = _cell_marks(grid, restless, "x", 2, GREY), _cell_marks(grid, best, "star", 4)
    over = f"over {grid.x.label} and {grid.y.label}"

    chance = Panel(
        name="success",
        title="Chance of a global minimum",
        summary=f"A map {over}. The highest chance is {percent(highest)}.",
        layers=[_cell_marks(grid, edge, "circle", 2.5), star],
        legend=[_ON_FRONTIER] * bool(edge.size) + [_BEST] * len(best),
        **_heat(grid, scores, success, COLOURS[0], zmin=0, zmax=top, ticks={"tickformat": ".0%"}),
    )
    scale = dict(zip(("zmin", "zmax"), np.log(span).tolist(), strict=True))
    bar = {"tickvals": np.log(ticks).tolist(), "ticktext": labels}
    speed = Panel(
        name="settling",
        title="Steps until half the runs rest",
        summary=f"A map {over}. In {count_of(len(restless), 'cell')} they never do.",
        layers=[crosses, star],
        legend=[LegendEntry("not by the last step", GREY, "✕")] * bool(restless.size),
        **_heat(grid, scores, np.log(steps), COLOURS[5], **scale, ticks=bar),
    )
    stairs = np.repeat(edge, 2)
    layers: list[Layer] = [
        Dots(x=steps, y=success, colours=[COLOURS[0]], opacity=0.5),
        Curve(x=steps[stairs[1:]], y=success[stairs[:-1]], width=1.3),
        Marks(x=steps[edge], y=success[edge], size=2.5),
        Marks(x=steps[best], y=success[best], symbols=["star"] * len(best), size=4),
    ]
    along = axes.axis("steps until half the runs rest", span, log=True)
    trade = Panel(
        name="frontier",
        title="The trade-off",
        summary=f"{count_of(len(edge), 'cell')} cannot be beaten on both chance and steps.",
        layout=axes.layout(
            along | {"tickvals": ticks, "ticktext": labels},
            axes.axis("chance", (-0.04 * top, 1.08 * top), tickformat=".0%"),
        ),
        layers=layers,
        legend=[LegendEntry("a cell", COLOURS[0], "●"), LegendEntry("frontier", INK)],
    )
    return Scene(columns=[[chance], [speed, trade]], widths=(1.25, 1), shows=shows)


def _verdict(grid: Grid, scores: Scores, advice: Advice | None) -> tuple[str, str]:
    if not advice or not advice.score["success"]:
        if not grid.experiment.landscape.is_global.any():
            return "The view holds no global minimum to tune for.", "Try another view or cost."
        found = "no cell's success held up on fresh seeds" if advice else "no run succeeded"
        return f"Nothing to recommend: {found}.", "Try other ranges, more noise or more steps."
    score, mapped = advice.score, scores[advice.cell]
    runs = count_of(advice.experiment.runs, "run")
    sentence = f"Best: {_where(grid, advice.cell)}. Of {runs} on a fresh seed, {_chance(score)} "
    if math.isnan(score["settling_steps"]):
        sentence += "ended in the basin of a global minimum, but most runs had not come to rest."
    else:
        sentence += f"ended in a global minimum, and half were at rest after {_steps(score)}."
    reasons = []
    if mapped["success"] > score["high"]:
        said = percent(mapped["success"])
        reasons.append(f"The map said {said}: the best of many cells is partly lucky.")
    table = scores["success"].reshape(grid.shape)
    for along, side in enumerate((grid.y, grid.x)):
        if not np.ptp(table, axis=along).any():
            reasons.append(f"{side.label} makes no difference to the chance here.")
    return sentence, " ".join(reasons)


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


def _facts(grid: Grid, scores: Scores, advice: Advice | None) -> dict[str, float]:
    x, y = grid.values(advice.cell) if advice else (math.nan, math.nan)
    return {
        "cells": len(scores),
        "map_highest": float(np.nanmax(scores["success"])),
        "map_lowest": float(np.nanmin(scores["success"])),
        "frontier_cells": len(frontier(scores)),
        "best_x": x,
        "best_y": y,
        "best_on_map": float(scores["success"][advice.cell]) if advice else math.nan,
        "best_success": float(advice.score["success"]) if advice else math.nan,
        "best_steps": float(advice.score["settling_steps"]) if advice else math.nan,
    }


def tuning(experiment: Experiment, options: Tuning, stage: int = FINISHED) -> Job[Tuned]:
    """The page at a stage from 1 to `FINISHED`. Each stage builds on what the last remembered."""
    grid, advice = grid_of(experiment, options), None
    mapped = min(stage, STAGES)
    scores = yield from portion(mapping(grid, mapped), 0, mapped / FINISHED)
    done = int(np.isfinite(scores["success"]).sum())
    sentence = f"Mapped {done} of {len(scores)} cells, of {options.runs:,} runs each."
    reason = "The best of them are then run again on fresh seeds, before one is recommended."
    if stage == FINISHED:
        advice = yield from portion(advising(grid, scores), STAGES / FINISHED, 1)
        sentence, reason = _verdict(grid, scores, advice)
    best = advice if advice and advice.score["success"] else None
    shows = joint_link(experiment, options)
    return Tuned(
        scene=_scene(grid, scores, np.array([best.cell] if best else [], int), shows),
        sentence=sentence,
        reason=reason,
        equations=experiment_latex(best.experiment if best else experiment),
        tables=_tables(grid, scores, advice) if advice else {},
        facts=_facts(grid, scores, best),
        grid=grid,
        best=best.experiment if best else None,
        best_cell=best.cell if best else 0,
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
