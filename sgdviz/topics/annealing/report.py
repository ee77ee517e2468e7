"""The Annealing page: six questions that can be put to any experiment (Bottou, section 4.2)."""

import dataclasses
from collections.abc import Callable
from typing import ClassVar, NamedTuple

from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job
from sgdviz.drawing.equations import cost_latex
from sgdviz.drawing.preview import before_the_runs
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import Scene
from sgdviz.settings.base import Settings, joint_link, setting
from sgdviz.settings.knobs import Choice
from sgdviz.simulation.experiment import Experiment
from sgdviz.topics.annealing import cooling, depth, escape, flow, gibbs, panels, rate


class Topic(NamedTuple):
    title: str
    intro: str
    #: How to read the picture.
    notes: str
    job: Callable[[Experiment], Job[Report]]
    #: The link keys that it sets by itself.
    ignores: tuple[str, ...] = ()
    #: How many times it runs the experiment.
    repeats: int = 1


TOPICS = {
    "gibbs": Topic(
        "Runs and the Gibbs density",
        "Noise acts as heat, T = εc²/2. Given time, runs spread as e^(−C/T).",
        "qₜ is the density of the runs at step t. The Gibbs density is where they would be if that "
        "step's temperature were held for ever, at a small rate. Both are scaled to fit each "
        "frame. The overlap is the share of runs that would not have to move for the two to match.",
        gibbs.report,
    ),
    "flow": Topic(
        "Flow of probability",
        "Runs gather at minima, pass through slopes and drain from hills.",
        "Qₜ is the share of runs in a small ball, and the arrows on its rim point downhill. Where "
        "all point out, Qₜ falls exponentially. A run exactly on a hilltop feels no slope, so only "
        "noise can start it down. Click the landscape to move the start and choose another hill.",
        flow.report,
    ),
    "escape": Topic(
        "Escape times",
        "The wait to cross a barrier ΔC grows as e^(ΔC/T): Kramers' law.",
        "Runs start at the bottom of the start's well and take plain steps at a constant rate, "
        "under six steady temperatures that suit its barrier. A run has escaped once it is well "
        "down the other side. Kramers' law is exact only for a high barrier and a small rate. "
        "Click another well to time that one.",
        escape.report,
        escape.IGNORES,
    ),
    "cooling": Topic(
        "Fast and slow cooling",
        "The same runs and the same noise, faded in two ways.",
        "Exponential cooling is c = β·e^(−αt), and logarithmic is c = β/√log(e + αt). Dashed lines "
        "show the share that the global minimum would hold at equilibrium. Runs keep up with it "
        "only while they are hot enough to cross the ridges.",
        cooling.report,
        ("noise",),
        repeats=2,
    ),
    "rate": Topic(
        "The rate sets the temperature",
        "Leave the noise alone and lower ε: the runs cool all the same.",
        "The rule sets T = ε·(c² + s²)/2, where s² is the variance of the sampled gradient. The "
        "dots measure T from the runs' positions alone, as the mean of the gradient times the "
        "offset from the well's minimum. They read low while runs cross ridges, and high while "
        "runs still slide downhill or when the rate is near its stability limit.",
        rate.report,
    ),
    "depth": Topic(
        "Is deeper more probable?",
        "Yes, if wells are alike in width and noise, and cooling is slow.",
        "At equilibrium a well holds a share ∝ e^(−C/T)/√C″, so width competes with depth. Runs "
        "keep the shares that they had when they became too cold to cross ridges. Sampling noise "
        "gives each well a temperature of its own.",
        depth.report,
    ),
}


class Annealing(Settings):
    prefix: ClassVar[str] = "page."

    topic: str = setting(
        Choice("Question", "gibbs", {name: topic.title for name, topic in TOPICS.items()})
    )

    @property
    def ignores(self) -> tuple[str, ...]:
        return TOPICS[self.topic].ignores


def annealing(experiment: Experiment, options: Annealing) -> Job[Report]:
    """Where the question does not fit the experiment, the report says why over the landscape."""
    try:
        report = yield from TOPICS[options.topic].job(experiment)
    except InputError as reason:
        ground = yield from before_the_runs(experiment)
        scene = Scene(columns=[[dataclasses.replace(ground, click=panels.CLICK)]])
        report = Report(scene=scene, sentence=str(reason), equations=cost_latex(experiment))
    scene = dataclasses.replace(report.scene, shows=joint_link(experiment, options))
    facts = {name: float(value) for name, value in report.facts.items()}
    return dataclasses.replace(report, scene=scene, facts=facts)
