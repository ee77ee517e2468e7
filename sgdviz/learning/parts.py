"""Large work a part at a time, so that neither memory nor the wait for a turn grows with it."""

from collections.abc import Iterator

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.learning.model import Model

#: Weights × examples × runs in one step of the loop, and in one part of any other work.
AT_ONCE, PART = 2**19, 2**21
#: So many numbers are kept from step to step, which is enough for a table's features.
_MOST_KEPT = 12_000_000


def parts(count: int, work_each: int, most: int = PART) -> list[slice]:
    """
    >>> parts(5, work_each=10, most=30)
    [slice(0, 3, None), slice(3, 5, None)]
    """
    size = max(most // work_each, 1)
    return [slice(first, min(first + size, count)) for first in range(0, count, size)]


class WholeSet:
    """`Model.columns` of every example, `copies` times over, in parts of (column, example, 1)."""

    def __init__(self, model: Model, copies: int, most_examples: int) -> None:
        self._model, self._copies = model, copies
        count = model.examples.rows * copies
        self._parts = parts(count, 1, most_examples)
        is_small = count * (model.inputs + len(model.outputs)) <= _MOST_KEPT
        self._kept = list(map(self._columns, self._parts)) if is_small else []

    def _columns(self, part: slice) -> Floats:
        examples, rows = self._model.examples, np.arange(part.start, part.stop) // self._copies
        return self._model.columns(examples.inputs.take(rows, 1), examples.labels[rows])[..., None]

    def __iter__(self) -> Iterator[Floats]:
        return iter(self._kept or map(self._columns, self._parts))
