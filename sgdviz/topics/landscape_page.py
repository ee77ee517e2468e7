"""What the pages about an experiment on a landscape have in common."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job
from sgdviz.drawing.equations import experiment_latex
from sgdviz.drawing.preview import before_the_runs, preview_of
from sgdviz.drawing.report import Report
from sgdviz.engine.rule import OWN_KNOBS
from sgdviz.interface import parts
from sgdviz.interface.blocks import Block, Box, Button, Edit, Menu
from sgdviz.interface.page import Options, ReportPage, Setup
from sgdviz.interface.visit import Pairs, Place, Surroundings, Visit
from sgdviz.landscapes.catalogue import CATALOGUE
from sgdviz.settings import links
from sgdviz.settings.base import Settings
from sgdviz.simulation import editing
from sgdviz.simulation.experiment import PARAMETER, Experiment
from sgdviz.theory.quadratic import optimal

if TYPE_CHECKING:
    import pandas as pd

_OWN = "own"
_LANDSCAPES = [
    *((name, each.title) for name, each in CATALOGUE.items()),
    (_OWN, "Your own formula"),
]
_GROUPS = {
    name: "One variable" if len(each.defaults["view"]) == 2 else "Two variables"
    for name, each in CATALOGUE.items()
}
_FOLDED = (
    ("start", "view"),
    ("steps", "runs"),
    ("seed", "warmup"),
    ("clip",),
    ("average",),
    ("noise",),
    ("sampling",),
    ("precision",),
)


def cost_controls(visit: Visit[Any], without: Collection[str] = ()) -> list[Block]:
    """The catalogue, the formula, and a slider for each of its parameters."""
    experiment = visit.sections[""]
    assert isinstance(experiment, Experiment)
    found: list[Block] = []
    if visit.offers("cost") and "cost" not in without:
        name = experiment.cost if experiment.cost in CATALOGUE else _OWN
        knob = experiment.knob("cost")
        found = [
            Menu(
                key="landscape", label="Landscape", text=name, options=_LANDSCAPES, groups=_GROUPS
            ),
            Box(key="cost", label=knob.label, text=experiment.entry.formula, help=knob.help),
        ]
    keys = (*(PARAMETER + name for name in experiment.parameters), "batch")
    return found + visit.controls(*(key for key in keys if key not in without))


def rule_controls(visit: Visit[Any], without: Collection[str] = ()) -> list[Block]:
    """Noise, rate, optimiser and schedule, for an experiment or any other `Rule`."""

    def some(*keys: str) -> list[Block]:
        return visit.controls(*(key for key in keys if key not in without))

    methods = parts.row(some("optimizer", "schedule"))
    return [*some("beta", "alpha", "rate"), *methods, *some(*OWN_KNOBS)]


def optimal_button(visit: Visit[Any], experiments: Sequence[Experiment]) -> list[Block]:
    """On a quadratic bowl, where the best settings are known in closed form."""
    known = {name for experiment in experiments for name in optimal(experiment)}
    if not (known and visit.offers("rate")):
        return []
    label = "Set the optimal ε and μ" if "momentum" in known else "Set the optimal ε"
    return [Button(label, Edit("optimal"), help="The fastest on this bowl, without noise.")]


def experiment_controls(
    visit: Visit[Any],
    without: Collection[str] = (),
    extras: Sequence[Block] = (),
    more: Sequence[str] = (),
) -> list[Block]:
    """Everything about an experiment, less the link keys in `without`. `more` is a folded row."""
    rows = ([key for key in keys if key not in without] for keys in _FOLDED)
    return [
        *cost_controls(visit, without),
        *rule_controls(visit, without),
        *extras,
        *parts.reset_and_reseed(visit),
        *parts.more_settings(visit, *rows, more),
    ]


def clicked_point(edit: Edit) -> list[float]:
    return [float(text) for text in edit.text.split(",")]


def start_at(experiment: Experiment, point: list[float]) -> str:
    """A clicked point as a start, rounded to a thousandth of the view or finer."""
    ends = zip(point, experiment.view[::2], experiment.view[1::2], strict=False)
    rounded = (round(at, 4 - math.floor(math.log10(high - low))) for at, low, high in ends)
    return links.as_text(tuple(rounded))


def cost_chosen(experiment: Experiment, edit: Edit) -> str:
    return experiment.entry.formula if edit.text == _OWN else edit.text


class LandscapePage(ReportPage[Experiment, Options]):
    shows_landscape = True

    def subject_from(self, pairs: Pairs) -> Experiment:
        return Experiment.from_pairs(links.section(pairs, ""))

    def setup_from(
        self, subject: object, options: Options, table: "pd.DataFrame | None"
    ) -> Setup[Experiment, Options]:
        if not isinstance(subject, Experiment):
            raise InputError("page", f"The {self.name} page reports on one Experiment.")
        return Setup(self, subject, options)

    def sections(self, state: Setup[Experiment, Options]) -> Mapping[str, Settings]:
        return {"": state.subject, state.options.prefix: state.options}

    def experiment_in(self, state: Setup[Experiment, Options]) -> Experiment:
        return state.subject

    def previewing(self, setup: Setup[Experiment, Options], around: Surroundings) -> Job[Report]:
        panel = yield from around.compute(before_the_runs, setup.subject)
        return preview_of(panel, setup.subject.link(), self.equations(setup))

    def equations(self, setup: Setup[Experiment, Options]) -> list[str]:
        """Those that stand over the preview."""
        return experiment_latex(setup.subject)

    def subject_edited(self, visit: Visit[Setup[Experiment, Options]], texts: Pairs) -> Experiment:
        return editing.edited(visit.state.subject, texts, self.earlier(visit))

    def texts_for(self, visit: Visit[Setup[Experiment, Options]], edit: Edit) -> Pairs:
        if edit.key == "landscape":
            return {"cost": cost_chosen(visit.state.subject, edit)}
        if edit.key == "click" and visit.offers("start"):
            return {"start": start_at(visit.state.subject, clicked_point(edit))}
        return super().texts_for(visit, edit)

    def carry(
        self,
        visit: Visit[Setup[Experiment, Options]],
        name: str = "explore",
        title: str = "Explore",
    ) -> Block:
        """A link that opens the experiment on another page."""
        place = Place(name, links.read(visit.state.subject.link()))
        return parts.link_to(visit, f"Open in {title}", place, Edit("carry", name))
