"""The Learning page's views of several trainings at once."""

import dataclasses
import math

import numpy as np

from sgdviz.engine.recording import spaced_steps
from sgdviz.figures import axes
from sgdviz.figures.learning import charts, words
from sgdviz.figures.learning.data_space import DataSpace, upcoming
from sgdviz.figures.learning.options import LearningOptions
from sgdviz.figures.learning.weight_space import WeightSpace
from sgdviz.figures.palette import COLOURS, INK
from sgdviz.figures.report import Report
from sgdviz.figures.scene import LegendEntry, Panel, Scene, Table
from sgdviz.jobs import Job, portion
from sgdviz.learning import studies
from sgdviz.learning.examples import Examples
from sgdviz.learning.sources import unseen_examples
from sgdviz.learning.studies import ACCURACIES, Course, Variants
from sgdviz.wording import number

_REASONS = {
    "batches": "Batches get the best of several rates.",
    "order": "An epoch meets every example once, so its noise largely cancels.",
    "gain": "A scalar gain gives every weight the same rate, whatever the slopes.",
}


def _work_panel(courses: dict[str, Course], colours: list[str]) -> Panel:
    series = [
        charts.Series(name, colour, course.gradients, course.costs)
        for (name, course), colour in zip(courses.items(), colours, strict=False)
    ]
    quantity = "cost above the least" if next(iter(courses.values())).is_excess else "cost"
    return charts.curves("Cost for the work done", quantity, series, charts.WORK)


def _work_scene(columns: list[list[Panel]], courses: dict[str, Course]) -> Scene:
    clock = spaced_steps(max(int(course.gradients[-1]) for course in courses.values()), 150)
    return Scene(columns=columns, clock=clock, unit="example gradient", seconds=10)


def race(variants: Variants, examples: Examples, options: LearningOptions) -> Job[Report]:
    if options.view == "batches":
        (_, single), *others = variants.items()
        ladders = (np.minimum(single.rate * 2.0 ** np.arange(5), 1e6), 2.0 ** np.arange(-10, 4))
        for (name, variant), rates in zip(others, ladders, strict=True):
            variants = variants | {
                name: (yield from studies.at_best_rate(variant, examples, rates))
            }
    courses = yield from studies.courses(variants, examples, excess=True)
    first, colours = next(iter(courses.values())), list(COLOURS[: len(courses)])
    columns = [[_work_panel(courses, colours)]]
    if len(first.trained.model.names) > 1:
        run = options.shown_run(first.trained)
        trainings = [course.trained for course in courses.values()]
        space = WeightSpace(trainings, run, (options.across, options.up))
        layers = [
            layer
            for course, colour in zip(courses.values(), colours, strict=True)
            for layer in space.trail(course.trained.frames[..., run], course.gradients, colour)
        ]
        columns.insert(0, [(yield from space.drawing(layers, []))])
    ends = {name: float(course.medians[-1]) for name, course in courses.items()}
    quantity = "cost above the least" if first.is_excess else "cost"
    listed = ", ".join(
        f"{name} {number(end) if end < math.inf else 'diverged'}" for name, end in ends.items()
    )
    rows = [
        [
            name,
            f"{v.steps:,}",
            f"{courses[name].gradients[-1]:,}",
            number(v.rate) if v.applies("rate") else "1/n",
            number(ends[name]),
        ]
        for name, v in variants.items()
    ]
    header = ["Method", "Steps", "Example gradients", "First rate", f"Median {quantity}"]
    reason = _REASONS[options.view]
    if options.view == "batches":
        total = courses["total gradient"]
        early = first.medians[first.gradients <= total.gradients[1]][-1]
        reason = (
            f"After one pass it was {number(early)} for single examples and "
            f"{number(total.medians[1])} for the total gradient. {reason}"
        )
    return Report(
        scene=_work_scene(columns, courses),
        sentence=f"The median {quantity} at the end: {listed}.",
        reason=reason,
        tables={"Methods": Table(header, rows, colours)},
        facts={f"cost_{n}": end for n, end in enumerate(ends.values(), 1)},
    )


def _count(gradients: float) -> str:
    return f"{gradients:,.0f}" if gradients < math.inf else "more than it was given"


def _needs_panel(copies: list[int], needs: dict[str, list[float]]) -> Panel:
    data = []
    for (stochastic, *totals), dash in zip(needs.values(), ("solid", "dash"), strict=True):
        for values, colour in (([stochastic] * len(copies), COLOURS[0]), (totals, COLOURS[5])):
            known = np.where(np.isfinite(values), values, np.nan)
            data.append(axes.line(copies, known, colour, 2.5, dash=dash, mode="lines+markers"))
    across = axes.axis("copies K", (0.7, 1.4 * max(copies[-1], 2)), log=True)
    across |= {"tickvals": copies, "tickmode": "array"}
    up = axes.axis(charts.WORK, axes.padded_span(list(needs.values()), log=True), log=True)
    return Panel(
        name="needs",
        title="Work needed",
        summary="Only the total gradient's work grows with the copies.",
        layout=axes.layout(across, up),
        data=data,
        legend=[
            LegendEntry("stochastic", COLOURS[0], "●"),
            LegendEntry("total", COLOURS[5], "●"),
            LegendEntry("to 1%", INK),
            LegendEntry("to 0.001%", INK, "┅"),
        ],
    )


