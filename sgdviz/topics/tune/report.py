"""The Tune page: a map of two settings, filled in stages, and the cell to recommend."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from sgdviz.common.arrays import Columns
from sgdviz.common.causes import cause_among
from sgdviz.common.jobs import Job, finish, portion
from sgdviz.common.wording import joined
from sgdviz.drawing.equations import experiment_latex
from sgdviz.drawing.report import Report
from sgdviz.interface import exports
from sgdviz.simulation.advice import advising, trial_fates, trying
from sgdviz.simulation.best_rate import speed_ranking
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.sweeps import SCORE, Scores, measured
from sgdviz.simulation.tuning import (
    DONE,
    STAGES,
    Grid,
    Tuning,
    blanking,
    frontier,
    grid_of,
    mapping,
    ranking,
)
from sgdviz.topics.tune import speed, words
from sgdviz.topics.tune.scene import tune_scene
from sgdviz.topics.tune.words import Findings

#: The stage at which the map is whole and its best cell confirmed.
FINISHED = STAGES + 1


@dataclass(frozen=True, kw_only=True, eq=False)
class Tuned(Report):
    grid: Grid
    #: The share of all the work that is behind this stage.
    progress: float = 1.0
    #: The cell to recommend; None while the map fills, or if none beats the user's own settings.
    best: Experiment | None = None


def _facts(found: Findings) -> dict[str, float]:
    grid, scores, best = found.grid, found.scores, found.recommended
    x, y = grid.values(best.cell) if best else (math.nan, math.nan)
    facts = {
        "cells": len(scores),
        "map_highest": np.nanmax(scores["success"]),
        "map_lowest": np.nanmin(scores["success"]),
        "frontier_cells": len(frontier(scores)),
        "best_x": x,
        "best_y": y,
        "best_on_map": scores["success"][best.cell] if best else math.nan,
    }
    table = scores.reshape(grid.shape)
    left, right = (column[ranking(column)[0]] for column in (table[:, 0], table[:, -1]))
    quoted = dict(
        best=best.trial.score if best else None, own=found.own.score, left=left, right=right
    )
    for name, score in quoted.items():
        facts[f"{name}_success"] = math.nan if score is None else score["success"]
        facts[f"{name}_steps"] = math.nan if score is None else score["settling_steps"]
    return {name: float(value) for name, value in facts.items()}


def _confirming_speed(
    experiment: Experiment, options: Tuning, grid: Grid, scores: Scores, blanks: dict[int, str]
) -> Job[Tuned]:
    fastest = speed_ranking(scores, options)[0]
    best = yield from portion(trying(grid.cell(fastest), grid), 0, 0.5)
    own = yield from portion(trying(experiment, grid), 0.5, 1)
    leader = speed_ranking(np.array([own.score, best.score], SCORE), options)[0]
    wins = leader == 1 and best.score["success"] > 0
    cell = fastest if wins else None
    sentence, reason = speed.verdict(grid, options, cell, best, own)
    facts = dict(zip(("best_x", "best_y"), grid.values(fastest), strict=True))
    for name, trial in (("best", best), ("own", own)):
        facts |= {f"{name}_{key}": float(trial.score[key]) for key in ("steps_to", "excess")}
    fates = {"your own settings": trial_fates(own), "the map's best cell": trial_fates(best)}
    return Tuned(
        scene=speed.speed_scene(experiment, options, grid, scores, blanks, cell),
        sentence=sentence,
        reason=joined(reason, words.blank_note(grid, blanks)),
        equations=experiment_latex(experiment),
        facts=facts,
        grid=grid,
        best=best.experiment if wins else None,
    ).led_by(None if wins else cause_among(fates))


def tuning(experiment: Experiment, options: Tuning, stage: int = FINISHED) -> Job[Tuned]:
    """The page at a stage from 1 to `FINISHED`. Each stage builds on what the last remembered."""
    grid, equations = grid_of(experiment, options), experiment_latex(experiment)
    mapped = min(stage, STAGES)
    progress = 0.85 * DONE[mapped]
    blanks = yield from blanking(grid)
    scores = yield from portion(mapping(grid, mapped), 0, progress)
    if stage < FINISHED:
        done = int(np.isfinite(scores["success"]).sum())
        draw = speed.speed_scene if options.map == "speed" else tune_scene
        return Tuned(
            scene=draw(experiment, options, grid, scores, blanks),
            sentence=f"Mapped {done} of {len(scores)} cells, of {options.runs:,} runs each.",
            reason="The best of them are then run again on fresh seeds, before one is recommended.",
            equations=equations,
            grid=grid,
            progress=progress,
        )
    if options.map == "speed":
        job = _confirming_speed(experiment, options, grid, scores, blanks)
        return (yield from portion(job, progress, 1))
    advice = yield from portion(advising(grid), progress, 0.95)
    own = yield from portion(trying(experiment, grid), 0.95, 1)
    found = Findings(grid, scores, advice, own)
    cause = words.common_cause(found)
    is_decided = cause is not None and cause.is_decisive
    report = Tuned(
        scene=tune_scene(experiment, options, grid, scores, blanks, found),
        sentence=words.verdict(found),
        reason=words.caution(found),
        equations=equations,
        tables=words.tables(grid, scores, advice) if advice and not is_decided else {},
        facts=_facts(found),
        grid=grid,
        best=found.recommended.trial.experiment if found.recommended else None,
    ).led_by(cause)
    comparison = "" if is_decided else words.comparison(found)
    return replace(report, reason=joined(comparison, report.reason, words.blank_note(grid, blanks)))


def map_table(grid: Grid) -> Job[Columns]:
    """What `sweep` returns for the map's cells. A blank cell's scores are NaN."""
    scores = yield from mapping(grid, STAGES)
    x, y = zip(*map(grid.values, range(len(scores))), strict=True)
    return {grid.x.key: np.array(x), grid.y.key: np.array(y), **measured(scores, grid.tolerance)}


def _sweeping(grid: Grid, blanks: Collection[int]) -> str:
    """Python that computes the map's `cells` from `first`, the experiment of one of them."""
    first = f"first, tolerance={grid.tolerance}" if grid.tolerance else "first"
    if not blanks:
        settings = exports.source({side.key: list(side.values) for side in (grid.x, grid.y)})
        return f"settings = {settings}\ncells = sgdviz.sweep({first}, **settings)"
    rows = []
    for row, y in enumerate(grid.y.values):
        cells = enumerate(grid.x.values, start=row * len(grid.x.values))
        if across := [x for cell, x in cells if cell not in blanks]:
            rows.append(f"    {{{grid.x.key!r}: {across}, {grid.y.key!r}: [{y}]}},\n")
    return (
        "# A row of the map at a time, without the cells that are no valid experiment.\n"
        f"import pandas as pd\n\nrows = [\n{''.join(rows)}]\n"
        f"cells = pd.concat(sgdviz.sweep({first}, **row) for row in rows)"
    )


def map_script(experiment: Experiment, options: Tuning) -> str:
    grid = grid_of(experiment, options)
    sweep = _sweeping(grid, finish(blanking(grid)))
    lines = f"first = {exports.source(grid.experiment)}\n{sweep}\nprint(cells.to_string())"
    return exports.experiment_script("tune", experiment, options, lines)


def files(experiment: Experiment, options: Tuning) -> exports.Files:
    return {
        "Cells (CSV)": exports.csv_file("cells", map_table, grid_of(experiment, options)),
        "Python script": exports.script_file(map_script, experiment, options),
    }
