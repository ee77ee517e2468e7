"""The view of the work that copies of the data cost each method."""

import dataclasses
import math

import numpy as np

from sgdviz.common.jobs import Job
from sgdviz.drawing import axes
from sgdviz.drawing.palette import COLOURS, INK
from sgdviz.drawing.scene import LegendEntry, Panel, Table
from sgdviz.learning import studies
from sgdviz.learning.examples import Examples
from sgdviz.learning.settings import Training
from sgdviz.learning.studies import ACCURACIES, Course
from sgdviz.topics.learning import charts, comparisons
from sgdviz.topics.learning.comparisons import Courses
from sgdviz.topics.learning.training_report import TrainingReport, common_cause


def _needed(course: Course, accuracy: float) -> str:
    gradients = studies.gradients_needed(course, accuracy)
    if math.isfinite(gradients):
        return f"{gradients:,.0f}"
    return f"not reached in {course.work:,}" if math.isfinite(course.end) else "diverged"


def _manner(stochastic: Training) -> str:
    manner = "one at a time" if stochastic.batch == 1 else f"in batches of {stochastic.batch:,}"
    return f"{manner} with a matrix gain" if stochastic.gain == "matrix" else manner


def _words(courses: Courses) -> tuple[str, str]:
    stochastic, *totals = courses.values()
    once, total = totals[0], totals[-1]
    rough, fine = ACCURACIES.values()
    sentence = (
        f"With K = {total.trained.training.copies:,}, the example gradients needed to cut the "
        f"excess cost to 1%: {_manner(stochastic.trained.training)}, "
        f"{_needed(stochastic, rough)}; with the full batch, {_needed(total, rough)}."
    )
    reason = f"To 0.001%: {_needed(stochastic, fine)} against {_needed(total, fine)}"
    if total is not once:
        return sentence, f"{reason}, or against {_needed(once, fine)} with no copies."
    return sentence, f"{reason}. Raise K to see what copies cost."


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
        summary="The example gradients needed against the copies, for each accuracy reached.",
        layout=axes.layout(across, up),
        data=data,
        legend=[
            LegendEntry("stochastic", COLOURS[0], "●"),
            LegendEntry("full batch", COLOURS[5], "●"),
            LegendEntry("to 1%", INK),
            LegendEntry("to 0.001%", INK, "┅"),
        ],
    )


def _work_panel(courses: Courses, colours: list[str]) -> Panel:
    work = comparisons.work_panel(courses, colours)
    # The full batch goes on far below the accuracies of interest.
    first = next(iter(courses.values())).medians[0] or 1
    span = (first * ACCURACIES["fine"] / 5, 3 * first)
    up = axes.axis(comparisons.quantity_of(courses), span, log=True)
    marks = [
        axes.line(work.layout["xaxis"]["range"], [first * part] * 2, INK, 1, dash=dash)
        for part, dash in zip(ACCURACIES.values(), ("solid", "dash"), strict=True)
    ]
    return dataclasses.replace(work, layout={**work.layout, "yaxis": up}, data=marks)


def redundancy(variants: studies.Variants, examples: Examples) -> Job[TrainingReport]:
    courses = yield from studies.courses(variants, examples, excess=True)
    copies = [variant.copies for variant in variants.values()][1:]
    needs = {
        name: [studies.gradients_needed(course, accuracy) for course in courses.values()]
        for name, accuracy in ACCURACIES.items()
    }
    colours = [COLOURS[0], *(COLOURS[3], COLOURS[1], COLOURS[5])[-len(copies) :]]
    rows = [
        [name, *(_needed(course, accuracy) for accuracy in ACCURACIES.values())]
        for name, course in courses.items()
    ]
    facts: dict[str, float] = {}
    for name, (stochastic, *totals) in needs.items():
        facts |= {f"stochastic_{name}": stochastic, f"once_{name}": totals[0]}
        facts[f"total_{name}"] = totals[-1]
    columns = [[_work_panel(courses, colours)], [_needs_panel(copies, needs)]]
    sentence, reason = _words(courses)
    return TrainingReport(
        scene=dataclasses.replace(comparisons.work_scene(columns, courses), widths=(1.4, 1)),
        sentence=sentence,
        reason=reason,
        tables={"Example gradients needed": Table(["Method", "To 1%", "To 0.001%"], rows, colours)},
        facts=facts,
        trainings=variants,
        endings=comparisons.endings(courses),
        shown=next(iter(variants)),
    ).led_by(common_cause(courses))
