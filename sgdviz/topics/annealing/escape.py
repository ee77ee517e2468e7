"""Measured escape times against Kramers' law."""

from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.causes import Fates, cause_of
from sgdviz.common.intervals import Z95
from sgdviz.common.jobs import Job
from sgdviz.common.wording import letter, number, percent
from sgdviz.drawing import axes, overlays
from sgdviz.drawing.equations import cost_latex, labelled
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.layers import Arrows, Curve, Dots, Layer, Marks
from sgdviz.drawing.palette import COLOURS, INK, MUTED
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import LegendEntry, Panel, Scene, Table
from sgdviz.drawing.terrain import terrain_of
from sgdviz.engine.noise import amplitude_for
from sgdviz.engine.rule import OWN_KNOBS
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.outcomes import outcome_count
from sgdviz.theory.escape import RATIOS, Escapes, timing_escapes
from sgdviz.topics.annealing import panels

_NOISE_KEYS = ("beta", "alpha", "noise", "sampling", "batch")
IGNORES = (*_NOISE_KEYS, "optimizer", "schedule", "warmup", "average", "clip", *OWN_KNOBS)
_HOT_TO_COLD = [COLOURS[index] for index in (5, 1, 7, 2, 4, 0)]
_LAWS = {
    1: r"\tau = 2\pi\,e^{\Delta C/T} / (\varepsilon\sqrt{C''_{\min}\,|C''_{\max}|})",
    2: r"\tau \propto e^{\Delta C/T} / \varepsilon",
}


def _ground_panel(experiment: Experiment, escapes: Escapes) -> Panel:
    landscape, well = experiment.landscape, escapes.well
    terrain = terrain_of(landscape)
    style: dict[str, Any] = {"colours": _HOT_TO_COLD, "opacity": 0.8, "at": escapes.steps}
    group = np.arange(escapes.particles.shape[-1]) % len(RATIOS)
    key = ColourKey(landscape, (np.arange(outcome_count(landscape)) == well.minimum).astype(int))
    count = len(well.barriers)
    labels = [f"ΔC = {number(well.barriers[0], 2)}"] + [""] * (count - 1)
    layers: list[Layer] = [
        Dots(**terrain.dots_at(escapes.particles), group=group, **style),
        Marks(**terrain.at(well.passes), symbols=["triangle-up"] * count, labels=labels, size=4),
        *overlays.minima_marks(terrain, key),
    ]
    if landscape.dimensions == 1:
        x, floor, rise = well.passes[0, :1], landscape.depths[[well.minimum]], well.barriers[:1]
        level = np.append(x, landscape.minima[0, well.minimum])
        layers[:0] = [
            Curve(x=level, y=np.repeat(floor, 2), colours=[MUTED], dash=True, width=1),
            Arrows(x=x, y=floor, dx=0 * x, dy=0.93 * rise, colours=[MUTED]),
        ]
    legend = [
        LegendEntry("hot", _HOT_TO_COLD[0], "●"),
        LegendEntry("cold", _HOT_TO_COLD[-1], "●"),
        LegendEntry("pass", INK, "▲"),
    ]
    title = f"Runs still in {letter(well.minimum)}"
    return terrain.panel(layers, legend, title=title, click="Click a well to time it")


def _law_panel(escapes: Escapes, rate: float, margins: Floats) -> Panel:
    ratios = np.linspace(RATIOS[0] - 0.5, RATIOS[-1] + 0.5, 20)
    law = escapes.well.kramers(escapes.well.barriers[0] / ratios, rate)
    ends = np.stack([escapes.means / margins, escapes.means * margins, RATIOS * np.nan], axis=1)
    y = axes.axis("steps", axes.padded_span(np.append(law, escapes.means), log=True), log=True)
    return Panel(
        name="kramers",
        title="Mean time to escape",
        summary="On a log axis, the time rises in a straight line with the barrier over T.",
        layout=axes.layout(axes.axis("ΔC / T (colder →)", ratios[[0, -1]].tolist()), y),
        layers=[
            Curve(x=ratios, y=law, dash=True, width=1.5),
            Curve(x=np.repeat(RATIOS, 3), y=ends.ravel(), colours=[MUTED], width=1.5),
            Marks(x=RATIOS, y=escapes.means, colours=_HOT_TO_COLD, group=np.arange(len(RATIOS))),
        ],
        legend=[LegendEntry("measured, 95%", MUTED, "●"), LegendEntry("Kramers", INK, "┅")],
        weight=1.35,
    )


def _table(escapes: Escapes, rate: float, law: Floats) -> Table:
    heat = escapes.well.temperatures
    values = zip(heat, RATIOS, amplitude_for(heat, rate), escapes.means, law, strict=True)
    rows = [
        [*(number(value, otherwise="too few to time") for value in row), f"{count:,}"]
        for row, count in zip(values, escapes.counts, strict=True)
    ]
    header = ["T", "ΔC/T", "Noise size β", "Measured steps", "Kramers' steps", "Runs that escaped"]
    return Table(header, rows, _HOT_TO_COLD)


def _verdict(escapes: Escapes, law: Floats) -> tuple[str, str]:
    well, timed = escapes.well, np.flatnonzero(escapes.means > 0)
    name = letter(well.minimum)
    if not timed.size:
        return (
            f"Too few runs left {name} to time them; take more steps or runs.",
            f"Kramers' law gives {number(law[0], 2)} steps at the highest temperature.",
        )
    hot, cold = (
        f"{number(escapes.means[k], 2)} steps at T = {number(well.temperatures[k], 2)}"
        for k in timed[[0, -1]]
    )
    gaps = escapes.means[timed] / law[timed]
    worst = float(np.maximum(gaps, 1 / gaps).max())
    reason = f"Kramers' law is within {percent(np.abs(1 / gaps - 1).max())} of every time measured."
    if worst > 1.6:
        reason = (
            f"Kramers' law is out by up to {number(worst, 2)} times here. It assumes a small rate, "
            "and a well and a pass shaped like parabolas."
        )
    times = f"{hot}, and {cold}" if timed.size > 1 else hot
    return f"Leaving {name} took {times}.", reason


def report(experiment: Experiment) -> Job[Report]:
    escapes = yield from timing_escapes(experiment)
    well, rate, steps = escapes.well, experiment.rate, escapes.steps
    law = well.kramers(well.temperatures, rate)
    waiting = [panels.lines(steps, escapes.waiting, _HOT_TO_COLD)]
    charts = [
        _law_panel(escapes, rate, np.exp(Z95 / np.sqrt(escapes.counts))),
        panels.timeline("waiting", "Still in the well", axes.share_axis(title=""), steps, waiting),
    ]
    sentence, reason = _verdict(escapes, law)
    return Report(
        scene=Scene(columns=[[_ground_panel(experiment, escapes)], charts], clock=steps),
        sentence=sentence,
        reason=reason,
        equations=[
            *cost_latex(experiment),
            *labelled("Kramers' law", [_LAWS[experiment.dimensions]]),
        ],
        tables={"Escape times": _table(escapes, rate, law)},
        facts={
            "barrier": well.barriers[0],
            "hot_steps": escapes.means[0],
            "cold_steps": escapes.means[-1],
            "hot_kramers": law[0],
            "cold_kramers": law[-1],
        },
    ).led_by(cause_of(Fates(runs=experiment.runs, diverged=escapes.diverged)))
