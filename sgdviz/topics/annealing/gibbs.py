"""qₜ over time, beside the Gibbs density at each step's temperature."""

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.jobs import Job, portion
from sgdviz.common.wording import number, percent
from sgdviz.drawing import axes, histogram
from sgdviz.drawing.equations import experiment_latex
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.layers import Image, Layer
from sgdviz.drawing.palette import INK, PAPER
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import LegendEntry, Panel, Scene
from sgdviz.simulation import explain
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.history import BINS, History, keeping_history
from sgdviz.theory.equilibrium import Equilibrium
from sgdviz.topics.annealing import panels

_CLOSE = 0.9
_COLUMNS = 200
#: Beside a second axis, Plotly lays out the first only if a trace uses it.
_FIRST_AXES = [axes.line([], [])]


def _overlaps(history: History, spread: Floats, equilibrium: Equilibrium) -> Floats:
    """For each frame, 1 less the total variation: by position or by basin, whichever is worse."""
    places = []
    for shift in (0, 4):  # A cold density on the edge between two bins must not count as a miss.
        both = np.roll([spread, equilibrium.spread], shift, axis=-1)
        runs, theory = panels.merged(both, BINS // 8)
        beyond = 1 - np.maximum(runs.sum(axis=2), theory.sum(axis=2))
        places.append(np.minimum(runs, theory).sum(axis=2) + beyond)
    by_place = np.max(places, axis=0).min(axis=1)
    by_basin = np.minimum(history.counts / history.experiment.runs, equilibrium.shares).sum(axis=1)
    return np.asarray(np.minimum(by_place, by_basin))


def _history_panel(history: History, spread: Floats, equilibrium: Equilibrium | None) -> Panel:
    """Position against time, shaded by density: the runs, and beside them the equilibrium."""
    last, bounds = history.steps[-1], history.result.landscape.view.bounds
    times = (np.arange(_COLUMNS) + 0.5) * last / _COLUMNS
    frames = np.rint(np.interp(times, history.steps, np.arange(len(history.steps)))).astype(int)
    shown = [(spread, INK)] + ([(equilibrium.spread, panels.THEORY)] if equilibrium else [])
    densities = [np.nan_to_num(panels.merged(part[frames, 0], BINS // 2)) for part, _ in shown]
    top = np.maximum(np.max(densities, axis=(0, 2)), 0.01)
    layers: list[Layer] = [
        Image(
            values=(255 * (density.T / top) ** 0.6).astype(np.uint8),
            extent=(0, last, *bounds),
            colours=[PAPER, colour],
            ramp=True,
            axes=(x, "y"),
        )
        for density, (_, colour), x in zip(densities, shown, ("x", "x2"), strict=False)
    ]
    x = axes.axis("step", (0, last), tickvals=[0, last // 2], separatethousands=True)
    layout = axes.layout(x, axes.axis(history.experiment.formula.variables[0], bounds))
    if equilibrium:
        layout |= {"xaxis": x | {"domain": [0, 0.46]}}
        layout |= {"xaxis2": x | {"domain": [0.54, 1], "anchor": "y"}}
    return Panel(
        name="history",
        title="Density over time",
        summary="The density of positions at each step, as a shaded map.",
        layout=layout,
        data=_FIRST_AXES,
        layers=layers,
        legend=[LegendEntry("runs qₜ", INK, "■"), *panels.theory_legend(equilibrium)],
        weight=1.2,
    )


def _marginals_panel(history: History, spread: Floats, equilibrium: Equilibrium | None) -> Panel:
    (first, second), view = history.experiment.formula.variables, history.experiment.view
    across = axes.axis(first, view[:2], domain=[0, 0.47], showgrid=False)
    up = axes.axis(second, view[2:], domain=[0.53, 1], showgrid=False, anchor="y")
    return Panel(
        name="marginals",
        title="Density along each axis",
        summary=f"Histograms of the first {history.particles.shape[-1]:,} runs' two coordinates.",
        layout=axes.layout(across, panels.density_axis(), xaxis2=up),
        data=_FIRST_AXES,
        layers=[
            *panels.density_layers(history, spread, equilibrium, 0, ("x", "y")),
            *panels.density_layers(history, spread, equilibrium, 1, ("x2", "y")),
        ],
        legend=[panels.RUNS_LEGEND, *panels.theory_legend(equilibrium)],
    )


def _why(history: History, equilibrium: Equilibrium, overlaps: Floats) -> str:
    heat, close = equilibrium.temperatures, np.flatnonzero(overlaps >= _CLOSE)
    if overlaps[-1] >= _CLOSE:
        since = history.steps[np.flatnonzero(~(overlaps >= _CLOSE)).max(initial=-1) + 1]
        return f"The two densities have been close since step {since:,}."
    if equilibrium.is_lower_beyond:
        return "The cost is lower beyond the view, and the density gathers there; widen the view."
    runs, shares = history.experiment.runs, equilibrium.shares[-1]
    error = np.sqrt(shares * (1 - shares) / runs)
    basins_agree = (np.abs(history.counts[-1] / runs - shares) <= 3 * error + 1 / runs).all()
    # Chance alone takes up to about 2/√runs from the overlap, and no more.
    if 1 - overlaps[-1] < 2.2 / np.sqrt(runs) and basins_agree:
        return "So few runs make too rough a histogram to match theory; take more."
    if close.size and heat[-1] < heat[close[-1]]:
        last = close[-1]
        return (
            f"Runs kept up with theory until step {history.steps[last]:,} "
            f"(T = {number(heat[last], 2)}), then cooled faster than they could follow."
        )
    if heat[-1] < heat[0] / 2:
        return "Runs cooled before they had caught up with theory; slower cooling would help."
    landscape = history.result.landscape
    if history.experiment.rates()[-1] * landscape.eigenvalues(landscape.minima[:, :1]).max() > 0.5:
        return "The Gibbs density needs steps that are short beside the well; lower the rate."
    return "They have not had time to spread out; more steps or more heat would help."


def report(experiment: Experiment) -> Job[Report]:
    history = yield from portion(keeping_history(experiment), 0, 0.9)
    equilibrium, reason = yield from portion(panels.equilibrium_or_reason(history), 0.9, 1)
    key = ColourKey(history.result.landscape, history.result.counts)
    spread = panels.run_spread(history)
    sentence, facts = "", explain.facts(history.result)
    captions: list[str] = []
    if equilibrium:
        overlaps, heat = _overlaps(history, spread, equilibrium), equilibrium.temperatures
        captions = [
            f"T = {number(t, 2)}, overlap {percent(overlap)}" if overlap >= 0 else "no equilibrium"
            for t, overlap in zip(heat, overlaps.round(2), strict=True)
        ]
        expected = panels.in_global(history, equilibrium.shares)[-1]
        facts |= {"temperature": heat[-1], "overlap": overlaps[-1], "gibbs_success": expected}
        if overlaps[-1] >= 0:
            name = "equilibrium" if equilibrium.is_uneven else "Gibbs"
            is_warm = heat[-1] > 1e-6 * heat[0]
            when = f"At T = {number(heat[-1], 2)}" if is_warm else "Now that it is cold,"
            sentence = (
                f"{when} the runs overlap the {name} density by {percent(round(overlaps[-1], 2))}. "
                f"Theory expects {percent(round(expected, 3))} of them in a global minimum's "
                f"basin, and {percent(history.result.success)} are there."
            )
            reason = _why(history, equilibrium, overlaps)
    if not sentence:
        sentence = f"{percent(history.result.success)} of runs ended in a global basin."
    beside = _history_panel if experiment.dimensions == 1 else _marginals_panel
    columns = [
        [panels.ground_panel(history, key, equilibrium)],
        [beside(history, spread, equilibrium), panels.global_panel(history, equilibrium)],
    ]
    return Report(
        scene=Scene(columns=columns, widths=(1.3, 1), clock=history.steps, captions=captions),
        sentence=sentence,
        reason=reason,
        equations=experiment_latex(experiment),
        tables={"Outcomes": histogram.outcome_table(key, history.result)},
        facts=facts,
    ).led_by(explain.cause(history.result))
