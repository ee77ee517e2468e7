"""Exponential against logarithmic cooling, on the same noise."""

import contextlib

import numpy as np

from sgdviz.analysis import explain
from sgdviz.analysis.equilibrium import critical_depth
from sgdviz.analysis.film import Film, filming
from sgdviz.analysis.temperature import last_applied, temperatures
from sgdviz.causes import cause_among
from sgdviz.engine.schedules import COOLINGS
from sgdviz.errors import InputError
from sgdviz.experiment import Experiment
from sgdviz.figures import axes
from sgdviz.figures.annealing import panels
from sgdviz.figures.equations import cost_latex
from sgdviz.figures.key import Key
from sgdviz.figures.layers import Layer
from sgdviz.figures.palette import COLOURS, MUTED
from sgdviz.figures.report import Report
from sgdviz.figures.scene import LegendEntry, Panel, Scene, Table
from sgdviz.jobs import Job, portion
from sgdviz.wording import number, percent

_COLOURS = (COLOURS[2], COLOURS[6])


def _heat_panel(films: list[Film]) -> Panel:
    steps, title = films[0].steps, "Noise c(t)"
    values = [film.experiment.amplitudes(last_applied(steps)) for film in films]
    if not films[0].experiment.is_sampled:
        with contextlib.suppress(InputError):
            values = [temperatures(film.experiment, steps) for film in films]
            title = "Temperature"
    y = axes.axis("", (0, 1.08 * np.max(values) or 1))
    layers = [panels.lines(steps, np.stack(values, axis=1), _COLOURS)]
    return panels.timeline("heat", title, y, steps, layers)


def _promise(experiment: Experiment) -> str:
    """What the critical depth says of logarithmic cooling without end."""
    depth, scale = critical_depth(experiment.landscape), experiment.rate * experiment.beta**2 / 2
    is_plain = (experiment.optimizer, experiment.schedule) == ("sgd", "constant")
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
        raise InputError("beta", "There is no fading noise to compare; set β and α above 0.")
    films: list[Film] = []
    layers: list[Layer] = []
    for index, (name, colour) in enumerate(zip(COOLINGS, _COLOURS, strict=True)):
        done = (index + 1) / 2
        film = yield from portion(filming(experiment.replace(noise=name)), index / 2, done)
        equilibrium, _ = yield from portion(panels.equilibrium_or_reason(film), done, done)
        films.append(film)
        reached = panels.in_global(film, film.counts / experiment.runs)
        layers.append(panels.lines(film.steps, reached, [colour]))
        if equilibrium:
            expected = panels.in_global(film, equilibrium.shares)
            layers.append(panels.lines(film.steps, expected, [colour], dash=True, width=1.2))
    fast, slow = (film.result for film in films)
    key, steps = Key(fast.landscape, fast.counts + slow.counts), films[0].steps
    legend = [LegendEntry(name, colour) for name, colour in zip(COOLINGS, _COLOURS, strict=True)]
    legend += [LegendEntry("equilibrium", MUTED, "┅")] * (len(layers) > len(films))
    y = axes.share_axis(title="")
    grounds = [
        panels.runs_panel(film, key, name=name, title=f"{kind.label} cooling")
        for film, (name, kind) in zip(films, COOLINGS.items(), strict=True)
    ]
    charts = [
        panels.timeline("global", "In a global basin", y, steps, layers, legend),
        _heat_panel(films),
    ]
    reason = ""
    if slow.settled.mean() < fast.settled.mean() / 2:
        reason = "Logarithmic cooling is so slow that its runs are still hot. "
    if equilibrium and not equilibrium.is_lower_beyond and not slow.count("diverged"):
        reason += _promise(experiment)
    facts = {name: explain.facts(film.result) for name, film in zip(COOLINGS, films, strict=True)}
    shown = ("success", "settled", "outside", "diverged")
    rows = [
        [COOLINGS[n].label, *(percent(own[k], True) for k in shown)] for n, own in facts.items()
    ]
    header = ["Cooling", "In a global basin", "At rest", "Beyond the view", "Diverged"]
    fates = {f"{film.experiment.noise} cooling": explain.fates(film.result) for film in films}
    laws = [r"c_t = \beta\,e^{-\alpha t}", r"\text{or}\;\; c_t = \beta/\sqrt{\log(e + \alpha t)}"]
    return Report(
        scene=Scene(columns=[grounds, charts], clock=steps),
        sentence=f"{percent(fast.success)} of runs end in a global basin under exponential "
        f"cooling, and {percent(slow.success)} under logarithmic.",
        reason=reason,
        equations=[*cost_latex(experiment), *laws],
        tables={"Coolings": Table(header, rows, _COLOURS)},
        facts={f"{name}_{fact}": own[fact] for name, own in facts.items() for fact in shown},
    ).led_by(cause_among(fates))
