"""The Learning page's job."""

import dataclasses

from sgdviz.common.causes import cause_of
from sgdviz.common.jobs import Job
from sgdviz.drawing.palette import COLOURS, INK
from sgdviz.drawing.scene import Scene
from sgdviz.learning import studies
from sgdviz.learning.examples import Examples
from sgdviz.learning.replay import watching
from sgdviz.learning.settings import Training
from sgdviz.learning.sources import examples_of
from sgdviz.settings.base import joint_link
from sgdviz.topics.learning import charts, words
from sgdviz.topics.learning.data_space import DataSpace, upcoming
from sgdviz.topics.learning.family import family
from sgdviz.topics.learning.options import LearningOptions
from sgdviz.topics.learning.overfitting import overfitting
from sgdviz.topics.learning.race import race
from sgdviz.topics.learning.redundancy import redundancy
from sgdviz.topics.learning.training_report import (
    TrainingReport,
    endings_of,
    how_it_ended,
    weights_of,
)
from sgdviz.topics.learning.weight_space import WeightSpace


def variants_of(
    training: Training, options: LearningOptions, examples: Examples
) -> studies.Variants:
    """The trainings behind the chosen view."""
    match options.view:
        case "family":
            return studies.family_variants(training, examples)
        case "batches":
            return studies.batch_variants(training, examples, options.size)
        case "order":
            return studies.order_variants(training)
        case "gain":
            return studies.gain_variants(training)
        case "redundancy":
            return studies.redundancy_variants(training, examples)
        case "overfitting":
            return studies.overfitting_variants(training)
    return {training.kind.label: training}


def _one_training(
    training: Training, options: LearningOptions, examples: Examples
) -> Job[TrainingReport]:
    course = yield from studies.coursing(training, examples)
    trained = course.trained
    run = options.shown_run(trained)
    watched = yield from watching(trained, run)
    current = yield from upcoming(watched)
    columns = [[(yield from DataSpace(watched, current).drawing())]]
    if len(trained.model.names) > 1:
        space = WeightSpace([watched], (options.across, options.up))
        fan, legend = yield from space.fan(current)
        trail = space.trail(space.path, trained.steps, COLOURS[4])
        columns.append([(yield from space.drawing([trail[0], *fan, trail[1]], legend))])
    costs = charts.curves(
        "Cost", "cost", [charts.Series("median", INK, trained.steps, course.costs)]
    )
    columns.append([costs, charts.final_costs(trained, run)])
    sentence, reason = words.what_happened(trained)
    cause = cause_of(trained.fates)
    if options.has_chosen_run:
        # A cause leads. With none the best run comes last, as the reason goes on about it.
        chosen = how_it_ended(watched, f"run {run}")
        sentence = f"{sentence} {chosen}" if cause else f"{chosen} {sentence}"
    name = training.kind.label
    return TrainingReport(
        scene=Scene(
            columns=columns, widths=(1.3, 1.3, 1)[-len(columns) :], clock=trained.steps, seconds=14
        ),
        sentence=sentence,
        reason=reason,
        tables={"Weights": words.weights_table(trained, run)},
        facts=words.facts(trained),
        cause=cause,
        trainings={name: training},
        endings={name: endings_of(trained)},
        shown=name,
        run=run,
        weights=weights_of(watched),
    )


def learning(
    training: Training, options: LearningOptions, examples: Examples | None = None
) -> Job[TrainingReport]:
    """`examples` are those of a user's table."""
    examples = examples or examples_of(training)
    variants = variants_of(training, options, examples)
    match options.view:
        case "watch":
            report = yield from _one_training(training, options, examples)
        case "family":
            report = yield from family(variants, examples)
        case "redundancy":
            report = yield from redundancy(variants, examples)
        case "overfitting":
            report = yield from overfitting(variants, examples)
        case _:
            report = yield from race(variants, examples, options)
    return dataclasses.replace(
        report,
        scene=dataclasses.replace(report.scene, shows=joint_link(training, options)),
        equations=report.equations or words.equations(training, examples),
    )
