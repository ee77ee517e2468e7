"""What a formula may call, under the names that NumPy, PyTorch, MATLAB and Mathematica use."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from sgdviz.formulas.expression import Node, apply, constant, reciprocal, select


class Function(NamedTuple):
    build: Callable[..., Node]
    #: Each %s stands for an argument. With none, the arguments follow in brackets.
    latex: str
    arguments: int = 1
    takes_more: bool = False


def _operation(op: str, latex: str) -> Function:
    return Function(functools.partial(apply, op), latex)


def _named(name: str, build: Callable[..., Node], arguments: int = 1) -> Function:
    return Function(build, rf"\operatorname{{{name}}}", arguments)


def _one_over(op: str, name: str) -> Function:
    return _named(name, lambda u: reciprocal(apply(op, u)))


def _extreme(op: str, latex: str) -> Function:
    def build(*values: Node) -> Node:
        return functools.reduce(functools.partial(apply, op), values)

    return Function(build, latex, 2, takes_more=True)


def _clip(value: Node, low: Node, high: Node) -> Node:
    return apply("minimum", apply("maximum", value, low), high)


_HYPERBOLIC_INVERSES = ("arcsinh", "arccosh", "arctanh")
_RECIPROCALS = dict(sec="cos", csc="sin", cot="tan", sech="cosh", csch="sinh", coth="tanh")
FUNCTIONS = {
    **{name: _operation(name, "\\" + name) for name in ("sin", "cos", "tan", "exp")},
    **{name: _operation(name, "\\" + name) for name in ("sinh", "cosh", "tanh")},
    **{name: _operation(name, "\\" + name) for name in ("arcsin", "arccos", "arctan")},
    **{name: _operation(name, rf"\operatorname{{{name}}}") for name in _HYPERBOLIC_INVERSES},
    **{name: _one_over(op, name) for name, op in _RECIPROCALS.items()},
    "log": _operation("log", r"\ln"),
    "log2": _operation("log2", r"\log_2"),
    "log10": _operation("log10", r"\log_{10}"),
    "log1p": _named("log1p", lambda u: apply("log", 1 + u)),
    "expm1": _named("expm1", lambda u: apply("exp", u) - 1),
    "sqrt": _operation("sqrt", r"\sqrt{%s}"),
    "cbrt": _operation("cbrt", r"\sqrt[3]{%s}"),
    "square": Function(lambda u: u * u, r"\left(%s\right)^{2}"),
    "power": Function(lambda u, v: u**v, r"\left(%s\right)^{%s}", 2),
    "rational": Function(lambda u, v: u / v, r"\frac{%s}{%s}", 2),
    "hypot": _named("hypot", lambda u, v: apply("sqrt", u * u + v * v), 2),
    "abs": _operation("absolute", r"\left|%s\right|"),
    "sign": _operation("sign", r"\operatorname{sign}"),
    "floor": _operation("floor", r"\left\lfloor %s\right\rfloor "),
    "ceil": _operation("ceil", r"\left\lceil %s\right\rceil "),
    "erf": _operation("erf", r"\operatorname{erf}"),
    "max": _extreme("maximum", r"\max"),
    "min": _extreme("minimum", r"\min"),
    "clip": _named("clip", _clip, 3),
    "relu": _named("relu", lambda u: apply("maximum", u, constant(0))),
    "sigmoid": _named("sigmoid", lambda u: reciprocal(1 + apply("exp", -u))),
    "softplus": _named("softplus", lambda u: apply("log", 1 + apply("exp", u))),
    "where": Function(select, r"\left(\text{if } %s \text{ then } %s \text{ else } %s\right)", 3),
}
_OTHER_NAMES = {
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "arcsinh": "asinh",
    "arccosh": "acosh",
    "arctanh": "atanh",
    "log": "ln",
    "power": "pow",
    "abs": "absolute fabs",
    "sign": "sgn",
    "ceil": "ceiling",
    "max": "maximum fmax",
    "min": "minimum fmin",
    "clip": "clamp",
    "relu": "ramp",
    "sigmoid": "expit logisticsigmoid",
}
FUNCTIONS |= {
    other: FUNCTIONS[name] for name, others in _OTHER_NAMES.items() for other in others.split()
}
