"""Formulas as graphs of NumPy operations, with each function beside its derivative.

Equal subexpressions are one node, so shared work is done once. Only rewrites that take constant
time are made, so no formula can make them hang.
"""

import functools
import math
import weakref
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdviz.common.erf import erf


@dataclass(frozen=True, eq=False)
class Node:
    """`op` is "constant", "input" (numbered by `value`), a ufunc, "select" or a look-up."""

    op: str
    args: tuple["Node", ...] = ()
    value: float = 0.0

    def __add__(self, other: "Node | float") -> "Node":
        return _add(self, _as_node(other))

    def __sub__(self, other: "Node | float") -> "Node":
        return self + -_as_node(other)

    def __rsub__(self, other: float) -> "Node":
        return -self + other

    def __neg__(self) -> "Node":
        return self * -1.0

    def __mul__(self, other: "Node | float") -> "Node":
        return _multiply(self, _as_node(other))

    def __truediv__(self, other: "Node | float") -> "Node":
        return self * reciprocal(_as_node(other))

    def __pow__(self, other: "Node | float") -> "Node":
        return _power(self, _as_node(other))

    __radd__ = __add__
    __rmul__ = __mul__


_NODES: weakref.WeakValueDictionary[object, Node] = weakref.WeakValueDictionary()


def _node(op: str, args: tuple[Node, ...] = (), value: float = 0.0) -> Node:
    # A node keeps its arguments alive, so their ids cannot be reused while it is listed.
    ids = [id(arg) for arg in args]
    key = (op, value, *(sorted(ids) if op in ("add", "multiply") else ids))
    return _NODES.setdefault(key, Node(op, args, value))


def constant(value: float) -> Node:
    return _node("constant", value=float(value) + 0.0)


def variable(index: int) -> Node:
    return _node("input", value=index)


def _as_node(value: Node | float) -> Node:
    return value if isinstance(value, Node) else constant(value)


def ufunc(op: str) -> Any:
    return erf if op == "erf" else getattr(np, op)


def select(condition: Node, chosen: Node, otherwise: Node) -> Node:
    """`chosen` where the condition is not 0. The other branch may be undefined there."""
    if condition.op == "constant":
        return chosen if condition.value else otherwise
    return chosen if chosen is otherwise else _node("select", (condition, chosen, otherwise))


def apply(op: str, *args: Node) -> Node:
    """A ufunc of nodes. Constants are worked out at once, as floats."""
    if op == "select":
        return select(*args)
    if all(arg.op == "constant" for arg in args):
        with np.errstate(all="ignore"):
            return constant(ufunc(op)(*(arg.value for arg in args)))
    return _node(op, args)


def _factored(node: Node) -> tuple[float, Node | None]:
    """The node as a number times the rest. Numbers are moved outwards, where they merge."""
    if node.op == "constant":
        return node.value, None
    if node.op == "multiply" and node.args[0].op == "constant":
        return node.args[0].value, node.args[1]
    return 1.0, node


def _scaled(factor: float, node: Node | None) -> Node:
    if node is None or factor == 0:
        return constant(factor)
    return node if factor == 1 else _node("multiply", (constant(factor), node))


def _multiply(a: Node, b: Node) -> Node:
    (p, u), (q, v) = _factored(a), _factored(b)
    if u and v:
        return _scaled(p * q, apply("square", u) if u is v else _node("multiply", (u, v)))
    return _scaled(p * q, u or v)


def _add(a: Node, b: Node) -> Node:
    (p, u), (q, v) = _factored(a), _factored(b)
    if p == 0 or q == 0:
        return a if p else b
    if u is v:
        return _scaled(p + q, u)
    if u and v and abs(p) == abs(q):
        return _scaled(p, _node("add" if p == q else "subtract", (u, v)))
    if v and q == -1:
        return _node("subtract", (a, v))
    if u and p == -1:
        return _node("subtract", (b, u))
    return _node("add", (a, b))


def reciprocal(node: Node) -> Node:
    factor, rest = _factored(node)
    inverse = apply("reciprocal", constant(factor)).value
    return _scaled(inverse, None if rest is None else apply("reciprocal", rest))


