"""What the Annealing page's questions draw alike: runs on the landscape, and lines against time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job
from sgdviz.drawing import axes, overlays
from sgdviz.drawing.display import Show
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.layers import Curve, Dots, Layer, Paths
from sgdviz.drawing.palette import COLOURS, GREY, INK
from sgdviz.drawing.scene import LegendEntry, Panel
from sgdviz.drawing.terrain import terrain_of
from sgdviz.simulation.history import BINS, History
from sgdviz.theory.equilibrium import Equilibrium, equilibrating

THEORY = COLOURS[5]
CLICK = "Click to move the start; drag to zoom"
RUNS_LEGEND = LegendEntry("runs qₜ", GREY, "■")


def equilibrium_or_reason(history: History) -> Job[tuple[Equilibrium | None, str]]:
    try:
        return (yield from equilibrating(history.experiment, history.steps)), ""
    except InputError as reason:
        return None, str(reason)


def theory_legend(equilibrium: Equilibrium | None) -> list[LegendEntry]:
    if not equilibrium:
        return []
    return [LegendEntry("equilibrium" if equilibrium.is_uneven else "Gibbs", THEORY)]


def in_global(history: History, shares: Floats) -> Floats:
    """The global minima's part of (frame, outcome) shares."""
    return np.asarray(shares[:, np.flatnonzero(history.result.landscape.is_global)].sum(axis=1))


def merged(spread: Floats, bins: int) -> Floats:
    return np.asarray(spread.reshape(*spread.shape[:-1], bins, -1).sum(axis=-1))


def run_spread(history: History) -> Floats:
    """The runs' share in each of `BINS` parts of the view, as (frame, dimension, bin)."""
    if history.experiment.dimensions == 1:
        return history.spread[:, None] / history.experiment.runs
    places = history.result.landscape.view.to_unit(history.particles)
    counts = np.apply_along_axis(lambda at: np.histogram(at, BINS, (0, 1))[0], 2, places)
    return np.asarray(counts / places.shape[-1])


def density_layers(
    history: History,
    spread: Floats,
    equilibrium: Equilibrium | None,
    along: int,
    on: tuple[str, str],
) -> list[Layer]:
    """The runs' histogram along one coordinate under the equilibrium, both from 0 to 1."""
    view = history.result.landscape.view
    bins = BINS // 2**history.experiment.dimensions
    runs = merged(spread[:, along], bins)
    theory = merged(equilibrium.spread[:, along], bins) if equilibrium else 0 * runs
    # While runs are still heaped at their start, the heap is cut off so that both can be seen.
    peak, heap = np.nan_to_num(theory).max(axis=1), runs.max(axis=1)
    top = np.maximum(np.maximum(peak, np.where(peak > 0, np.minimum(heap, 3 * peak), heap)), 0.01)
    edges = view.axes(bins + 1)[along]
    style: dict[str, Any] = {"at": history.steps, "axes": on}
    outline = np.pad(np.repeat(runs / top[:, None], 2, axis=1), ((0, 0), (1, 1)))
    layers: list[Layer] = [
        Curve(x=np.repeat(edges, 2), y=outline, colours=[GREY], fill=True, opacity=0.7, **style)
    ]
    if equilibrium:
        middles = (edges[1:] + edges[:-1]) / 2
        layers.append(Curve(x=middles, y=theory / top[:, None], colours=[THEORY], **style))
    return layers


def density_axis(**more: Any) -> axes.Axis:
    return axes.axis("density", (0, 1.08), showticklabels=False, ticks="", showgrid=False, **more)


def runs_panel(history: History, key: ColourKey, **changes: Any) -> Panel:
    """The runs on the landscape, each in the colour of where it ends."""
    terrain = terrain_of(history.result.landscape)
    ended = history.result.outcome[: history.particles.shape[-1]]
    style: dict[str, Any] = {"colours": key.colours, "group": key.group_of[ended], "opacity": 0.7}
    dots = Dots(**terrain.dots_at(history.particles), at=history.steps, **style)
    layers, legend = overlays.dressed(terrain, key, history.experiment, Show(), [dots])
    return terrain.panel(layers, legend, click=CLICK, **changes)


def ground_panel(history: History, key: ColourKey, equilibrium: Equilibrium | None) -> Panel:
    """`runs_panel`, and on a line the runs' density and the equilibrium under it."""
    panel = runs_panel(history, key)
    if history.experiment.dimensions == 2:
        return panel
    below = {
        "xaxis": panel.layout["xaxis"] | {"anchor": "y2"},
        "yaxis": panel.layout["yaxis"] | {"domain": [0.48, 1]},
        "yaxis2": density_axis(domain=[0, 0.45], anchor="x"),
    }
    return terrain_of(history.result.landscape).panel(
        [*panel.layers, *density_layers(history, run_spread(history), equilibrium, 0, ("x", "y2"))],
        [*panel.legend, RUNS_LEGEND, *theory_legend(equilibrium)],
        layout={**panel.layout, **below},
        click=CLICK,
    )


def lines(
    steps: Ints, values: Floats, colours: Sequence[str], width: float = 2, **style: Any
) -> Paths:
    """(frame,) or (frame, line) values against the step, drawn as playback goes."""
    y = values.reshape(len(steps), -1)
    group = np.arange(y.shape[1]) % len(colours)
    return Paths(x=steps * 1.0, y=y, at=steps, colours=colours, group=group, width=width, **style)


def timeline(
    name: str,
    title: str,
    y: axes.Axis,
    steps: Ints,
    layers: Sequence[Layer],
    legend: Sequence[LegendEntry] = (),
) -> Panel:
    return Panel(
        name=name,
        title=title,
        summary=f"It is drawn against the step, from 0 to {steps[-1]:,}.",
        layout=axes.layout(axes.axis("step", (0, steps[-1]), nticks=6), y),
        layers=layers,
        legend=legend,
    )


def global_panel(history: History, equilibrium: Equilibrium | None) -> Panel:
    reached = in_global(history, history.counts / history.experiment.runs)
    layers = [lines(history.steps, reached, [INK])]
    if equilibrium:
        layers.insert(0, lines(history.steps, in_global(history, equilibrium.shares), [THEORY]))
    legend = [LegendEntry("runs", INK), *theory_legend(equilibrium)]
    y = axes.share_axis(title="")
    return timeline("global", "Share in a global basin", y, history.steps, layers, legend)
