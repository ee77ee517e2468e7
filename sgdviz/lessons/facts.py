"""The little language in which a lesson quotes computed numbers and sets conditions on them."""

import math
import operator
import re
from collections.abc import Mapping
from typing import NamedTuple

from sgdviz.common.errors import quoted
from sgdviz.common.wording import number, percent

Facts = Mapping[str, float]
_NAME = r"[A-Za-z][\w.]*"
_SIGNS = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_CONDITION = re.compile(rf"\s*({_NAME})\s*([<>]=?|=)=?\s*(\S+)\s*")
QUOTE = re.compile(rf"\{{({_NAME})(%?)\}}")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?=\s)")


def _look_up(name: str, facts: Facts) -> float:
    if name not in facts:
        raise ValueError(f"{quoted(name)} is not among this page's facts ({', '.join(facts)})")
    return facts[name]


class Condition(NamedTuple):
    """A fact against a number or another fact: "success >= 70%", "success_2 > success_1"."""

    fact: str
    sign: str
    bound: float | str

    @property
    def names(self) -> list[str]:
        return [part for part in (self.fact, self.bound) if isinstance(part, str)]

    def holds(self, facts: Facts) -> bool:
        bound = _look_up(self.bound, facts) if isinstance(self.bound, str) else self.bound
        return bool(_SIGNS[self.sign](_look_up(self.fact, facts), bound))


def read_condition(text: object) -> Condition:
    match = _CONDITION.fullmatch(str(text).replace("≥", ">=").replace("≤", "<=").replace("−", "-"))
    if match and re.fullmatch(_NAME, match[3]):
        return Condition(match[1], match[2], match[3])
    if match and re.fullmatch(r"-?[0-9]*\.?[0-9]+(e-?[0-9]+)?%?", match[3]):
        bound = float(match[3].rstrip("%")) / (100 if match[3].endswith("%") else 1)
        return Condition(match[1], match[2], bound)
    raise ValueError(f"{quoted(text)} is no condition; write one like 'success >= 0.7'")


def names_in(text: str) -> list[str]:
    return [name for name, _ in QUOTE.findall(text)]


def can_quote(text: str, facts: Facts) -> bool:
    """Whether every fact in the text has a number. After divergence, say, some have none."""
    return all(math.isfinite(_look_up(name, facts)) for name in names_in(text))


def with_numbers(text: str, facts: Facts) -> str:
    """A sentence that would quote a fact with no number is left out.

    >>> with_numbers("{success%} of {runs} runs", {"success": 0.372, "runs": 2048})
    '37% of 2,048 runs'
    """

    def fill(match: re.Match[str]) -> str:
        value = float(_look_up(match[1], facts))
        is_count = value.is_integer() and 0 <= value < 1e9
        return percent(value) if match[2] else f"{value:,.0f}" if is_count else number(value)

    sentences = (each for each in _SENTENCE_END.split(text) if can_quote(each, facts))
    return QUOTE.sub(fill, "".join(sentences)).strip()
