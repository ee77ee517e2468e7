"""A page's settings, read from a link, with the job that makes that page's report."""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Self

from sgdviz.common.errors import InputError, quoted
from sgdviz.common.jobs import Job
from sgdviz.drawing.report import Report
from sgdviz.lessons.facts import Facts
from sgdviz.settings import links
from sgdviz.settings.base import Settings, joint_link
from sgdviz.simulation.comparison import Comparison, prefix_of

#: For each page: the module in `sgdviz.figures` that holds its job, then the names there of
#: the job and of its two kinds of settings. Only the page in use is imported. A module whose job
#: does more than run its subject once has a function `work_of(subject, options)`.
PAGES = {
    "explore": ("explore", "exploring", "Experiment", "Show"),
    "compare": ("compare", "comparing", "Comparison", "CompareOptions"),
    "tune": ("tune", "tuning", "Experiment", "Tuning"),
    "annealing": ("annealing", "annealing", "Experiment", "Annealing"),
    "convergence": ("convergence", "converging", "Experiment", "Convergence"),
    "search": ("search", "searching", "Experiment", "Search"),
    "learning": ("learning.learning", "learning", "Training", "LearningOptions"),
    "networks": ("learning.networks", "networks", "Training", "NetworkOptions"),
}


def _module(page: str) -> ModuleType:
    return importlib.import_module(f"sgdviz.topics.{page}.report")


def _parts(page: str) -> list[Any]:
    return [getattr(_module(page), name) for name in PAGES[page][1:]]


@dataclass(frozen=True)
class Setup:
    page: str
    subject: Any
    options: Settings

    @classmethod
    def from_pairs(cls, page: str, pairs: Mapping[str, str]) -> Self:
        _, subject, options = _parts(page)
        own = pairs if subject is Comparison else links.section(pairs, "")
        return cls(
            page, subject.from_pairs(own), options.from_pairs(links.section(pairs, options.prefix))
        )

    @property
    def sections(self) -> dict[str, Settings]:
        """The settings behind each prefix of the link, the subject's own last."""
        subjects = getattr(self.subject, "variants", [self.subject])
        by_prefix = [(prefix_of(index), subject) for index, subject in enumerate(subjects)]
        return {self.options.prefix: self.options, **dict(reversed(by_prefix))}

    def owner(self, key: str) -> tuple[Settings, str]:
        """The settings that a link key belongs to, and its name there."""
        prefix = next(filter(key.startswith, self.sections))
        settings, name = self.sections[prefix], key.removeprefix(prefix)
        if name not in settings.knobs() and name not in settings.pairs():
            raise InputError(key, f"{quoted(key)} is not a setting of the {self.page} page.")
        return settings, name

    @property
    def work(self) -> float:
        """What the app's limit on one request counts."""
        work_of = getattr(_module(self.page), "work_of", None)
        return float(work_of(self.subject, self.options) if work_of else self.subject.work)

    def link(self) -> str:
        return joint_link(self.subject, self.options)

    def facts(self, report: Report) -> Facts:
        """The report's numbers, and every numeric setting by its link key."""
        settings = {
            prefix + name: value
            for prefix, section in reversed(self.sections.items())
            for name, value in section.flat_values().items()
            if isinstance(value, int | float)
        }
        return settings | dict(report.facts)


def reporting(setup: Setup) -> Job[Report]:
    report: Report = yield from _parts(setup.page)[0](setup.subject, setup.options)
    return report
