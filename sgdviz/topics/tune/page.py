"""Map the chance of a global minimum, and the steps that it costs, over two settings."""

from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job
from sgdviz.drawing.report import Report
from sgdviz.interface import parts
from sgdviz.interface.blocks import Block, Edit, Folder, Heading, Menu, Progress, Words
from sgdviz.interface.page import Change, Setup, Showing
from sgdviz.interface.visit import Pairs, Place, Visit
from sgdviz.settings import links
from sgdviz.simulation.advice import work_of
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.tuning import Grid, Tuning, grid_of, mappable
from sgdviz.topics.landscape_page import LandscapePage, clicked_point, experiment_controls
from sgdviz.topics.tune.presets import PRESETS, TRADE_OFF
from sgdviz.topics.tune.report import FINISHED, Tuned, files, tuning

_Setup = Setup[Experiment, Tuning]
_HOW = "Each cell is one experiment: click it to watch its runs."
_NOTES = (
    "The diamond marks the settings in the sidebar, and the equation is theirs. Every cell gets "
    "the same noise, so neighbours differ by their settings and share their luck."
)
_TRADE_OFF_NOTES = (
    " In the trade-off, the diamond and the star stand where a fresh seed put them. Ranges are 95% "
    "intervals. A cell is on the frontier when no other is both likelier to succeed and quicker "
    "to settle."
)


def _cell_menu(grid: Grid) -> Block:
    """The way to a cell for those who cannot click one."""
    options = [("", "Choose")]
    for row, y in enumerate(grid.y.values):
        options += [
            (f"{column},{row}", f"{x:.9g}, {y:.9g}") for column, x in enumerate(grid.x.values)
        ]
    menu = Menu(key="click", label=f"{grid.x.label}, {grid.y.label}", text="", options=options)
    return Folder("Choose a cell", [menu], floats=True)


class TunePage(LandscapePage[Tuning]):
    name, title, options, presets = "tune", "Tune", Tuning, PRESETS
    lightening = "lower the cells, the runs in a cell or the steps"

    def reporting(self, setup: _Setup) -> Job[Report]:
        return tuning(setup.subject, setup.options)

    def work(self, setup: _Setup) -> float:
        return work_of(setup.subject, setup.options)

    def changed(self, visit: Visit[_Setup], texts: Pairs) -> Change:
        change = super().changed(visit, texts)
        setup = self.read(change.pairs)
        if {setup.options.x, setup.options.y} <= mappable(setup.subject).keys():
            return change
        # A new landscape, optimiser or schedule has taken an axis's setting away.
        usual = setup.options.replace(x="alpha", x_range="fit", y="beta", y_range="fit")
        return change._replace(pairs={**change.pairs, **links.read(usual.link())})

    def edited(self, visit: Visit[_Setup], edit: Edit) -> Change:
        if edit.key != "click" or not edit.text:
            return super().edited(visit, edit)
        grid = grid_of(visit.state.subject, visit.state.options)
        cell = grid.nearest(*clicked_point(edit))
        if refusal := grid.refusal(cell):
            raise InputError("click", f"This cell is blank. {refusal}")
        return Change(links.read(grid.cell(cell).link()) | visit.room, page="explore")

    def controls(self, visit: Visit[_Setup]) -> list[Block]:
        found = [*parts.preset_menu(self, visit), *visit.control("page.map")]
        if visit.state.options.map == "speed":
            found += parts.row(visit.controls("page.tolerance", "page.against"))
        for key in ("page.x", "page.y"):
            # A key that this experiment lacks stays on offer, so that the refusal makes sense.
            keys = {visit.pairs[key]: visit.pairs[key]} | mappable(visit.state.subject)
            found += parts.row([*visit.control(key, options=keys), *visit.control(f"{key}_range")])
        found += parts.row(visit.controls("page.size", "page.runs"))
        return found + experiment_controls(visit, without=visit.state.options.ignores)

    def _introduction(self, setup: _Setup) -> str:
        if preset := self.preset_of(setup):
            return f"{PRESETS[preset].point} {_HOW}"
        is_trade_off = {setup.options.x, setup.options.y} == {"alpha", "beta"}
        return f"{TRADE_OFF} {_HOW}" if is_trade_off else _HOW

    def _tools(self, visit: Visit[_Setup], seen: Tuned) -> list[Block]:
        experiment, tools = visit.state.subject, [self.carry(visit)]
        if seen.best:
            best = Place("explore", links.read(seen.best.link()))
            tools.append(parts.link_to(visit, "Open the best", best))
        tools.append(_cell_menu(seen.grid))
        own_files = files(experiment, visit.state.options)
        return [*tools, parts.menus(visit, seen, experiment.entry.formula, own_files)]

    def showing(self, visit: Visit[_Setup]) -> Showing:
        setup = visit.state
        heading = Heading(self.title, self._introduction(setup))
        for stage in range(1, FINISHED + 1):
            seen = yield from visit.around.compute(tuning, setup.subject, setup.options, stage)
            shown = parts.picture(visit, seen.scene)
            if stage < FINISHED:
                doing = "Confirming…" if stage == FINISHED - 1 else "Filling in the map…"
                yield [parts.screen(heading, seen, shown, [Progress(seen.progress, doing)])]
        notes = _NOTES + (_TRADE_OFF_NOTES if setup.options.map == "chance" else "")
        yield [
            parts.screen(heading, seen, shown, self._tools(visit, seen)),
            *parts.tables(seen),
            Words(notes, "caption"),
        ]


TUNE = TunePage()
