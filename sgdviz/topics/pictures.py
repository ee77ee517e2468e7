"""The picture of whatever the library returns, for `sgdviz.plot` and for notebooks."""

import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from sgdviz.common.errors import InputError
from sgdviz.common.jobs import MEMORY_BYTES, Memory, finish, remembering
from sgdviz.common.wording import joined, listed
from sgdviz.drawing.display import Show
from sgdviz.drawing.report import Report
from sgdviz.learning.train import Trained, learned
from sgdviz.settings.base import Settings
from sgdviz.simulation.comparison import prefix_of
from sgdviz.simulation.results import Result
from sgdviz.topics.compare.library import Race
from sgdviz.topics.explore.report import exploring
from sgdviz.topics.learning.options import LearningOptions
from sgdviz.topics.learning.report import learning
from sgdviz.topics.tune.swept import sweep_report

if TYPE_CHECKING:
    import pandas as pd

Subject: TypeAlias = "Result | Race | Trained | pd.DataFrame"
#: A result holds only where its runs ended. The frames of its first picture last as long as it.
_FRAMES: weakref.WeakKeyDictionary[Result, Memory] = weakref.WeakKeyDictionary()
_OTHER_RUNS = (
    "These runs differ from the result's: the rule or schedule gave other numbers when it was run "
    "again for the picture."
)


@dataclass(frozen=True, eq=False)
class Picture:
    report: Report
    #: The settings behind it, by link prefix.
    sections: Mapping[str, Settings]
    zooms: Mapping[str, Sequence[float]] = field(default_factory=dict)
    #: What a caption must say beside the settings.
    note: str = ""
    #: The numbers, where they matter as much as the picture.
    table: "pd.DataFrame | None" = None


def _of_result(result: Result, show: Show) -> Picture:
    with remembering(_FRAMES.setdefault(result, Memory(MEMORY_BYTES))):
        report = finish(exploring(result.experiment, show))
    note = "" if np.array_equal(report.result.final, result.final, equal_nan=True) else _OTHER_RUNS
    told = replace(report, reason=joined(note, report.reason))
    return Picture(told, {"": result.experiment, show.prefix: show}, show.zooms, note)


def _of_trained(trained: Trained, options: LearningOptions) -> Picture:
    memory = Memory(MEMORY_BYTES)
    memory.knows(learned, (trained.training, trained.examples), trained)
    with remembering(memory):
        report = finish(learning(trained.training, options, trained.examples))
    return Picture(report, {"": trained.training})


def _of_race(race: Race) -> Picture:
    sections = {prefix_of(n): each.experiment for n, each in enumerate(race.results.values())}
    note = f"The variants are, in order: {listed(race.results)}."
    return Picture(race.report, sections, note=note, table=race.table)


def picture_of(subject: Subject, **show: Any) -> Picture:
    from sgdviz.simulation.sweep_frame import Sweep  # Late, as it needs pandas.

    if isinstance(subject, Result):
        return _of_result(subject, Show(**show))
    if isinstance(subject, Trained):
        return _of_trained(subject, LearningOptions(**show))
    if not isinstance(subject, Race | Sweep):
        message = "Only what simulate, compare, sweep or train returned can be drawn"
        raise InputError("subject", f"{message}, not this {type(subject).__name__}.")
    if show:
        name = next(iter(show))
        raise InputError(name, f"{name} does not apply to the picture of a race or a sweep.")
    if isinstance(subject, Race):
        return _of_race(subject)
    labels = listed(subject.experiment.knob(key).label for key in subject.swept.values())
    note = f"Of these, the sweep varies {labels}."
    return Picture(sweep_report(subject), {"": subject.experiment}, note=note, table=subject)
