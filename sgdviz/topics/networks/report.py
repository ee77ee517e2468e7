"""The Networks page's job."""

import dataclasses

from sgdviz.common.jobs import Job
from sgdviz.learning import studies
from sgdviz.learning.examples import Examples
from sgdviz.learning.replay import watching
from sgdviz.learning.settings import Training
from sgdviz.learning.sources import examples_of
from sgdviz.settings.base import joint_link
from sgdviz.topics.learning import words
from sgdviz.topics.learning.options import NetworkOptions
from sgdviz.topics.learning.training_report import TrainingReport, how_it_ended
from sgdviz.topics.networks.methods import methods
from sgdviz.topics.networks.saturation import saturation


def variants_of(
    training: Training, options: NetworkOptions, examples: Examples
) -> studies.Variants:
    """The trainings behind the chosen view."""
    if options.view == "saturation":
        return studies.saturation_variants(training, examples)
    return studies.method_variants(training, examples, options.slower, options.restarts)


def networks(
    training: Training, options: NetworkOptions, examples: Examples | None = None
) -> Job[TrainingReport]:
    """`examples` are those of a user's table."""
    examples = examples or examples_of(training)
    courses = yield from studies.courses(variants_of(training, options, examples), examples)
    if options.view == "saturation":
        view, shown = saturation, courses[options.cure].trained
    else:
        view, shown = methods, courses[options.method].trained
    watched = yield from watching(shown, options.shown_run(shown))
    report = yield from view(courses, watched, options)
    if options.has_chosen_run:
        report = report.saying(how_it_ended(watched, f"run {report.run} ({report.shown})"))
    return dataclasses.replace(
        report,
        scene=dataclasses.replace(report.scene, shows=joint_link(training, options)),
        equations=words.equations(shown.training, examples),
    )
