"""Runs an expression graph as a list of NumPy calls on reused buffers. No code is generated."""

import functools
import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import DTypeLike

from sgdviz.common.arrays import Floats, aligned
from sgdviz.formulas.expression import Node, apply, in_order, ufunc
from sgdviz.formulas.waves import LOOK_UPS, look_up

_BLOCK, _GRAIN = 2**13, 2**8
#: A buffer for the inputs, and the function that computes the outputs from it.
Bound = tuple[Floats, Callable[[], Floats]]


def _bound(op: str, arrays: list[Floats]) -> Callable[[], object]:
    if op in LOOK_UPS:
        return functools.partial(look_up, *arrays)
    if op == "select":
        return lambda: np.copyto(arrays[-1], np.where(*arrays[:-1]))
    if op == "reciprocal":  # Only division has vector code.
        return functools.partial(np.divide, np.ones((), arrays[-1].dtype), *arrays)
    # Naming the output is slower, but NumPy insists on it for these two.
    if op in ("maximum", "minimum"):
        return functools.partial(ufunc(op), *arrays[:-1], out=arrays[-1])
    return functools.partial(ufunc(op), *arrays)


def _block_length(points: int) -> int:
    """Of equal blocks. It is rounded up to one of few lengths, so that kept buffers serve again."""
    blocks = math.ceil(points / _BLOCK)
    return math.ceil(points / blocks / _GRAIN) * _GRAIN


class Program:
    """Computes `outputs` from inputs laid out as (input, …)."""

    def __init__(self, outputs: Sequence[Node], inputs: int, dtype: DTypeLike = np.float64) -> None:
        self.dtype = np.dtype(dtype)
        self._inputs, self._outputs = inputs, len(outputs)
        # A slot is a row of the buffer (inputs, outputs, then scratch), or a constant itself.
        self._calls: list[tuple[str, list[int | Floats]]] = []
        self._rows = inputs + len(outputs)
        order = in_order(outputs)
        last_use = {arg: node for node in order for arg in node.args}
        slots: dict[Node, int | Floats] = {}
        free: list[int] = []
        rows = {node: inputs + outputs.index(node) for node in outputs}
        for node in order:
            if node.op == "constant":
                with np.errstate(over="ignore"):
                    slots[node] = np.array(node.value).astype(self.dtype)
            elif node.op == "input":
                slots[node] = int(node.value)
            else:
                for arg in dict.fromkeys(node.args):
                    slot = slots[arg]
                    is_scratch = isinstance(slot, int) and slot >= inputs + len(outputs)
                    if is_scratch and last_use[arg] is node:
                        free.append(int(slot))
                if node in slots:  # It came with the other of its pair.
                    continue
                is_pair = node.op in LOOK_UPS
                results = [apply(op, *node.args) for op in LOOK_UPS] if is_pair else [node]
                for result in results:
                    slots[result] = rows[result] if result in rows else self._take(free)
                self._calls.append((node.op, [slots[n] for n in (*node.args, *results)]))
        for index, node in enumerate(outputs):
            if not node.args or outputs.index(node) != index:
                self._calls.append(("positive", [slots[node], inputs + index]))

    @property
    def length(self) -> int:
        """The NumPy calls that it makes."""
        return len(self._calls)

    def _take(self, free: list[int]) -> int:
        if free:
            return free.pop()
        self._rows += 1
        return self._rows - 1

    def bind(self, shape: tuple[int, ...]) -> Bound:
        """For points of this shape. The function returns the same array on every call."""
        buffer = aligned((self._rows, *shape), self.dtype)
        rows = list(buffer)
        calls = [
            _bound(op, [rows[slot] if isinstance(slot, int) else slot for slot in slots])
            for op, slots in self._calls
        ]
        outputs = buffer[self._inputs : self._inputs + self._outputs]

        def run() -> Floats:
            for call in calls:
                call()
            return outputs

        return buffer[: self._inputs], run

    def __call__(self, points: Floats) -> Floats:
        return self._in_blocks(self.bind, points)

    def keeping_buffers(self) -> Callable[[Floats], Floats]:
        """The same as calling the program, but quicker for one thread that calls it often."""
        return functools.partial(self._in_blocks, functools.lru_cache(maxsize=16)(self.bind))

    @np.errstate(all="ignore")
    def _in_blocks(self, bind: Callable[[tuple[int, ...]], Bound], points: Floats) -> Floats:
        points = np.asarray(points)
        flat = points.reshape(self._inputs, -1)
        size = flat.shape[1]
        results = np.empty((self._outputs, size), self.dtype)
        length = _block_length(max(size, 1))
        inputs, run = bind((length,))
        for first in range(0, size, length):
            block = flat[:, first : first + length]
            inputs[:, : block.shape[1]] = block
            inputs[:, block.shape[1] :] = 1
            results[:, first : first + length] = run()[:, : block.shape[1]]
        return results.reshape(self._outputs, *points.shape[1:])
