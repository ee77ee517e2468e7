"""Is deeper more probable? Each minimum's share, and the reason when the order is upset."""

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.errors import InputError
from sgdviz.common.intervals import Z95
from sgdviz.common.jobs import Job, portion
from sgdviz.common.wording import letter, number, percent
from sgdviz.drawing import axes, histogram
from sgdviz.drawing.equations import experiment_latex
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.layers import Bars, Layer
from sgdviz.drawing.palette import MUTED
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import LegendEntry, Panel, Scene, Table
from sgdviz.simulation import explain
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.history import History, keeping_history
from sgdviz.theory.equilibrium import Equilibrium
from sgdviz.theory.temperature import sampling_variance
from sgdviz.topics.annealing import panels


def _upset(history: History, key: ColourKey) -> tuple[int, int] | None:
    """The deeper and the shallower of the named minima whose order is most clearly reversed."""
    landscape = history.result.landscape
    named = [group.minimum for group in key.groups if group.minimum is not None]
    depths, counts = landscape.depths[named], history.result.counts[named]
    leads = counts - counts[:, None]
    is_deeper = depths[:, None] < depths - landscape.tolerance(depths)
    # Wider than one comparison needs, as every pair is tried.
    margins = 1.5 * Z95 * np.sqrt(counts + counts[:, None]) if history.experiment.is_random else 0
    upsets = np.where(is_deeper & (leads > margins), leads, 0)
    deep, shallow = divmod(int(upsets.argmax()), len(named))
    return (named[deep], named[shallow]) if upsets.max() > 0 else None


def _noise(experiment: Experiment) -> Floats:
    """The size of the sampled gradient's error at each minimum."""
    return np.asarray(np.sqrt(sampling_variance(experiment, experiment.landscape.minima)))


def _widths(experiment: Experiment) -> Floats:
    """1/√C″ at each minimum, or its like in a plane."""
    bends = experiment.landscape.eigenvalues(experiment.landscape.minima)
    return np.asarray(bends.prod(axis=1) ** (-0.5 / experiment.dimensions))


def _why(
    history: History, equilibrium: Equilibrium | None, deep: int, shallow: int
) -> tuple[str, str]:
    """The name of the cause, and a sentence on it."""
    experiment, pair = history.experiment, [deep, shallow]
    one, other = letter(deep), letter(shallow)
    if not (experiment.beta or experiment.is_sampled):
        return "start", "Without noise, the start alone decides where a run ends."
    if not equilibrium:
        return "unknown", "The start, and the width and noise of each well, count as well as depth."
    shares, theory = history.counts[:, pair] / experiment.runs, equilibrium.shares[:, pair]
    in_step = np.abs(theory - shares).max(axis=1) < 0.15 * theory.sum(axis=1)
    if not (in_step & (theory[:, 1] > 1.1 * theory[:, 0])).any():
        return "frozen", (
            "The runs did not cross the ridges often enough to forget where they started; "
            "keep them hot for longer."
        )
    loud, quiet = _noise(experiment)[pair]
    if loud > 1.1 * quiet:
        return "quiet", (
            f"{other} is the quieter well: the sampling noise is {number(quiet, 2)} there "
            f"and {number(loud, 2)} in {one}, so runs are thrown out of {one} more often."
        )
    return "wide", (
        f"{other} is the wider well. While runs were hot enough to cross between the two, "
        f"that counted for more than {one}'s depth."
    )


def _bars_panel(history: History, key: ColourKey) -> Panel:
    named = [index for index, group in enumerate(key.groups) if group.minimum is not None]
    shares = key.gather(history.counts)[:, named] / history.experiment.runs
    labels = [key.label(key.groups[index]) for index in named]
    bars = Bars(
        x=histogram.category_places(labels),
        width=np.full(len(named), 0.7),
        share=shares,
        at=history.steps,
        colours=key.colours,
        group=np.array(named),
    )
    x = histogram.category_axis(labels)
    return Panel(
        name="depths",
        title="Share by minimum, from the deepest to the shallowest",
        summary=histogram.histogram_summary(key, history.result),
        layout=axes.layout(x, axes.share_axis(shares[-1].max(), title="")),
        layers=[bars],
    )


