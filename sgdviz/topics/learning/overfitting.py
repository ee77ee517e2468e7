"""The view of a finite set beside fresh examples."""

import math

from sgdviz.common.jobs import Job, portion
from sgdviz.common.wording import number
from sgdviz.drawing.palette import COLOURS
from sgdviz.drawing.scene import Scene, Table
from sgdviz.learning.examples import Examples
from sgdviz.learning.replay import watching
from sgdviz.learning.sources import unseen_examples
from sgdviz.learning.studies import Course, Variants, coursing
from sgdviz.topics.learning import charts
from sgdviz.topics.learning.data_space import DataSpace
from sgdviz.topics.learning.training_report import (
    TrainingReport,
    common_cause,
    endings_of,
    measured,
    median_heading,
)

#: A cost has risen or fallen only if it changed by more than this ratio.
_CLEARLY = 1.05


def _sentence(seen: Course, expected: Course) -> str:
    if not math.isfinite(seen.end + expected.end):
        return "The finite set has no cost to report."
    verb = "falls to" if seen.end < seen.medians[0] else "ends at"
    return (
        f"On its own {seen.trained.examples.rows:,} examples the cost {verb} {number(seen.end)}; "
        f"on unseen ones it is {number(expected.end)}."
    )


def _reason(seen: Course, expected: Course, fresh: Course) -> str:
    if not math.isfinite(fresh.end):
        return ""
    reason = f"Fresh examples end at {number(fresh.end)}."
    best = int(expected.medians.argmin())
    # A rate that is too high raises the expected cost too, but then the training cost rises
    # with it, or fresh examples do no better.
    has_overfitted = (
        best > 0
        and expected.end > _CLEARLY * expected.medians[best]
        and _CLEARLY * seen.end < seen.medians[best]
        and max(seen.end, fresh.end) < expected.end
    )
    if not has_overfitted:
        return reason
    return (
        f"{reason} The finite set's expected cost was lowest, {number(expected.medians[best])}, "
        f"at step {seen.trained.steps[best]:,}: what it learned after that was noise."
    )


def overfitting(variants: Variants, examples: Examples) -> Job[TrainingReport]:
    (finite_name, finite), (fresh_name, endless) = variants.items()
    unseen = unseen_examples(finite)
    seen = yield from portion(coursing(finite, examples), 0, 0.3)
    expected = yield from portion(coursing(finite, examples, unseen), 0.3, 0.5)
    fresh = yield from portion(coursing(endless, examples, unseen), 0.5, 1)
    curves = {
        f"{finite_name}: training cost": seen,
        f"{finite_name}: expected cost": expected,
        f"{fresh_name}: expected cost": fresh,
    }
    methods = {finite_name: expected, fresh_name: fresh}
    steps, colours = seen.trained.steps, [COLOURS[0], COLOURS[5], COLOURS[2]]
    series = [
        charts.Series(name, colour, steps, course.costs)
        for (name, course), colour in zip(curves.items(), colours, strict=True)
    ]
    watched = yield from watching(seen.trained, 0)
    data = yield from DataSpace(watched, None).drawing()
    header = ["Cost", median_heading("at the end", seen.costs.shape[1], finite.runs)]
    rows = [[name, measured(course.end)] for name, course in curves.items()]
    return TrainingReport(
        scene=Scene(
            columns=[[data], [charts.curves("Cost", "cost", series, log=True)]],
            widths=(1, 1.5),
            clock=steps,
        ),
        sentence=_sentence(seen, expected),
        reason=_reason(seen, expected, fresh),
        tables={"Costs": Table(header, rows, colours)},
        facts={"training_cost": seen.end, "expected_cost": expected.end, "fresh_cost": fresh.end},
        trainings=variants,
        endings={
            name: endings_of(course.trained, expected_cost=course.costs[-1])
            for name, course in methods.items()
        },
        shown=finite_name,
    ).led_by(common_cause(methods))
