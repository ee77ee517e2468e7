"""An experiment before it runs: the landscape, its minima and the start."""

import numpy as np

from sgdviz.common.jobs import Job
from sgdviz.drawing import overlays
from sgdviz.drawing.display import Show
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.scene import Scene
from sgdviz.drawing.terrain import terrain_of
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.outcomes import outcome_count


def previewing(experiment: Experiment) -> Job[Scene]:
    landscape = experiment.landscape
    yield 0.5
    terrain, key = (
        terrain_of(landscape),
        ColourKey(landscape, np.zeros(outcome_count(landscape), int)),
    )
    panel = terrain.panel(*overlays.dressed(terrain, key, experiment, Show(), []))
    return Scene(columns=[[panel]], shows=experiment.link())
