"""Where a formula may stop being smooth, read from its graph. Elsewhere it is analytic."""

import numpy as np

from sgdviz.common.arrays import Flags, Floats
from sgdviz.formulas.cost import Cost
from sgdviz.formulas.expression import BREAKS, Node, apply, gradient, in_order, variable
from sgdviz.landscapes.view import View

#: These have a pole, a cusp or the end of their domain where their first argument is zero.
_SINGULAR_AT_ZERO = ("reciprocal", "power", "log", "log2", "log10")
_NEWTON_STEPS = 80


def _marker(node: Node) -> Node | None:
    """A value that is zero where the node breaks."""
    if node.op in ("floor", "ceil"):
        return apply("sin", np.pi * BREAKS[node.op](*node.args))
    if node.op in BREAKS:
        return BREAKS[node.op](*node.args)
    if node.op == "tan":
        return apply("cos", node.args[0])
    return node.args[0] if node.op in _SINGULAR_AT_ZERO else None


def markers(cost: Cost) -> list[Node]:
    found = (_marker(node) for node in in_order([cost.graph]))
    return list(dict.fromkeys(node for node in found if node and node.op != "constant"))


@np.errstate(all="ignore")
def breaks_near(cost: Cost, marker: Node, view: View, starts: Floats) -> Floats:
    """The distinct zeros of a marker that Newton's method reaches from the starts."""
    inputs = [variable(axis) for axis in range(cost.dimensions)]
    program, points = cost.program([marker, *gradient(marker, inputs)]), starts
    for _ in range(_NEWTON_STEPS):
        rows = program(points)
        value, slope = rows[0], rows[1:]
        move = np.where(value == 0, 0, value * slope / np.square(slope).sum(axis=0))
        points = points - move
        if not (view.length(move) > 1e-13).any():
            break
    points = points[:, view.length(move) < 1e-9]
    distinct = np.unique(np.round(view.to_unit(points), 6), axis=1, return_index=True)[1]
    return points[:, distinct]


@np.errstate(all="ignore")
def is_break_between(cost: Cost, here: Floats, there: Floats) -> Flags:
    """Whether some marker changes sign between each pair of points."""
    nodes = markers(cost)
    if not nodes:
        return np.zeros(here.shape[1], bool)
    program = cost.program(nodes)
    return np.asarray((np.abs(np.sign(program(here)) - np.sign(program(there))) > 0).any(axis=0))
