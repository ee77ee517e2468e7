"""The Networks page's picture of one run."""

import dataclasses

from sgdviz.arrays import Ints
from sgdviz.figures.learning.data_space import DataSpace, upcoming
from sgdviz.figures.scene import Panel
from sgdviz.jobs import Job
from sgdviz.learning.replay import Watched


def surface(watched: Watched, title: str, at: Ints) -> Job[Panel]:
    """`at` is each frame's time on the scene's clock."""
    current = yield from upcoming(watched)
    panel = yield from DataSpace(watched, current).drawing()
    layers = [dataclasses.replace(layer, at=at) for layer in panel.layers]
    return dataclasses.replace(panel, title=f"{title}: {panel.title.lower()}", layers=layers)
