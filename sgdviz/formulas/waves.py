"""Quicker sines and cosines in float64, for which NumPy has no vector code.

They are off by about what rounding the angle costs, come as a pair for little more than the price
of one, and are the same on every processor.
"""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.formulas.expression import Node, apply, in_order

_ENTRIES = 2**13
_LAST_ENTRY = np.array(_ENTRIES - 1, np.intp)
_SPACING = 2 * np.pi / _ENTRIES
_QUARTER = np.sin(np.arange(_ENTRIES // 4 + 1) * _SPACING)
# Built by symmetry, so that the zeros are exact.
_SINES = np.concatenate([_QUARTER[:-1], _QUARTER[:0:-1], -_QUARTER[:-1], -_QUARTER[:0:-1]])
_COSINES = np.roll(_SINES, -_ENTRIES // 4)


def by_table(angle: Node) -> tuple[Node, Node]:
    """From the nearest angle in a table, turned through the small rest."""
    place = angle * (1 / _SPACING)
    nearest = apply("rint", place)
    entry = apply("entry", nearest)
    sine, cosine = apply("sine_at", entry), apply("cosine_at", entry)
    rest = apply("subtract", place, nearest)
    square = apply("square", rest)
    rest_sine = rest * (square * (-(_SPACING**3) / 6) + _SPACING)
    rest_cosine = square * (-(_SPACING**2) / 2) + 1
    return sine * rest_cosine + cosine * rest_sine, cosine * rest_cosine - sine * rest_sine


def _as_indices(row: Floats) -> Ints:
    """The row's memory, for as many indices. `take` would convert any that are wider."""
    return row.ravel().view(np.intp)[: row.size]


def _entry(nearest: Floats, out: Floats) -> Callable[[], object]:
    source, wholes, entries = nearest.ravel(), out.ravel().view(np.int64), _as_indices(out)
    # In a browser an index has 32 bits: the low half of each whole number, which comes first.
    low = wholes.view(np.intp)[:: wholes.itemsize // entries.itemsize]

    def call() -> None:
        wholes[...] = source
        np.bitwise_and(low, _LAST_ENTRY, entries)

    return call


def _look_up(table: Floats, entry: Floats, out: Floats) -> Callable[[], object]:
    return functools.partial(table.take, _as_indices(entry), None, out.ravel(), "wrap")


#: The operations that are not ufuncs. Each binds its buffers, and gives the call to make.
LOOK_UPS: dict[str, Callable[..., Callable[[], object]]] = {
    "entry": _entry,
    "sine_at": functools.partial(_look_up, _SINES),
    "cosine_at": functools.partial(_look_up, _COSINES),
}


def with_quick_waves(outputs: Sequence[Node]) -> list[Node]:
    new: dict[Node, Node] = {}
    for node in in_order(outputs):
        args = [new[arg] for arg in node.args]
        if node.op in ("sin", "cos"):
            sine, cosine = by_table(args[0])
            new[node] = sine if node.op == "sin" else cosine
        else:
            new[node] = apply(node.op, *args) if args else node
    return [new[node] for node in outputs]
