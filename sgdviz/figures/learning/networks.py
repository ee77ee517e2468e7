"""The Networks page's job."""

import dataclasses

import numpy as np

from sgdviz.analysis.intervals import difference, wilson
from sgdviz.arrays import Flags
from sgdviz.engine.recording import spaced_steps
from sgdviz.figures.learning import charts, words
from sgdviz.figures.learning.data_space import DataSpace, upcoming
from sgdviz.figures.learning.options import CURES, METHODS, NetworkOptions
from sgdviz.figures.palette import COLOURS
from sgdviz.figures.report import Report
from sgdviz.figures.scene import Panel, Scene, Table
from sgdviz.jobs import Job
from sgdviz.learning import studies
from sgdviz.learning.examples import Examples
from sgdviz.learning.sources import examples_of
from sgdviz.learning.train import Trained
from sgdviz.learning.training import Training
from sgdviz.settings import joint_link
from sgdviz.wording import count_of, number, percent

Courses = dict[str, studies.Course]


def variants_of(
    training: Training, options: NetworkOptions, examples: Examples
) -> studies.Variants:
    """The trainings behind the chosen view."""
    if options.view == "saturation":
        return studies.saturation_variants(training, examples)
    return studies.method_variants(training, examples, options.slower, options.restarts)


def _surface(trained: Trained, label: str, options: NetworkOptions) -> Job[tuple[Panel, Table]]:
    run = options.shown_run(trained)
    current = yield from upcoming(trained, run)
    panel = yield from DataSpace(trained, run, current).drawing()
    title = f"{label}, run {run}: {panel.title.lower()}"
    # Methods differ in the examples of a step, so their clock counts example gradients.
    pace = trained.training.examples_per_step(trained.examples) if options.view == "methods" else 1
    layers = [dataclasses.replace(layer, at=trained.steps * pace) for layer in panel.layers]
    return dataclasses.replace(panel, title=title, layers=layers), words.weights_table(trained, run)


def _against(first: Flags, second: Flags) -> str:
    gap, margin = difference(second, first)
    return "cannot be told from" if abs(gap) <= margin else "beats" if gap > 0 else "loses to"


def _methods(courses: Courses, options: NetworkOptions) -> Job[Report]:
    training = courses["langevin"].trained.training
    labels = METHODS | ({} if training.sampling == "total" else {"batch": "Mini-batch"})
    ends = {name: course.trained.costs for name, course in courses.items()}
    ends["restarts"] = np.fmin.reduce(ends["restarts"].reshape(training.runs, -1), axis=1)
    lowest = float(np.fmin.reduce(np.concatenate(list(ends.values()))))
    goal = options.goal or float(np.fmax(0.01, float(f"{1.25 * lowest:.3g}")))
    hits = {name: costs < goal for name, costs in ends.items()}
    shown = courses[options.method].trained
    surface, weights = yield from _surface(shown, labels[options.method], options)
    # Each restart is a shorter run of the batch, so it needs no curve of its own.
    series = [
        charts.Series(labels[name], colour, course.gradients, course.costs)
        for (name, course), colour in zip(courses.items(), COLOURS[:3], strict=False)
    ]
    title = f"Runs that end below a cost of {number(goal)}"
    bars = charts.success_bars(title, {labels[name]: hits[name] for name in hits}, list(hits))
    rows = []
    for name, course in courses.items():
        low, high = wilson(hits[name].sum(), training.runs)
        work = course.gradients[-1] * (options.restarts if name == "restarts" else 1)
        interval = f"{percent(float(low))} to {percent(float(high))}"
        median = number(studies.quantiles(ends[name])[1])
        rows.append([labels[name], percent(hits[name].mean()), interval, median, f"{work:,}"])
    header = ["Method", "Success", "95% interval", "Median cost", "Example gradients a run"]
    verdicts = (f"{_against(hits['langevin'], hits[n])} {labels[n]}" for n in ("batch", "restarts"))
    reason = f"Allowing for sampling error, Langevin {', and '.join(verdicts)}."
    if not (training.beta or training.output_beta):
        reason = "With β = 0 Langevin's rule adds no noise; raise it."
    share = courses["incremental"].gradients[-1] / courses["batch"].gradients[-1]
    reason += f" Incremental had {percent(share)} of the others' work." * bool(share < 1)
    if lost := [labels[name] for name, costs in ends.items() if np.isnan(costs).any()]:
        reason = f"Some runs diverged ({', '.join(lost)}); lower the rate."
    listed = ", ".join(f"{row[0]} {row[1]}" for row in rows)
    return Report(
        scene=Scene(
            columns=[[surface], [bars, charts.curves("Cost", "cost", series, charts.WORK)]],
            clock=spaced_steps(int(courses["batch"].gradients[-1]), 150),
            unit="example gradient",
        ),
        sentence=f"Success in {count_of(training.runs, 'run')}: {listed}.",
        reason=reason,
        tables={"Methods": Table(header, rows, COLOURS[:4]), "Weights": weights},
        facts={f"success_{name}": float(each.mean()) for name, each in hits.items()}
        | {"goal": goal},
    )


def _saturation(courses: Courses, options: NetworkOptions) -> Job[Report]:
    shown = courses[options.cure].trained
    surface, weights = yield from _surface(shown, CURES[options.cure], options)
    earlier = int(np.searchsorted(shown.steps, shown.steps[-1] // 2))
    series, rows = [], []
    facts: dict[str, float] = {}
    for (name, course), colour in zip(courses.items(), COLOURS, strict=False):
        sizes = np.linalg.norm(course.trained.frames, axis=1)
        series.append(charts.Series(CURES[name], colour, shown.steps, sizes))
        size = float(studies.quantiles(sizes[-1])[1])
        growth = float(studies.quantiles(sizes[-1] / sizes[earlier] - 1)[1])
        facts |= {f"size_{name}": size, f"growth_{name}": growth}
        used = f" ({getattr(course.trained.training, name):g})" if name != "none" else ""
        grown = f"{growth:z.1%}" if np.isfinite(growth) else "diverged"
        rows.append([CURES[name] + used, number(size), grown, number(course.medians[-1])])
    header = ["Cure", "Median ‖w‖", "Growth in the second half", "Median cost"]
    listed = ", ".join(
        f"{label.lower()} {row[2]}" for label, row in zip(CURES.values(), rows, strict=True)
    )
    return Report(
        scene=Scene(
            columns=[[surface], [charts.curves("Size of the weights", "‖w‖", series)]],
            clock=shown.steps,
        ),
        sentence=f"Growth of the weights in the second half: {listed}.",
        reason="A sigmoid never reaches ±1, so with such targets larger weights always fit better.",
        tables={"Cures": Table(header, rows, COLOURS[:4]), "Weights": weights},
        facts=facts,
    )


def work_of(training: Training, options: NetworkOptions, examples: Examples | None = None) -> float:
    examples = examples or examples_of(training)
    return sum(each.work_on(examples) for each in variants_of(training, options, examples).values())


def networks(
    training: Training, options: NetworkOptions, examples: Examples | None = None
) -> Job[Report]:
    """`examples` are those of a user's table."""
    examples = examples or examples_of(training)
    courses = yield from studies.courses(variants_of(training, options, examples), examples)
    is_saturation = options.view == "saturation"
    report = yield from (_saturation if is_saturation else _methods)(courses, options)
    shown = courses[options.cure if is_saturation else options.method].trained.training
    return dataclasses.replace(
        report,
        scene=dataclasses.replace(report.scene, shows=joint_link(training, options)),
        equations=words.equations(shown, examples),
    )
