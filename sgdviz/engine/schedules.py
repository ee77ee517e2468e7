"""Schedules: functions of the step t = 0, 1, 2, … for the rate ε(t) and the noise c(t)."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.errors import InputError
from sgdviz.formulas.cost import compile_cost
from sgdviz.formulas.parser import Formula, parse
from sgdviz.settings.knobs import Number, Text


def constant(t: Floats, first: float) -> Floats:
    return first * np.ones_like(t)


def power_decay(t: Floats, first: float, power: float, t0: float) -> Floats:
    return first / (1 + t / t0) ** power


def exponential_decay(t: Floats, first: float, gamma: float) -> Floats:
    return first * gamma**t


def step_decay(t: Floats, first: float, drop: float, every: int) -> Floats:
    return first * drop ** (t // every)


def cosine(t: Floats, first: float, period: int | Floats, floor: float) -> Floats:
    """Half a cosine from `first` down to `floor`, where it then stays."""
    return np.asarray(floor + (first - floor) * (1 + np.cos(np.pi * np.minimum(t / period, 1))) / 2)


def restarts(t: Floats, first: float, period: int, growth: int, floor: float) -> Floats:
    """Cosines one after another, each `growth` times as long as the last."""
    if growth == 1:
        return cosine(t % period, first, period, floor)
    lengths = period * float(growth) ** np.arange(32)  # Far past the last step allowed.
    starts = np.cumsum(lengths) - lengths
    cycle = np.searchsorted(starts, t, side="right") - 1
    return cosine(t - starts[cycle], first, lengths[cycle], floor)


def factor_formula(text: str) -> Formula:
    """A typed factor on the rate, which may hold t and no other letter."""
    try:
        formula = parse(f"factor(t) = {text}")
    except InputError as error:
        raise InputError("factor", str(error).replace("The cost", "The factor")) from None
    if formula.parameters or formula.variables != ("t",) or len(formula.examples) > 1:
        raise InputError(
            "factor", "The factor must be one formula in t alone, such as 1/sqrt(1+t)."
        )
    return formula


def typed(t: Floats, first: float, factor: str) -> Floats:
    return first * compile_cost(factor_formula(factor).text).value(t[None])


def warm_up(t: Floats, steps: int) -> Floats:
    """The factor on the rate: it climbs in equal parts to 1 over the first `steps` steps."""
    return np.minimum((t + 1) / max(steps, 1), 1)


def exponential_cooling(t: Floats, beta: float, alpha: float) -> Floats:
    return np.asarray(beta * np.exp(-alpha * t))


def logarithmic_cooling(t: Floats, beta: float, alpha: float) -> Floats:
    """At a constant rate the temperature falls as 1/log t (Geman and Hwang)."""
    return beta / np.sqrt(np.log(math.e + alpha * t))


class Tail(NamedTuple):
    """How a schedule ends: as scale / t^power, or round that on average if it `swings`.

    A scale of 0 is a schedule that dies faster than any power. A power of None is one that falls
    to 0 more slowly than any.
    """

    scale: float
    power: float | None = 0
    swings: bool = False
    #: False for a typed schedule, whose end is read off its values at very late steps.
    is_exact: bool = True

    @property
    def sum_is_infinite(self) -> bool:
        return self.scale > 0 and (self.power or 0) <= 1

    @property
    def squares_sum_is_finite(self) -> bool:
        return self.scale == 0 or (self.power or 0) > 0.5


def _geometric_tail(first: float, factor: float) -> Tail:
    return Tail(first if factor == 1 else 0)


def _restarts_tail(first: float, period: int, growth: int, floor: float) -> Tail:
    never_falls = first == floor or period == growth == 1
    return Tail(first) if never_falls else Tail((first + floor) / 2, swings=True)


@np.errstate(all="ignore")
def _typed_tail(first: float, factor: str) -> Tail:
    windows = np.array([[1e9], [1e12], [1e15]]) * np.linspace(1, 1.0137, 29)
    values = typed(windows, first, factor)
    means = values.mean(axis=1)
    if not means[-1] > 0:
        return Tail(0, is_exact=False)
    power = round(float(np.log(means[1] / means[2]) / np.log(1e3)), 2) + 0.0
    swings = bool(np.ptp(values[-1]) > 0.2 * means[-1])
    power = 0 if swings and power < 0.1 else power
    return Tail(float(means[-1] * windows[-1].mean() ** power), power, swings, is_exact=False)


@dataclass(frozen=True)
class ScheduleKind:
    """`latex` is the value at step t, with each <setting> to be filled in.

    `tail` takes the settings that `values` does, and decides the convergence theorems' conditions.
    """

    label: str
    values: Callable[..., Floats]
    tail: Callable[..., Tail]
    latex: str
    knobs: Mapping[str, Number | Text] = field(default_factory=dict)


def _steps(label: str, default: int, help: str) -> Number:
    return Number(label, default, 1, 1e6, slider=(1, 1e4), log=True, whole=True, help=help)


_PERIOD = _steps("Period", 1000, "Steps from the first rate down to the floor.")
_FLOOR = Number("Floor", 0, 0, 1e6, slider=(1e-6, 1), log=True, help="The rate at a period's end.")
_COSINE = r"<floor> + (<rate> - <floor>)\,\tfrac{1 + \cos(\pi %s)}{2}"

SCHEDULES = {
    "constant": ScheduleKind("Constant", constant, Tail, "<rate>"),
    "power": ScheduleKind(
        "Power decay",
        power_decay,
        lambda first, power, t0: Tail(first * t0**power, power),
        r"<rate>\,/\,(1 + t/<t0>)^{<power>}",
        {
            "power": Number("Power p", 1, 0, 10, slider=(0, 2), help="Late on, ε falls as 1/tᵖ."),
            "t0": Number(
                "Delay t₀", 100, 1e-6, 1e9, (1, 1e4), log=True, help="Steps before decay sets in."
            ),
        },
    ),
    "exponential": ScheduleKind(
        "Exponential decay",
        exponential_decay,
        lambda first, gamma: _geometric_tail(first, gamma),
        r"<rate> \cdot <gamma>^{\,t}",
        {"gamma": Number("Factor γ", 0.995, 0, 1, (0.9, 1), help="Each step multiplies ε by γ.")},
    ),
    "step": ScheduleKind(
        "Step decay",
        step_decay,
        lambda first, drop, every: _geometric_tail(first, drop),
        r"<rate> \cdot <drop>^{\lfloor t/<every> \rfloor}",
        {
            "drop": Number("Drop", 0.5, 0, 1, (0, 1), help="Each drop multiplies ε by this."),
            "every": _steps("Every", 100, "Steps between drops."),
        },
    ),
    "cosine": ScheduleKind(
        "Cosine",
        cosine,
        lambda first, period, floor: Tail(floor),
        _COSINE % r"\min(t/<period>,\,1)",
        {"period": _PERIOD, "floor": _FLOOR},
    ),
    "restarts": ScheduleKind(
        "Warm restarts",
        restarts,
        _restarts_tail,
        _COSINE % r"\,t_i/T_i" + r",\quad T_i = <period> \cdot <growth>^{\,i}",
        {
            "period": _PERIOD,
            "growth": Number(
                "Growth", 1, 1, 10, (1, 4), whole=True, help="Each period is this many of the last."
            ),
            "floor": _FLOOR,
        },
    ),
    "formula": ScheduleKind(
        "Your own formula",
        typed,
        _typed_tail,
        r"<rate> \cdot <factor>",
        {"factor": Text("Factor", "1/sqrt(1+t/10)", "a formula in t", "Times the rate, in t.")},
    ),
}

COOLINGS = {
    "exponential": ScheduleKind(
        "Exponential",
        exponential_cooling,
        lambda beta, alpha: Tail(0 if alpha else beta),
        r"<beta>\,e^{-<alpha>\,t}",
    ),
    "logarithmic": ScheduleKind(
        "Logarithmic",
        logarithmic_cooling,
        lambda beta, alpha: Tail(beta, None if alpha else 0),
        r"<beta>\,/\sqrt{\log(e + <alpha>\,t)}",
    ),
}
