"""The library's picture of a result."""

from typing import TYPE_CHECKING, Any

from sgdviz.common.jobs import finish
from sgdviz.drawing.display import Show
from sgdviz.drawing.still import still
from sgdviz.simulation.results import Result
from sgdviz.topics.explore.report import exploring

if TYPE_CHECKING:
    import plotly.graph_objects as go


def plot(result: Result, **show: Any) -> "go.Figure":
    """Paths on the landscape, the histogram of outcomes and the cost against the step.

    Keywords are a link's display keys, such as `basins=True`, `surface=True` or `focus="A"`.
    """
    import plotly.graph_objects as go  # Late, as no other part of the library needs it.

    shown = Show(**show)
    figure = still(finish(exploring(result.experiment, shown)).scene, shown.zooms)
    return go.Figure(figure["data"], figure["layout"] | {"template": "none"})
