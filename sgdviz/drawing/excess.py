"""The excess cost C − C* on a log axis, where a steady rate of descent is a straight line."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sgdviz.drawing import axes
from sgdviz.drawing.layers import Curve, Layer
from sgdviz.drawing.palette import GREY, MUTED
from sgdviz.drawing.scene import LegendEntry, Panel
from sgdviz.drawing.timelines import BAND_LEGEND, band, median_summary
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.speed import Speed
from sgdviz.theory.quadratic import contraction

#: Stands in for zero, which a log axis cannot show. It lies far below any picture.
_NOTHING = 1e-90


class Runner(NamedTuple):
    experiment: Experiment
    speed: Speed
    colour: str


def _span(runners: Sequence[Runner]) -> tuple[float, float]:
    """From the start to a little past the tolerance. What explodes is cut at the top."""
    tolerance = runners[0].speed.tolerance
    start = max(float(runner.speed.quantiles[1, 0]) for runner in runners)
    middles = np.concatenate([runner.speed.quantiles[1] for runner in runners])
    lows = np.concatenate([runner.speed.quantiles[0] for runner in runners])
    floor = min(tolerance, start or tolerance) * 1e-4
    ceiling = 1e6 * start if 0 < start < np.inf else np.inf
    return axes.padded_span(np.clip(np.append(middles, lows), floor, ceiling), log=True)


def excess_panel(
    runners: Sequence[Runner], against: str, legend: Sequence[LegendEntry] = ()
) -> Panel:
    works = [runner.speed.work(against) for runner in runners]
    is_random = any(runner.experiment.is_random for runner in runners)
    most = max(round(work[-1]) for work in works)
    # With noise the cost falls as a power of t at best, which a log axis of steps straightens.
    along = axes.StepAxis(most, against.removesuffix("s"), 200 if is_random else 1000)
    layers: list[Layer] = []
    predictions: list[Layer] = []
    for (experiment, speed, colour), work in zip(runners, works, strict=True):
        x, quantiles = along.place(work), np.maximum(speed.quantiles, _NOTHING)
        layers += band(x, quantiles, speed.steps, colour)
        if (factor := contraction(experiment)) is not None:
            powers = np.clip(2 * speed.steps * np.log10(max(factor, _NOTHING)), -60, 60)
            y = quantiles[1, 0] * 10**powers
            predictions.append(Curve(x=x, y=y, colours=[colour], width=1.2, dash=True))
    (low, high), tolerance = _span(runners), runners[0].speed.tolerance
    keys = list(BAND_LEGEND) if is_random else []
    if predictions:
        keys.append(LegendEntry("predicted rate", MUTED, "┅"))
    level: list[Layer] = []
    if low < tolerance < high:
        y = np.full(2, tolerance)
        level = [Curve(x=along.place([0, most]), y=y, colours=[GREY], width=1)]
        keys.append(LegendEntry("tolerance", GREY))
    return Panel(
        name="cost",
        title="Excess cost C − C*",
        summary=median_summary("excess cost", (runner.speed.quantiles for runner in runners)),
        layout=axes.layout(along.axis, axes.axis("C − C*", (low, high), log=True)),
        layers=[*level, *layers, *predictions],
        legend=[*legend, *keys],
        weight=1.35,
    )
