"""The main picture of one experiment: runs on the landscape, the histogram and the timelines."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.wording import count_of
from sgdviz.drawing import axes, histogram, overlays, timelines
from sgdviz.drawing.display import Show
from sgdviz.drawing.excess import Runner, excess_panel
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.layers import Dots, Layer, Paths
from sgdviz.drawing.palette import COLOURS, GREY, INK, MUTED
from sgdviz.drawing.scene import LegendEntry, Panel, Scene
from sgdviz.drawing.terrain import Terrain, terrain_of
from sgdviz.simulation.follow import Followed
from sgdviz.simulation.history import History, Trails
from sgdviz.simulation.results import Result
from sgdviz.theory.prediction import Prediction
from sgdviz.topics.explore.curvature import Lens, sharpness_panel
from sgdviz.topics.explore.following import step_arrows, step_captions

ITERATES = COLOURS[1]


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
    return float(np.clip(1.3 / np.sqrt(widths + 1e-9), 0.25, 0.9))


@dataclass(frozen=True, kw_only=True, eq=False)
class Computed:
    """What the picture is drawn from."""

    history: History
    key: ColourKey
    trails: Trails
    followed: Followed | None
    ghost: Floats | None
    prediction: Prediction | None
    #: For the panel of the excess cost: none, or the runs, and then their iterates if averaged.
    runners: list[Runner]
    #: A run's own steps, where the others show their mean.
    iterates: Trails | None


class _Histogram(NamedTuple):
    slots: histogram.Slots
    layers: list[Layer]
    legend: list[LegendEntry]
    #: At the end.
    tallest: float
    summary: str


def _histogram(found: Computed) -> _Histogram:
    history, ghost, prediction = found.history, found.ghost, found.prediction
    runs, is_random = history.experiment.runs, history.experiment.is_random
    courses: list[Floats] = [history.counts / runs]
    courses += [] if ghost is None else [ghost[None]]
    courses += [prediction.shares.round(3)] if prediction else []
    slots = histogram.Slots(found.key, courses)
    layers = slots.bars(courses[0], runs if is_random else None, at=history.steps)
    legend = [LegendEntry("95% interval", INK, "│")] if is_random else []
    if ghost is not None:
        layers += slots.bars(ghost, widen=1.25, style="ghost", colours=[MUTED])
        legend.append(LegendEntry("pinned", MUTED, "□"))
    if prediction:
        layers += histogram.predicted_layers(slots, history, prediction)
        legend.append(LegendEntry("predicted", INK))
    tallest = max(slots.tallest(each[-1]) for each in courses)
    summary = histogram.histogram_summary(found.key, history.result)
    return _Histogram(slots, layers, legend, tallest, summary)


def _over_histogram(curve: Panel, history: History, bars: _Histogram) -> Panel:
    """A curve with the runs' positions under it, and a bar under each minimum."""
    return replace(
        curve,
        layers=[*curve.layers, histogram.spread_silhouette(history), *bars.layers],
        legend=[*curve.legend, LegendEntry("positions", GREY, "▒"), *bars.legend],
        layout=bars.slots.below(curve.layout, bars.tallest),
        summary=f"{curve.summary} {bars.summary}",
    )


def _lens(found: Computed, show: Show) -> Lens:
    """At the clicked point, or else riding on the followed run or the first."""
    history, followed = found.history, found.followed
    steps = followed.steps if followed else history.steps
    points = followed.positions.T if followed else history.particles[..., 0].T
    if show.lens and len(show.lens) == len(points):
        points = np.repeat(np.array(show.lens)[:, None], len(steps), axis=1)
    return Lens(history.result.landscape, points, steps)


def _timelines(found: Computed, show: Show) -> list[Panel]:
    panels = [sharpness_panel(found.history.experiment, found.trails)] if show.curvature else []
    if not found.runners:
        return [*panels, timelines.cost_panel([found.history])]
    names = [LegendEntry("average", INK), LegendEntry("iterates", ITERATES)]
    return [*panels, excess_panel(found.runners, show.against, names if found.iterates else ())]


