"""The Tune page's picture: success and settling time over two settings, and their frontier."""

import math
from collections.abc import Mapping

import numpy as np

from sgdviz.common.wording import count_of, number, percent
from sgdviz.drawing import axes
from sgdviz.drawing.layers import Curve, Dots, Layer
from sgdviz.drawing.palette import COLOURS, GREY, MUTED
from sgdviz.drawing.scene import LegendEntry, Panel, Scene
from sgdviz.settings.base import joint_link
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.sweeps import SCORE, Scores
from sgdviz.simulation.tuning import Grid, Tuning, frontier
from sgdviz.topics.tune import maps
from sgdviz.topics.tune.words import Findings, chance_of, steps_of

_RIVAL = LegendEntry("no better", MUTED, "★")
_ON_FRONTIER = LegendEntry("frontier", maps.MARK, "•")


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
    notes = maps.notes(grid, scores, blanks, lambda s: f"{chance_of(s)}<br>{steps_of(s)}")
    edge, restless = frontier(scores), np.flatnonzero(np.isnan(steps) & ~np.isnan(success))
    highest = float(np.nanmax(success))
    top = min(math.floor(10 * highest + 1.2) / 10, 1)
    span = maps.log_span(np.concatenate([steps, fresh_steps, own_steps]))
    ticks = maps.round_ticks(*span)
    labels = [number(tick) for tick in ticks]
    crosses = maps.cell_marks(grid, restless, "x", 2, GREY)
    star = maps.cell_marks(grid, best, "star", 4.5)
    column, row = maps.own_place(grid, experiment)
    yours = maps.marks(column, row, "diamond", 5)
    over = f"over {grid.x.label} and {grid.y.label}"

    every = 0.2 if top > 0.4 else 0.05
    shares = {"tickvals": np.arange(0, top + 0.01, every).tolist(), "tickformat": ".0%"}
    chance = Panel(
        name="success",
        title="Chance of a global minimum",
        summary=f"A map {over}. The highest chance is {percent(highest)}.",
        layers=[maps.cell_marks(grid, edge, "circle", 2.5), yours, star],
        legend=[
            entry
            for entry, marked in ((_ON_FRONTIER, edge), (maps.OWN, row), (maps.BEST, best))
            if marked.size
        ],
        **maps.heat(grid, notes, success, COLOURS[0], np.array([0, top]), **shares),
    )
    speed = Panel(
        name="settling",
        title="Steps until half the runs rest",
        summary=f"A map {over}. In {count_of(len(restless), 'cell')} they never do.",
        layers=[crosses, yours, star],
        legend=[LegendEntry("not by the last step", GREY, "✕")] if restless.size else [],
        **maps.log_heat(grid, notes, steps, COLOURS[2], span),
    )
    # The map's dots share their luck, so even a best cell that lost is drawn beside yours.
    rival = maps.BEST if recommended else _RIVAL
    stairs = np.repeat(edge, 2)
    layers: list[Layer] = [
        Dots(x=steps, y=success, colours=[COLOURS[0]], opacity=0.5),
        Curve(x=steps[stairs[1:]], y=success[stairs[:-1]], width=1.5, colours=[maps.MARK]),
        maps.marks(steps[edge], success[edge], "circle", 2.5),
        maps.marks(own_steps, own["success"], "diamond", 5),
        maps.marks(fresh_steps, fresh["success"], "star", 4.5, rival.colour),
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
            LegendEntry("frontier", maps.MARK),
            *([rival] if fresh.size else []),
        ],
    )
    # With one minimum there is nothing to miss, and speed is what is left to tune.
    large, small = (speed, chance) if len(experiment.landscape.depths) == 1 else (chance, speed)
    is_no_trade = large is speed and (success[~np.isnan(steps)] == 1).all()
    beside = [small] if is_no_trade else [small, trade]
    return Scene(columns=[[large], beside], widths=(1.25, 1), shows=joint_link(experiment, options))
