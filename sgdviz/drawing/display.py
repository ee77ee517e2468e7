"""How a page shows its experiment: the link's `show.` keys. None of them changes a result."""

from typing import ClassVar

from sgdviz.engine.rule import MAX_RUNS
from sgdviz.settings.base import Settings, setting
from sgdviz.settings.knobs import Number, Switch, Text


class Show(Settings):
    prefix: ClassVar[str] = "show."

    basins: bool = setting(Switch("Basins", help="Colours each point by where it drains."))
    field: bool = setting(Switch("Gradient field", help="Arrows that point downhill."))
    critical: bool = setting(Switch("Critical points", help="Marks maxima and saddles."))
    surface: bool = setting(Switch("3-D", help="Drag to turn the surface."))
    predict: bool = setting(
        Switch("Prediction", help="The shares that the mathematics gives, with no sampling.")
    )
    focus: str = setting(Text("Only runs that ended in", ""))
    follow: int = setting(
        Number("Follow run", -1, -1, MAX_RUNS - 1, whole=True, help="Its number, from 0.")
    )
    pin: str = setting(Text("Pinned link", ""))
    play: bool = setting(Switch("Start playing"))
    projector: bool = setting(Switch("Projector view", help="Large type and thick lines."))
    controls: str = setting(
        Text("Controls to show", "all", help="Link keys with commas between them, all or none.")
    )

    def applies(self, name: str) -> bool:
        # Only what is switched on goes into the link, so these defaults must never change.
        return bool(getattr(self, name) != self.knobs()[name].default)
