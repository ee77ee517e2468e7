"""The plain data that describes a page. Every text in it is shown as text, never as markup.

A control has a `key`. What a user enters there comes back as an `Edit` with that key.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sgdviz.drawing.scene import Scene
from sgdviz.interface.exports import File

#: Plain text, or pieces that are text and LaTeX by turns.
Prose = str | Sequence[str]


class Edit(NamedTuple):
    """`key` is a link key, or an action such as "reset"."""

    key: str
    text: str = ""


class Block:
    """The browser draws each by the name of its class."""


@dataclass(frozen=True)
class Heading(Block):
    title: str
    intro: str = ""
    level: int = 1


@dataclass(frozen=True)
class Equations(Block):
    """Pieces of LaTeX in a row. Never give it a user's raw text."""

    parts: Sequence[str]


@dataclass(frozen=True)
class Verdict(Block):
    """The computed sentence that says what happened, and why."""

    sentence: Prose
    reason: Prose = ""
    is_good: bool = False


@dataclass(frozen=True)
class Words(Block):
    """A blank line starts a paragraph."""

    text: Prose
    style: Literal["prose", "caption", "problem", "label"] = "prose"
    #: The CSS colour of a swatch before it.
    swatch: str = ""


@dataclass(frozen=True)
class Listing(Block):
    """A table. Its `label` names it for those who cannot see it."""

    label: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    swatches: Sequence[str]


@dataclass(frozen=True)
class Picture(Block):
    """A click on it comes back as "click" with "x,y", or as "bar" with the bar's id."""

    key: str
    scene: Scene
    #: As `Show.zooms` has them. A change comes back as "zoom" with "panel,numbers".
    zooms: dict[str, tuple[float, ...]]
    autoplay: bool = False


@dataclass(frozen=True)
class Progress(Block):
    share: float
    text: str


@dataclass(frozen=True)
class Group(Block):
    """A "row" shares its width evenly; "tools" wrap; "columns" stack on a phone.

    A "screen" fills the window, and its picture takes the height that the other blocks leave.
    """

    style: Literal["screen", "lead", "row", "tools", "columns", "stack", "card", "gap"]
    blocks: Sequence[Block] = ()


@dataclass(frozen=True)
class Folder(Block):
    """Blocks behind a label: in place, or floating over the page as a menu."""

    label: str
    blocks: Sequence[Block]
    floats: bool = False


@dataclass(frozen=True, kw_only=True)
class Control(Block):
    key: str
    label: str
    text: str
    help: str = ""
    #: Why it has no effect just now.
    why_idle: str = ""


@dataclass(frozen=True, kw_only=True)
class Box(Control):
    #: What it means while it is empty.
    blank: str = ""


@dataclass(frozen=True, kw_only=True)
class Toggle(Control):
    """Its text is "1" or "0"."""


@dataclass(frozen=True, kw_only=True)
class Slider(Control):
    low: float
    high: float
    log: bool
    whole: bool
    #: Whether a log scale has a last notch for zero.
    zero: bool
    #: Whether it reports while it is dragged.
    live: bool


@dataclass(frozen=True, kw_only=True)
class Menu(Control):
    #: Each option's text and label.
    options: Sequence[tuple[str, str]]
    #: In a long menu, the heading that each option stands under.
    groups: Mapping[str, str] | None = None
    #: Show all the options at once.
    is_open: bool = False


@dataclass(frozen=True, kw_only=True)
class Picks(Menu):
    """Several at once. Ticking one comes back as "+option", and clearing it as "-option".

    Its text stands for none being ticked.
    """

    chosen: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Upload(Control):
    """Takes a file, or with `is_pasted` its text. The browser keeps it, and sends its name."""

    is_pasted: bool = False


@dataclass(frozen=True)
class Button(Block):
    """One with an `address` is a link too, so that it can be opened in a new tab."""

    label: Prose
    edit: Edit
    address: str = ""
    is_primary: bool = False
    help: str = ""


@dataclass(frozen=True)
class Download(Block):
    """The browser draws a "figure" as an image, records a "video", and typesets a "player"."""

    label: str
    file: File
    finish: str = ""


@dataclass(frozen=True)
class Address(Block):
    """The page's whole URL, to copy, and its QR code, which is made when it comes into sight."""

    url: str
    code: File


def walk(blocks: Sequence[Block]) -> list[Block]:
    """The blocks, and all that they hold."""
    found = []
    for block in blocks:
        found.append(block)
        if isinstance(block, Group | Folder):
            found += walk(block.blocks)
    return found
