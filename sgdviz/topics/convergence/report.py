"""The Convergence page's picture: the error against the step, with theory, over the landscape."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from sgdviz.common.arrays import Columns, Floats
from sgdviz.common.jobs import Job, portion
from sgdviz.common.wording import count_of
from sgdviz.drawing import axes, overlays
from sgdviz.drawing.display import Show
from sgdviz.drawing.equations import experiment_latex
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.layers import Curve, Dots, Layer, Marks, Paths
from sgdviz.drawing.palette import ALARM, COLOURS, INK, MUTED
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import LegendEntry, Panel, Scene
from sgdviz.drawing.terrain import CurveTerrain, terrain_of
from sgdviz.drawing.timelines import shading
from sgdviz.interface import exports
from sgdviz.settings.base import joint_link
from sgdviz.simulation.experiment import Experiment
from sgdviz.theory.convergence.decay import Convergence, Decay, decaying, point_of_no_return
from sgdviz.theory.convergence.hypotheses import Check, checking
from sgdviz.topics.convergence import checklist, words

_PATHS = 3
_DECADES = 12


def _span(decay: Decay) -> tuple[float, float]:
    """Whole decades. An error that vanishes or explodes leaves the picture on the way."""
    known = np.concatenate([decay.mean, decay.median, [] if decay.exact is None else decay.exact])
    low, high = axes.padded_span(known, log=True)
    first = next(iter(decay.mean[(decay.mean > 1e-100) & (decay.mean < 1e100)]), low)
    decade = 10.0 ** math.floor(math.log10(first))
    return max(low, decade / 10**_DECADES), min(high, decade * 10**_DECADES)


def _error_panel(decay: Decay) -> Panel:
    at, (low, high) = decay.steps[1:], _span(decay)
    t = at * 1.0

    def drawn(values: Floats) -> Floats:
        # Zero and infinity have no place on a log axis, so they lie just off it.
        return np.clip(np.where(np.isnan(values), np.inf, values)[1:], low / 100, high * 100)

    # An interval that reaches zero rests on a few wild runs, and would fill the picture.
    margin = np.where(decay.margin < 0.8 * decay.mean, decay.margin, 0)
    below, above = (drawn(decay.mean + way * margin) for way in (-1, 1))
    layers: list[Layer] = [
        shading(t, below, above, COLOURS[0]),
        Paths(x=t, y=drawn(decay.mean)[:, None], at=at, colours=COLOURS[:1], width=3.5),
    ]
    legend = [LegendEntry(f"mean of {count_of(len(decay.result.final), 'run')}", COLOURS[0])]
    # A mean that a few wild runs carry off says nothing of the rest.
    if (decay.mean > np.maximum(20 * decay.median, low)).any():
        layers.append(Paths(x=t, y=drawn(decay.median)[:, None], at=at, colours=[MUTED]))
        legend.append(LegendEntry("median", MUTED))
    if decay.exact is not None:
        layers.append(Curve(x=t, y=drawn(decay.exact), colours=[COLOURS[1]], dash=True))
        legend.append(LegendEntry("exact theory", COLOURS[1], "┅"))
    if law := decay.law:
        line = law.scale / np.append(1, t) ** law.power
        layers.insert(0, Curve(x=t, y=drawn(line), colours=[INK], width=1))
        legend.append(LegendEntry(law.label, INK, "─"))
    whole = {"dtick": 1, "exponentformat": "none", "separatethousands": True}
    return Panel(
        name="error",
        title=f"Squared {'distance' if decay.is_distance else 'gradient'}, {words.symbol(decay)}",
        summary=f"On log axes, it goes {words.journey(decay.mean)}.",
        layout=axes.layout(
            axes.axis("step t", (1, max(t[-1], 2)), log=True, **whole),
            axes.axis("", (low, high), log=True),
        ),
        layers=layers,
        legend=legend,
        weight=1.5,
    )


def _landscape_panel(decay: Decay, checks: Sequence[Check], edges: Floats) -> Panel:
    result = decay.result
    landscape, key = result.landscape, ColourKey(result.landscape, result.counts)
    terrain, groups = terrain_of(landscape), key.group_of[result.outcome]
    style: dict[str, Any] = {"at": decay.steps, "colours": key.colours}
    # A run that diverges is the one worth following.
    ended = result.final[: decay.particles.shape[-1], 0]
    followed = np.argsort(np.isfinite(ended), kind="stable")[:_PATHS]
    paths = terrain.at(decay.particles[..., followed])
    layers: list[Layer] = [
        Paths(**paths, **style, group=groups[followed], opacity=0.7),
        Dots(**terrain.dots_at(decay.particles), **style, group=groups[: len(ended)], opacity=0.6),
    ]
    layers, legend = overlays.dressed(terrain, key, result.experiment, Show(), layers)
    if isinstance(terrain, CurveTerrain) and np.isfinite(edges).any():
        x, y = np.repeat(edges, 3), np.tile([*terrain.span, np.nan], len(edges))
        layers.insert(0, Curve(x=x, y=y, colours=[MUTED], width=1, dash=True))
        legend.append(LegendEntry("no return", MUTED, "┅"))
    found = [c.point for c in checks if c.point is not None and c.name != "one_minimum"]
    points = np.reshape(found, (-1, landscape.dimensions)).T
    if (points := points[:, landscape.view.contains(points)]).size:
        place = terrain.at(points)
        if isinstance(terrain, CurveTerrain):  # The cost may be undefined there, or off the top.
            room = 0.05 * np.diff(terrain.span) * [1, -1] + terrain.span
            place["y"] = np.clip(np.nan_to_num(place["y"], nan=room[0]), *room)
        layers.append(Marks(**place, symbols=["x"] * points.shape[1], colours=[ALARM], size=4))
        legend.append(LegendEntry("counterexample", ALARM, "✕"))
    return terrain.panel(layers, legend, click="Click to move the start")


def _facts(decay: Decay, checks: Sequence[Check], edges: Floats) -> dict[str, float]:
    steps, mean, law = decay.steps, decay.mean, decay.law
    late = steps >= max(steps[-1] / 4, 1)
    fits = late.sum() > 1 and np.isfinite(np.log(mean[late])).all()
    return {
        "first_error": mean[0],
        "final_error": mean[-1],
        "exact_error": math.nan if decay.exact is None else decay.exact[-1],
        "late_slope": np.polyfit(np.log(steps[late]), np.log(mean[late]), 1)[0] if fits else np.nan,
        "law_slope": 0.0 - law.power if law else math.nan,
        "law_scale": law.scale if law else math.nan,
        "diverged": decay.result.count("diverged") / len(decay.result.final),
        "no_return": edges[1],
        **{f"theorem_{theorem}": checklist.covers(checks, theorem) for theorem in (1, 2)},
        **{check.name: check.passed for check in checks},
    }


def converging(experiment: Experiment, options: Convergence) -> Job[Report]:
    checks = yield from portion(checking(experiment), 0, 0.05)
    decay = yield from portion(decaying(experiment, options), 0.05, 0.95)
    edges, landscape = np.full(2, np.nan), experiment.landscape
    passed = {check.name for check in checks if check.passed}
    too_steep = "differentiable" in passed and "gentle" not in passed
    is_well_on_line = landscape.dimensions == 1 and landscape.depths.size > 0
    if decay.result.count("diverged") and too_steep and is_well_on_line:
        for index, side in enumerate((-1, 1)):
            edges[index] = yield from portion(point_of_no_return(experiment, side), 0.95, 1)
    error, ground = _error_panel(decay), _landscape_panel(decay, checks, edges)
    if np.isfinite(edges).any():  # The zigzag up the walls is then the thing to see.
        ground = dataclasses.replace(ground, weight=2)
    scene = Scene(
        columns=[[error, ground]], clock=decay.steps, shows=joint_link(experiment, options)
    )
    if experiment.dimensions == 2:
        scene = dataclasses.replace(scene, columns=[[error], [ground]], widths=(1, 1.25))
    cause, say = words.common_cause(decay, checks, edges), words.naming(experiment)
    tables = {"Checklist": checklist.checklist(checks), "Evidence": checklist.evidence(checks)}
    report = Report(
        scene=scene,
        sentence=say(words.sentence(decay, checks)),
        reason="" if cause else say(words.reason(decay, checks)),
        equations=experiment_latex(experiment, "w" if experiment.dimensions == 2 else ""),
        tables={
            label: table._replace(rows=[tuple(map(say, row)) for row in table.rows])
            for label, table in tables.items()
        },
        facts={name: float(value) for name, value in _facts(decay, checks, edges).items()},
    )
    return report.led_by(cause and cause._replace(reason=say(cause.reason)))


def curve_table(experiment: Experiment, options: Convergence) -> Job[Columns]:
    """One row for each step that is drawn."""
    decay = yield from decaying(experiment, options)
    measured = {"mean": decay.mean, "margin": decay.margin, "median": decay.median}
    rows = len(decay.steps)
    exact = np.full(rows, np.nan) if decay.exact is None else decay.exact
    error = "distance" if decay.is_distance else "gradient"
    return {"step": decay.steps, "error": [error] * rows, **measured, "exact": exact}


def files(experiment: Experiment, options: Convergence) -> exports.Files:
    script = exports.script_file(exports.experiment_script, "convergence", experiment, options)
    curve = exports.csv_file("convergence", curve_table, experiment, options)
    return {"Curve (CSV)": curve, "Python script": script}
