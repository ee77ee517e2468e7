"""What the Tune page says: the recommendation, what could mislead, and the tables."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sgdviz.common.causes import Cause, cause_among, cause_of
from sgdviz.common.wording import count_of, interval, number, percent
from sgdviz.drawing.scene import Table
from sgdviz.settings.knobs import symbol_of
from sgdviz.simulation.advice import Advice, Trial, beats, map_fates, trial_fates
from sgdviz.simulation.sweeps import Scores
from sgdviz.simulation.tuning import Grid, frontier


@dataclass(frozen=True, eq=False)
class Findings:
    """The finished map, its best cell if any succeeded, and the user's own settings."""

    grid: Grid
    scores: Scores
    advice: Advice | None
    own: Trial

    @property
    def confirmed(self) -> Advice | None:
        """The best cell, if it succeeded on fresh seeds too."""
        return self.advice if self.advice and self.advice.trial.score["success"] else None

    @property
    def recommended(self) -> Advice | None:
        return self.advice if self.advice and beats(self.advice.trial, self.own) else None


def where(grid: Grid, cell: int) -> str:
    pairs = zip((grid.x, grid.y), grid.values(cell), strict=True)
    return ", ".join(f"{symbol_of(side.label)} = {number(value, 9)}" for side, value in pairs)


def chance_of(score: np.void) -> str:
    if not score["is_random"]:  # Identical runs have no sampling error.
        return percent(score["success"])
    return f"{percent(score['success'])} ({interval(score['low'], score['high'])})"


def steps_of(score: np.void) -> str:
    steps = score["settling_steps"]
    return "not settled" if math.isnan(steps) else count_of(round(steps), "step")


def _outcome(score: np.void) -> str:
    chance = chance_of(score)
    if math.isnan(score["settling_steps"]):
        return f"{chance} ended in the basin of a global minimum, but under half came to rest"
    return f"{chance} ended in a global minimum, and half were at rest after {steps_of(score)}"


def _in_brief(score: np.void) -> str:
    if math.isnan(score["settling_steps"]):
        return f"{chance_of(score)}, with under half at rest"
    return f"{chance_of(score)} after {steps_of(score)}"


def verdict(found: Findings) -> str:
    on_fresh_seed = f"Of {count_of(found.own.experiment.runs, 'run')} on a fresh seed"
    if best := found.recommended:
        cell = where(found.grid, best.cell)
        return f"Best: {cell}. {on_fresh_seed}, {_outcome(best.trial.score)}."
    if found.own.score["success"]:
        keep = "Nothing was found that beats your own settings."
        return f"{keep} {on_fresh_seed}, {_outcome(found.own.score)}."
    if not found.own.experiment.landscape.is_global.any():
        return "The view holds no global minimum to tune for: try another view or cost."
    why = "no cell's success held up on fresh seeds" if found.advice else "no run succeeded"
    return f"Nothing to recommend, as {why}: try other ranges or more steps."


def comparison(found: Findings) -> str:
    """How the side did that the verdict does not quote."""
    if found.recommended:
        return f"On the same seed, your own settings give {_in_brief(found.own.score)}."
    if best := found.confirmed:
        cell, score = where(found.grid, best.cell), best.trial.score
        leads = score["success"] > found.own.score["success"]
        doubt = " So small a lead may be luck." if leads else ""
        return f"On the same seed, the map's best cell, {cell}, gives {_in_brief(score)}.{doubt}"
    return ""


def caution(found: Findings) -> str:
    """The first thing about the map that could mislead."""
    grid, scores, best = found.grid, found.scores, found.confirmed
    if not best:
        return ""
    success, mapped, fresh = scores["success"], scores[best.cell], best.trial.score
    restless = np.isnan(scores["settling_steps"])
    if restless.all():
        return "No cell settles: try more steps, or map the rate."
    quoted = max(mapped["high"], found.own.score["high"])
    if (higher := success[restless & (scores["low"] > quoted)]).size:
        return f"Other cells reach {percent(higher.max())}, but do not settle in time."
    if mapped["success"] > fresh["high"] + 0.01:
        said = percent(mapped["success"])
        return f"The map said {said} of that cell: the best of many is partly lucky."
    if np.nanmin(success) == np.nanmax(success):
        return "Every cell has the same chance, so the quickest wins."
    table = success.reshape(grid.shape)
    for along, side in enumerate((grid.y, grid.x)):
        if not (np.fmax.reduce(table, along) > np.fmin.reduce(table, along)).any():
            return f"{side.label} makes no difference to the chance here."
    return ""


def blank_note(grid: Grid, blanks: Mapping[int, str]) -> str:
    if not blanks:
        return ""
    cell, refusal = next(iter(blanks.items()))
    which = "One cell is blank, at" if len(blanks) == 1 else f"{len(blanks)} cells are blank, as at"
    return f"{which} {where(grid, cell)}. {refusal}"


def common_cause(found: Findings) -> Cause | None:
    """A map is meant to hold bad cells, so its lost runs count only when it has no good one."""
    rivals = {"your own settings": trial_fates(found.own)}
    on_map = map_fates(found.grid, found.scores)
    if found.confirmed and not on_map.stalled:
        cause = cause_among(rivals)
        return cause._replace(is_decisive=False) if cause else None
    cause = cause_among(rivals | {"the map's settings": on_map})
    return cause_of(on_map) if cause and cause.is_decisive else cause


def tables(grid: Grid, scores: Scores, advice: Advice) -> dict[str, Table]:
    finals = {advice.cell: chance_of(advice.trial.score)}
    shortlist = [
        (where(grid, cell), chance_of(scores[cell]), chance_of(again), finals.get(cell, ""))
        for cell, again in zip(advice.shortlist.tolist(), advice.retried, strict=True)
    ]
    edge = [
        (where(grid, cell), chance_of(scores[cell]), steps_of(scores[cell]))
        for cell in frontier(scores).tolist()
    ]
    tries = ("Best cells", "On the map", "On a second seed", "The winner, on a third")
    tables = {
        "Confirmation": Table(tries, shortlist),
        "Frontier": Table(("On the frontier", "Chance", "Half at rest after"), edge),
    }
    return {label: table for label, table in tables.items() if table.rows}
