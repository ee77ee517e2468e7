"""The main picture of one experiment: runs on the landscape, the histogram and the timelines."""

import dataclasses
from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job
from sgdviz.common.wording import count_of
from sgdviz.drawing import axes, histogram, overlays, timelines
from sgdviz.drawing.display import Show
from sgdviz.drawing.equations import experiment_latex
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.layers import Dots, Layer, Paths
from sgdviz.drawing.palette import GREY, INK, MUTED
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import LegendEntry, Panel, Scene
from sgdviz.drawing.terrain import Terrain, terrain_of
from sgdviz.interface.exports import Files, script, script_file, source
from sgdviz.simulation import explain
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.follow import Followed, following
from sgdviz.simulation.history import PATHS, History, Trails, keeping_history, trailing
from sgdviz.simulation.outcomes import MISSES, classify, miss, outcome_count
from sgdviz.simulation.results import Result
from sgdviz.theory.prediction import Prediction, predicting
from sgdviz.topics.explore.following import step_arrows, step_captions
from sgdviz.topics.run_files import run_files


@dataclass(frozen=True, kw_only=True, eq=False)
class Exploration(Report):
    result: Result
    key: ColourKey
    schedules: Scene
    #: The first of the runs whose paths are drawn.
    first_run: int


def _pinned(show: Show) -> Experiment | None:
    try:
        return Experiment.from_link(show.pin) if show.pin else None
    except InputError as error:
        raise InputError("pin", f"show.pin holds a damaged link: {error}") from None


def work_of(experiment: Experiment, show: Show) -> float:
    return max(experiment.work, (_pinned(show) or experiment).work)


def _pinned_shares(experiment: Experiment, pinned: Experiment | None) -> Job[Floats | None]:
    """The pinned runs by today's outcomes, as long as they ran on the same formula.

    A parameter or the view may have moved the minima, so each hands its runs to the basin that it
    now lies in.
    """
    if pinned is None or pinned.entry.formula != experiment.entry.formula:
        return None
    result, landscape = (yield from keeping_history(pinned)).result, experiment.landscape
    misses = [miss(landscape, kind) for kind in MISSES]
    places = np.append(classify(landscape, result.landscape.minima), misses)
    return np.bincount(places, result.counts, outcome_count(landscape)) / pinned.runs


def _particles(terrain: Terrain, key: ColourKey, history: History, focus: tuple[int, ...]) -> Dots:
    ended = history.result.outcome[: history.particles.shape[-1]]
    kept = np.isin(ended, focus) if focus else slice(None)
    return Dots(
        **terrain.dots_at(history.particles[..., kept]),
        at=history.steps,
        colours=key.colours,
        group=key.group_of[ended[kept]],
        opacity=0.75,
        trail=True,
    )


def _path_opacity(result: Result, trails: Trails) -> float:
    """The longer the paths wander, the fainter, so that a tangle never hides the landscape."""
    if result.experiment.dimensions == 1 or not trails.runs.size:
        return 0.22
    strides = result.landscape.view.length(np.diff(trails.positions, axis=0))
    widths = np.nansum(np.minimum(strides, 1)) / trails.runs.size
    return float(np.clip(1 / np.sqrt(widths + 1e-9), 0.2, 0.75))


def _bars(
    key: ColourKey, history: History, ghost: Floats | None, prediction: Prediction | None
) -> tuple[list[Layer], list[LegendEntry], float]:
    """The histogram's layers, its legend and its tallest bar at the end."""
    slots, runs = histogram.Slots(key), history.experiment.runs
    layers = slots.bars(history.counts / runs, runs, at=history.steps)
    legend = [LegendEntry("95% interval", INK, "│")]
    tallest = slots.tallest(history.counts[-1] / runs)
    if ghost is not None:
        layers += slots.bars(ghost, widen=1.25, style="ghost", colours=[MUTED])
        legend.append(LegendEntry("pinned", MUTED, "□"))
        tallest = max(tallest, slots.tallest(ghost))
    if prediction:
        layers += histogram.predicted_layers(key, history, prediction)
        legend.append(LegendEntry("predicted", INK))
        tallest = max(tallest, slots.tallest(prediction.shares[-1]))
    return layers, legend, tallest


