"""Variants side by side: one run of each on the same noise, their outcomes and their costs."""

import dataclasses
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from sgdviz.common.causes import cause_among
from sgdviz.common.intervals import wilson
from sgdviz.common.jobs import Job, portion
from sgdviz.common.wording import joined, listed
from sgdviz.drawing import axes, overlays, timelines
from sgdviz.drawing.excess import Runner, excess_panel
from sgdviz.drawing.histogram import category_axis, category_places
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.layers import Bars, Dots, Layer, Paths
from sgdviz.drawing.palette import COLOURS, INK
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import LegendEntry, Panel, Scene
from sgdviz.drawing.terrain import terrain_of
from sgdviz.engine.rule import MAX_RUNS
from sgdviz.interface.exports import Files, printing_report, script, script_file, source
from sgdviz.settings.base import joint_link, setting
from sgdviz.settings.knobs import Number
from sgdviz.simulation import explain
from sgdviz.simulation.comparison import Comparison
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.history import PARTICLES, History, Trails, keeping_history, trailing
from sgdviz.simulation.results import Result
from sgdviz.simulation.speed import Speed, SpeedOptions, timing
from sgdviz.topics.compare import race
from sgdviz.topics.compare.differences import Tally, comparison_facts, difference_table, judgement
from sgdviz.topics.run_files import run_files


class CompareOptions(SpeedOptions):
    prefix: ClassVar[str] = "page."

    run: int = setting(
        Number("Run shown", 0, 0, MAX_RUNS - 1, whole=True, help="Its number, from 0.")
    )


@dataclasses.dataclass(frozen=True)
class _Entrant:
    label: str
    colour: str
    history: History
    trail: Trails

    @property
    def legend(self) -> LegendEntry:
        return LegendEntry(self.label, self.colour)


def _key(entrants: Sequence[_Entrant]) -> ColourKey:
    counts = np.sum([entrant.history.result.counts for entrant in entrants], axis=0)
    return ColourKey(entrants[0].history.result.landscape, counts)


