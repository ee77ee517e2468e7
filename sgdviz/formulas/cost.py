"""A formula with its parameters filled in: its value and its exact derivatives."""

import functools
import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import DTypeLike

from sgdviz.common.arrays import Floats
from sgdviz.formulas import expression
from sgdviz.formulas.expression import Node, apply, constant, variable
from sgdviz.formulas.functions import FUNCTIONS
from sgdviz.formulas.overflow import can_overflow_inside, without_cancelling, without_overflow
from sgdviz.formulas.parser import Syntax, parse
from sgdviz.formulas.program import Program
from sgdviz.formulas.tokens import refusal
from sgdviz.formulas.waves import with_quick_waves


def _build(tree: Syntax, names: Mapping[str, Node]) -> Node:
    parts = [_build(part, names) for part in tree.parts]
    match tree.kind:
        case "number":
            node = constant(float(tree.text))
        case "name":
            node = names[tree.text]
        case "call":
            node = FUNCTIONS[tree.text].build(*parts)
        case "negative":
            node = -parts[0]
        case "power":
            node = parts[0] ** parts[1]
        case "comparison":
            smaller, larger = parts if tree.text.startswith("<") else parts[::-1]
            node = apply("less_equal" if tree.text.endswith("=") else "less", smaller, larger)
        case _:
            node = parts[0]
            for sign, part in zip(tree.text[1:], parts[1:], strict=True):
                if tree.kind == "sum":
                    node = node + part if sign == "+" else without_cancelling(node, part)
                else:
                    node = node * part if sign == "*" else node / part
    if not all(math.isfinite(part.value) for part in (node, *node.args)):
        raise refusal(
            "The cost has a constant part that is undefined or too large, "
            "such as 1/0 or 9^9^9; change that part or its parameter."
        )
    return node


class Cost:
    """Every method takes points as (dimension, …), and gives NaN where the cost is undefined."""

    def __init__(self, text: str, parameters: tuple[tuple[str, float], ...] = ()) -> None:
        self._recipe = (text, parameters)
        self.formula = parse(text, frozenset(dict(parameters)))
        self.dimensions = len(self.formula.variables)
        self._inputs = [variable(index) for index in range(self.dimensions)]
        names = {"e": constant(math.e), "pi": constant(math.pi)}
        names |= {name: constant(value) for name, value in parameters}
        names |= dict(zip(self.formula.variables, self._inputs, strict=True))
        self._losses = [_build(example, names) for example in self.formula.examples]
        self.examples = len(self._losses)
        #: The cost: the mean of the examples' losses.
        self.graph = sum(self._losses, constant(0)) / self.examples
        self._needs_care = can_overflow_inside(self.graph)
        self._programs: dict[object, Program] = {}

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return compile_cost, self._recipe

    def program(self, outputs: Sequence[Node], quick: bool = False) -> Program:
        """Computes parts of the graph, or their derivatives, at points."""
        return Program(self._prepared(outputs, quick), self.dimensions)

    def _prepared(self, outputs: Sequence[Node], quick: bool) -> Sequence[Node]:
        """`quick` sines pay off on many points, in double precision."""
        if self._needs_care:
            outputs = without_overflow(outputs)
        return with_quick_waves(outputs) if quick else outputs

    def _slopes(self, total: Node) -> list[Node]:
        slopes = expression.gradient(total, self._inputs)
        return [expression.where_defined(slope, total) for slope in slopes]

    @functools.cached_property
    def value_program(self) -> Program:
        return self.program([self.graph], quick=True)

    @functools.cached_property
    def _quadratic(self) -> Program:
        slopes = expression.gradient(self.graph, self._inputs)
        bends = [bend for slope in slopes for bend in expression.gradient(slope, self._inputs)]
        return self.program([self.graph, *slopes, *bends])

    @functools.cached_property
    def slope_program(self) -> Program:
        """The value, then the gradient, for callers that bind it to a few points at a time."""
        slopes = expression.gradient(self.graph, self._inputs)
        return self.program([self.graph, *slopes])

    def gradient_program(self, dtype: DTypeLike = np.float64, sampled: bool = False) -> Program:
        """The gradient. When `sampled`, each example's weight follows the position as an input."""
        key = (np.dtype(dtype), sampled)
        if key not in self._programs:
            total, inputs = self.graph, self.dimensions
            if sampled:
                weighted = (variable(inputs + k) * loss for k, loss in enumerate(self._losses))
                total, inputs = sum(weighted, constant(0)), inputs + self.examples
            slopes = self._prepared(self._slopes(total), quick=key[0] == np.float64)
            self._programs[key] = Program(slopes, inputs, dtype)
        return self._programs[key]

    def value(self, points: Floats) -> Floats:
        values: Floats = self.value_program(points)[0]
        return values

    def gradient(self, points: Floats) -> Floats:
        return self.gradient_program()(points)

    def example_gradients(self, points: Floats) -> Floats:
        """Each example's own gradient, as (example, dimension, …)."""
        program = self.gradient_program(sampled=True)
        ones = np.ones(points.shape[1:])
        weights = (np.multiply.outer(row, ones) for row in np.eye(self.examples))
        return np.stack([program(np.concatenate([points, weight])) for weight in weights])

    def quadratic(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """The value, the gradient and the Hessian, as (dimension, dimension, …)."""
        size = self.dimensions
        rows = self._quadratic(points)
        return rows[0], rows[1 : 1 + size], rows[1 + size :].reshape(size, size, *rows.shape[1:])


@functools.lru_cache(maxsize=64)
def compile_cost(text: str, parameters: tuple[tuple[str, float], ...] = ()) -> Cost:
    return Cost(text, parameters)
