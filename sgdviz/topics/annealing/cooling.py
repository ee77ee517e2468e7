"""Exponential against logarithmic cooling, on the same noise."""

import contextlib

import numpy as np

from sgdviz.common.causes import cause_among
from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job, portion
from sgdviz.common.wording import joined, number, percent
from sgdviz.drawing import axes
from sgdviz.drawing.equations import cost_latex, labelled
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.layers import Layer
from sgdviz.drawing.palette import COLOURS, MUTED
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import LegendEntry, Panel, Scene, Table
from sgdviz.engine.noise import temperature
from sgdviz.engine.schedules import COOLINGS
from sgdviz.simulation import explain
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.history import History, keeping_history
from sgdviz.theory.equilibrium import critical_depth
from sgdviz.theory.temperature import last_applied, temperatures
from sgdviz.topics.annealing import panels

_COLOURS = (COLOURS[2], COLOURS[6])


def _heat_panel(histories: list[History]) -> Panel:
    steps, title = histories[0].steps, "Noise c(t)"
    values = [history.experiment.amplitudes(last_applied(steps)) for history in histories]
    if not histories[0].experiment.is_sampled:
        with contextlib.suppress(InputError):
            values = [temperatures(history.experiment, steps) for history in histories]
            title = "Temperature"
    y = axes.axis("", (0, 1.08 * np.max(values) or 1))
    layers = [panels.lines(steps, np.stack(values, axis=1), _COLOURS)]
    return panels.timeline("heat", title, y, steps, layers)


def _promise(experiment: Experiment) -> str:
    """What the critical depth says of logarithmic cooling without end."""
    depth = critical_depth(experiment.landscape)
    scale = float(temperature(experiment.rate, experiment.beta**2))
    is_plain = experiment.is_plain_sgd and experiment.schedule == "constant"
    if not (is_plain and depth > 1e-3 * experiment.landscape.relief) or experiment.is_sampled:
        return ""
    if scale >= depth:
        return (
            f"Kept up for ever it would free them all, as εβ²/2 = {number(scale, 2)} is above "
            f"the deepest trap in view ({number(depth, 2)})."
        )
    return (
        f"Even kept up for ever it may not free them all, as εβ²/2 = {number(scale, 2)} is below "
        f"the deepest trap ({number(depth, 2)})."
    )


def report(experiment: Experiment) -> Job[Report]:
    if not (experiment.beta and experiment.alpha):
        mend = "set the noise size β and the noise decay α above 0"
        raise InputError("beta", f"There is no fading noise to compare; {mend}.")
    histories: list[History] = []
    layers: list[Layer] = []
    for index, (name, colour) in enumerate(zip(COOLINGS, _COLOURS, strict=True)):
        done = (index + 1) / 2
        job = keeping_history(experiment.replace(noise=name))
        history = yield from portion(job, index / 2, done)
        equilibrium, _ = yield from portion(panels.equilibrium_or_reason(history), done, done)
        histories.append(history)
        reached = panels.in_global(history, history.counts / experiment.runs)
        layers.append(panels.lines(history.steps, reached, [colour]))
        if equilibrium:
            expected = panels.in_global(history, equilibrium.shares)
            layers.append(panels.lines(history.steps, expected, [colour], dash=True, width=1.2))
    fast, slow = (history.result for history in histories)
    key, steps = ColourKey(fast.landscape, fast.counts + slow.counts), histories[0].steps
    legend = [LegendEntry(name, colour) for name, colour in zip(COOLINGS, _COLOURS, strict=True)]
    if len(layers) > len(histories):
        legend.append(LegendEntry("equilibrium", MUTED, "┅"))
    y = axes.share_axis(title="")
    grounds = [
        panels.runs_panel(history, key, name=name, title=f"{kind.label} cooling")
        for history, (name, kind) in zip(histories, COOLINGS.items(), strict=True)
    ]
    charts = [
        panels.timeline("global", "In a global basin", y, steps, layers, legend),
        _heat_panel(histories),
    ]
    reason = ""
    if slow.settled.mean() < fast.settled.mean() / 2:
        reason = "Logarithmic cooling is so slow that its runs are still hot."
    if equilibrium and not equilibrium.is_lower_beyond and not slow.count("diverged"):
        reason = joined(reason, _promise(experiment))
    facts = {"exponential": explain.facts(fast), "logarithmic": explain.facts(slow)}
    shown = ("success", "settled", "outside", "diverged")
    rows = [
        [COOLINGS[n].label, *(percent(own[k], True) for k in shown)] for n, own in facts.items()
    ]
    header = ["Cooling", "In a global basin", "At rest", "Beyond the view", "Diverged"]
    fates = {"exponential cooling": explain.fates(fast), "logarithmic cooling": explain.fates(slow)}
    laws = [r"c_t = \beta\,e^{-\alpha t}", r"\text{or}\;\; c_t = \beta/\sqrt{\log(e + \alpha t)}"]
    return Report(
        scene=Scene(columns=[grounds, charts], clock=steps),
        sentence=f"{percent(fast.success)} of runs end in a global basin under exponential "
        f"cooling, and {percent(slow.success)} under logarithmic.",
        reason=reason,
        equations=[*cost_latex(experiment), *labelled("Noise size", laws)],
        tables={"Coolings": Table(header, rows, _COLOURS)},
        facts={f"{name}_{fact}": own[fact] for name, own in facts.items() for fact in shown},
    ).led_by(cause_among(fates))
