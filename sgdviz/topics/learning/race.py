"""The views that race ways to draw examples, or gains, on one model."""

import math

from sgdviz.common.jobs import Job
from sgdviz.common.wording import number
from sgdviz.drawing.palette import COLOURS
from sgdviz.drawing.scene import Panel, Table
from sgdviz.learning import studies
from sgdviz.learning.examples import Examples
from sgdviz.learning.replay import Watched, watching
from sgdviz.topics.learning import comparisons, race_reasons
from sgdviz.topics.learning.comparisons import Courses
from sgdviz.topics.learning.options import LearningOptions
from sgdviz.topics.learning.training_report import (
    TrainingReport,
    common_cause,
    measured,
    median_heading,
)
from sgdviz.topics.learning.weight_space import WeightSpace

_REASONS = {
    "batches": race_reasons.for_batches,
    "order": race_reasons.for_order,
    "gain": race_reasons.for_gain,
}
#: Whole steps seldom add up to the same work. Beyond this ratio the race is not a fair one.
_FAIR = 1.1


def _paths(courses: Courses, watched: list[Watched], options: LearningOptions) -> Job[Panel]:
    space = WeightSpace(watched, (options.across, options.up))
    layers = [
        layer
        for course, one, colour in zip(courses.values(), watched, COLOURS, strict=False)
        for layer in space.trail(one.path, course.gradients, colour)
    ]
    return (yield from space.drawing(layers, []))


def _table(courses: Courses) -> Table:
    first = next(iter(courses.values()))
    median = median_heading(
        comparisons.quantity_of(courses), first.costs.shape[1], first.trained.training.runs
    )
    rows = []
    for name, course in courses.items():
        training = course.trained.training
        rate = number(training.rate) if training.applies("rate") else "1/n"
        rows.append([name, f"{training.steps:,}", f"{course.work:,}", rate, measured(course.end)])
    header = ["Method", "Steps", "Example gradients", "First learning rate", median]
    return Table(header, rows, COLOURS[: len(rows)])


def _sentence(courses: Courses) -> str:
    ends = ", ".join(f"{name} {measured(course.end)}" for name, course in courses.items())
    sentence = f"The median {comparisons.quantity_of(courses)} at the end: {ends}."
    works = [course.work for course in courses.values()]
    if max(works) > _FAIR * min(works):
        each = ", ".join(f"{name} {course.work:,}" for name, course in courses.items())
        sentence += f" Steps are whole, so the example gradients differ: {each}."
    return sentence


def race(
    variants: studies.Variants, examples: Examples, options: LearningOptions
) -> Job[TrainingReport]:
    if options.view == "batches":
        variants = yield from studies.with_best_batch_rates(variants, examples)
    courses = yield from studies.courses(variants, examples, excess=True)
    shown, first = next(iter(courses.items()))
    run = options.shown_run(first.trained)
    columns = [[comparisons.work_panel(courses, COLOURS[: len(courses)])]]
    watched = []
    if len(first.trained.model.names) > 1:
        for course in courses.values():
            watched.append((yield from watching(course.trained, run)))
        columns.insert(0, [(yield from _paths(courses, watched, options))])
    all_have_ends = all(math.isfinite(course.end) for course in courses.values())
    report = TrainingReport(
        scene=comparisons.work_scene(columns, courses),
        sentence=_sentence(courses),
        reason=_REASONS[options.view](courses) if all_have_ends else "",
        tables={"Methods": _table(courses)},
        facts={f"cost_{n}": course.end for n, course in enumerate(courses.values(), 1)},
        trainings={name: course.trained.training for name, course in courses.items()},
        endings=comparisons.endings(courses),
        shown=shown,
        run=run,
    ).led_by(common_cause(courses))
    if watched and options.has_chosen_run:
        return report.saying(f"The paths are those of run {run}.")
    return report
