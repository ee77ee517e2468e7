"""The Networks page's view of weights that grow, and of the cures for it."""

import math

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.causes import cause_among
from sgdviz.common.jobs import Job
from sgdviz.common.wording import listed
from sgdviz.drawing.palette import COLOURS
from sgdviz.drawing.scene import Scene, Table
from sgdviz.learning.replay import Watched
from sgdviz.learning.studies import median
from sgdviz.learning.train import Trained
from sgdviz.topics.learning import charts
from sgdviz.topics.learning.comparisons import Courses
from sgdviz.topics.learning.options import CURES, NetworkOptions
from sgdviz.topics.learning.training_report import (
    TrainingReport,
    endings_of,
    measured,
    median_heading,
    weights_of,
    weights_table,
)
from sgdviz.topics.networks.surface import surface

#: Weights that grow by less than this part in the second half have as good as stopped.
_STILL = 0.005


def _growths(sizes: Floats, steps: Ints) -> Floats:
    """Of each run over the second half, from its sizes as (frame, run)."""
    halfway = sizes[np.searchsorted(steps, steps[-1] // 2)]
    return np.where(sizes[-1] == halfway, 0, sizes[-1] / halfway - 1)


def _growth_text(growth: float, size: float) -> str:
    if math.isfinite(growth):
        return f"{growth:z,.1%}".replace("-", "−")
    return "from nothing" if math.isfinite(size) else "diverged"


def _reason(uncured: Trained, growths: dict[str, float]) -> str:
    if growths["none"] < _STILL:
        return "The weights hardly grow even with no cure; try another learning rate or more steps."
    if uncured.error_rates is not None and median(uncured.error_rates) > 0:
        return "With no cure the typical run still makes mistakes, so growth may be plain learning."
    cures = [name for name in growths if name != "none"]
    uncuring = [CURES[name].lower() for name in cures if growths[name] > growths["none"] / 2]
    if len(uncuring) == len(cures):
        return "The weights still grow under every cure too; raise the steps to see them part."
    reason = "A sigmoid never reaches ±1, so with such targets larger weights always fit better."
    if uncuring:
        reason += f" They have not yet stopped with {listed(uncuring)}."
    return reason


def saturation(courses: Courses, watched: Watched, options: NetworkOptions) -> Job[TrainingReport]:
    steps, shown = watched.trained.steps, CURES[options.cure]
    title = f"{shown}, run {watched.run}"
    picture = yield from surface(watched, title, steps)
    series, rows, clauses, endings, growths = [], [], [], {}, {}
    facts: dict[str, float] = {}
    for (name, course), colour in zip(courses.items(), COLOURS, strict=False):
        label, training = CURES[name], course.trained.training
        sizes = np.linalg.norm(course.trained.frames, axis=1)
        each_growth = _growths(sizes, steps)
        size, growths[name] = median(sizes[-1]), median(each_growth)
        grown = _growth_text(growths[name], size)
        used = label if name == "none" else f"{label} ({getattr(training, name):g})"
        series.append(charts.Series(label, colour, steps, sizes))
        rows.append([used, measured(size), grown, measured(course.end)])
        clauses.append(f"{label.lower()} {grown}")
        endings[label] = endings_of(course.trained, size=sizes[-1], growth=each_growth)
        facts |= {f"size_{name}": size, f"growth_{name}": growths[name]}
    header = [
        "Cure",
        median_heading("‖w‖", sizes.shape[1], training.runs),
        "Growth in the second half",
        median_heading("cost", course.costs.shape[1], training.runs),
    ]
    fates = {CURES[name].lower(): course.trained.fates for name, course in courses.items()}
    return TrainingReport(
        scene=Scene(
            columns=[[picture], [charts.curves("Size of the weights", "‖w‖", series)]], clock=steps
        ),
        sentence=f"Growth of the weights in the second half: {', '.join(clauses)}.",
        reason=_reason(courses["none"].trained, growths),
        tables={
            "Cures": Table(header, rows, COLOURS[:4]),
            "Weights": weights_table(watched, title),
        },
        facts=facts,
        trainings={CURES[name]: course.trained.training for name, course in courses.items()},
        endings=endings,
        shown=shown,
        run=watched.run,
        weights=weights_of(watched),
    ).led_by(cause_among(fates))
