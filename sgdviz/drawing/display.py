"""How a page shows its experiment: the link's `show.` keys. None of them changes a result."""

import math
import re
from typing import Annotated, ClassVar, Literal, Self

from sgdviz.engine.rule import MAX_RUNS
from sgdviz.settings.base import Commas, setting
from sgdviz.settings.knobs import Number, Switch, Text
from sgdviz.simulation.speed import SpeedOptions

_SIZE = re.compile(r"\s*([0-9]{1,4})\s*[x×X,* ]\s*([0-9]{1,4})\s*")
_SHORTEST, _LONGEST = 200, 4000
_SYMBOLS = {"β": "beta", "α": "alpha", "ε": "rate", "μ": "momentum"}


class Show(SpeedOptions):
    prefix: ClassVar[str] = "show."

    basins: bool = setting(Switch("Basins", help="Colours each point by where it drains."))
    field: bool = setting(Switch("Gradient field", help="Arrows that point downhill."))
    critical: bool = setting(Switch("Critical points", help="Marks maxima and saddles."))
    surface: bool = setting(Switch("3-D", help="Drag to turn the surface."))
    predict: bool = setting(
        Switch("Prediction", help="The shares that the mathematics gives, with no sampling.")
    )
    curvature: bool = setting(
        Switch("Curvature", help="The Hessian along a run, or wherever you click; and sharpness.")
    )
    lens: Literal[""] | Annotated[tuple[float, ...], Commas] = setting(
        Text("Lens at", "", "a point such as 1, 0.5")
    )
    focus: str = setting(Text("Only runs that ended in", ""))
    follow: int = setting(
        Number(
            "Follow run", -1, -1, MAX_RUNS - 1, whole=True, help="Its number, from 0.", blank="none"
        )
    )
    pin: str = setting(Text("Pinned link", ""))
    zoom: str = setting(
        Text(
            "Zoom",
            "",
            "a panel's name and four numbers, or six for a camera, with ; between panels",
        )
    )
    play: bool = setting(Switch("Start playing"))
    hide: bool = setting(
        Switch("Hide the result", help="Waits at step 0, so that the room can predict first.")
    )
    projector: bool = setting(Switch("Projector view", help="Large type and thick lines."))
    controls: str = setting(
        Text("Controls to show", "all", help="Tick those that students need. It locks nothing.")
    )
    panel: str = setting(Text("Picture of", ""))
    size: str = setting(
        Text(
            "Size",
            "",
            f"a width and a height from {_SHORTEST} to {_LONGEST} pixels, such as 800x500",
            "Width and height in pixels, such as 800x500. Leave it empty for a size that fits.",
        )
    )
    caption: bool = setting(Switch("Caption with the settings", True))

    def check(self) -> None:
        if self.size and not all(_SHORTEST <= side <= _LONGEST for side in self.pixels or [0]):
            raise self.refusal("size", f"must be {self.knob('size').expects}")
        try:
            is_whole = all(len(n) in (4, 6) and math.isfinite(sum(n)) for n in self.zooms.values())
        except ValueError:
            is_whole = False
        if not is_whole:
            raise self.refusal("zoom", f"must be {self.knob('zoom').expects}")

    @property
    def zooms(self) -> dict[str, tuple[float, ...]]:
        """By panel: the ends of its x and y axes, or its camera's eye and what that looks at."""
        panels = (part.split(",") for part in self.zoom.split(";") if part)
        return {name: tuple(map(float, numbers)) for name, *numbers in panels}

    @property
    def pixels(self) -> tuple[int, int] | None:
        """The width and height of an exported picture, if they are chosen."""
        match = _SIZE.fullmatch(self.size)
        return (int(match[1]), int(match[2])) if match else None

    def zoomed(self, text: str) -> Self:
        """With one panel's part of `zoom` replaced. Its name alone takes the zoom back."""
        name, _, numbers = text.partition(",")
        others = [part for part in self.zoom.split(";") if part and part.split(",")[0] != name]
        return self.replace(zoom=";".join([*others, text] if numbers else others))

    @property
    def offered(self) -> list[str]:
        """The link keys in `controls`. A link that is typed by hand may have their symbols."""
        names = self.controls.replace(" ", "").split(",")
        return [_SYMBOLS.get(name, name) for name in names if name]

    def ticked(self, change: str) -> Self:
        """After "+key" or "-key" in the list of controls. "all" stands alone."""
        key = change[1:]
        keys = [each for each in self.offered if each not in ("all", "none", key)]
        if change.startswith("+"):
            keys = [key] if key == "all" else [*keys, key]
        return self.replace(controls=",".join(keys) or "none")

    @property
    def layers(self) -> Self:
        """Only the keys that change what is computed and drawn, not how it is presented."""
        presenting = ("zoom", "play", "hide", "projector", "controls", "panel", "size", "caption")
        return self.replace(**{name: self.knob(name).default for name in presenting})

    def applies(self, name: str) -> bool:
        # Only what is switched on goes into the link, so these defaults must never change.
        return bool(getattr(self, name) != self.knobs()[name].default)
