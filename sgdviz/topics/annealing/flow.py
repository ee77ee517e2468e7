"""Bottou's Figure 2, and the run that stays on a hilltop until noise frees it."""

from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.jobs import Job, portion
from sgdviz.common.wording import listed, number, percent, point
from sgdviz.drawing import axes, overlays
from sgdviz.drawing.equations import experiment_latex
from sgdviz.drawing.layers import Arrows, Curve, Dots, Layer
from sgdviz.drawing.palette import COLOURS, GREY, INK
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import LegendEntry, Panel, Scene, Table
from sgdviz.drawing.terrain import CurveTerrain, Terrain, terrain_of
from sgdviz.simulation import explain
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.history import PATHS
from sgdviz.simulation.runs import replay
from sgdviz.theory.probability_flow import HILL, MINIMUM, Balls, Flow, drained, flowing
from sgdviz.topics.annealing import panels

_COLOURS = (COLOURS[0], COLOURS[2], COLOURS[5])


def _ball_layers(terrain: Terrain, balls: Balls, ball: int) -> list[Layer]:
    """The ball, as a band on a line, with the way downhill on its rim."""
    centre, radius, colours = balls.centres[:, [ball]], balls.radius, [_COLOURS[ball]]
    if isinstance(terrain, CurveTerrain):
        (low, high), rim = terrain.span, centre + radius * np.array([-1, 1])
        outline = np.stack([np.repeat(rim[0], 2), [low, high, high, low]])
        moves = np.stack([-np.sign(terrain.landscape.cost.gradient(rim)[0]), np.zeros(2)])
        rim = np.stack([rim[0], np.full(2, 0.14 * low + 0.86 * high - 0.05 * ball * (high - low))])
    else:
        angles = np.linspace(0, 2 * np.pi, 49)
        outline = centre + radius * np.stack([np.cos(angles), np.sin(angles)])
        rim = outline[:, :-1:4]
        moves = -terrain.landscape.cost.gradient(rim)
        moves /= np.hypot(*moves)
    (x, y), (dx, dy) = rim - 0.3 * radius * moves, 0.6 * radius * moves
    return [
        Curve(x=outline[0], y=outline[1], colours=colours, fill=True, opacity=0.2),
        Arrows(x=x, y=y, dx=dx, dy=dy, colours=colours, width=1.8),
    ]


def _ground_panel(experiment: Experiment, flow: Flow) -> Panel:
    terrain, balls = terrain_of(experiment.landscape), flow.balls
    count = len(balls.names)
    style: dict[str, Any] = {"colours": [*_COLOURS[:count], GREY], "opacity": 0.7, "trail": True}
    group = balls.hold(flow.particles)
    layers = [Dots(**terrain.dots_at(flow.particles), at=flow.steps, group=group, **style)]
    rims = [layer for ball in range(count) for layer in _ball_layers(terrain, balls, ball)]
    legend = [LegendEntry(n, colour, "●") for n, colour in zip(balls.names, _COLOURS, strict=False)]
    start = overlays.start_mark(terrain, experiment)
    return terrain.panel([*layers, *rims, *start], legend, click=panels.CLICK)


def _shares_panel(experiment: Experiment, flow: Flow) -> Panel:
    floor = min(0.5 / experiment.runs, 0.01)
    layers = [panels.lines(flow.steps, np.maximum(flow.shares, floor / 10), _COLOURS)]
    legend = []
    if (law := drained(experiment, flow.balls, flow.steps)) is not None:
        layers.append(panels.lines(flow.steps, law.clip(floor / 10), [INK], dash=True, width=1.3))
        legend.append(LegendEntry("theory for the maximum", INK, "┅"))
    ticks = 10.0 ** -np.arange(7)
    labels = [f"{100 * tick:g}%" for tick in ticks]
    y = axes.axis("", (floor, 1.4), log=True, tickvals=ticks.tolist(), ticktext=labels)
    return panels.timeline("balls", "Qₜ: share of runs in each ball", y, flow.steps, layers, legend)


def _distance_panel(flow: Flow, noisy: Floats, silent: Floats) -> Panel:
    reach = 5.5 * flow.balls.radius
    layers = [
        panels.lines(flow.steps, noisy, [_COLOURS[HILL]], width=1, opacity=0.7),
        panels.lines(flow.steps, silent, [INK], dash=True),
    ]
    legend = [LegendEntry("a few runs", _COLOURS[HILL]), LegendEntry("no noise", INK, "┅")]
    y, title = axes.axis("", (-0.06 * reach, reach)), f"Distance from the {flow.balls.names[HILL]}"
    return panels.timeline("distance", title, y, flow.steps, layers, legend)


def _sentence(flow: Flow) -> str:
    first, last = (list(map(percent, flow.shares[frame])) for frame in (0, -1))
    changes = [
        f"from {first[ball]} to {last[ball]} at the {name}"
        for ball, name in enumerate(flow.balls.names)
    ]
    return f"The share of runs went {listed(changes)}."


def _table(flow: Flow, width: float) -> Table:
    balls = flow.balls
    rows = [
        [name, point(centre, width), number(balls.radius, 2)]
        + [percent(share, True) for share in (shares[0], shares.max(), shares[-1])]
        for name, centre, shares in zip(balls.names, balls.centres.T, flow.shares.T, strict=True)
    ]
    header = ["Ball", "Centre", "Radius", "At the start", "At most", "At the end"]
    return Table(header, rows, _COLOURS[: len(rows)])


def report(experiment: Experiment) -> Job[Report]:
    flow = yield from portion(flowing(experiment), 0, 0.9)
    balls, steps = flow.balls, flow.steps
    charts, sentence, reason = [_shares_panel(experiment, flow)], _sentence(flow), ""
    facts = dict(zip(("at_minimum", "on_slope", "on_hill"), flow.shares[-1], strict=False))
    if len(balls.names) <= HILL:
        reason = "The view holds no maximum or saddle."
    elif flow.shares[:, HILL].max() > 0.5:
        quiet = experiment.replace(beta=0, sampling="total")
        silent = yield from portion(replay(quiet, np.arange(1), steps), 0.9, 1)
        noisy, silent = (
            np.linalg.norm(paths - balls.centres[:, [HILL]], axis=1)
            for paths in (flow.particles[..., :PATHS], silent)
        )
        charts.append(_distance_panel(flow, noisy, silent))
        held, hill = flow.shares[:, HILL], balls.names[HILL]
        last = np.flatnonzero(held > 0.5)[-1]
        if silent[-1, 0] <= balls.radius:
            reason = f"Without noise a run is still on the {hill} at step {steps[-1]:,}."
        if last + 1 < len(steps):
            freed = np.interp(0.5, held[[last + 1, last]], steps[[last + 1, last]])
            facts["half_freed"] = round(freed)
            sentence = f"Half of the runs had left the {hill} by about step {freed:,.0f}."
            if reason:
                reason += " The slope multiplies any nudge at each step, so the faintest will do."
    elif flow.shares[-1, MINIMUM] < flow.shares[0, MINIMUM] and experiment.beta:
        reason = "Noise carries runs against the arrows too, which is how they leave a well."
    elif experiment.start != "random":
        reason = "Set the start to random to begin with runs in every ball."
    return Report(
        scene=Scene(
            columns=[[_ground_panel(experiment, flow)], charts], widths=(1.2, 1), clock=steps
        ),
        sentence=sentence,
        reason=reason,
        equations=experiment_latex(experiment),
        tables={"Balls": _table(flow, experiment.landscape.view.width.min())},
        facts=facts,
    ).led_by(explain.cause(flow.result))
