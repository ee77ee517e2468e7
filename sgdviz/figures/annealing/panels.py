"""What the Annealing page's questions draw alike: runs on the landscape, and lines against time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sgdviz.analysis.equilibrium import Equilibrium, equilibrating
from sgdviz.analysis.film import BINS, Film
from sgdviz.arrays import Floats, Ints
from sgdviz.display import Show
from sgdviz.errors import InputError
from sgdviz.figures import axes, overlays
from sgdviz.figures.key import Key
from sgdviz.figures.layers import Curve, Dots, Layer, Paths
from sgdviz.figures.palette import COLOURS, GREY, INK
from sgdviz.figures.scene import LegendEntry, Panel
from sgdviz.figures.terrain import terrain_of
from sgdviz.jobs import Job

THEORY = COLOURS[5]
CLICK = "Click to move the start; drag to zoom"
RUNS_LEGEND = LegendEntry("runs qₜ", GREY, "■")


def equilibrium_or_reason(film: Film) -> Job[tuple[Equilibrium | None, str]]:
    try:
        return (yield from equilibrating(film.experiment, film.steps)), ""
    except InputError as reason:
        return None, str(reason)


def theory_legend(equilibrium: Equilibrium | None) -> list[LegendEntry]:
    if not equilibrium:
        return []
    return [LegendEntry("equilibrium" if equilibrium.is_uneven else "Gibbs", THEORY)]


def in_global(film: Film, shares: Floats) -> Floats:
    """The global minima's part of (frame, outcome) shares."""
    return np.asarray(shares[:, np.flatnonzero(film.result.landscape.is_global)].sum(axis=1))


def merged(spread: Floats, bins: int) -> Floats:
    return np.asarray(spread.reshape(*spread.shape[:-1], bins, -1).sum(axis=-1))


def run_spread(film: Film) -> Floats:
    """The runs' share in each of `BINS` parts of the view, as (frame, dimension, bin)."""
    if film.experiment.dimensions == 1:
        return film.spread[:, None] / film.experiment.runs
    places = film.result.landscape.view.to_unit(film.particles)
    counts = np.apply_along_axis(lambda at: np.histogram(at, BINS, (0, 1))[0], 2, places)
    return np.asarray(counts / places.shape[-1])


def density_layers(
    film: Film, spread: Floats, equilibrium: Equilibrium | None, along: int, on: tuple[str, str]
) -> list[Layer]:
    """The runs' histogram along one coordinate under the equilibrium, both from 0 to 1."""
    view = film.result.landscape.view
    bins = BINS // 2**film.experiment.dimensions
    runs = merged(spread[:, along], bins)
    theory = merged(equilibrium.spread[:, along], bins) if equilibrium else 0 * runs
    # While runs are still heaped at their start, the heap is cut off so that both can be seen.
    peak, heap = np.nan_to_num(theory).max(axis=1), runs.max(axis=1)
    top = np.maximum(np.maximum(peak, np.where(peak > 0, np.minimum(heap, 3 * peak), heap)), 0.01)
    edges = view.axes(bins + 1)[along]
    style: dict[str, Any] = {"at": film.steps, "axes": on}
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


def runs_panel(film: Film, key: Key, **changes: Any) -> Panel:
    """The runs on the landscape, each in the colour of where it ends."""
    terrain = terrain_of(film.result.landscape)
    ended = film.result.outcome[: film.particles.shape[-1]]
    style: dict[str, Any] = {"colours": key.colours, "group": key.group_of[ended], "opacity": 0.7}
    dots = Dots(**terrain.dots_at(film.particles), at=film.steps, **style)
    layers, legend = overlays.dressed(terrain, key, film.experiment, Show(), [dots])
    return terrain.panel(layers, legend, click=CLICK, **changes)


def ground_panel(film: Film, key: Key, equilibrium: Equilibrium | None) -> Panel:
    """`runs_panel`, and on a line the runs' density and the equilibrium under it."""
    panel = runs_panel(film, key)
    if film.experiment.dimensions == 2:
        return panel
    below = {
        "xaxis": panel.layout["xaxis"] | {"anchor": "y2"},
        "yaxis": panel.layout["yaxis"] | {"domain": [0.48, 1]},
        "yaxis2": density_axis(domain=[0, 0.45], anchor="x"),
    }
    return terrain_of(film.result.landscape).panel(
        [*panel.layers, *density_layers(film, run_spread(film), equilibrium, 0, ("x", "y2"))],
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


def global_panel(film: Film, equilibrium: Equilibrium | None) -> Panel:
    reached = in_global(film, film.counts / film.experiment.runs)
    layers = [lines(film.steps, reached, [INK])]
    if equilibrium:
        layers.insert(0, lines(film.steps, in_global(film, equilibrium.shares), [THEORY]))
    legend = [LegendEntry("runs", INK), *theory_legend(equilibrium)]
    y = axes.share_axis(title="")
    return timeline("global", "Share in a global basin", y, film.steps, layers, legend)
