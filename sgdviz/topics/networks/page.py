"""Backpropagation in small networks: batch, incremental, with noise and with restarts."""

from sgdviz.common.jobs import Job
from sgdviz.drawing.report import Report
from sgdviz.interface import parts
from sgdviz.interface.blocks import Block, Edit, Heading
from sgdviz.interface.page import Setup
from sgdviz.interface.visit import Pairs, Visit
from sgdviz.learning import catalogue
from sgdviz.learning.examples import Examples
from sgdviz.learning.settings import Training
from sgdviz.learning.studies import Variants
from sgdviz.topics.landscape_page import rule_controls
from sgdviz.topics.learning.options import NetworkOptions
from sgdviz.topics.learning.training_page import FOLDED, TrainingPage
from sgdviz.topics.networks.presets import PRESETS
from sgdviz.topics.networks.report import networks, variants_of

_Setup = Setup[Training, NetworkOptions]
_NOTES = (
    "Batch follows the gradient of all the examples, and incremental that of one at a time. "
    "Langevin adds fading noise to the batch gradient. Restarts share the batch's steps between "
    "several starts and keep the best. Click a bar to watch that method."
)


class NetworksPage(TrainingPage[NetworkOptions]):
    name, title, options, presets = "networks", "Networks", NetworkOptions, PRESETS
    models = catalogue.NETWORKS

    def subject_from(self, pairs: Pairs) -> Training:
        return super().subject_from({"model": self.models[0], **pairs})

    def reporting(self, setup: _Setup) -> Job[Report]:
        return networks(setup.subject, setup.options, setup.examples)

    def variants(self, setup: _Setup, examples: Examples) -> Variants:
        return variants_of(setup.subject, setup.options, examples)

    def texts_for(self, visit: Visit[_Setup], edit: Edit) -> Pairs:
        return {"page.method": edit.text} if edit.key == "bar" else super().texts_for(visit, edit)

    def controls(self, visit: Visit[_Setup]) -> list[Block]:
        noise = ("beta", "alpha", "layered", "output_beta", "output_alpha")
        rest = [("twist", "target"), ("rows",), ("sampling",), ("batch",), ("noise",)]
        return [
            *self.subject_controls(visit),
            *visit.controls("page.view", *noise, "decay", "k"),
            *rule_controls(visit, without=noise),
            *parts.reset_and_reseed(visit),
            *parts.more_settings(visit, *FOLDED, *rest),
        ]

    def heading(self, setup: _Setup) -> Heading:
        return Heading(setup.subject.kind.label, setup.subject.kind.teaches)

    def tools(self, visit: Visit[_Setup], examples: Examples) -> list[Block]:
        names = ("method", "cure", "run", "goal", "restarts", "slower")
        return visit.controls(*(NetworkOptions.prefix + name for name in names))

    def notes(self, options: NetworkOptions) -> str:
        return _NOTES if options.view == "methods" else ""


NETWORKS = NetworksPage()
