"""Optimisers, by PyTorch's rules. Each is a pure pair: `init(w)` and `step(h, rate, state)`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.settings.knobs import Number


class Optimizer(NamedTuple):
    """`step` turns a gradient estimate into the change to subtract, and the next state."""

    init: Callable[[Floats], Any]
    step: Callable[[Floats, Any, Any], tuple[Floats, Any]]


def sgd() -> Optimizer:
    return Optimizer(lambda w: None, lambda h, rate, state: (rate * h, state))


def heavy_ball(momentum: float) -> Optimizer:
    def step(h: Floats, rate: Any, velocity: Floats) -> tuple[Floats, Floats]:
        velocity = momentum * velocity + h
        return rate * velocity, velocity

    return Optimizer(np.zeros_like, step)


def nesterov(momentum: float) -> Optimizer:
    def step(h: Floats, rate: Any, velocity: Floats) -> tuple[Floats, Floats]:
        velocity = momentum * velocity + h
        return rate * (h + momentum * velocity), velocity

    return Optimizer(np.zeros_like, step)


def adagrad() -> Optimizer:
    def step(h: Floats, rate: Any, squares: Floats) -> tuple[Floats, Floats]:
        squares = squares + h * h
        return rate * h / (np.sqrt(squares) + 1e-10), squares

    return Optimizer(np.zeros_like, step)


def rmsprop(smoothing: float) -> Optimizer:
    def step(h: Floats, rate: Any, squares: Floats) -> tuple[Floats, Floats]:
        squares = smoothing * squares + (1 - smoothing) * h * h
        return rate * h / (np.sqrt(squares) + 1e-8), squares

    return Optimizer(np.zeros_like, step)


def adam(beta1: float, beta2: float) -> Optimizer:
    def step(h: Floats, rate: Any, state: tuple[Floats, Floats, int]) -> tuple[Floats, Any]:
        mean = beta1 * state[0] + (1 - beta1) * h
        squares = beta2 * state[1] + (1 - beta2) * h * h
        count = state[2] + 1
        # Both averages start at zero; dividing by 1 − β^count removes that bias.
        spread = np.sqrt(squares / (1 - beta2**count)) + 1e-8
        return rate / (1 - beta1**count) * mean / spread, (mean, squares, count)

    return Optimizer(lambda w: (np.zeros_like(w), np.zeros_like(w), 0), step)


@dataclass(frozen=True)
class OptimizerKind:
    """`latex` is the update, with <w>, <rate>, <h> and each <knob> to be filled in."""

    label: str
    make: Callable[..., Optimizer]
    latex: str
    knobs: Mapping[str, Number] = field(default_factory=dict)


def _memory(label: str, default: float, help: str) -> Number:
    return Number(label, default, 0, 0.999999, slider=(0, 0.999), help=help)


_MOMENTUM = {"momentum": _memory("Momentum μ", 0.9, "The part of the velocity that a step keeps.")}
_SQUARES = "How slowly the average of the squared gradient forgets."

OPTIMIZERS = {
    "sgd": OptimizerKind("SGD", sgd, r"<w> \leftarrow <w> - <rate>\,<h>"),
    "momentum": OptimizerKind(
        "Momentum",
        heavy_ball,
        r"v \leftarrow <momentum>\,v + <h>,\quad <w> \leftarrow <w> - <rate>\,v",
        _MOMENTUM,
    ),
    "nesterov": OptimizerKind(
        "Nesterov",
        nesterov,
        r"h = <h>,\quad v \leftarrow <momentum>\,v + h,\quad "
        r"<w> \leftarrow <w> - <rate>\,(h + <momentum>\,v)",
        _MOMENTUM,
    ),
    "adagrad": OptimizerKind(
        "AdaGrad",
        adagrad,
        r"h = <h>,\quad s \leftarrow s + h^2,\quad <w> \leftarrow <w> - <rate>\,h/\sqrt{s}",
    ),
    "rmsprop": OptimizerKind(
        "RMSprop",
        rmsprop,
        r"h = <h>,\quad s \leftarrow <smoothing>\,s + (1 - <smoothing>)\,h^2,\quad "
        r"<w> \leftarrow <w> - <rate>\,h/\sqrt{s}",
        {"smoothing": _memory("Smoothing ρ", 0.99, _SQUARES)},
    ),
    "adam": OptimizerKind(
        "Adam",
        adam,
        r"h = <h>,\quad m \leftarrow <beta1>\,m + (1 - <beta1>)\,h,\quad "
        r"s \leftarrow <beta2>\,s + (1 - <beta2>)\,h^2,\quad "
        r"<w> \leftarrow <w> - <rate>\,\hat m/\sqrt{\hat s}",
        {
            "beta1": _memory("Adam β₁", 0.9, "How slowly the average of the gradient forgets."),
            "beta2": _memory("Adam β₂", 0.999, _SQUARES),
        },
    ),
}
