"""The library's figure of a result."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sgdviz.drawing.caption import caption_of
from sgdviz.drawing.scene import Scene
from sgdviz.drawing.still import still
from sgdviz.engine.own import Own
from sgdviz.settings.base import Settings
from sgdviz.topics.compare.library import Race
from sgdviz.topics.pictures import Subject, picture_of

if TYPE_CHECKING:
    import plotly.graph_objects as go


def _stated(sections: Mapping[str, Settings]) -> str:
    """`caption_of` knows only what a control offers, so a user's function is told by link keys."""
    if not any(isinstance(v, Own) for each in sections.values() for v in each.values().values()):
        return caption_of(sections)
    variants = []
    for each in sections.values():
        labels = {key: v.label for key, v in each.values().items() if isinstance(v, Own)}
        if type(each) is type(sections[""]):
            variants.append([f"{k} = {text}" for k, text in (each.spoken_pairs() | labels).items()])
    shared = [phrase for phrase in variants[0] if all(phrase in each for each in variants)]
    sentences = ["; ".join(shared)]
    for count, phrases in enumerate(variants, 1):
        if own := "; ".join(phrase for phrase in phrases if phrase not in shared):
            sentences.append(f"Variant {count} – {own}")
    return " ".join(f"{sentence}." for sentence in sentences)


def _naming_variants(scene: Scene) -> Scene:
    """Only a race's first panel says which colour is whose, and another may be shown alone."""
    names = scene.columns[0][0].legend
    columns = [
        [replace(panel, legend=list(dict.fromkeys([*names, *panel.legend]))) for panel in column]
        for column in scene.columns
    ]
    return replace(scene, columns=columns)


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
        caption = f"{_stated(picture.sections)} {picture.note}".strip()
    scene = picture.report.scene
    if panel and isinstance(subject, Race):
        scene = _naming_variants(scene)
    figure = still(scene, picture.zooms, panel, size, caption or "")
    return go.Figure(figure["data"], figure["layout"] | {"template": "none"})
