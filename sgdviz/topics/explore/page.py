"""Pick a cost, a schedule and the noise; see the paths and where the runs end."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from sgdviz.common.jobs import Job
from sgdviz.drawing.display import Show
from sgdviz.drawing.report import Report
from sgdviz.interface import parts
from sgdviz.interface.blocks import Block, Button, Edit, Group, Heading, Words
from sgdviz.interface.page import Page, Preset, Setup, Showing
from sgdviz.interface.visit import Pairs, Place, Visit
from sgdviz.simulation.experiment import Experiment
from sgdviz.theory.quadratic import optimal
from sgdviz.topics.explore.report import Exploration, exploring, files, work_of
from sgdviz.topics.landscape_page import (
    LandscapePage,
    clicked_point,
    experiment_controls,
    optimal_button,
    start_at,
)

_Setup = Setup[Experiment, Show]
_OPENING = "hassoun"
_WELCOME = "Each dot is one run of gradient descent, shaken by noise. Try another noise size β."
_HOW = (
    "Click the landscape to move the start, and drag on it to zoom. Click a bar to see the runs "
    "that ended there. A run has settled when its last ten steps stay at its minimum."
)


def _heading(visit: Visit[_Setup]) -> Block:
    """The opening landscape greets a newcomer, unless a lecturer has set the page up."""
    entry = visit.state.subject.entry
    if visit.state.subject.cost != _OPENING or visit.room:
        return Heading(entry.title, entry.teaches)
    lesson = parts.link_to(visit, "Start the first lesson", Place("lessons", {}))
    return Group("tools", [Heading(entry.title, _WELCOME), lesson])


def _layer_switches(visit: Visit[_Setup]) -> list[Block]:
    is_plane = visit.state.subject.dimensions == 2
    is_solid = is_plane and visit.show.surface and not visit.show.curvature
    names = ["predict", *([] if is_solid else ["basins", "field", "curvature"]), "critical"]
    if is_plane and not visit.show.curvature:
        names.append("surface")
    return visit.controls(*(Show.prefix + name for name in names))


def _run_tools(visit: Visit[_Setup], seen: Exploration) -> list[Block]:
    show, key, tools = visit.show, seen.key, list[Block]()
    if show.follow >= 0 or key.outcomes_named(show.focus):
        tools.append(Button("Show all runs", Edit("all runs")))
    if show.curvature and show.lens:
        tools.append(Button("Lens on the run", Edit("show.lens", "")))
    if visit.offers("show.follow"):
        if show.follow < 0:
            tools.append(Button("Follow a run", Edit("show.follow", str(seen.first_run))))
        names = {"": "Any outcome"} | {group.name: key.label(group) for group in key.groups}
        names.setdefault(show.focus, show.focus)
        choices = visit.control("show.focus", options=names)
        choices += visit.control("show.follow")
        tools += parts.folder("Runs", choices, floats=True)
    if visit.offers("show.pin"):
        help = "Keeps this histogram as an outline while you change the settings."
        tools.append(Button("Unpin" if show.pin else "Pin", Edit("pin"), help=help))
    return tools


class ExplorePage(LandscapePage[Show]):
    name, title, options = "explore", "Explore", Show
    presets: ClassVar[Mapping[str, Preset]] = {"Many wells": Preset(f"cost={_OPENING}")}

    def __init__(self, onwards: Sequence[Page[Any]]) -> None:
        #: The other pages that an experiment can be opened on.
        self._onwards = onwards

    @property
    def path(self) -> str:
        return ""  # It is the app's root.

    def reporting(self, setup: _Setup) -> Job[Report]:
        return exploring(setup.subject, setup.options.layers)

    def work(self, setup: _Setup) -> float:
        return work_of(setup.subject, setup.options)

    def afresh(self, visit: Visit[_Setup]) -> str:
        experiment = visit.state.subject
        return Experiment(cost=experiment.cost, parameters=experiment.typed_parameters).link()

    def texts_for(self, visit: Visit[_Setup], edit: Edit) -> Pairs:
        if edit.key == "pin":
            return {"show.pin": "" if visit.show.pin else visit.state.subject.link()}
        if edit.key == "click" and visit.show.curvature:
            return {"show.lens": start_at(visit.state.subject, clicked_point(edit))}
        if edit.key == "optimal":
            return optimal(visit.state.subject)
        if edit.key in ("bar", "all runs"):
            focus = "" if edit.text == visit.show.focus else edit.text
            return {"show.focus": focus, "show.follow": "-1"}
        return super().texts_for(visit, edit)

    def controls(self, visit: Visit[_Setup]) -> list[Block]:
        extras = optimal_button(visit, [visit.state.subject])
        return experiment_controls(visit, extras=extras, more=("show.tolerance", "show.against"))

    def showing(self, visit: Visit[_Setup]) -> Showing:
        experiment, layers = visit.state.subject, visit.show.layers
        # The prediction must not delay the picture, so the page is first drawn without it.
        for stage in dict.fromkeys([layers.replace(predict=False), layers]):
            seen = yield from visit.around.compute(exploring, experiment, stage)
            title, run_tools = experiment.entry.formula, _run_tools(visit, seen)
            menus = parts.menus(visit, seen, title, files(seen), before=run_tools)
            tools = [*parts.options(visit, _layer_switches(visit)), menus]
            shown = parts.picture(visit, seen.scene)
            # The first sight of the app is of runs that move.
            if not visit.around.request.has_link:
                shown = replace(shown, autoplay=True)
            yield [
                parts.screen(_heading(visit), seen, shown, tools),
                *parts.tables(seen),
                Words(_HOW, "caption"),
                parts.picture(visit, seen.schedules, "schedules"),
                Group("tools", [self.carry(visit, to.name, to.title) for to in self._onwards]),
            ]