def explore_scene(found: Computed, show: Show) -> Scene:
    history, key, trails, followed = found.history, found.key, found.trails, found.followed
    result, experiment = history.result, history.experiment
    on_line = experiment.dimensions == 1
    terrain = terrain_of(
        result.landscape, show.surface and not (on_line or followed or show.curvature)
    )
    focus = key.outcomes_named(show.focus)
    style: dict[str, Any] = {
        "at": trails.steps,
        "colours": key.colours,
        "group": key.group_of[result.outcome[trails.runs]],
    }
    # Runs that all take the same path would pile up into one line, so it may as well be bold.
    faint = 1.0 if followed or not experiment.is_random else _path_opacity(result, trails)
    width = 1 if on_line else 2.2 * faint**0.75
    moving: list[Layer] = [
        Paths(**terrain.at(trails.positions), **style, opacity=faint, width=width)
    ]
    extra: list[LegendEntry] = []
    if followed:
        arrows, extra = step_arrows(terrain, followed)
        moving = [replace(moving[0], opacity=0.4), *arrows]
    else:
        if faint < 0.5 and not on_line and trails.runs.size:  # One path stands out of a tangle.
            first = style | {"group": style["group"][:1]}
            moving.append(Paths(**terrain.at(trails.positions[..., :1]), **first, width=1.2))
        moving.append(_particles(terrain, key, history, focus))
    if found.iterates:
        steps, path = found.iterates.steps, terrain.at(found.iterates.positions)
        moving.insert(0, Paths(**path, at=steps, colours=[ITERATES], opacity=0.6, width=1))
        extra.append(LegendEntry("one run's iterates", ITERATES))
    captions = step_captions(followed, result.landscape.view.width.min()) if followed else []
    if show.curvature:
        lens = _lens(found, show)
        lens_layers, lens_legend = lens.drawn()
        moving, extra, captions = moving + lens_layers, extra + lens_legend, lens.captions
    layers, legend = overlays.dressed(terrain, key, experiment, show, moving)
    bars = _histogram(found)
    which = f" that ended in {show.focus}" if focus else ""
    title = f"Run {followed.run}" if followed else f"Runs{which}" if focus else terrain.title
    moved = "lens" if show.curvature else "start"
    click = "" if terrain.name == "surface" else f"Click to move the {moved}; drag to zoom"

    # One full bar says nothing.
    is_one_bar = result.is_about_speed and not (show.pin or show.predict)
    if on_line:
        left = terrain.panel(layers, legend + extra, title=title, click=click)
        peak = float(history.spread[-1].max()) / experiment.runs
        if not is_one_bar:
            left = _over_histogram(left, history, bars)
        elif peak < 0.4:  # The runs hover, and how widely is worth seeing.
            left = _over_histogram(left, history, bars._replace(layers=[], legend=[], tallest=peak))
        x = axes.StepAxis(experiment.steps).place(trails.steps)
        lines = Paths(x=x, y=trails.positions[:, 0], **style, opacity=0.9)
        whose = f"run {followed.run}" if followed else count_of(len(trails.runs), "run") + which
        right = timelines.position_panel(key, experiment.steps, [lines], f"Position of {whose}")
    else:
        left = terrain.panel(layers, legend + extra, title=title, click=click)
        right = Panel(
            name="histogram",
            title="Where the runs are",
            summary=bars.summary,
            layout=axes.layout(bars.slots.row_axis(), axes.share_axis(bars.tallest)),
            layers=bars.layers,
            legend=bars.legend,
        )
    # On a line, the sharpness takes the place of the positions.
    is_left_out = show.curvature if on_line else is_one_bar
    beside = [] if is_left_out else [replace(right, weight=0.8 if is_one_bar else 1.35)]
    scene = Scene(
        columns=[[left], [*beside, *_timelines(found, show)]],
        captions=captions,
        widths=(1.7, 1) if on_line and not is_one_bar else (1.3, 1),
        clock=history.steps,
        shows=experiment.fingerprint,
    )
    if not followed:
        return scene
    return replace(
        scene,
        clock=followed.steps,
        seconds=len(followed.steps) / 8,
        rewinds_on=f"run {followed.run}",
    )
