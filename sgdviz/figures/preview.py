"""An experiment before it runs: the landscape, its minima and the start."""

import numpy as np

from sgdviz.analysis.outcomes import outcome_count
from sgdviz.display import Show
from sgdviz.experiment import Experiment
from sgdviz.figures import overlays
from sgdviz.figures.key import Key
from sgdviz.figures.scene import Scene
from sgdviz.figures.terrain import terrain_of
from sgdviz.jobs import Job


def previewing(experiment: Experiment) -> Job[Scene]:
    landscape = experiment.landscape
    yield 0.5
    terrain, key = terrain_of(landscape), Key(landscape, np.zeros(outcome_count(landscape), int))
    panel = terrain.panel(*overlays.dressed(terrain, key, experiment, Show(), []))
    return Scene(columns=[[panel]], shows=experiment.link())
