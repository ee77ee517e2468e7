"""The picture of what `sgdviz.sweep` returned: curves over one setting, or maps over two."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.errors import InputError
from sgdviz.common.wording import count_of, listed, number, percent
from sgdviz.drawing import axes
from sgdviz.drawing.layers import Curve, Dots, Layer
from sgdviz.drawing.palette import COLOURS
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import Panel, Scene
from sgdviz.drawing.timelines import shading
from sgdviz.simulation.tuning import Grid, Side
from sgdviz.topics.tune import maps

if TYPE_CHECKING:
    import pandas as pd

    from sgdviz.simulation.sweep_frame import Sweep


class _Measure(NamedTuple):
    column: str
    panel: str
    title: str
    colour: str


_CHANCE = _Measure("success", "success", "Chance of a global minimum", COLOURS[0])
_RESTING = _Measure("settling_steps", "settling", "Steps until half the runs rest", COLOURS[2])
_ARRIVING = _Measure("steps_to", "speed", "Median steps to the tolerance", COLOURS[2])


def _side(sweep: "Sweep", name: str) -> Side:
    values, key = np.unique(sweep[name].to_numpy(float)), sweep.swept[name]
    is_log = bool(values[0] > 0 and values[-1] >= 30 * values[0])
    return Side(key, sweep.experiment.knob(key).label, tuple(values.tolist()), is_log)


def _curve(cells: "pd.DataFrame", side: Side, measure: _Measure) -> Panel:
    x, y = np.array(side.values), cells[measure.column].to_numpy(float)
    colours = [measure.colour]
    layers: list[Layer] = [
        Curve(x=x, y=y, colours=colours),
        Dots(x=x, y=y, colours=colours, size=3.5),
    ]
    up = axes.value_axis("steps", y)
    if measure is _CHANCE:
        low, high = cells["low"].to_numpy(), cells["high"].to_numpy()
        layers.append(shading(x, low, high, measure.colour))
        up = axes.share_axis(float(high.max()), "chance, with its 95% interval")
    across = axes.axis(side.label, axes.padded_span(x, side.is_log), log=side.is_log)
    return Panel(
        name=measure.panel,
        title=measure.title,
        summary=f"A curve over {side.label}.",
        layout=axes.layout(across, up),
        layers=layers,
    )


def _map(cells: "pd.DataFrame", grid: Grid, measure: _Measure) -> Panel:
    z: Floats = cells[measure.column].to_numpy(float)
    if measure is _CHANCE:
        notes = [percent(share) for share in z]
        top = float(z.max()) or 1
        scale = maps.heat(grid, notes, z, measure.colour, np.array([0, top]), tickformat=".0%")
    else:
        notes = [number(steps, 6, otherwise="never") for steps in z]
        z = np.maximum(z, 1)
        scale = maps.log_heat(grid, notes, z, measure.colour, maps.log_span(z))
    scale["click"] = ""
    summary = f"A map over {grid.x.label} and {grid.y.label}."
    return Panel(name=measure.panel, title=measure.title, summary=summary, **scale)


def _sentence(sweep: "Sweep", best: "pd.Series[float]", speed: _Measure) -> str:
    if sweep["success"].max() == 0:
        return "No run ends in a global minimum's basin, at any of these settings."
    where = listed(f"{name} = {number(best[name], 6)}" for name in sweep.swept)
    chance = f"{percent(best['success'])} of the runs end in a global minimum's basin"
    steps = best[speed.column]
    goal = "are within the tolerance" if speed is _ARRIVING else "are at rest"
    pace = f", and half {goal} by step {number(steps, 6)}" if np.isfinite(steps) else ""
    return f"Of {count_of(len(sweep), 'setting')} tried, the best is {where}: {chance}{pace}."


def sweep_report(sweep: "Sweep") -> Report:
    speed = _ARRIVING if _ARRIVING.column in sweep else _RESTING
    if not {*sweep.swept, "success", "low", "high", speed.column} <= set(sweep.columns):
        raise InputError("sweep", "This sweep has lost a column that its picture needs.")
    ranked = sweep.sort_values(["success", speed.column], ascending=[False, True], kind="stable")
    varied = [name for name in sweep.swept if sweep[name].nunique() > 1] or list(sweep.swept)[:1]
    drawn, hidden = varied[:2], varied[2:]
    sides = [_side(sweep, name) for name in drawn]
    # Row by row from the bottom left, as a map numbers its cells.
    cells = ranked.drop_duplicates(drawn).sort_values(drawn[::-1])
    if len(cells) != np.prod([len(side.values) for side in sides]):
        raise InputError("sweep", "This sweep has lost a row that its picture needs.")
    measures = [_CHANCE, speed] if cells[speed.column].notna().any() else [_CHANCE]
    if len(sides) == 1:
        panels = [_curve(cells, sides[0], measure) for measure in measures]
    else:
        grid = Grid(sweep.experiment, sides[0], sides[1])
        panels = [_map(cells, grid, measure) for measure in measures]
    return Report(
        scene=Scene(columns=[[panel] for panel in panels], height=380),
        sentence=_sentence(sweep, ranked.iloc[0], speed),
        reason=f"Each cell shows its best {listed(hidden)}." if hidden else "",
    )
