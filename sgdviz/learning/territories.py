"""The total gradient of k-means, without measuring every example at every step.

An example whose nearest centroid leads by more than 2r keeps it until some centroid has moved by
r. Such examples pull as their count and their sum do, so only those near a border are measured.
"""

from collections.abc import Iterator

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.learning.parts import parts
from sgdviz.learning.problem import LearningProblem
from sgdviz.learning.prototypes import KMeans, rough_distances
from sgdviz.learning.settings import Training

#: r is so many of the latest steps, and is drawn in when they have become so much shorter.
_STEPS_AHEAD, _SHORTER = 4, 8
#: So many numbers stay in the processor's cache.
_PIECE = 100_000


def _farthest(moves: Floats) -> float:
    """Of (point, feature, run). A run that has diverged does not count."""
    return float(np.fmax.reduce(np.linalg.norm(moves, axis=1), axis=None, initial=0))


class Territories(LearningProblem):
    def __init__(self, training: Training, model: KMeans, runs: Ints) -> None:
        super().__init__(training, model, runs)
        self._points = model.points
        self._last: Floats | None = None
        self._numbers_each = len(model.titles) * len(runs) + 2 * model.inputs

    def _pieces(self, columns: Floats) -> Iterator[Floats]:
        return (columns[:, cut] for cut in parts(columns.shape[1], self._numbers_each, _PIECE))

    def _divide(self, points: Floats, reach: float) -> None:
        """Sums up the examples that stay with their centroids, and keeps the others."""
        self._anchors, self._reach = points, reach
        self._counts, self._sums = np.zeros_like(points[:, :1]), np.zeros_like(points)
        borders = []
        for part in (piece for whole in self._all for piece in self._pieces(whole)):
            x = part[: points.shape[1]]
            gaps = rough_distances(points, x)
            least = gaps.min(axis=0)
            # (√least + 2r)², written so that rounding cannot bring it under `least`.
            rivals = gaps <= least + 4 * reach * (np.sqrt(np.abs(least)) + reach)
            on_border = (rivals.sum(axis=0, dtype=np.uint8) > 1).any(axis=1)
            wins = np.multiply(rivals, ~on_border[:, None], gaps)
            self._counts += wins.sum(axis=1, keepdims=True)
            self._sums += x[..., 0] @ wins
            borders.append(part.compress(on_border, axis=1))
        self._borders = list(self._pieces(np.hstack(borders)))

    def estimate(self, w: Floats) -> Floats:
        points = self._points(w).copy()
        if self._last is None:
            self._divide(points, 0)
        else:
            reach = _STEPS_AHEAD * _farthest(points - self._last)
            is_too_wide = bool(self._borders) and self._reach > _SHORTER * reach
            if is_too_wide or _farthest(points - self._anchors) > self._reach:
                self._divide(points, reach)
        self._last = points
        inland = (self._counts * points - self._sums).reshape(w.shape) / self.examples
        return np.asarray(inland + self._gradient_on(w, self._borders, self.examples))
