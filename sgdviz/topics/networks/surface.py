"""The Networks page's picture of one run."""

import dataclasses

from sgdviz.common.arrays import Ints
from sgdviz.common.jobs import Job
from sgdviz.drawing.scene import Panel
from sgdviz.learning.replay import Watched
from sgdviz.topics.learning.data_space import DataSpace, upcoming


def surface(watched: Watched, title: str, at: Ints) -> Job[Panel]:
    """`at` is each frame's time on the scene's clock."""
    current = yield from upcoming(watched)
    panel = yield from DataSpace(watched, current).drawing()
    layers = [dataclasses.replace(layer, at=at) for layer in panel.layers]
    return dataclasses.replace(panel, title=f"{title}: {panel.title.lower()}", layers=layers)
