"""K-means and LVQ2: the weights are points among the data, and the nearest ones move."""

import numpy as np

from sgdviz.common.arrays import Flags, Floats
from sgdviz.common.errors import InputError
from sgdviz.engine.randomness import Stream
from sgdviz.learning.examples import Examples
from sgdviz.learning.model import Model, Weights

#: A start is picked from at most so many examples.
CANDIDATES = 2048
#: From so many examples on, a shortcut to the nearest centroid pays.
MANY = 500
_TINY = 1e-300


def distances(points: Floats, x: Floats) -> Floats:
    """Squared, from (point, feature, run) to `x`, as (point, example, run)."""
    total: Floats = np.square(points[:, 0, None] - x[0])
    for feature in range(1, len(x)):
        total += np.square(points[:, feature, None] - x[feature])
    return total


def rough_distances(points: Floats, x: Floats) -> Floats:
    """`distances` but for rounding, as one matrix product, where all runs share the examples."""
    # Both are measured from the first example, so that far-off data loses no digits.
    points, x = (points - x[:, 0]).swapaxes(1, 2), x[..., 0] - x[:, 0]
    sizes = np.square(points).sum(axis=2, keepdims=True)
    left = np.concatenate([-2 * points, sizes, np.ones_like(sizes)], axis=2)
    right = np.vstack([x, np.ones(x.shape[1]), np.einsum("fe,fe->e", x, x)])
    # Examples stay next to each other in memory, as NumPy is quick only along long rows.
    gaps: Floats = left.reshape(-1, len(right)) @ right
    return gaps.reshape(*left.shape[:2], -1).swapaxes(1, 2)


def pulled(points: Floats, x: Floats, pulls: Floats) -> Floats:
    """The mean of pull × (point − x) over the examples, as (weight, run)."""
    sums = x[..., 0] @ pulls if x.shape[2] == 1 else np.einsum("per,fer->pfr", pulls, x)
    gradient = points * np.einsum("per->pr", pulls)[:, None] - sums
    return np.asarray(gradient.reshape(-1, points.shape[2]) / x.shape[1])


def picked(inputs: Floats, uniforms: Floats, apart: bool = False) -> Floats:
    """Different examples for each run, as (point, feature, run). `apart` is k-means++."""
    if inputs.shape[1] > CANDIDATES:
        some = np.random.default_rng(0).choice(inputs.shape[1], CANDIDATES, replace=False)
        inputs = inputs[:, some]
    gaps = np.ones((inputs.shape[1], uniforms.shape[1]))
    points = []
    for count, uniform in enumerate(uniforms):
        odds = np.cumsum(gaps if apart else gaps > 0, axis=0)
        points.append(inputs[:, (odds < uniform * odds[-1]).sum(axis=0)])
        new = distances(points[-1][None], inputs[..., None])[0]
        gaps = np.minimum(gaps, new) if count else new
    return np.stack(points)


def _nearest(gaps: Floats) -> Flags:
    """Marks the one nearest point of each example; a tie goes to the first."""
    marks: Flags = ~(gaps > np.minimum.reduce(gaps))  # With a NaN, all tie.
    if np.count_nonzero(marks) > marks[0].size:
        tied = np.count_nonzero(marks, axis=0) > 1
        marks[:, tied] = np.arange(len(marks))[:, None] == marks[:, tied].argmax(axis=0)
    return marks


class Prototypes(Model):
    candidates = CANDIDATES

    def __init__(self, examples: Examples, titles: list[str]) -> None:
        super().__init__(examples)
        self.titles = titles
        self.names = [f"{name} of {title}" for title in titles for name in examples.features]

    def points(self, w: Floats) -> Floats:
        return w.reshape(len(self.titles), self.inputs, -1)

    def targets(self, labels: Floats) -> Floats:
        return labels[None]

    def described(self, w: Floats) -> Weights:
        examples = self.examples
        places = examples.centre[:-1] + examples.scale[:-1] * self.points(w)[..., 0]
        return Weights(self.titles, list(examples.features), places)


class KMeans(Prototypes):
    def __init__(self, examples: Examples, k: int, seeding: str) -> None:
        if k > examples.rows:
            message = f"There are only {examples.rows} examples; use at most that many centroids."
            raise InputError("k", message)
        super().__init__(examples, [f"centroid {n + 1}" for n in range(k)])
        self._apart = seeding == "apart"

    def start(self, stream: Stream) -> Floats:
        points = picked(self.examples.inputs, stream.uniform(len(self.titles)), self._apart)
        return points.reshape(-1, stream.width)

    def scores(self, w: Floats, x: Floats) -> Floats:
        return -distances(self.points(w), x)

    def predict(self, w: Floats, x: Floats) -> Floats:
        return np.asarray(self.scores(w, x).argmax(axis=0), float)

    def loss(self, w: Floats, x: Floats, y: Floats) -> Floats:
        return np.asarray(distances(self.points(w), x).min(axis=0) / 2)

    def wins(self, w: Floats, x: Floats) -> Floats:
        is_shared = x.shape[2] == 1 and x.shape[1] >= MANY
        gaps = (rough_distances if is_shared else distances)(self.points(w), x)
        gaps[...] = _nearest(gaps)  # A second array of this size would cost as much again.
        return gaps

    def gradient(self, w: Floats, x: Floats, y: Floats) -> Floats:
        return pulled(self.points(w), x, self.wins(w, x))


class LVQ2(Prototypes):
    def __init__(self, examples: Examples, k: int, window: float) -> None:
        titles = list(examples.classes)
        if k > 1:
            titles = [f"{name} {n + 1}" for name in titles for n in range(k)]
        super().__init__(examples, titles)
        self._each, self._window = k, window
        #: Each prototype's class.
        self.owners = np.repeat(np.arange(len(examples.classes)), k)

    def start(self, stream: Stream) -> Floats:
        inputs, labels = self.examples.inputs, self.examples.labels
        # A tiny sample may have missed a class.
        members = [labels == n if n in labels else slice(None) for n in np.unique(self.owners)]
        points = [picked(inputs[:, own], stream.uniform(self._each)) for own in members]
        return np.concatenate(points).reshape(-1, stream.width)

    def scores(self, w: Floats, x: Floats) -> Floats:
        gaps = distances(self.points(w), x)
        return np.asarray(-gaps.reshape(-1, self._each, *gaps.shape[1:]).min(axis=1))

    def _gaps(self, w: Floats, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """To every prototype, and to those of the right class alone."""
        gaps = distances(self.points(w), x) + _TINY
        return gaps, np.where(self.owners[:, None, None] == y[0], gaps, np.inf)

    def loss(self, w: Floats, x: Floats, y: Floats) -> Floats:
        nearest, right = (gaps.min(axis=0) for gaps in self._gaps(w, x, y))
        width = self._window * nearest
        return np.asarray(np.minimum(right - nearest, width) / width)

    def gradient(self, w: Floats, x: Floats, y: Floats) -> Floats:
        gaps, right_gaps = self._gaps(w, x, y)
        nearest, right = gaps.min(axis=0), right_gaps.min(axis=0)
        in_window = (right > nearest) & (right < (1 + self._window) * nearest)
        attraction = in_window / (self._window * nearest)
        repulsion = attraction * right / nearest
        pulls = attraction * _nearest(right_gaps) - repulsion * _nearest(gaps)
        return 2 * pulled(self.points(w), x, pulls)
