"""Search for every minimum without noise, and race the methods against Langevin search."""

from dataclasses import replace

from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job
from sgdviz.drawing.report import Report
from sgdviz.interface import parts
from sgdviz.interface.blocks import Block, Group, Heading, Verdict, Words
from sgdviz.interface.page import Setup, Showing, reporting
from sgdviz.interface.visit import Visit
from sgdviz.search.options import Search
from sgdviz.simulation.experiment import Experiment
from sgdviz.topics.landscape_page import LandscapePage, cost_controls, rule_controls
from sgdviz.topics.search.files import files
from sgdviz.topics.search.presets import PRESETS
from sgdviz.topics.search.race import race_report
from sgdviz.topics.search.report import searching, walk_latex

_Setup = Setup[Experiment, Search]
_INTROS = {
    "descent-ascent": "There is a valley behind every hill: go down, climb the next hill, and go "
    "down again.",
    "tunneling": "Go through the hill to a point as low as the best minimum so far, and descend "
    "from there.",
    "multistart": "The simplest global search: descend from one random start after another.",
}
_STARTS = {"random": "the same random start on each seed", "given": "the experiment's start"}
_ANALYTIC_ROUTE = (
    "Solve ∇C = 0 over the whole view, then read the Hessian's eigenvalues: all positive at a "
    "minimum, all negative at a maximum, and mixed at a saddle. The walks never see this table."
)


def _race_rules(search: Search) -> str:
    return (
        f"Every method gets {search.budget:,} evaluations, and {_STARTS[search.starts]}; only "
        "descent/ascent begins at the view's left end or corner. One evaluation is one point at "
        "which a method asks for the cost, its gradient or both. A seed that fails is charged them "
        "all."
    )


class SearchPage(LandscapePage[Search]):
    name, title, options, presets = "search", "Global search", Search, PRESETS

    def reporting(self, setup: _Setup) -> Job[Report]:
        return searching(setup.subject, setup.options)

    def reporting_in_full(self, setup: _Setup) -> Job[Report]:
        walk = yield from self.reporting(setup)
        race = yield from race_report(setup.subject, setup.options)
        reason = f"{walk.reason} {race.sentence} {race.reason}"
        return replace(walk, reason=reason, tables={**walk.tables, **race.tables})

    def work(self, setup: _Setup) -> float:
        """The walk's. The race has a limit of its own, so that the walk is shown all the same."""
        return setup.subject.replace(steps=setup.options.budget, optimizer="sgd").work_of(1)

    def equations(self, setup: _Setup) -> list[str]:
        return walk_latex(setup.subject, setup.options)

    def controls(self, visit: Visit[_Setup]) -> list[Block]:
        is_plane = visit.state.subject.dimensions == 2
        nudges = visit.controls("page.nudge", "page.angle") if is_plane else []
        race = visit.controls("page.seeds", "page.starts")
        if rule := [*rule_controls(visit), *visit.control("noise")]:
            note = "The rule for Langevin search. Plain descent is the same with no noise."
            race += [Words(note, "caption"), *rule]
        return [
            *parts.preset_menu(self, visit),
            *cost_controls(visit),
            *visit.control("page.method"),
            *nudges,
            *visit.control("page.budget"),
            *parts.reset_and_reseed(visit),
            *parts.more_settings(visit, ("start", "view"), ("seed",)),
            *parts.folder("Race settings", race),
        ]

    def showing(self, visit: Visit[_Setup]) -> Showing:
        experiment, search = visit.state.subject, visit.state.options
        seen = yield from visit.around.compute(reporting, visit.state)
        own_files = files(experiment, search)

        def page(*track: Block) -> list[Block]:
            menus = parts.menus(visit, seen, experiment.entry.formula, own_files)
            walked, critical = parts.tables(seen)
            heading = Heading(self.title, f"{_INTROS[search.method]} The methods race below.")
            tools = [self.carry(visit), menus]
            return [
                parts.screen(heading, seen, parts.picture(visit, seen.scene), tools),
                Heading("The race", level=2),
                Words(_race_rules(search), "caption"),
                Group("stack", track),
                Heading("What the walk found", level=2),
                walked,
                Heading("The analytic route", level=2),
                Words(_ANALYTIC_ROUTE, "caption"),
                critical,
            ]

        try:
            mend = "lower the budget or the seeds in the race"
            visit.around.host.check_work(search.race_work(experiment.heaviness), "seeds", mend)
        except InputError as error:  # The walk is still shown.
            del own_files["Race (CSV)"]
            yield page(Words(str(error), "problem"))
            return
        yield page(Words("Racing…", "caption"))  # The race is slow, so it comes last.
        race = yield from visit.around.compute(race_report, experiment, search)
        track = (
            [parts.picture(visit, race.scene, "race"), *parts.tables(race)] if race.tables else []
        )
        yield page(Verdict(race.sentence, race.reason), *track)


SEARCH = SearchPage()
