"""The view of four algorithms under one rule."""

import dataclasses

import numpy as np

from sgdviz.common.jobs import Job
from sgdviz.common.wording import listed, percent
from sgdviz.drawing.equations import labelled
from sgdviz.drawing.scene import Panel, Scene, Table
from sgdviz.learning import studies
from sgdviz.learning.examples import Examples
from sgdviz.learning.replay import watching
from sgdviz.learning.train import Trained
from sgdviz.topics.learning import words
from sgdviz.topics.learning.data_space import DataSpace, upcoming
from sgdviz.topics.learning.training_report import (
    TrainingReport,
    common_cause,
    endings_of,
    measured,
    median_heading,
)


def _with_mistakes(label: str, trained: Trained) -> str:
    """To be at rest is not to be right: a high rate throws prototypes out of reach."""
    wrong = 0 if trained.error_rates is None else studies.median(trained.error_rates)
    return f"{label} (with {percent(wrong)} of the examples wrong)" if 0 < wrong <= 1 else label


def family(variants: studies.Variants, examples: Examples) -> Job[TrainingReport]:
    courses = yield from studies.courses(variants, examples)
    panels: list[Panel] = []
    rows, resting, endings = [], [], {}
    facts: dict[str, float] = {}
    for label, course in courses.items():
        trained, name = course.trained, course.trained.training.model
        watched = yield from watching(trained, 0)
        current = yield from upcoming(watched)
        panel = yield from DataSpace(watched, current).drawing(label, name)
        # The first legend serves them all.
        panels.append(dataclasses.replace(panel, legend=()) if panels else panel)
        moved = np.linalg.norm(trained.frames[-1] - trained.frames[-2], axis=0)
        motion = studies.median(moved)
        facts |= {f"motion_{name}": motion, f"cost_{name}": course.end}
        rows.append([label, measured(course.end), measured(motion)])
        endings[label] = endings_of(trained, moved=moved)
        if motion == 0:
            resting.append(_with_mistakes(label, trained))
    stretch = trained.steps[-1] - trained.steps[-2]
    last = "step" if stretch == 1 else f"{stretch:,} steps"
    cost = median_heading("cost", course.costs.shape[1], trained.training.runs)
    who = listed(resting) if resting else "none of the four"
    ring = "" if current is None else " (the ring)"
    return TrainingReport(
        scene=Scene(columns=[panels[::2], panels[1::2]], clock=trained.steps, seconds=14),
        sentence=f"At rest in the last {last}: {who}.",
        reason=f"One learning rate and one order of examples{ring}; only the loss differs.",
        equations=[
            *(labelled(label, each.kind.latex)[0] for label, each in variants.items()),
            *words.rule(trained.training),
        ],
        tables={"Models": Table(["Model", cost, f"Moved in the last {last}"], rows)},
        facts=facts,
        trainings=variants,
        endings=endings,
        shown=next(iter(variants)),
    ).led_by(common_cause(courses))
