"""Check the hypotheses of Bottou's two theorems, and watch the error fall, stall or explode."""

from sgdviz.common.jobs import Job
from sgdviz.drawing.report import Report
from sgdviz.interface import parts
from sgdviz.interface.blocks import Block, Group, Heading, Words
from sgdviz.interface.page import Setup, Showing, reporting
from sgdviz.interface.visit import Visit
from sgdviz.simulation.experiment import Experiment
from sgdviz.theory.convergence.decay import MEASURES, Convergence
from sgdviz.topics.convergence.presets import INTRODUCTION, PRESETS
from sgdviz.topics.convergence.report import converging, files
from sgdviz.topics.convergence.words import naming
from sgdviz.topics.landscape_page import LandscapePage, experiment_controls

_Setup = Setup[Experiment, Convergence]
_NOTES = (
    "H is the noisy gradient that a step uses, σ the size of its noise, and λ the curvature at the "
    "minimum w*. Theorem 1 promises that w reaches w*. Theorem 2 promises only that the "
    "gradient vanishes, which it does on a saddle too. “Yes” is exact. Conditions on the cost, or "
    "on a schedule that you typed, are tried at many points, so “seems” is evidence, not proof. "
    "Runs may converge though a hypothesis fails. Theory's curve is drawn for plain SGD on a "
    "quadratic cost."
)


class ConvergencePage(LandscapePage[Convergence]):
    name, title, options, presets = "convergence", "Convergence", Convergence, PRESETS
    incidental = ("seed", "page.measure")

    def reporting(self, setup: _Setup) -> Job[Report]:
        return converging(setup.subject, setup.options)

    def controls(self, visit: Visit[_Setup]) -> list[Block]:
        return [*parts.preset_menu(self, visit), *experiment_controls(visit)]

    def showing(self, visit: Visit[_Setup]) -> Showing:
        setup, preset = visit.state, self.preset_of(visit.state)
        seen = yield from visit.around.compute(reporting, setup)
        say, tools = naming(setup.subject), list[Block]()
        if seen.facts["one_minimum"]:  # Without one w* there is only the gradient to measure.
            labels = {name: say(label) for name, label in MEASURES.items()}
            tools += visit.control("page.measure", options=labels)
        own_files = files(setup.subject, setup.options)
        tools += [
            self.carry(visit),
            parts.menus(visit, seen, setup.subject.entry.formula, own_files),
        ]
        heading = Heading(self.title, say(PRESETS[preset].point if preset else INTRODUCTION))
        checklist = parts.listing("Checklist", seen.tables["Checklist"])
        shown = Group("columns", [parts.picture(visit, seen.scene), checklist])
        yield [
            parts.screen(heading, seen, shown, tools),
            Words(say(_NOTES), "caption"),
            parts.listing("Evidence", seen.tables["Evidence"]),
        ]


CONVERGENCE = ConvergencePage()
