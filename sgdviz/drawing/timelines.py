"""Panels against the step: position, cost, rate and noise."""

from collections.abc import Iterable, Sequence

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.wording import number
from sgdviz.drawing import axes
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.layers import Curve, Layer, Marks, Paths
from sgdviz.drawing.palette import COLOURS, INK, MUTED
from sgdviz.drawing.scene import LegendEntry, Panel, Scene
from sgdviz.engine.recording import spaced_steps
from sgdviz.engine.rule import Rule
from sgdviz.simulation.history import PARTICLES, History

BAND_LEGEND = (LegendEntry("median", MUTED), LegendEntry("10–90%", MUTED, "▒"))


def position_panel(key: ColourKey, steps: int, paths: Sequence[Layer], title: str) -> Panel:
    """Hassoun's Figure 8.1.3. `paths` are placed by `StepAxis(steps)`."""
    landscape, along = key.landscape, axes.StepAxis(steps)
    shown = [group for group in key.groups if group.minimum is not None]
    minima = [group.outcomes[0] for group in shown]
    letters = Marks(
        x=np.full(len(shown), 1.045 * along.axis["range"][1]),
        y=landscape.minima[0, minima],
        labels=[group.name for group in shown],
        symbols=[""] * len(shown),
    )
    x = along.axis | {"range": [0, 1.09 * along.axis["range"][1]]}
    y = axes.axis(landscape.cost.formula.variables[0], landscape.view.bounds)
    return Panel(
        name="position",
        title=title,
        summary="The position of a few runs against the step, with a letter at each minimum.",
        layout=axes.layout(x, y),
        layers=[*paths, letters],
    )


def shading(x: Floats, low: Floats, high: Floats, colour: str, opacity: float = 0.2) -> Curve:
    """The area between two curves."""
    across, outline = np.append(x, x[::-1]), np.append(low, high[::-1])
    return Curve(x=across, y=outline, colours=[colour], fill=True, opacity=opacity)


def band(x: Floats, quantiles: Floats, steps: Ints, colour: str) -> list[Layer]:
    """A median that grows with playback, over a band from the low to the high quantile."""
    low, median, high = np.clip(quantiles, -1e100, 1e100)
    median = np.where(np.abs(median) < 1e100, median, np.nan)
    return [
        shading(x, low, high, colour, 0.16),
        Paths(x=x, y=median[:, None], at=steps, colours=[colour], width=2),
    ]


def median_summary(name: str, quantiles: Iterable[Floats]) -> str:
    """Where the median of each `band` starts and ends."""
    ends = (
        " to ".join(number(cost, otherwise="infinity") for cost in each[1, [0, -1]])
        for each in quantiles
    )
    return f"The median {name} goes from {', '.join(ends)}."


def cost_panel(histories: Sequence[History], colours: Sequence[str] = (INK,)) -> Panel:
    along = axes.StepAxis(max(history.experiment.steps for history in histories))
    medians = np.concatenate([history.costs[1] for history in histories])
    everything = np.concatenate([medians, *(history.costs.ravel() for history in histories)])
    y = axes.value_axis("cost", medians)
    if y["type"] != "log":
        # The band may widen the picture, but a few runs far away must not flatten the median.
        low, high = y["range"]
        room = 3 * max(high - low, histories[0].result.landscape.relief)
        y = axes.axis("cost", axes.padded_span(everything[np.abs(everything - low) <= room]))
    sampled = any(
        history.experiment.is_random and history.experiment.runs > PARTICLES
        for history in histories
    )
    return Panel(
        name="cost",
        title=f"Cost (first {PARTICLES:,} runs)" if sampled else "Cost",
        summary=median_summary("cost", (history.costs for history in histories)),
        layout=axes.layout(along.axis, y),
        layers=[
            layer
            for history, colour in zip(histories, colours, strict=False)
            for layer in band(along.place(history.steps), history.costs, history.steps, colour)
        ],
        legend=BAND_LEGEND,
    )


def _schedule_panel(name: str, title: str, values: Floats, colour: str) -> Panel:
    # Each stretch of steps keeps its lowest and highest value, so no restart goes missing.
    evenly = np.arange(0, len(values), 1 + len(values) // 600)
    starts = np.union1d(spaced_steps(len(values) - 1, 300), evenly)
    extremes = [np.maximum.reduceat(values, starts), np.minimum.reduceat(values, starts)]
    x = axes.axis("step", (0, max(len(values) - 1, 1)))
    return Panel(
        name=name,
        title=title,
        summary=f"{title} goes from {number(values[0])} to {number(values[-1])}.",
        layout=axes.layout(x, axes.axis("", (0, 1.1 * values.max() or 1))),
        layers=[
            Curve(x=np.repeat(starts, 2) * 1.0, y=np.stack(extremes, 1).ravel(), colours=[colour])
        ],
    )


def schedules_scene(rule: Rule) -> Scene:
    """The rates and amplitudes that the engine applies, and the temperature where it is known."""
    panels = [
        _schedule_panel("rate", "Learning rate ε(t)", rule.rates(), COLOURS[0]),
        _schedule_panel("noise", "Noise c(t)", rule.amplitudes(), COLOURS[1]),
    ]
    if (temperatures := rule.temperatures()) is not None:
        title = "Temperature " + ("εc²/(2(1 − μ))" if rule.inertia else "εc²/2")
        panels.append(_schedule_panel("temperature", title, temperatures, COLOURS[5]))
    return Scene(columns=[[panel] for panel in panels], height=190, shows=rule.fingerprint)
