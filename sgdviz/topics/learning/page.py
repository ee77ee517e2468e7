"""Bottou's algorithms on generated data, the penguins or the visitor's own table."""

from dataclasses import replace

from sgdviz.common.jobs import Job
from sgdviz.drawing.report import Report
from sgdviz.interface import parts
from sgdviz.interface.blocks import Block, Edit, Heading
from sgdviz.interface.page import Setup
from sgdviz.interface.visit import Pairs, Surroundings, Visit
from sgdviz.learning.catalogue import MODELS, NETWORKS
from sgdviz.learning.examples import Examples
from sgdviz.learning.settings import Training
from sgdviz.learning.studies import Variants
from sgdviz.topics.landscape_page import rule_controls
from sgdviz.topics.learning.options import VIEWS, LearningOptions
from sgdviz.topics.learning.presets import PRESETS
from sgdviz.topics.learning.report import learning, variants_of
from sgdviz.topics.learning.training_page import FOLDED, TrainingPage

_Setup = Setup[Training, LearningOptions]
_INTROS = {
    "family": "Each follows the gradient of one example's loss.",
    "batches": "Work is counted in example gradients: one for each example that a step uses.",
    "order": "Draw each example afresh, or deal out the whole set before any comes again.",
    "gain": "A rate for each direction, or for each centroid, against one rate for all.",
    "redundancy": "Copies add no knowledge, but the full batch pays for every one.",
    "overfitting": "A finite set teaches its own noise too. Fresh examples cannot.",
}
_NOTES = (
    "Darker ground is a lower cost; in a slice the other weights are held where the run ends. The "
    "arrows are minus the gradients, scaled together to fit. Click a bar to watch a run that ended "
    "there."
)


class LearningPage(TrainingPage[LearningOptions]):
    name, title, options, presets = "learning", "Learning", LearningOptions, PRESETS
    models = tuple(name for name in MODELS if name not in NETWORKS)

    def reporting(self, setup: _Setup) -> Job[Report]:
        return learning(setup.subject, setup.options, setup.examples)

    def variants(self, setup: _Setup, examples: Examples) -> Variants:
        return variants_of(setup.subject, setup.options, examples)

    def texts_for(self, visit: Visit[_Setup], edit: Edit) -> Pairs:
        return {"page.run": edit.text} if edit.key == "bar" else super().texts_for(visit, edit)

    def suited(self, setup: _Setup, around: Surroundings) -> Training:
        if setup.options.view != "watch":  # The other views compare ways of drawing examples.
            return setup.subject.drawing()
        return super().suited(replace(setup, subject=setup.subject.settling()), around)

    def controls(self, visit: Visit[_Setup]) -> list[Block]:
        training, view = visit.state.subject, visit.state.options.view
        has_copies = view == "redundancy" or training.copies > 1
        return [
            *self.subject_controls(visit),
            *visit.controls("page.view", "page.size"),
            *(visit.control("copies") if has_copies else []),
            *visit.controls("k", "window"),
            *rule_controls(visit, without=("beta", "alpha")),
            *visit.controls("sampling", "batch", "rows"),
            *(visit.control("gain") if len(training.kind.gains) > 1 else []),
            *parts.reset_and_reseed(visit),
            *parts.more_settings(visit, *FOLDED, ("seeding",), ("bias",), ("beta",), ("alpha",)),
        ]

    def heading(self, setup: _Setup) -> Heading:
        kind, view = setup.subject.kind, setup.options.view
        if view == "watch":
            return Heading(kind.label, kind.teaches)
        return Heading(VIEWS[view], _INTROS[view])

    def tools(self, visit: Visit[_Setup], examples: Examples) -> list[Block]:
        found, names = visit.controls("page.run"), visit.state.subject.make_model(examples).names
        for key in ("page.across", "page.up") if len(names) > 2 else ():
            numbered = {"0": "Automatic"} | {str(n): name for n, name in enumerate(names, 1)}
            numbered.setdefault(visit.pairs.get(key, "0"), "Automatic")
            found += visit.control(key, options=numbered)
        return found

    def notes(self, options: LearningOptions) -> str:
        return _NOTES if options.view == "watch" else ""


LEARNING = LearningPage()
