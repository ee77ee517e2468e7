"""The picture of a global search: the walk on the landscape, its cost, and the analytic route."""

from typing import Any

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.jobs import Job
from sgdviz.drawing import axes
from sgdviz.drawing.equations import cost_latex, labelled, position_latex
from sgdviz.drawing.layers import Dots, Layer, Marks, Paths
from sgdviz.drawing.palette import ALARM, COLOURS, MUTED
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import LegendEntry, Panel, Scene
from sgdviz.drawing.terrain import CurveTerrain, Terrain, terrain_of
from sgdviz.search.find import Found, finding, minima_count
from sgdviz.search.options import Search
from sgdviz.search.strategies import POLE_STRENGTH
from sgdviz.search.walk import Phase
from sgdviz.settings.base import joint_link
from sgdviz.simulation.experiment import Experiment
from sgdviz.topics.search import tables as search_tables
from sgdviz.topics.search.drawn_walk import PHASE_COLOURS, DrawnWalk

_DOING = ("Descending", "Ascending", "Tunneling", "Nudging", "Starting")
_BEST = COLOURS[2]
_MOST_MARKS = 300
_DESCENT = r"<w> \leftarrow <w> - \varepsilon\,\nabla C"
_RULES = {
    "descent-ascent": {
        "Descend": _DESCENT,
        "Nudge": r"<w> \leftarrow <w> + \Delta",
        "Ascend": r"<w> \leftarrow <w> + \varepsilon\,\nabla C",
    },
    "tunneling": {
        "Tunnel down": r"T = (C - C_{\text{best}}) \,/ \prod_{\text{poles } p} "
        rf"\|<w> - p\|^{{{2 * POLE_STRENGTH:g}}} \text{{ until }} T \le 0"
    },
    "multistart": {"From each start": _DESCENT},
}


def walk_latex(experiment: Experiment, search: Search) -> list[str]:
    pieces = cost_latex(experiment)
    for label, rule in _RULES[search.method].items():
        pieces += labelled(label, [rule.replace("<w>", position_latex(experiment))])
    return pieces


def _walk_layers(found: Found, drawn: DrawnWalk, terrain: Terrain) -> list[Layer]:
    walk = found.walk
    x, y = drawn.positions[0], drawn.heights if walk.on_line else drawn.positions[1]
    tunnels, busy = found.search.method == "tunneling", drawn.moves > 600 and not found.crosses
    if tunnels and walk.on_line:
        # A tunnel is drawn through the hill, level with the minimum that it leaves.
        level = drawn.best_by(drawn.at)
        y = np.where((drawn.phases == Phase.DESCENT) | np.isnan(level), y, level)
    layers: list[Layer] = []
    if walk.cycle:
        lap = slice(int(np.searchsorted(drawn.at, walk.cycle_since, side="right")) - 1, None)
        layers.append(drawn.line(x, y, lap, colours=[ALARM], group=None, width=11, opacity=0.25))
    width = 3.5 if walk.on_line and not tunnels else 1.3 if busy else 2.2
    layers.append(drawn.line(x, y, width=width, opacity=0.75 if busy else 1))
    if stops := walk.stops[:_MOST_MARKS]:
        since = np.array([spent for spent, _ in stops])
        places = terrain.at(walk.positions([point for _, point in stops]))
        if tunnels and walk.on_line:
            places["y"] = drawn.best_by(since)
        layers.append(
            Marks(
                **places,
                since=since,
                symbols=["x" if tunnels else "triangle-up"] * len(stops),
                colours=[PHASE_COLOURS[Phase.TUNNEL if tunnels else Phase.ASCENT]],
                size=3.5 if len(stops) < 100 else 2.5,
            )
        )
    layers.append(Marks(x=x[:1], y=y[:1], symbols=["circle-open"], size=6))
    walker: dict[str, Any] = {"x": x[:, None], "y": y[:, None], "group": drawn.phases[:, None]}
    layers.append(
        Dots(**walker, at=drawn.at, colours=PHASE_COLOURS, size=5, outline=True, glide=False)
    )
    return layers


def _minima_marks(drawn: DrawnWalk, x: Floats, y: Floats) -> list[Layer]:
    """Numbers in the order found, and a star that moves to each new best."""
    if not drawn.records:
        return []
    shown = list(dict.fromkeys([*drawn.records[::-1], *range(min(len(x), _MOST_MARKS))]))
    labels = [str(k + 1) for k in shown]
    best = {"x": np.append(np.nan, x[drawn.records]), "y": np.append(np.nan, y[drawn.records])}
    since = drawn.since[shown]
    return [
        Marks(x=x[shown], y=y[shown], labels=labels, since=since, size=3.5, below=True),
        Marks(
            x=best["x"][:, None],
            y=best["y"][:, None],
            at=np.append(0, drawn.since[drawn.records]),
            symbols=["star"],
            colours=[_BEST],
            size=3.8,
        ),
    ]


