"""Quicker sines and cosines in float64, for which NumPy has no vector code.

They are off by about what rounding the angle costs, come as a pair for little more than the price
of one, and are the same on every processor.
"""

import sys
from collections.abc import Sequence

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.formulas.expression import Node, apply, in_order

_ENTRIES = 2**13
_LAST_ENTRY = np.array(_ENTRIES - 1, np.intp)
_SPACING = 2 * np.pi / _ENTRIES
_QUARTER = np.sin(np.arange(_ENTRIES // 4 + 1) * _SPACING)
# Built by symmetry, so that the zeros are exact.
_SINES = np.concatenate([_QUARTER[:-1], _QUARTER[:0:-1], -_QUARTER[:-1], -_QUARTER[:0:-1]])
_COSINES = np.roll(_SINES, -_ENTRIES // 4)
_PAIRS = np.stack([_SINES, _COSINES], axis=1)
#: The operations that are not ufuncs. One call of `look_up` computes both.
LOOK_UPS = ("sine_at", "cosine_at")


def by_table(angle: Node) -> tuple[Node, Node]:
    """From the nearest angle in a table, turned through the small rest."""
    place = angle * (1 / _SPACING)
    nearest = apply("rint", place)
    sine, cosine = (apply(op, nearest) for op in LOOK_UPS)
    rest = apply("subtract", place, nearest)
    square = apply("square", rest)
    rest_sine = rest * (square * (-(_SPACING**3) / 6) + _SPACING)
    rest_cosine = square * (-(_SPACING**2) / 2) + 1
    return sine * rest_cosine + cosine * rest_sine, cosine * rest_cosine - sine * rest_sine


def _one_by_one(nearest: Floats, sines: Floats, cosines: Floats) -> None:
    entries = cosines.view(np.int64)
    entries[...] = nearest
    entries &= _LAST_ENTRY
    _SINES.take(entries, None, sines, "wrap")
    _COSINES.take(entries, None, cosines, "wrap")


def _in_pairs(nearest: Floats, sines: Floats, cosines: Floats) -> None:
    entries = nearest.astype(np.int64).astype(np.intp)
    entries &= _LAST_ENTRY
    pairs = _PAIRS.take(entries, 0, None, "clip")
    sines[...], cosines[...] = pairs[..., 0], pairs[..., 1]


#: Both give the same numbers. In a browser, `take` is so slow that it pays to call it only once.
look_up = _in_pairs if sys.platform == "emscripten" else _one_by_one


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
