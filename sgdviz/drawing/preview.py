"""What is known before anything runs: the landscape with the starts, and the rule."""

from collections.abc import Sequence

import numpy as np

from sgdviz.common.jobs import Job
from sgdviz.drawing import overlays
from sgdviz.drawing.display import Show
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import Panel, Scene
from sgdviz.drawing.terrain import terrain_of
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.outcomes import outcome_count

QUESTION = "Step 0: nothing has run yet. What will happen?"


def preview_of(panel: Panel, link: str, equations: Sequence[str], reason: str = "") -> Report:
    scene = Scene(columns=[[panel]], shows=link)
    return Report(scene=scene, sentence=QUESTION, reason=reason, equations=equations)


def before_the_runs(experiment: Experiment) -> Job[Panel]:
    landscape = yield from experiment.surveying(critical=experiment.dimensions == 1)
    terrain = terrain_of(landscape)
    key = ColourKey(landscape, np.zeros(outcome_count(landscape), int))
    return terrain.panel(*overlays.dressed(terrain, key, experiment, Show(), []))
