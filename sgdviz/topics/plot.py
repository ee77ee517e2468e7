"""The library's figure of a result."""

from typing import TYPE_CHECKING, Any

from sgdviz.common.wording import joined
from sgdviz.drawing.caption import caption_of
from sgdviz.drawing.still import still
from sgdviz.topics.pictures import Subject, picture_of

if TYPE_CHECKING:
    import plotly.graph_objects as go


def plot(
    subject: Subject,
    *,
    panel: str = "",
    size: tuple[int, int] | None = None,
    caption: str | bool = True,
    **show: Any,
) -> "go.Figure":
    """The picture of a result, a race, a sweep or a trained model, or one `panel` of it.

    `size` is in pixels. The `caption` states the settings, unless it is False or your own text.
    Other keywords are a result's display keys, such as `basins=True`, or a trained model's `run`.
    """
    import plotly.graph_objects as go  # Late, as no other part of the library needs it.

    picture = picture_of(subject, **show)
    if caption is True:
        caption = joined(caption_of(picture.sections), picture.note)
    figure = still(picture.report.scene, picture.zooms, panel, size, caption or "")
    return go.Figure(figure["data"], figure["layout"] | {"template": "none"})
