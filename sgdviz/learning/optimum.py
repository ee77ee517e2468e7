"""Whether a training ended at the optimum. The answers here judge descent and never replace it."""

import enum

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.wording import number
from sgdviz.learning.linear import Adaline, Logistic
from sgdviz.learning.model import Model, Weights
from sgdviz.learning.parts import parts
from sgdviz.learning.prototypes import KMeans, distances
from sgdviz.learning.separation import has_harmless_direction

#: The significant digits with which weights are printed.
DIGITS = 5
#: Rows × weights² for a Hessian, and the entries of the search for a separating plane.
_MOST_HESSIAN_WORK, _MOST_PLANE_ENTRIES = 2e9, 300_000
#: Inverting a Hessian takes time as the cube of these.
_MOST_HESSIAN_WEIGHTS = 1000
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
    gaps = (
        distances(model.points(w), inputs[:, rows, None]) for rows in parts(len(inputs.T), count)
    )
    nearest = np.concatenate([each[..., 0].argmin(axis=0) for each in gaps])
    sizes = np.bincount(nearest, minlength=count)
    if not sizes.all():
        return Ending.SHORT
    means = np.stack([np.bincount(nearest, feature, count) / sizes for feature in inputs], axis=1)
    return _compared(model, w, means.ravel())


def _class_scores(model: Logistic, w: Floats, rows: slice) -> Floats:
    """(class, row). Of two classes, the first always scores 0."""
    scores = w.reshape(len(model.outputs), -1) @ model.design(rows)
    return np.vstack([np.zeros_like(scores), scores]) if len(scores) == 1 else scores


def _derivatives(model: Logistic, w: Floats, rows: slice) -> tuple[Floats, Floats]:
    """The gradient and the Hessian of these rows' summed loss."""
    design, outputs, scores = model.design(rows), len(model.outputs), _class_scores(model, w, rows)
    odds = np.exp(scores - scores.max(axis=0))
    chances = (odds / odds.sum(axis=0))[-outputs:]
    gradient = (chances - (model.targets(model.examples.labels[rows]) > 0)) @ design.T
    hessian = np.block(
        [
            [design * (chances[a] * ((a == b) - chances[b])) @ design.T for b in range(outputs)]
            for a in range(outputs)
        ]
    )
    return gradient, hessian


def _after_newton_step(model: Logistic, w: Floats) -> Floats:
    """Near the optimum this lands on it, and elsewhere it moves far."""
    each = [_derivatives(model, w, rows) for rows in model.row_parts()]
    gradient, hessian = (np.sum(terms, axis=0) for terms in zip(*each, strict=True))
    # Scaled, so that a feature in small units does not pass for no feature at all.
    sizes = np.tile(np.sqrt(model.moments().diagonal()), len(model.outputs))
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
    examples, all_win, widest_lead = model.examples, True, 0.0
    for rows in model.row_parts():
        scores = _class_scores(model, w, rows)
        leads = np.take_along_axis(scores, examples.labels[None, rows].astype(int), 0) - scores
        all_win &= bool(((leads <= 0).sum(axis=0) == 1).all())
        widest_lead = max(widest_lead, leads.max())
    if all_win:  # These very weights part the classes.
        return Ending.NO_OPTIMUM
    if examples.rows * len(w) ** 2 > _MOST_HESSIAN_WORK or len(w) > _MOST_HESSIAN_WEIGHTS:
        return Ending.UNKNOWN
    ending = _compared(model, w, _after_newton_step(model, w))
    is_in_doubt = ending is Ending.SHORT or widest_lead > _CERTAIN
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
