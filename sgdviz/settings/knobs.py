"""What a setting is called and which values it takes. Validation and the controls both read it."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field


@dataclass(frozen=True)
class Number:
    """A numeric setting. `low` and `high` are refused beyond; `slider` is the everyday range."""

    label: str
    default: float
    low: float
    high: float
    slider: tuple[float, float] | None = None
    _: KW_ONLY
    log: bool = False
    whole: bool = False
    help: str = ""
    #: What the default means where it is no amount, such as "none". Its box is then left empty.
    blank: str = ""

    @property
    def expects(self) -> str:
        low = max(self.low, 0) if self.blank else self.low
        span = f"a number from {low:g} to {self.high:g}"
        if self.whole:
            span = f"a whole number from {low:,.0f} to {self.high:,.0f}"
        return f"{span}, or empty for {self.blank}" if self.blank else span

    def is_blank(self, text: str) -> bool:
        return bool(self.blank) and float(text) == self.default


@dataclass(frozen=True)
class Choice:
    """One of a few names; `options` maps each name to its label."""

    label: str
    default: str
    options: Mapping[str, str] = field(default_factory=dict)
    help: str = ""
    #: In a long menu, the heading that each name stands under.
    groups: Mapping[str, str] = field(default_factory=dict)

    @property
    def expects(self) -> str:
        return "one of " + ", ".join(self.options)


@dataclass(frozen=True)
class Switch:
    """On or off."""

    label: str
    default: bool = False
    help: str = ""
    expects: str = "1 or 0"


@dataclass(frozen=True)
class Text:
    """A setting that is typed: a formula, or numbers with commas between them."""

    label: str
    default: object
    expects: str = "text"
    help: str = ""


Knob = Number | Choice | Switch | Text


def symbol_of(label: str) -> str:
    """For a sentence: the symbol that ends a label such as "Noise size β", or else the label."""
    last = label.split()[-1]
    is_word = len(last) > 2 or (len(last) == 2 and last.isascii() and last.isalpha())
    return label.lower() if is_word else last


class Unlisted(str):
    """A choice that is none of the options, as a function from Python is. No link can hold it."""

    label: str
