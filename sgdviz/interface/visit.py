"""One page at one link: its settings by link key, and a control for any of them."""

import contextlib
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, TypeVar

from sgdviz.common.errors import InputError, quoted
from sgdviz.common.jobs import Job, shared
from sgdviz.drawing.display import Show
from sgdviz.interface.blocks import Block, Box, Control, Menu, Slider, Toggle
from sgdviz.interface.host import Host, Request
from sgdviz.settings import links
from sgdviz.settings.base import Settings
from sgdviz.settings.knobs import Choice, Number, Switch
from sgdviz.tables.columns import Table

T = TypeVar("T")
State = TypeVar("State")
#: A link's keys and their texts.
Pairs = Mapping[str, str]
#: Display keys that describe the room, and so outlast a reset or a change of page.
ROOM_KEYS = ("show.projector", "show.controls")


class Place(NamedTuple):
    """A page's name and a link on it."""

    page: str
    pairs: Pairs

    @classmethod
    def at(cls, address: str) -> "Place":
        page, _, query = address.partition("?")
        return cls(page.strip("/"), links.read(f"?{query}"))

    @property
    def address(self) -> str:
        return f"{self.page}?{links.write(self.pairs)}"


class OwnTable(NamedTuple):
    name: str
    digest: str
    rows: Table
    #: The text of a pasted table, which has no file for a script to read.
    pasted: str


@dataclass(frozen=True)
class Surroundings:
    """What a page may know besides its link."""

    host: Host
    request: Request
    table: OwnTable | None = None

    def compute(self, work: Callable[..., Job[T]], *args: Hashable) -> Job[T]:
        """`work(*args)`, shared with everyone who asks for the same. Do not change its result."""
        return shared((Host, work, args), lambda: work(*args))

    def trail(self) -> Iterator[Place]:
        """Where the visitor has been, from the latest back."""
        for address in self.request.trail:
            with contextlib.suppress(InputError):
                yield Place.at(address)


def owner_of(sections: Mapping[str, Settings], key: str) -> tuple[Settings, str]:
    """The settings that a link key belongs to, and its name there."""
    prefix = max(filter(key.startswith, sections), key=len, default=None)
    if prefix is not None:
        settings, name = sections[prefix], key.removeprefix(prefix)
        if name in settings.knobs() or name in settings.pairs():
            return settings, name
    raise InputError(key, f"{quoted(key)} is not a setting of this page.")


def _slider_ends(knob: Number, value: float) -> tuple[float, float]:
    """The everyday range, widened where the value leaves no room to drag further."""
    assert knob.slider
    low, high = knob.slider
    if value >= high:
        high = min(value * (10 if knob.log else 2), knob.high)
    if value < low and (value > 0 or not knob.log):
        low = max(value / 10 if knob.log else value - abs(value), knob.low)
    return low, high


def control_for(key: str, settings: Settings, name: str, host: Host, **changes: Any) -> Control:
    """`changes` are to the setting's knob. With `options`, any setting becomes a menu."""
    knob, text = settings.knob(name), settings.text(name)
    if "options" in changes:
        knob = Choice(knob.label, "", help=knob.help)
    knob = replace(knob, **changes) if changes else knob
    common: dict[str, Any] = {"key": key, "label": knob.label, "text": text, "help": knob.help}
    common["why_idle"] = settings.why_idle(name)
    if isinstance(knob, Choice):
        return Menu(**common, options=list(knob.options.items()), groups=knob.groups)
    if isinstance(knob, Switch):
        return Toggle(**common)
    if not isinstance(knob, Number):
        return Box(**common)
    if not knob.slider:
        return Box(**common | {"text": "" if knob.is_blank(text) else text}, blank=knob.blank)
    low, high = _slider_ends(knob, float(text))
    scale: dict[str, Any] = {
        "low": low,
        "high": high,
        "log": knob.log,
        "whole": knob.whole,
        "zero": knob.low == 0,
    }
    # A few people dragging at once would take all of a shared server's time.
    return Slider(**common, **scale, live=not host.is_shared)


@dataclass(frozen=True)
class Visit(Generic[State]):
    """Each method that makes blocks gives a list, which is empty for what is not on offer."""

    page: str
    path: str
    #: What the page read from the link.
    state: State
    show: Show
    #: The settings behind each prefix of the link.
    sections: Mapping[str, Settings]
    #: The whole link.
    pairs: Pairs
    around: Surroundings
    #: The labels of the sidebar's controls by link key, whether or not they are on offer.
    every_control: Mapping[str, str] = field(default_factory=dict)

    @property
    def address(self) -> str:
        """What follows the app's root in the address bar."""
        return Place(self.path, self.pairs).address

    @property
    def room(self) -> dict[str, str]:
        return {key: self.pairs[key] for key in ROOM_KEYS if key in self.pairs}

    def offers(self, key: str) -> bool:
        """Whether the link lets students have the control for a key."""
        return self.show.controls == "all" or key in self.show.offered

    def control(self, key: str, **changes: Any) -> list[Control]:
        try:
            settings, name = owner_of(self.sections, key)
        except InputError:
            return []
        # A display key is left out of the link while it is off, yet it needs its switch.
        if not self.offers(key) or not (name in settings.pairs() or isinstance(settings, Show)):
            return []
        return [control_for(key, settings, name, self.around.host, **changes)]

    def controls(self, *keys: str) -> list[Block]:
        return [block for key in keys for block in self.control(key)]