def redundancy(variants: Variants, examples: Examples) -> Job[Report]:
    courses = yield from studies.courses(variants, examples, excess=True)
    copies = [variant.copies for variant in variants.values()][1:]
    needs = {
        name: [studies.gradients_needed(course, accuracy) for course in courses.values()]
        for name, accuracy in ACCURACIES.items()
    }
    colours = [COLOURS[0], *(COLOURS[3], COLOURS[1], COLOURS[5])[-len(copies) :]]
    rough, fine = needs.values()
    work = _work_panel(courses, colours)
    # The total gradient goes on far below the accuracies of interest.
    first = next(iter(courses.values())).medians[0] or 1
    up = axes.axis("cost above the least", (first * ACCURACIES["fine"] / 5, 3 * first), log=True)
    marks = [
        axes.line(work.layout["xaxis"]["range"], [first * part] * 2, INK, 1, dash=dash)
        for part, dash in zip(ACCURACIES.values(), ("solid", "dash"), strict=True)
    ]
    work = dataclasses.replace(work, layout={**work.layout, "yaxis": up}, data=marks)
    rows = [[name, _count(a), _count(b)] for name, a, b in zip(courses, rough, fine, strict=True)]
    facts: dict[str, float] = {}
    for name, (stochastic, once, *more) in needs.items():
        facts |= {f"stochastic_{name}": stochastic, f"once_{name}": once}
        facts[f"total_{name}"] = [once, *more][-1]
    return Report(
        scene=dataclasses.replace(
            _work_scene([[work], [_needs_panel(copies, needs)]], courses), widths=(1.4, 1)
        ),
        sentence=f"With K = {copies[-1]:,}, cutting the excess cost to 1% takes {_count(rough[0])} "
        f"example gradients one at a time, and {_count(rough[-1])} by the total gradient.",
        reason=f"Cutting it to 0.001% takes {_count(fine[0])} against {_count(fine[-1])}"
        + f", or against {_count(fine[1])} with no copies" * (len(copies) > 1)
        + ".",
        tables={"Example gradients needed": Table(["Method", "To 1%", "To 0.001%"], rows, colours)},
        facts=facts,
    )


def overfitting(variants: Variants, examples: Examples) -> Job[Report]:
    finite, fresh = variants.values()
    unseen = unseen_examples(finite)
    courses = {
        "finite set: training cost": (
            yield from portion(studies.coursing(finite, examples), 0, 0.3)
        ),
        "finite set: expected cost": (
            yield from portion(studies.coursing(finite, examples, unseen), 0.3, 0.5)
        ),
        "fresh examples: expected cost": (
            yield from portion(studies.coursing(fresh, examples, unseen), 0.5, 1)
        ),
    }
    seen, expected, _ = courses.values()
    trained, colours = seen.trained, [COLOURS[0], COLOURS[5], COLOURS[2]]
    series = [
        charts.Series(name, colour, trained.steps, course.costs)
        for (name, course), colour in zip(courses.items(), colours, strict=True)
    ]
    data = yield from DataSpace(trained, 0, None).drawing()
    ends = [float(course.medians[-1]) for course in courses.values()]
    lowest = int(expected.medians.argmin())
    reason = f"Fresh examples reach {number(ends[2])}."
    if ends[1] > 1.05 * expected.medians[lowest]:
        reason += (
            f" The finite set's expected cost was lowest, {number(expected.medians[lowest])}, at "
            f"step {trained.steps[lowest]:,}: what it learned after that was noise."
        )
    rows = [[name, number(end)] for name, end in zip(courses, ends, strict=True)]
    return Report(
        scene=Scene(
            columns=[[data], [charts.curves("Cost", "cost", series, log=True)]],
            widths=(1, 1.5),
            clock=trained.steps,
        ),
        sentence=f"On its own {examples.rows:,} examples the cost falls to {number(ends[0])}; on "
        f"unseen ones it is {number(ends[1])}.",
        reason=reason,
        tables={"Costs": Table(["Cost", "Median at the end"], rows, colours)},
        facts=dict(zip(("training_cost", "expected_cost", "fresh_cost"), ends, strict=True)),
    )


def family(variants: Variants, examples: Examples) -> Job[Report]:
    courses = yield from studies.courses(variants, examples)
    panels, rows, resting = [], [], []
    facts: dict[str, float] = {}
    for label, course in courses.items():
        trained, name = course.trained, course.trained.training.model
        current = yield from upcoming(trained, 0)
        panel = yield from DataSpace(trained, 0, current).drawing(label, name)
        panels.append(dataclasses.replace(panel, legend=()))
        moved = np.linalg.norm(trained.frames[-1] - trained.frames[-2], axis=0)
        motion, cost = float(studies.quantiles(moved)[1]), float(course.medians[-1])
        facts |= {f"motion_{name}": motion, f"cost_{name}": cost}
        rows.append([label, number(cost), number(motion)])
        resting += [label] * (motion == 0)
    last = trained.steps[-1] - trained.steps[-2]
    return Report(
        scene=Scene(columns=[panels[::2], panels[1::2]], clock=trained.steps, seconds=14),
        sentence=f"At rest by the end: {', '.join(resting) or 'none of the four'}.",
        reason="One loop, one rate and one order of examples (the ring); only the loss differs.",
        equations=[
            *(rf"\text{{{label}: }} {v.kind.latex[0]}" for label, v in variants.items()),
            *words.rule(trained.training),
        ],
        tables={
            "Models": Table(["Model", "Median cost", f"Moved in the last {last:,} steps"], rows)
        },
        facts=facts,
    )
