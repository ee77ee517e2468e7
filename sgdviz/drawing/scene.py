"""A scene: columns of panels on one clock. A panel is a Plotly backdrop with layers over it.

The backdrop is redrawn only when it changes, so keep results out of it where a layer will do.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sgdviz.common.arrays import Ints
from sgdviz.drawing.layers import Layer, Trace


class LegendEntry(NamedTuple):
    text: str
    colour: str
    #: One character that stands for the mark: ━ ┅ ● ■ □ ★ → and the like.
    sign: str = "━"


@dataclass(frozen=True, kw_only=True, eq=False)
class Panel:
    #: Keeps the panel's zoom and camera from one scene to the next, and names it in clicks.
    name: str
    title: str
    #: What the panel shows, in a sentence, for those who cannot see it.
    summary: str
    layout: Mapping[str, Any]
    data: Sequence[Trace] = ()
    layers: Sequence[Layer] = ()
    legend: Sequence[LegendEntry] = ()
    #: Its share of the column's height.
    weight: float = 1.0
    #: What a click on the first pair of axes does, as a hint; empty where it does nothing.
    click: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Scene:
    columns: Sequence[Sequence[Panel]]
    #: The link of what is shown.
    shows: str = ""
    #: What the colours mean in every panel. One that is shown alone takes this along.
    key: Sequence[LegendEntry] = ()
    #: Each column's share of the width; equal if left out.
    widths: Sequence[float] = ()
    #: The steps that playback visits, or None for a picture that does not move.
    clock: Ints | None = None
    #: What the clock counts.
    unit: str = "step"
    #: A line of text for each step of the clock.
    captions: Sequence[str] = ()
    #: How long playback takes at normal speed.
    seconds: float = 7.0
    #: Playback goes back to the start whenever this changes to something other than "".
    rewinds_on: str = ""
    #: In pixels; None fills the window.
    height: int | None = None


class Table(NamedTuple):
    """Text ready to show. `colours` gives each row's swatch, or "" for none."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    colours: Sequence[str] = ()

    def __str__(self) -> str:
        rows = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
