"""Tells a floor that is truly level, like a hinge's, from a slope too faint for the numbers."""

import numpy as np

from sgdviz.common.arrays import Flags, Floats
from sgdviz.formulas.cost import Cost
from sgdviz.formulas.expression import in_order
from sgdviz.landscapes.breaks import is_break_between

#: Outside these arguments a function, or its reciprocal, is within about 1e-8 of its limit.
_LIVELY = {"exp": (-18, 18), "tanh": (-9, 9), "erf": (-4, 4)}


def is_floor_edge(cost: Cost, level: Floats, sloping: Floats) -> Flags:
    """Whether level ground truly ends, and the cost rises, between each pair of near points.

    A smooth formula cannot be constant on one side and not on the other. So true level ground ends
    at a break of the formula, and ground that ends anywhere else is rounding.
    """
    reach = sloping - level
    rises = cost.value(sloping) >= cost.value(level)
    # A little further each way, as either point may lie on the break itself.
    return np.asarray(rises & is_break_between(cost, level - reach / 2, sloping + reach / 2))


def is_saturated(cost: Cost, points: Floats) -> Flags:
    """Whether some function of the formula has all but flattened out at each point."""
    saturated = np.zeros(points.shape[1], bool)
    for node in in_order([cost.graph]):
        if node.op in _LIVELY and points.size:
            low, high = _LIVELY[node.op]
            (argument,) = cost.program(node.args)(points)
            saturated |= (argument < low) | (argument > high)
    return saturated