def _scene(
    history: History,
    key: ColourKey,
    show: Show,
    trails: Trails,
    followed: Followed | None,
    ghost: Floats | None,
    prediction: Prediction | None,
) -> Scene:
    result, experiment = history.result, history.experiment
    on_line = experiment.dimensions == 1
    terrain = terrain_of(result.landscape, show.surface and not on_line and not followed)
    focus = key.outcomes_named(show.focus)
    style: dict[str, Any] = {
        "at": trails.steps,
        "colours": key.colours,
        "group": key.group_of[result.outcome[trails.runs]],
    }
    # Runs that all take the same path would pile up into one line, so it may as well be bold.
    faint = 1.0 if followed or not experiment.is_random else _path_opacity(result, trails)
    moving: list[Layer] = [Paths(**terrain.at(trails.positions), **style, opacity=faint, width=1)]
    extra: list[LegendEntry] = []
    if followed:
        arrows, extra = step_arrows(terrain, followed)
        moving = [dataclasses.replace(moving[0], opacity=0.4), *arrows]
    else:
        moving.append(_particles(terrain, key, history, focus))
    layers, legend = overlays.dressed(terrain, key, experiment, show, moving)
    bars, bar_legend, tallest = _bars(key, history, ghost, prediction)
    where = histogram.histogram_summary(key, result)
    which = f" that ended in {show.focus}" if focus else ""
    title = f"Run {followed.run}" if followed else f"Runs{which}" if focus else terrain.title
    click = "" if terrain.name == "surface" else "Click to move the start; drag to zoom"

    if on_line:
        left = terrain.panel(
            [*layers, histogram.spread_silhouette(history), *bars],
            [*legend, *extra, LegendEntry("positions", GREY, "▒"), *bar_legend],
            title=title,
            click=click,
            layout=histogram.with_histogram_below(terrain.layout, tallest),
            summary=f"{terrain.summary} {where}",
        )
        x = axes.StepAxis(experiment.steps).place(trails.steps)
        lines = Paths(x=x, y=trails.positions[:, 0], **style, opacity=0.9)
        whose = f"run {followed.run}" if followed else count_of(len(trails.runs), "run") + which
        right = timelines.position_panel(key, experiment.steps, [lines], f"Position of {whose}")
    else:
        left = terrain.panel(layers, legend + extra, title=title, click=click)
        right = Panel(
            name="histogram",
            title="Where the runs are",
            summary=where,
            layout=axes.layout(histogram.group_axis(key), axes.share_axis(tallest)),
            layers=bars,
            legend=bar_legend,
        )
    scene = Scene(
        columns=[
            [left],
            [dataclasses.replace(right, weight=1.35), timelines.cost_panel([history])],
        ],
        widths=(1.7, 1) if on_line else (1.3, 1),
        clock=history.steps,
        shows=experiment.link(),
    )
    if not followed:
        return scene
    return dataclasses.replace(
        scene,
        clock=followed.steps,
        captions=step_captions(followed, result.landscape.view.width.min()),
        seconds=len(followed.steps) / 8,
        rewinds_on=f"run {followed.run}",
    )


def exploring(experiment: Experiment, show: Show) -> Job[Exploration]:
    history = yield from keeping_history(experiment)
    result = history.result
    ghost = yield from _pinned_shares(experiment, _pinned(show))
    no_pin = (
        "The pinned runs are not drawn, as they ran on another cost."
        if show.pin and ghost is None
        else ""
    )
    key = ColourKey(result.landscape, result.counts)
    prediction, no_prediction = None, ""
    try:
        prediction = (yield from predicting(experiment)) if show.predict else None
    except InputError as refusal:
        no_prediction = str(refusal)
    trails, followed = history.trails, None
    if show.follow >= 0:
        followed = yield from following(experiment, min(show.follow, experiment.runs - 1))
        trails = Trails(np.array([followed.run]), followed.steps, followed.positions[..., None])
    elif focus := key.outcomes_named(show.focus):
        runs = np.flatnonzero(np.isin(result.outcome, focus))[:PATHS]
        trails = Trails(runs, trails.steps, trails.positions[..., :0])
        if runs.size:
            trails = yield from trailing(experiment, tuple(runs.tolist()))
    sentence, reason = explain.summary(result)
    return Exploration(
        scene=_scene(history, key, show, trails, followed, ghost, prediction),
        sentence=sentence,
        reason=" ".join(filter(None, [reason, no_prediction, no_pin, experiment.reading])),
        cause=explain.cause(result),
        equations=experiment_latex(experiment),
        tables={"Outcomes": histogram.outcome_table(key, result, prediction)},
        facts=explain.facts(result),
        result=result,
        key=key,
        schedules=timelines.schedules_scene(experiment),
        first_run=int(trails.runs[0]) if trails.runs.size else 0,
    )


def _script(experiment: Experiment, with_prediction: bool) -> str:
    lines = [
        "result = sgdviz.simulate(experiment)",
        "print(result.outcomes.to_string())",
        "figure = sgdviz.plot(result)  # figure.show() opens it in a browser.",
    ]
    if with_prediction:
        lines.append("print(sgdviz.predict(experiment).outcomes.to_string())")
    return script(f"experiment = {source(experiment)}", "\n".join(lines))


def files(seen: Exploration) -> Files:
    experiment, predicted = seen.result.experiment, "Predicted" in seen.tables["Outcomes"].header
    return run_files({"": experiment}) | {
        "Python script": script_file(_script, experiment, predicted)
    }