def _power(base: Node, exponent: Node) -> Node:
    n = exponent.value
    if base.op == "constant" and exponent.op != "constant" and base.value > 0:
        return apply("exp", exponent * math.log(base.value))
    if base.op == "constant" or exponent.op != "constant":
        return apply("power", base, exponent)
    if n == 0.5:
        return apply("sqrt", base)
    if not n.is_integer() or abs(n) > 64:
        return apply("power", base, exponent)
    # np.power is hundreds of times slower than a few products.
    if n < 0:
        return reciprocal(base**-n)
    if n < 2:
        return base if n else constant(1)
    half = base ** (n // 2)
    return half * half * base if n % 2 else half * half


# Added where a root's slope is infinite, so that the tip of a cone gets 0 and not 0/0.
_TINY = 1e-30


def _power_slopes(f: Node, u: Node, v: Node) -> tuple[Node, Node]:
    is_root = v.op == "constant" and 0 < v.value < 1
    return v * (u + _TINY if is_root else u) ** (v - 1), f * apply("log", u + _TINY)


def _larger_slopes(u: Node, v: Node) -> tuple[Node, Node]:
    first = 0.5 * (apply("sign", u - v) + 1)
    return first, 1 - first


#: The slopes of f = op(u, v) with respect to each argument.
_SLOPES: dict[str, Callable[..., tuple[Node | float, ...]]] = {
    "add": lambda f, u, v: (1, 1),
    "subtract": lambda f, u, v: (1, -1),
    "multiply": lambda f, u, v: (v, u),
    "square": lambda f, u: (2 * u,),
    "reciprocal": lambda f, u: (-f * f,),
    "power": _power_slopes,
    "sqrt": lambda f, u: (0.5 * reciprocal(f + _TINY),),
    "cbrt": lambda f, u: (reciprocal(3 * f * f + _TINY),),
    "exp": lambda f, u: (f,),
    "log": lambda f, u: (reciprocal(u),),
    "log2": lambda f, u: (reciprocal(u * math.log(2)),),
    "log10": lambda f, u: (reciprocal(u * math.log(10)),),
    "sin": lambda f, u: (apply("cos", u),),
    "cos": lambda f, u: (-apply("sin", u),),
    "tan": lambda f, u: (1 + f * f,),
    "arcsin": lambda f, u: (reciprocal((1 - u * u) ** 0.5),),
    "arccos": lambda f, u: (-reciprocal((1 - u * u) ** 0.5),),
    "arctan": lambda f, u: (reciprocal(1 + u * u),),
    "sinh": lambda f, u: (apply("cosh", u),),
    "cosh": lambda f, u: (apply("sinh", u),),
    "tanh": lambda f, u: (1 - f * f,),
    "arcsinh": lambda f, u: (reciprocal(apply("cosh", f)),),
    "arccosh": lambda f, u: (reciprocal(apply("sinh", f)),),
    "arctanh": lambda f, u: (reciprocal(1 - u * u),),
    "absolute": lambda f, u: (apply("sign", u),),
    "erf": lambda f, u: (2 / math.sqrt(math.pi) * apply("exp", -u * u),),
    **dict.fromkeys(("sign", "floor", "ceil"), lambda f, u: (0,)),
    **dict.fromkeys(("less", "less_equal"), lambda f, u, v: (0, 0)),
    "maximum": lambda f, u, v: _larger_slopes(u, v),
    "minimum": lambda f, u, v: _larger_slopes(v, u),
}

#: For each operation that can have a kink or a jump: from its arguments, the value that is zero
#: there, or for floor and ceil a whole number. A "select" breaks where its comparison does.
BREAKS: dict[str, Callable[..., Node]] = {
    **dict.fromkeys(("absolute", "sign", "sqrt", "cbrt", "floor", "ceil"), lambda u: u),
    **dict.fromkeys(("maximum", "minimum", "less", "less_equal"), lambda u, v: u - v),
}


def in_order(outputs: Iterable[Node], into_branches: bool = True) -> list[Node]:
    """Every node under `outputs`, each after its arguments."""
    done: dict[Node, None] = {}
    stack = list(outputs)[::-1]
    while stack:
        args = stack[-1].args if into_branches or stack[-1].op != "select" else ()
        waiting = [arg for arg in args if arg not in done]
        if waiting:
            stack.extend(waiting)
        else:
            done[stack.pop()] = None
    return list(done)


def gradient(output: Node, inputs: Sequence[Node]) -> list[Node]:
    """The exact derivatives of `output`, by the chain rule from the top down (backpropagation)."""
    zero = constant(0)

    @functools.cache
    def of(top: Node) -> list[Node]:
        slopes = {top: constant(1)}
        for node in reversed(in_order([top], into_branches=False)):
            for arg, slope in local_slopes(node):
                if arg.op != "constant":
                    slopes[arg] = slopes.get(arg, zero) + slopes[node] * slope
        return [slopes.get(node, zero) for node in inputs]

    def local_slopes(node: Node) -> Iterable[tuple[Node, Node | float]]:
        if node.op == "select":
            # Each branch by itself: the one not taken may be NaN, and 0 × NaN is NaN too.
            condition, *branches = node.args
            pairs = zip(*map(of, branches), strict=True)
            return zip(inputs, (select(condition, *pair) for pair in pairs), strict=True)
        return zip(node.args, _SLOPES[node.op](node, *node.args), strict=True) if node.args else ()

    return of(output)


def where_defined(slope: Node, output: Node) -> Node:
    """`slope`, made NaN where `output` is undefined: 1/x alone would let a run cross log(x)."""
    for node in in_order([output], into_branches=False):
        if node.op.startswith("log") or node.op == "select":
            # Not `*`, which would simplify the product away.
            slope = _node("add", (slope, _node("multiply", (node, constant(0)))))
    return slope