def _landscape_panel(entrants: Sequence[_Entrant], number: int) -> Panel:
    key = _key(entrants)
    terrain = terrain_of(key.landscape)
    clouds: list[Layer] = []
    runs: list[Layer] = []
    heads: list[Layer] = []
    for entrant in entrants:
        history, trail, colours = entrant.history, entrant.trail, [entrant.colour]
        cloud = terrain.dots_at(history.particles[..., : PARTICLES // len(entrants)])
        clouds.append(Dots(**cloud, at=history.steps, colours=colours, size=1.8, opacity=0.45))
        place: dict[str, Any] = {"at": trail.steps, "colours": colours}
        place |= terrain.at(trail.positions)
        on_line = key.landscape.dimensions == 1
        runs.append(Paths(**place, width=1 if on_line else 2.2, opacity=0.35 if on_line else 1))
        runs += overlays.start_mark(terrain, history.experiment)
        heads.append(Dots(**place, size=5, outline=True))
    # Colour tells the variants apart here, so the minima go by their letters alone.
    minima = [
        dataclasses.replace(marks, colours=[INK], group=None, opacity=0.8)
        for marks in overlays.minima_marks(terrain, key)
    ]
    legend = [entrant.legend for entrant in entrants]
    name = terrain.name + str(number or "")
    return terrain.panel(
        [*clouds, *runs, *minima, *heads], legend, name=name, click="Click to move the start"
    )


def _position_panel(entrants: Sequence[_Entrant], run: int) -> Panel:
    steps = max(entrant.history.experiment.steps for entrant in entrants)
    lines = [
        Paths(
            x=axes.StepAxis(steps).place(entrant.trail.steps),
            y=entrant.trail.positions[:, 0],
            at=entrant.trail.steps,
            colours=[entrant.colour],
            width=1.7,
        )
        for entrant in entrants
    ]
    return timelines.position_panel(_key(entrants), steps, lines, f"Position of run {run}")


def _outcomes_panel(entrants: Sequence[_Entrant], tally: Tally) -> Panel:
    width = 0.8 / len(entrants)
    places = category_places(tally.names) - 0.4 + width / 2
    bars = []
    for index, (entrant, counts) in enumerate(zip(entrants, tally.counts, strict=True)):
        history = entrant.history
        runs = history.experiment.runs
        low, high = wilson(counts, runs) if tally.are_random[index] else (None, None)
        bars.append(
            Bars(
                x=places + index * width,
                width=np.full(len(places), 0.92 * width),
                share=counts / runs,
                low=low,
                high=high,
                at=history.steps,
                colours=[entrant.colour],
            )
        )
    tallest = max(float(layer.share[-1].max()) for layer in bars)
    return Panel(
        name="histogram",
        title="Where the runs are",
        summary="The share of each variant's runs at each outcome; the table has the numbers.",
        layout=axes.layout(category_axis(tally.names), axes.share_axis(tallest)),
        layers=bars,
        legend=[LegendEntry("95% interval", INK, "│")] if any(tally.are_random) else [],
        weight=1.2,
    )


def _timing(results: Sequence[Result], tolerance: float) -> Job[list[Speed]]:
    """Nothing where the question is which minimum, and the method is the same."""
    is_race = (
        len({result.experiment.optimizer for result in results}) > 1
        or all(len(result.landscape.depths) == 1 for result in results)
        or all(result.success == 1 for result in results)
    )
    speeds = []
    if is_race and all(result.landscape.is_global.any() for result in results):
        for result in results:
            speeds.append((yield from portion(timing(result.experiment, tolerance), 1, 1)))
    return speeds


def comparing(comparison: Comparison, options: CompareOptions) -> Job[Report]:
    labels, count = comparison.labels, len(comparison.variants)
    run = min(options.run, *(variant.runs - 1 for variant in comparison.variants))
    entrants = []
    for index, variant in enumerate(comparison.variants):
        done = (index + 1) / count
        history = yield from portion(keeping_history(variant), index / count, done)
        if run in history.trails.runs:
            positions = history.trails.positions[..., [run]]
            trail = Trails(np.array([run]), history.trails.steps, positions)
        else:
            trail = yield from portion(trailing(variant, (run,)), done, done)
        entrants.append(_Entrant(labels[index], COLOURS[index], history, trail))
    histories = [entrant.history for entrant in entrants]
    # A parameter or a formula may differ, and a run must never be drawn on another's landscape.
    grounds: dict[object, list[_Entrant]] = {}
    for entrant in entrants:
        experiment = entrant.history.experiment
        grounds.setdefault((experiment.function, experiment.view), []).append(entrant)
    left = [_landscape_panel(group, number) for number, group in enumerate(grounds.values())]
    if len(grounds) == 1 and comparison.variants[0].dimensions == 1:
        left = [dataclasses.replace(left[0], weight=1.4), _position_panel(entrants, run)]
    tally = Tally(histories, _key(entrants) if len(grounds) == 1 else None)
    results = [history.result for history in histories]
    speeds = yield from _timing(results, options.tolerance)
    sentence, reason = judgement(labels, results)
    tables = {"Differences": difference_table(labels, results), "Outcomes": tally.table(labels)}
    right = [_outcomes_panel(entrants, tally), timelines.cost_panel(histories, COLOURS)]
    if speeds:
        runners = list(map(Runner, comparison.variants, speeds, COLOURS))
        right[1] = excess_panel(runners, options.against)
        tables = {"Scoreboard": race.scoreboard(labels, results, speeds, options.against)} | tables
    if speeds and all(result.success == 1 for result in results):
        sentence = race.winner(labels, speeds, options.against)
        reason = "In every variant, all runs are in a global minimum's basin."
        del tables["Differences"]
        if np.count_nonzero(sum(counts[-1] for counts in tally.counts)) == 1:
            del right[0], tables["Outcomes"]
    columns = [left, right] if len(left) <= 2 else [left[::2], left[1::2], right]
    report = Report(
        scene=Scene(
            columns=columns,
            key=[entrant.legend for entrant in entrants],
            widths=[1.15] * (len(columns) - 1) + [1],
            clock=max((history.steps for history in histories), key=lambda steps: steps[-1]),
            shows=joint_link(comparison, options),
        ),
        sentence=sentence,
        reason=reason,
        tables=tables,
        facts=comparison_facts(results, speeds),
    ).led_by(cause_among(dict(zip(labels, map(explain.fates, results), strict=True))))
    if unnamed := comparison.unnamed_differences:
        also = f"The variants also differ in {listed(unnamed)}."
        return dataclasses.replace(report, reason=joined(report.reason, also))
    return report


def _script(experiments: dict[str, Experiment], options: CompareOptions) -> str:
    return script(
        f"experiments = {source(experiments)}",
        "for name, experiment in experiments.items():\n"
        '    print(name, sgdviz.simulate(experiment).outcomes.to_string(), sep="\\n")',
        printing_report("compare", "list(experiments.values())", options),
    )


def files(comparison: Comparison, options: CompareOptions) -> Files:
    named = dict(zip(comparison.labels, comparison.variants, strict=True))
    return run_files(named) | {"Python script": script_file(_script, named, options)}