def _landscape_panel(found: Found, drawn: DrawnWalk, terrain: Terrain, missed: Floats) -> Panel:
    layers = _walk_layers(found, drawn, terrain)
    layers += _minima_marks(drawn, **terrain.at(drawn.minima))
    legend = [
        LegendEntry(phase.name.lower(), PHASE_COLOURS[phase])
        for phase in (Phase.DESCENT, Phase.ASCENT, Phase.TUNNEL)
        if phase in drawn.phases
    ]
    if found.walk.stops and found.search.method == "tunneling":
        legend.append(LegendEntry("stall (a pole)", PHASE_COLOURS[Phase.TUNNEL], "✕"))
    if found.walk.cycle:
        legend.append(LegendEntry("cycle", ALARM, "■"))
    if drawn.records:
        legend.append(LegendEntry("best so far", _BEST, "★"))
    if count := min(missed.shape[1], _MOST_MARKS):
        marks = terrain.at(missed[:, :count])
        marks["since"] = np.full(count, found.evaluations)
        layers.insert(0, Marks(**marks, symbols=["diamond"] * count, colours=[MUTED], size=3))
        legend.append(LegendEntry("missed", MUTED, "◆"))
    summary = f"{terrain.summary} {found.headline}"
    click = "Click to move the start; drag to zoom" if found.uses_start else ""
    return terrain.panel(layers, legend, title="The walk", summary=summary, click=click)


def _cost_panel(found: Found, drawn: DrawnWalk, terrain: Terrain) -> Panel:
    if isinstance(terrain, CurveTerrain):
        span = terrain.span
    else:
        # A climb into a steep corner must not flatten the differences between minima.
        ceiling = found.walk.lowest + (3 * terrain.landscape.relief or np.inf)
        low, high = axes.padded_span(np.append(np.minimum(drawn.heights, ceiling), drawn.depths))
        span = (low - 0.06 * (high - low), high)
    room = span[1] - span[0]
    heights = np.clip(drawn.heights, span[0] - 10 * room, span[1] + 10 * room)
    width, opacity = (1.0, 0.5) if drawn.moves > 500 else (1.6, 1.0)
    layers: list[Layer] = [
        drawn.line(drawn.at.astype(float), heights, width=width, opacity=opacity)
    ]
    if drawn.records:
        at = drawn.clock[drawn.clock >= drawn.since[0]]
        x, y = np.repeat(at, 2)[1:], np.repeat(drawn.best_by(at), 2)[:-1, None]  # A staircase.
        layers.append(Paths(x=x.astype(float), y=y, at=x, colours=[_BEST], width=2.6))
        layers += _minima_marks(drawn, drawn.since.astype(float), drawn.depths)[:1]
    return Panel(
        name="cost",
        title="Cost along the walk",
        summary=f"The cost against the evaluations spent. {found.headline}",
        layout=axes.layout(
            axes.axis("evaluations", (0, 1.03 * found.evaluations)), axes.axis("cost", span)
        ),
        layers=layers,
        legend=[LegendEntry("best minimum so far", _BEST)] if drawn.records else [],
    )


def _captions(found: Found, drawn: DrawnWalk, clock: Ints) -> list[str]:
    phases = drawn.phases[np.searchsorted(drawn.at, clock, side="right") - 1]
    counts = np.searchsorted(drawn.since, clock, side="right")
    bests = np.searchsorted(drawn.records, counts) - 1
    tails = [
        f"; the best is number {k + 1}, at {found.depth(found.walk.minima[k])}"
        for k in drawn.records
    ]
    doing = [f"{_DOING[phase]}. So far" for phase in phases[:-1]] + ["The end. In all"]
    return [
        f"{verb}, {minima_count(count)}{tails[best] if count else ''}."
        for verb, count, best in zip(doing, counts, bests, strict=True)
    ]


def searching(experiment: Experiment, search: Search) -> Job[Report]:
    landscape = yield from experiment.surveying(mapped=True, critical=True)
    found = yield from finding(experiment, search)
    yield 1.0
    terrain, drawn = terrain_of(landscape), DrawnWalk(found)
    numbers = search_tables.numbers_given(found, landscape)
    yield 1.0
    clock = drawn.clock[np.unique(np.linspace(0, len(drawn.clock) - 1, 1500).astype(int))]
    scene = Scene(
        columns=[
            [_landscape_panel(found, drawn, terrain, landscape.minima[:, numbers == 0])],
            [_cost_panel(found, drawn, terrain)],
        ],
        widths=(1.6, 1) if found.walk.on_line else (1.3, 1),
        clock=clock,
        unit="evaluation",
        captions=_captions(found, drawn, clock),
        seconds=float(np.clip(drawn.moves / 40, 5, 20)),
        shows=joint_link(experiment, search),
    )
    yield 1.0
    facts = search_tables.facts(found, landscape, numbers)
    return Report(
        scene=scene,
        sentence=found.headline,
        reason=f"{found.caveats} {search_tables.judgement(facts)}".strip(),
        equations=walk_latex(experiment, search),
        tables={
            "Minima in the order found": search_tables.found_table(found, landscape, numbers),
            "Critical points": search_tables.critical_table(landscape, numbers),
        },
        facts=facts,
    )
