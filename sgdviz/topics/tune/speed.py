"""Tune's other pair of maps: the work to a tolerance, and the excess cost at the end."""

import math
from collections.abc import Mapping

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.wording import count_of, number
from sgdviz.drawing.palette import COLOURS, GREY
from sgdviz.drawing.scene import LegendEntry, Panel, Scene
from sgdviz.settings.base import joint_link
from sgdviz.simulation.advice import Trial
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.sweeps import Scores
from sgdviz.simulation.tuning import Grid, Tuning
from sgdviz.topics.tune import maps
from sgdviz.topics.tune.words import where


def pace(score: np.void, options: Tuning) -> str:
    needed, unit = score[f"{options.against}_to"], options.against.removesuffix("s")
    if math.isfinite(needed):
        work = count_of(round(needed), unit)
        near = f"within {number(options.tolerance)} of the least cost"
        return f"the median run stays {near} after {work}"
    if math.isinf(score["excess"]):
        return "runs diverge or fall out of the view"
    return f"runs end {number(score['excess'])} above the least cost on average"


def verdict(
    grid: Grid, options: Tuning, cell: int | None, best: Trial, own: Trial
) -> tuple[str, str]:
    """`cell` is that of the `best` trial, or None if it does no better than the user's own."""
    if cell is None:
        sentence = f"Nothing on the map beats your own settings: {pace(own.score, options)}."
        return sentence, f"In the map's best cell, {pace(best.score, options)}."
    return (
        f"Best: {where(grid, cell)}. On a fresh seed, {pace(best.score, options)}.",
        f"With your own settings, {pace(own.score, options)}.",
    )


def speed_scene(
    experiment: Experiment,
    options: Tuning,
    grid: Grid,
    scores: Scores,
    blanks: Mapping[int, str],
    best: int | None = None,
) -> Scene:
    notes = maps.notes(grid, scores, blanks, lambda score: pace(score, options))
    is_mapped = ~np.isnan(scores["success"])
    column, row = maps.own_place(grid, experiment)
    starred = np.array([] if best is None else [best], int)
    marks = [maps.marks(column, row, "diamond", 5), maps.cell_marks(grid, starred, "star", 4.5)]
    legend = [key for key, marked in ((maps.OWN, row), (maps.BEST, starred)) if marked.size]

    def panel(name: str, title: str, values: Floats, colour: str, missing: str) -> Panel:
        crossed = np.flatnonzero(is_mapped & np.isnan(values))
        return Panel(
            name=name,
            title=title,
            summary=f"A map over {grid.x.label} and {grid.y.label}; paler is better.",
            layers=[maps.cell_marks(grid, crossed, "x", 2, GREY), *marks],
            legend=[*legend, LegendEntry(missing, GREY, "✕")] if crossed.size else legend,
            **maps.log_heat(grid, notes, values, colour, maps.log_span(values)),
        )

    work, floor = np.maximum(scores[f"{options.against}_to"], 1), 1e-6 * options.tolerance
    # A cell that is about to explode would take up the whole colour scale.
    ceiling = 10 * experiment.landscape.relief
    excess = np.where(scores["excess"] < ceiling, np.maximum(scores["excess"], floor), np.nan)
    title = f"{options.against.capitalize()} to C − C* ≤ {number(options.tolerance)}"
    panels = [
        panel("arrival", title, work, COLOURS[2], "not by the last step"),
        panel("excess", "Mean final C − C*", excess, COLOURS[0], "diverging"),
    ]
    return Scene(columns=[[each] for each in panels], shows=joint_link(experiment, options))
