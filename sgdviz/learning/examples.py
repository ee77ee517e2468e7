"""A set of examples as the models see it, and the way back to the user's units."""

import dataclasses
import functools
import hashlib
from dataclasses import dataclass
from typing import Self

import numpy as np

from sgdviz.common.arrays import Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class Examples:
    """Equal only to examples with the same content, so only their owner can recall a result."""

    #: (feature, row).
    inputs: Floats
    #: (row,): a number to predict, an index into `classes`, or zeros where there is no label.
    labels: Floats
    features: tuple[str, ...]
    label: str = ""
    classes: tuple[str, ...] = ()
    #: Rows of the table that were left out for a missing value.
    dropped: int = 0
    #: The table's columns that were passed over, each with the reason.
    left_out: tuple[tuple[str, str], ...] = ()
    #: Sentences on how the file was read.
    notes: tuple[str, ...] = ()
    #: A value in the user's units is centre + scale × ours: for each feature, then the label.
    centre: Floats
    scale: Floats

    def __post_init__(self) -> None:
        # Examples are cached and shared, so a change by one caller would spoil the next call.
        for values in (self.inputs, self.labels, self.centre, self.scale):
            values.setflags(write=False)

    @property
    def rows(self) -> int:
        return len(self.labels)

    @functools.cached_property
    def reach(self) -> float:
        """The largest size of an input, plus that of a label."""
        return float(sum(max(each.max(), -each.min()) for each in (self.inputs, self.labels)))

    def sample(self, most: int) -> Self:
        """At most so many rows, always the same ones, for a picture."""
        if self.rows <= most:
            return self
        kept = np.sort(np.random.default_rng(0).choice(self.rows, most, replace=False))
        return dataclasses.replace(self, inputs=self.inputs[:, kept], labels=self.labels[kept])

    def in_units(self, values: Floats, column: int) -> Floats:
        """A feature's values, or with column −1 the label's, as the user's table has them."""
        return np.asarray(self.centre[column] + self.scale[column] * values)

    @functools.cached_property
    def _digest(self) -> bytes:
        words = (self.features, self.label, self.classes, self.dropped, self.left_out, self.notes)
        digest = hashlib.sha256(repr(words).encode())
        for values in (self.inputs, self.labels, self.centre, self.scale):
            digest.update(np.ascontiguousarray(values).data)
        return digest.digest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Examples) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)
