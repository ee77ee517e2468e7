"""Array types and allocation. Positions are always laid out as (dimension, run)."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

if TYPE_CHECKING:
    import pandas as pd

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
#: A table as equally long arrays or lists, by name.
Columns: TypeAlias = Mapping[str, Any]


def aligned(shape: tuple[int, ...], dtype: DTypeLike = np.float64) -> Floats:
    """An empty array that starts on a cache line, where vector instructions run fastest."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.empty(size + 64, np.uint8)
    offset = -raw.ctypes.data % 64
    return raw[offset : offset + size].view(dtype).reshape(shape)


def compass(dimensions: int) -> Floats:
    """A unit step each way along each axis, as (dimension, direction)."""
    return np.hstack([np.eye(dimensions), -np.eye(dimensions)])


def frame(columns: Columns) -> "pd.DataFrame":
    import pandas as pd  # Late, as the app does without it.

    return pd.DataFrame(columns)
