"""The Networks page's view of four ways to train."""

import dataclasses

import numpy as np

from sgdviz.common.arrays import Flags, Floats
from sgdviz.common.causes import cause_among
from sgdviz.common.intervals import difference
from sgdviz.common.jobs import Job
from sgdviz.common.wording import count_of, number, percent
from sgdviz.drawing.histogram import interval_text
from sgdviz.drawing.palette import COLOURS
from sgdviz.drawing.scene import Scene, Table
from sgdviz.learning.replay import Watched
from sgdviz.learning.settings import Training
from sgdviz.learning.studies import median
from sgdviz.learning.train import Trained
from sgdviz.topics.learning import charts
from sgdviz.topics.learning.comparisons import Courses, work_clock
from sgdviz.topics.learning.options import METHODS, NetworkOptions
from sgdviz.topics.learning.training_report import (
    Columns,
    TrainingReport,
    endings_of,
    measured,
    weights_of,
    weights_table,
)
from sgdviz.topics.networks.surface import surface


def _counted(trained: Trained, best_of: int) -> Columns:
    """The endings of the best of every so many runs."""
    costs = np.nan_to_num(trained.costs, nan=np.inf).reshape(-1, best_of)
    kept = best_of * np.arange(len(costs)) + costs.argmin(axis=1)
    return {heading: column[kept] for heading, column in endings_of(trained).items()}


def _guessing_cost(trained: Trained) -> float:
    """Of the best output that ignores the inputs: the mean of the targets."""
    return float(trained.model.targets(trained.examples.labels).var(axis=1).sum() / 2)


def _automatic_goal(lowest: float, guessing: float) -> float:
    """Near the best run, but a run that has learned nothing is never a success."""
    near_best = np.fmax(0.01, float(f"{1.25 * lowest:.3g}"))
    return float(min(near_best, float(f"{0.95 * guessing:.3g}") or near_best))


def _against(first: Flags, second: Flags) -> str:
    gap, margin = difference(second, first)
    if abs(gap) <= margin:
        return "cannot be told from"
    return "beats" if gap > 0 else "loses to"


def _verdict(courses: Courses, hits: dict[str, Flags], labels: dict[str, str]) -> str:
    training = courses["langevin"].trained.training
    if training.beta or training.output_beta:
        first, second = (_against(hits["langevin"], hits[name]) for name in ("batch", "restarts"))
        joint = "and" if first == second else f"and {second}"
        rivals = f"{first} {labels['batch']} {joint} {labels['restarts']}"
        verdict = f"Allowing for sampling error, Langevin {rivals}."
    else:
        verdict = "Langevin's rule adds no noise here; raise the noise size β."
    share = courses["incremental"].work / courses["batch"].work
    if share < 1:
        verdict += f" Incremental had {percent(share)} of the others' work."
    return verdict


def _mend(training: Training) -> str:
    if training.model == "mlp" and not training.spread:
        return "Units that all start at 0 stay alike; raise the spread of the first weights."
    return "Try another learning rate, more steps or more units."


def _row(label: str, costs: Floats, hits: Flags, work: int) -> list[str]:
    sureness = interval_text(int(hits.sum()), len(hits))
    return [label, percent(hits.mean()), sureness, measured(median(costs)), f"{work:,}"]


def methods(courses: Courses, watched: Watched, options: NetworkOptions) -> Job[TrainingReport]:
    training = courses["langevin"].trained.training
    labels = METHODS | ({} if training.sampling == "total" else {"batch": "Mini-batch"})
    best_of = dict.fromkeys(courses, 1) | {"restarts": options.restarts}
    endings = {name: _counted(course.trained, best_of[name]) for name, course in courses.items()}
    costs = {name: columns["cost"] for name, columns in endings.items()}
    lowest = float(np.fmin.reduce(np.concatenate(list(costs.values()))))
    goal = options.goal or _automatic_goal(lowest, _guessing_cost(watched.trained))
    hits = {name: costs[name] < goal for name in courses}
    fates = {
        labels[name]: dataclasses.replace(
            course.trained.fates, runs=training.runs, diverged=int(np.isnan(costs[name]).sum())
        )
        for name, course in courses.items()
    }

    shown = labels[options.method]
    title = f"{shown}, run {watched.run}"
    # Methods differ in the examples of a step, so their clock counts example gradients.
    picture = yield from surface(watched, title, courses[options.method].gradients)
    # Each restart is a shorter run of the batch, so it needs no curve of its own.
    series = [
        charts.Series(labels[name], colour, course.gradients, course.costs)
        for (name, course), colour in zip(courses.items(), COLOURS[:3], strict=False)
    ]
    bars = charts.success_bars(
        f"Runs that end below a cost of {number(goal)}",
        {labels[name]: hits[name] for name in hits},
        list(hits),
    )
    curves = charts.curves("Cost", "cost", series, charts.WORK)
    clock = work_clock(courses)
    header = ["Method", "Success", "95% interval", "Median cost", "Example gradients in a run"]
    rows = [
        _row(labels[name], costs[name], hits[name], course.work * best_of[name])
        for name, course in courses.items()
    ]
    shares = ", ".join(f"{labels[name]} {percent(hits[name].mean())}" for name in hits)
    if lowest < goal:
        reason = _verdict(courses, hits, labels)
    else:
        reason = f"No run ends below {number(goal)}, and the lowest cost is {measured(lowest)}. "
        reason += _mend(training)
    return TrainingReport(
        scene=Scene(columns=[[picture], [bars, curves]], clock=clock, unit="example gradient"),
        sentence=f"Of {count_of(training.runs, 'run')} with each method, these succeed: {shares}.",
        reason=reason,
        tables={
            "Methods": Table(header, rows, COLOURS[:4]),
            "Weights": weights_table(watched, title),
        },
        facts={f"success_{name}": float(hits[name].mean()) for name in hits} | {"goal": goal},
        trainings={labels[name]: course.trained.training for name, course in courses.items()},
        endings={labels[name]: {**endings[name], "success": hits[name]} for name in courses},
        shown=shown,
        run=watched.run,
        weights=weights_of(watched),
    ).led_by(cause_among(fates))
