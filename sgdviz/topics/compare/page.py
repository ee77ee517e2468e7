"""Variants of one experiment, on the same noise."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job, portion
from sgdviz.drawing.equations import cost_latex
from sgdviz.drawing.palette import COLOURS
from sgdviz.drawing.preview import before_the_runs, preview_of
from sgdviz.drawing.report import Report
from sgdviz.interface import parts
from sgdviz.interface.blocks import Block, Button, Edit, Group, Heading, Picks, Words
from sgdviz.interface.page import Change, ReportPage, Setup, Showing, reporting
from sgdviz.interface.visit import Pairs, Place, Surroundings, Visit
from sgdviz.settings import links
from sgdviz.settings.base import Settings, joint_link
from sgdviz.simulation.best_rate import finding_best_rate, work_of_tuning
from sgdviz.simulation.comparison import MOST_VARIANTS, Comparison, prefix_of
from sgdviz.simulation.experiment import Experiment
from sgdviz.theory.quadratic import optimal
from sgdviz.topics.compare.presets import PRESETS
from sgdviz.topics.compare.report import CompareOptions, comparing, files
from sgdviz.topics.landscape_page import (
    clicked_point,
    cost_chosen,
    experiment_controls,
    optimal_button,
    start_at,
)

if TYPE_CHECKING:
    import pandas as pd

_Setup = Setup[Comparison, CompareOptions]
_DIFFERS = "variants"


def _variant_controls(visit: Visit[_Setup]) -> list[Block]:
    comparison, may_arrange = visit.state.subject, visit.offers(_DIFFERS)
    varied, count, found = comparison.varied, len(comparison.variants), list[Block]()
    if may_arrange:
        options = [(key, comparison.variants[0].knob(key).label) for key in comparison.common_keys]
        found.append(
            Picks(key=_DIFFERS, label="What differs", text="", options=options, chosen=varied)
        )
    for index in range(count):
        head: list[Block] = [Words(f"Variant {index + 1}", "label", parts.swatch(COLOURS[index]))]
        if may_arrange and count > 2:
            head += [parts.GAP, Button("Remove", Edit("remove", str(index)))]
        own = visit.controls(*(prefix_of(index) + key for key in varied))
        found.append(Group("card", [Group("tools", head), *own]))
    if may_arrange and count < MOST_VARIANTS:
        found.append(Button("Add a variant", Edit("add")))
    return found


def _tuning_buttons(visit: Visit[_Setup]) -> list[Block]:
    if not visit.offers("rate"):
        return []
    help = "Gives each its fastest rate, found on another seed than the one that is shown."
    tune = Button("Tune each variant's rate", Edit("tune"), help=help)
    return [tune, *optimal_button(visit, visit.state.subject.variants)]


def _with_each(visit: Visit[_Setup], texts: Sequence[Pairs]) -> Change:
    """After a change to each variant. It names no key, so that it comes with Undo."""
    comparison = visit.state.subject
    for index, own in enumerate(texts):
        comparison = comparison.edited(own, index)
    return Change(links.read(joint_link(comparison, visit.state.options, visit.show)), frozenset())


def _rearranged(comparison: Comparison, edit: Edit) -> Comparison:
    if edit.key == "add":
        return comparison.with_one_more()
    if edit.key == "remove":
        return comparison.without(int(edit.text))
    others = [key for key in comparison.varied if key != edit.text[1:]]
    return comparison.varying([*others, edit.text[1:]] if edit.text.startswith("+") else others)


def _start_moved(comparison: Comparison, point: list[float]) -> Pairs:
    """Where each variant has a start of its own, a click moves the nearest."""

    def distance(index: int) -> float:
        start = comparison.variants[index].start
        return math.inf if start == "random" else math.dist(start, point[: len(start)])

    movable = range(len(comparison.variants) if "start" in comparison.varied else 1)
    index = min(movable, key=distance)
    return {prefix_of(index) + "start": start_at(comparison.variants[index], point)}


class ComparePage(ReportPage[Comparison, CompareOptions]):
    name, title, options, presets = "compare", "Compare", CompareOptions, PRESETS
    shows_landscape = True
    incidental = ()  # Hassoun's figure needs its seed and run.

    def subject_from(self, pairs: Pairs) -> Comparison:
        return Comparison.from_pairs(pairs)

    def setup_from(
        self, subject: object, options: CompareOptions, table: "pd.DataFrame | None"
    ) -> _Setup:
        variants = tuple(subject) if isinstance(subject, Sequence) else ()
        if not (
            2 <= len(variants) <= MOST_VARIANTS and all(isinstance(v, Experiment) for v in variants)
        ):
            raise InputError("page", f"Compare takes a list of 2 to {MOST_VARIANTS} Experiments.")
        return Setup(self, Comparison(variants, frozenset()), options)

    def sections(self, state: _Setup) -> Mapping[str, Settings]:
        variants = {prefix_of(index): each for index, each in enumerate(state.subject.variants)}
        return {**variants, state.options.prefix: state.options}

    def experiment_in(self, state: _Setup) -> Experiment:
        return state.subject.variants[0]

    def reporting(self, setup: _Setup) -> Job[Report]:
        return comparing(setup.subject, setup.options)

    def previewing(self, setup: _Setup, around: Surroundings) -> Job[Report]:
        first, rivals = setup.subject.variants[0], " against ".join(setup.subject.labels)
        panel = yield from around.compute(before_the_runs, first)
        return preview_of(panel, setup.link(), cost_latex(first), f"The variants: {rivals}.")

    def subject_edited(self, visit: Visit[_Setup], texts: Pairs) -> Comparison:
        comparison = visit.state.subject
        for key, text in texts.items():
            own = (n for n in range(1, MOST_VARIANTS) if key.startswith(prefix_of(n)))
            index = next(own, 0 if key in comparison.varied else None)
            earlier = (variant for each in self.earlier(visit) for variant in each.variants)
            change = {key.removeprefix(prefix_of(index or 0)): text}
            comparison = comparison.edited(change, index, earlier)
        return comparison

    def texts_for(self, visit: Visit[_Setup], edit: Edit) -> Pairs:
        if edit.key == "landscape":
            return {"cost": cost_chosen(visit.state.subject.variants[0], edit)}
        if edit.key == "click" and visit.offers("start"):
            return _start_moved(visit.state.subject, clicked_point(edit))
        return super().texts_for(visit, edit)

    def editing(self, visit: Visit[_Setup], edit: Edit) -> Job[Change]:
        if edit.key != "tune":
            return self.edited(visit, edit)
        variants, options = visit.state.subject.variants, visit.state.options.of_speed
        visit.around.host.check_work(sum(map(work_of_tuning, variants)))
        texts = []
        for index, variant in enumerate(variants):
            job = visit.around.compute(finding_best_rate, variant, options)
            rate = yield from portion(job, index / len(variants), (index + 1) / len(variants))
            texts.append({"rate": links.as_text(rate)})
        return _with_each(visit, texts)

    def edited(self, visit: Visit[_Setup], edit: Edit) -> Change:
        setup = visit.state
        if edit.key == "optimal":
            return _with_each(visit, [*map(optimal, setup.subject.variants)])
        if edit.key in (_DIFFERS, "add", "remove"):
            comparison = _rearranged(setup.subject, edit)
            return Change(links.read(joint_link(comparison, setup.options, visit.show)))
        if edit.key == "explore":
            variant = setup.subject.variants[min(int(edit.text), len(setup.subject.variants) - 1)]
            return Change(links.read(variant.link()) | visit.room, page="explore")
        return super().edited(visit, edit)

    def controls(self, visit: Visit[_Setup]) -> list[Block]:
        return [
            *parts.preset_menu(self, visit),
            *_tuning_buttons(visit),
            *_variant_controls(visit),
            Words("Shared by all variants", "caption"),
            *experiment_controls(visit, without=visit.state.subject.varied),
        ]

    def showing(self, visit: Visit[_Setup]) -> Showing:
        comparison, preset = visit.state.subject, self.preset_of(visit.state)
        report = yield from visit.around.compute(reporting, visit.state)
        intro = "Every variant meets the same noise, so what differs is the settings' doing."
        if "seed" in comparison.differing:
            intro = "The seeds differ, so each variant meets noise of its own."
        labels, own_files = comparison.labels, files(comparison, visit.state.options)
        onwards: list[Block] = []
        for index, (label, variant) in enumerate(zip(labels, comparison.variants, strict=True)):
            place = Place("explore", links.read(variant.link()))
            onwards.append(
                parts.link_to(visit, f"Explore {label}", place, Edit("explore", str(index)))
            )
        menus = parts.menus(visit, report, " against ".join(labels), own_files)
        measures = ("page.tolerance", "page.against") if "Scoreboard" in report.tables else ()
        heading = Heading(preset or self.title, PRESETS[preset].point if preset else intro)
        tools = [*parts.options(visit, visit.controls("page.run", *measures)), menus]
        yield [
            parts.screen(heading, report, parts.picture(visit, report.scene), tools),
            *parts.tables(report),
            Group("tools", onwards),
        ]


COMPARE = ComparePage()
