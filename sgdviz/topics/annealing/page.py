"""Noise as heat: the density of the runs, their escapes and their cooling, beside the theory."""

from sgdviz.common.jobs import Job
from sgdviz.drawing.report import Report
from sgdviz.interface import parts
from sgdviz.interface.blocks import Block, Heading, Words
from sgdviz.interface.exports import experiment_script, script_file
from sgdviz.interface.page import Setup, Showing, reporting
from sgdviz.interface.visit import Visit
from sgdviz.simulation.experiment import Experiment
from sgdviz.topics.annealing.presets import PRESETS
from sgdviz.topics.annealing.report import TOPICS, Annealing, annealing
from sgdviz.topics.landscape_page import LandscapePage, experiment_controls

_Setup = Setup[Experiment, Annealing]


class AnnealingPage(LandscapePage[Annealing]):
    name, title, options, presets = "annealing", "Annealing", Annealing, PRESETS

    def reporting(self, setup: _Setup) -> Job[Report]:
        return annealing(setup.subject, setup.options)

    def work(self, setup: _Setup) -> float:
        return setup.subject.work * TOPICS[setup.options.topic].repeats

    def controls(self, visit: Visit[_Setup]) -> list[Block]:
        return [
            *parts.preset_menu(self, visit),
            *visit.control("page.topic"),
            *experiment_controls(visit, without=visit.state.options.ignores),
        ]

    def showing(self, visit: Visit[_Setup]) -> Showing:
        setup, topic = visit.state, TOPICS[visit.state.options.topic]
        seen = yield from visit.around.compute(reporting, setup)
        files = {
            "Python script": script_file(experiment_script, self.name, setup.subject, setup.options)
        }
        heading = Heading(topic.title, topic.intro)
        tools = [self.carry(visit), parts.menus(visit, seen, topic.title, files)]
        yield [
            parts.screen(heading, seen, parts.picture(visit, seen.scene), tools),
            Words(topic.notes, "caption"),
            *parts.tables(seen),
        ]


ANNEALING = AnnealingPage()
