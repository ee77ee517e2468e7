"""Computes 1/(1 + exp(1000)) and its like, where a part overflows though the whole does not.

A value that holds an exponential is also kept as factor · exp(exponent). Sums, products, powers
and logarithms are worked out on those two, and neither of them is ever huge.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sgdviz.formulas.expression import Node, apply, constant, in_order, reciprocal

_GROWING = ("exp", "cosh", "sinh")
_POWERS = {"square": 2, "reciprocal": -1, "sqrt": 1 / 2, "cbrt": 1 / 3}
_LOG_BASES = {"log": math.e, "log2": 2, "log10": 10}
_ZERO, _ONE = constant(0), constant(1)


class _Scaled(NamedTuple):
    factor: Node
    exponent: Node = _ZERO

    def value(self) -> Node:
        size = apply("log", apply("absolute", self.factor))
        return apply("sign", self.factor) * apply("exp", self.exponent + size)


def can_overflow_inside(output: Node) -> bool:
    """Whether anything but a sum or a plain factor stands between an exponential and the result."""
    growing: set[Node] = set()
    for node in in_order([output]):
        count = sum(arg in growing for arg in node.args)
        keeps_size = node.op in ("add", "subtract") or (node.op == "multiply" and count == 1)
        if count and not keeps_size:
            return True
        if count or node.op in _GROWING:
            growing.add(node)
    return False


def _exponential(op: str, u: Node) -> _Scaled:
    if op == "exp":
        return _Scaled(_ONE, u)
    size = apply("absolute", u)
    shortfall = apply("expm1", -2 * size)
    if op == "cosh":
        return _Scaled(1 + shortfall / 2, size)
    return _Scaled(-apply("sign", u) * shortfall / 2, size)


def _combined(op: str, parts: Sequence[_Scaled]) -> _Scaled | None:
    """None for an operation that needs its arguments' plain values."""
    first, last = parts[0], parts[-1]
    if op in ("add", "subtract"):
        larger = apply("maximum", first.exponent, last.exponent)
        terms = (part.factor * apply("exp", part.exponent - larger) for part in parts)
        return _Scaled(apply(op, *terms), larger)
    if op == "multiply":
        return _Scaled(first.factor * last.factor, first.exponent + last.exponent)
    if op in _POWERS:
        return _Scaled(apply(op, first.factor), first.exponent * _POWERS[op])
    if op == "power" and last.exponent is _ZERO:
        return _Scaled(apply(op, first.factor, last.factor), first.exponent * last.factor)
    return None


def without_cancelling(a: Node, b: Node) -> Node:
    """a − b. The other side of a sigmoid, 1 − 1/(1 + u), is u/(1 + u), which never rounds to 0."""
    if a is _ONE and b.op == "reciprocal" and b.args[0].op == "add" and _ONE in b.args[0].args:
        total = b.args[0]
        return (total.args[1] if total.args[0] is _ONE else total.args[0]) * reciprocal(total)
    return a - b


def without_overflow(outputs: Sequence[Node]) -> list[Node]:
    """The same values. Both forms are built for each node; a program runs only those it needs."""
    plain: dict[Node, Node] = {}
    scaled: dict[Node, _Scaled] = {}
    for node in in_order(outputs):
        args = [plain[arg] for arg in node.args]
        plain[node] = apply(node.op, *args) if args else node
        if node.op in _GROWING:
            scaled[node] = _exponential(node.op, args[0])
        elif any(arg in scaled for arg in node.args):
            parts = [scaled.get(arg) or _Scaled(plain[arg]) for arg in node.args]
            if node.op in _LOG_BASES:
                logarithm = apply("log", parts[0].factor) + parts[0].exponent
                plain[node] = logarithm / math.log(_LOG_BASES[node.op])
            elif whole := _combined(node.op, parts):
                scaled[node] = whole
                if node.op not in ("add", "subtract"):
                    plain[node] = whole.value()
    return [plain[node] for node in outputs]
