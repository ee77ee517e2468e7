"""Whether a training ended at the optimum. The answers here judge descent and never replace it."""

import enum

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.wording import number
from sgdviz.learning.linear import Adaline, Logistic
from sgdviz.learning.model import Model, Weights
from sgdviz.learning.prototypes import KMeans, distances
from sgdviz.learning.separation import has_harmless_direction

#: The significant digits with which weights are printed.
DIGITS = 5
#: Rows × weights² for a Hessian, and the entries of the search for a separating plane.
_MOST_HESSIAN_WORK, _MOST_PLANE_ENTRIES = 2e9, 300_000
#: Beyond such a margin an example pulls too feebly for a Newton step to show it.
_CERTAIN = 12


class Ending(enum.Enum):
    AT_OPTIMUM = enum.auto()
    SHORT = enum.auto()
    #: Of logistic regression where a plane parts classes: longer weights always cost less.
    NO_OPTIMUM = enum.auto()
    UNKNOWN = enum.auto()


def printed_weights(model: Model, w: Floats) -> Weights:
    """In the units of the data, with 0 for what is only rounding error, such as a bias of 4e-16."""
    weights = model.described(w)
    if not np.isfinite(w).all():
        return weights
    error = np.abs(model.described(w + 1e-10 * np.abs(w).max()).values - weights.values)
    return weights._replace(values=np.where(np.abs(weights.values) < error, 0.0, weights.values))


def _compared(model: Model, w: Floats, optimum: Floats) -> Ending:
    ours, best = (printed_weights(model, each).values.ravel().tolist() for each in (w, optimum))
    agree = all(
        # 0.123455 may round either way.
        number(a, DIGITS) == number(b, DIGITS) or abs(a - b) <= 1e-9 * abs(b)
        for a, b in zip(ours, best, strict=True)
    )
    return Ending.AT_OPTIMUM if agree else Ending.SHORT


def _lloyd_ending(model: KMeans, w: Floats) -> Ending:
    inputs, count = model.examples.inputs, len(model.titles)
    nearest = distances(model.points(w), inputs[..., None])[..., 0].argmin(axis=0)
    sizes = np.bincount(nearest, minlength=count)
    if not sizes.all():
        return Ending.SHORT
    means = np.stack([np.bincount(nearest, feature, count) / sizes for feature in inputs], axis=1)
    return _compared(model, w, means.ravel())


def _class_scores(model: Logistic, w: Floats) -> Floats:
    """(class, row). Of two classes, the first always scores 0."""
    scores = w.reshape(len(model.outputs), -1) @ model.design()
    return np.vstack([np.zeros_like(scores), scores]) if len(scores) == 1 else scores


def _after_newton_step(model: Logistic, w: Floats, scores: Floats) -> Floats:
    """Near the optimum this lands on it, and elsewhere it moves far."""
    design, outputs = model.design(), len(model.outputs)
    odds = np.exp(scores - scores.max(axis=0))
    chances = (odds / odds.sum(axis=0))[-outputs:]
    gradient = (chances - (model.targets(model.examples.labels) > 0)) @ design.T
    hessian = np.block(
        [
            [design * (chances[a] * ((a == b) - chances[b])) @ design.T for b in range(outputs)]
            for a in range(outputs)
        ]
    )
    # Scaled, so that a feature in small units does not pass for no feature at all.
    sizes = np.tile(np.linalg.norm(design, axis=1), outputs)
    sizes[sizes == 0] = 1
    inverse = np.linalg.pinv(hessian / np.outer(sizes, sizes), 1e-13, hermitian=True)
    return np.asarray(w - inverse @ (gradient.ravel() / sizes) / sizes)


def _can_be_parted(model: Logistic) -> bool:
    """Whether some change of the weights helps one example and harms none (Albert & Anderson)."""
    design, labels = model.design(), model.examples.labels.astype(int)
    design /= np.maximum(np.abs(design).max(axis=1, keepdims=True), 1e-300)
    classes = np.eye(len(model.examples.classes))
    # What each weight adds to each example's lead over each other class.
    leads = np.einsum("eco,ie->ecoi", classes[labels, None, 1:] - classes[:, 1:], design)
    leads = leads[classes[labels] == 0].reshape(-1, leads.shape[2] * leads.shape[3])
    return has_harmless_direction(leads)


def _likelihood_ending(model: Logistic, w: Floats) -> Ending:
    examples, scores = model.examples, _class_scores(model, w)
    own = scores[examples.labels.astype(int), np.arange(examples.rows)]
    if ((scores >= own).sum(axis=0) == 1).all():  # These very weights part the classes.
        return Ending.NO_OPTIMUM
    if examples.rows * len(w) ** 2 > _MOST_HESSIAN_WORK:
        return Ending.UNKNOWN
    ending = _compared(model, w, _after_newton_step(model, w, scores))
    is_in_doubt = ending is Ending.SHORT or (own - scores).max() > _CERTAIN
    is_small = examples.rows * len(model.outputs) * len(w) <= _MOST_PLANE_ENTRIES
    return Ending.NO_OPTIMUM if is_in_doubt and is_small and _can_be_parted(model) else ending


@np.errstate(under="ignore")
def ending_of(model: Model, w: Floats) -> Ending:
    """For one run's last weights. For k-means the optimum is one that Lloyd's rule would keep."""
    if isinstance(model, Adaline):
        return _compared(model, w, model.solution()[:, 0])
    if isinstance(model, Logistic):
        return _likelihood_ending(model, w)
    if isinstance(model, KMeans):
        return _lloyd_ending(model, w)
    return Ending.UNKNOWN
