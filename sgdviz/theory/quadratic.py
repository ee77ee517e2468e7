"""On a quadratic bowl, descent, heavy ball and Nesterov shrink each axis by a known factor."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.landscapes.view import View
from sgdviz.simulation.experiment import Experiment


class _Known(NamedTuple):
    #: For u = ελ and μ: the p and q of an axis's recurrence  xₜ₊₁ = p·xₜ − q·xₜ₋₁.
    recurrence: Callable[[float, float], tuple[float, float]]
    #: For the least and the largest curvature: the settings that shrink both axes fastest.
    best: Callable[[float, float], dict[str, float]]


def _root_ratio(least: float, most: float) -> float:
    """(√κ − 1)/(√κ + 1)"""
    return float((most**0.5 - least**0.5) / (most**0.5 + least**0.5))


_KNOWN = {
    "sgd": _Known(lambda u, mu: (1 - u, 0), lambda least, most: {"rate": 2 / (least + most)}),
    "momentum": _Known(
        lambda u, mu: (1 + mu - u, mu),
        lambda least, most: {
            "rate": 4 / (least**0.5 + most**0.5) ** 2,
            "momentum": _root_ratio(least, most) ** 2,
        },
    ),
    # Nesterov's own choice, which is safe on any bowl with curvatures in that range.
    "nesterov": _Known(
        lambda u, mu: ((1 + mu) * (1 - u), mu * (1 - u)),
        lambda least, most: {"rate": 1 / most, "momentum": _root_ratio(least, most)},
    ),
}


@np.errstate(all="ignore")
def _bowl(experiment: Experiment) -> tuple[Floats, Floats] | None:
    """The curvatures and their axes, if the cost is a quadratic bowl and the method is known."""
    if experiment.optimizer not in _KNOWN or experiment.clip:
        return None
    points = View(experiment.view).grid(9).reshape(experiment.dimensions, -1)
    _, slopes, hessians = experiment.function.quadratic(points)
    hessian = hessians[..., 0]
    # A kink has the same Hessian on both sides, but its slope jumps.
    straight = slopes[:, :1] + hessian @ (points - points[:, :1])
    if not (
        np.allclose(hessians, hessian[..., None], rtol=0, atol=1e-9 * np.abs(hessian).max())
        and np.allclose(slopes, straight, rtol=0, atol=1e-9 * np.abs(slopes).max())
        and np.isfinite(hessian).all()
        # Last, as the sidebar asks this, and must not wait for the survey of a rugged cost.
        and len(experiment.landscape.depths) == 1
    ):
        return None
    curvatures, directions = np.linalg.eigh(hessian)
    return (curvatures, directions) if curvatures[0] > 1e-12 * curvatures[-1] else None


def contraction(experiment: Experiment) -> float | None:
    """The factor by which a step shrinks the distance to the minimum, in the long run."""
    is_steady = experiment.schedule == "constant" and not experiment.average
    if not is_steady or (bowl := _bowl(experiment)) is None:
        return None
    curvatures, directions = bowl
    if not experiment.is_random:  # An axis along which the start is not off has no say.
        away = np.array(experiment.start) - experiment.landscape.minima[:, 0]
        offsets = np.abs(away @ directions)
        curvatures = curvatures[offsets >= 1e-9 * offsets.max()]
    momentum, known = experiment.values().get("momentum", 0), _KNOWN[experiment.optimizer]
    recurrences = (known.recurrence(experiment.rate * each, momentum) for each in curvatures)
    return float(max(np.abs(np.roots([1, -p, q])).max() for p, q in recurrences))


def optimal(experiment: Experiment) -> dict[str, str]:
    """The best constant rate and momentum, as link texts; nothing where none is known."""
    if (bowl := _bowl(experiment)) is None:
        return {}
    best = _KNOWN[experiment.optimizer].best(bowl[0][0], bowl[0][-1])
    return {"schedule": "constant"} | {name: f"{value:.6g}" for name, value in best.items()}
