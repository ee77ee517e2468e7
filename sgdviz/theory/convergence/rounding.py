"""Tells the faults of floating-point numbers from those of a cost, by the values inside it."""

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.formulas.cost import Cost
from sgdviz.formulas.expression import Node, in_order


def is_out_of_range(cost: Cost, point: Floats) -> bool:
    """Whether a cost has no value at a point only because a part of it is too large or small."""
    nodes = in_order([cost.graph])
    values = dict(zip(nodes, cost.program(nodes)(point)[:, 0].tolist(), strict=True))
    # Back from the result, to the part that went wrong though its own arguments had not.
    culprit = cost.graph
    while broken := [arg for arg in culprit.args if not np.isfinite(values[arg])]:
        # An infinity first: a NaN beside it may be in a branch that was not taken.
        culprit = max(broken, key=lambda arg: bool(np.isinf(values[arg])))
    if any(node.op == "exp" and values[node] == 0 for node in in_order([culprit])):
        return True
    # Infinity from a zero, as in 1/0 or log 0, is a pole.
    return bool(np.isinf(values[culprit])) and all(values[arg] != 0 for arg in culprit.args)


def _terms(total: Node) -> list[Node]:
    """The parts that a sum adds up, each with its constant factor."""
    terms, waiting = [], [(total, 1.0)]
    while waiting:
        node, factor = waiting.pop()
        if node.op in ("add", "subtract"):
            waiting += [(arg, factor) for arg in node.args]
        elif node.op == "multiply" and node.args[0].op == "constant":
            waiting.append((node.args[1], factor * node.args[0].value))
        else:
            terms.append(factor * node)
    return terms


def rounding_error(cost: Cost, points: Floats) -> Floats:
    """A generous guess at the error in the cost: a few last digits of its largest term."""
    return np.asarray(1e-14 * np.abs(cost.program(_terms(cost.graph))(points)).max(axis=0))
