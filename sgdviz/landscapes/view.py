"""The part of a landscape that is drawn and searched for minima."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from sgdviz.common.arrays import Flags, Floats, Ints

_Array = TypeVar("_Array", bound=NDArray[Any])


def read_only(array: _Array) -> _Array:
    """For what a survey keeps: every experiment on that cost and view shares it."""
    array.flags.writeable = False
    return array


class View:
    """`low`, `high`, `width` and `middle` are columns, to broadcast against (dimension, point)."""

    def __init__(self, bounds: tuple[float, ...]) -> None:
        self.bounds = bounds
        self.low = read_only(np.array(bounds[0::2], float)[:, None])
        self.high = read_only(np.array(bounds[1::2], float)[:, None])
        self.width = read_only(self.high - self.low)
        self.middle = read_only(self.low + self.width / 2)

    @classmethod
    def between(cls, low: Floats, high: Floats) -> "View":
        return cls(tuple(np.hstack([low, high]).ravel().tolist()))

    def widened(self, margin: float) -> "View":
        """By so many of its widths on each side."""
        return View.between(self.low - margin * self.width, self.high + margin * self.width)

    def to_unit(self, points: Floats) -> Floats:
        """Coordinates in which the view runs from 0 to 1."""
        return np.asarray((points - self.low) / self.width)

    def from_unit(self, fractions: Floats) -> Floats:
        return np.asarray(self.low + fractions * self.width)

    def contains(self, points: Floats, margin: float = 0.0) -> Flags:
        low, high = self.low, self.high
        if margin:
            low, high = low - margin * self.width, high + margin * self.width
        inside = (points >= low) & (points <= high)
        return np.asarray(inside[..., 0, :] if len(low) == 1 else inside.all(axis=-2))

    def length(self, offsets: Floats) -> Floats:
        """The lengths of (…, dimension, point), in widths of the view."""
        return np.asarray(np.sqrt(np.square(offsets / self.width).sum(axis=-2)))

    def axes(self, count: int) -> Floats:
        """`count` evenly spaced coordinates along each dimension, ends included."""
        return self.from_unit(np.linspace(0, 1, count))

    def grid(self, count: int) -> Floats:
        """Those coordinates' points, as (1, x) or (2, y, x)."""
        return np.stack(np.meshgrid(*self.axes(count)))

    def nearest_node(self, points: Floats, count: int) -> Ints:
        """The index into the flattened `grid(count)` for each point that lies in the view."""
        with np.errstate(invalid="ignore"):
            nodes = ((points - self.low) * ((count - 1) / self.width) + 0.5).astype(np.intp)
        flat = nodes[..., 0, :]
        if len(self.low) == 2:
            flat = flat + count * nodes[..., 1, :]
        return np.asarray(np.clip(flat, 0, count ** len(self.low) - 1))