def _pair_panel(
    history: History, key: ColourKey, equilibrium: Equilibrium | None, pair: list[int]
) -> Panel:
    colours = [key.colours[group] for group in key.group_of[pair]]
    shares = history.counts[:, pair] / history.experiment.runs
    layers: list[Layer] = [panels.lines(history.steps, shares, colours)]
    legend = [LegendEntry(letter(k), colour) for k, colour in zip(pair, colours, strict=True)]
    if equilibrium:
        theory = equilibrium.shares[:, pair]
        layers.append(panels.lines(history.steps, theory, colours, dash=True, width=1.2))
        legend.append(LegendEntry("equilibrium", MUTED, "┅"))
    y = axes.share_axis(title="")
    return panels.timeline("pair", "Shares over time", y, history.steps, layers, legend)


def _table(history: History, key: ColourKey) -> Table:
    experiment = history.experiment
    columns = {"Width 1/√C″": _widths(experiment)}
    if experiment.is_sampled:
        columns["Sampling noise"] = _noise(experiment)
    rows = [
        [
            *cells,
            *(number(values[group.minimum], 2, "not rounded") for values in columns.values()),
            percent(history.result.counts[group.minimum] / experiment.runs, True),
            histogram.interval_text(history.result.counts[group.minimum], experiment.runs),
        ]
        for group, cells in zip(key.groups, histogram.group_cells(key), strict=True)
        if group.minimum is not None
    ]
    header = ["Minimum", "Where", "Cost", *columns, "Share", "95% interval"]
    if not experiment.is_random:  # Identical runs have no sampling error.
        header, rows = header[:-1], [row[:-1] for row in rows]
    return Table(header, rows, key.colours[: len(rows)])


def report(experiment: Experiment) -> Job[Report]:
    landscape = experiment.landscape
    depths = landscape.depths
    if not (depths > depths[:1] + landscape.tolerance(depths)).any():
        message = "The view holds no minima of different depths; choose another landscape."
        raise InputError("cost", message)
    history = yield from portion(keeping_history(experiment), 0, 0.9)
    equilibrium, _ = yield from portion(panels.equilibrium_or_reason(history), 0.9, 1)
    key = ColourKey(landscape, history.result.counts)
    upset, shares = _upset(history, key), history.result.counts / experiment.runs
    shallower = np.flatnonzero(depths > depths[0] + landscape.tolerance(depths))
    deep, shallow = upset or (0, int(shallower[shares[shallower].argmax()]))
    one, other = (f"{percent(shares[k])} ended in {letter(k)}" for k in (deep, shallow))
    cause, reason = _why(history, equilibrium, deep, shallow) if upset else ("", "")
    sentence = f"No: {other}, and only {one}, which is deeper."
    if not upset:
        lead = (shares[deep] - shares[shallow]) * experiment.runs**0.5
        is_clear = lead > Z95 * np.sqrt(shares[deep] + shares[shallow])
        sentence = f"{'Yes' if is_clear else 'Too close to call'}: {one}, the deepest, and {other}."
        reason = "No minimum shown holds clearly more runs than a deeper one."
    charts = [_bars_panel(history, key), _pair_panel(history, key, equilibrium, [deep, shallow])]
    columns = [[panels.runs_panel(history, key)], charts]
    return Report(
        scene=Scene(columns=columns, widths=(1.15, 1), clock=history.steps),
        sentence=sentence,
        reason=reason,
        equations=experiment_latex(experiment),
        tables={"Minima": _table(history, key)},
        facts=explain.facts(history.result)
        | {"upset": bool(upset)}
        | {f"because_{name}": cause == name for name in ("wide", "quiet", "frozen")},
    ).led_by(explain.cause(history.result))
