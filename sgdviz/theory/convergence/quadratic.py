"""What plain SGD does on a quadratic cost, exactly.

Along an axis of curvature λ with gradient noise σ, m = E(w − w*)² follows
m ← (1 − ελ)²·m + ε²σ², and the axes do not mix.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.jobs import Job
from sgdviz.common.wording import number
from sgdviz.engine.schedules import COOLINGS
from sgdviz.landscapes.view import View
from sgdviz.simulation.experiment import Experiment

_STEPS_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Bowl:
    """Each array has an entry for each of the Hessian's axes, from the gentlest up."""

    curvatures: Floats
    #: E(w − w*)² at the start.
    first: Floats
    #: The variance of a batch's gradient.
    sampling: Floats


def as_bowl(experiment: Experiment, minimum: Floats) -> Bowl | None:
    """The cost as a bowl, if every example's gradient is the same linear map plus a constant."""
    cost, view = experiment.function, View(experiment.view)
    hessian = cost.quadratic(minimum)[2][..., 0]
    if not np.isfinite(hessian).all():
        return None
    curvatures, ways = np.linalg.eigh(hessian)
    grid = view.grid(4097 if cost.dimensions == 1 else 65).reshape(cost.dimensions, -1) - minimum
    offsets = np.hstack([np.zeros_like(minimum), grid, 30 * grid[:, ::8], 1000 * grid[:, ::8]])
    points = minimum + offsets
    if experiment.is_sampled:
        slopes = cost.example_gradients(points)
    else:
        slopes = cost.gradient(points)[None]
    linear, own = hessian @ offsets, slopes[..., :1]
    slack = 1e-9 * (np.abs(linear).max(axis=0) + curvatures[-1] * view.width.max())
    if not (curvatures[0] > 0 and (np.abs(slopes - own - linear) <= slack).all()):
        return None
    spread, middle = np.zeros(cost.dimensions), view.middle
    if experiment.start == "random":
        spread = np.square(ways.T) @ np.square(view.width[:, 0]) / 12
    else:
        middle = np.array(experiment.start)[:, None]
    first = np.square(ways.T @ (middle - minimum))[:, 0] + spread
    return Bowl(curvatures, first, (own[..., 0] @ ways).var(axis=0) / experiment.batch)


def second_moments(experiment: Experiment, bowl: Bowl, at: Ints) -> Job[Floats]:
    """m along each axis at the steps `at`, as (step, axis)."""
    moments = np.tile(bowl.first, (len(at), 1))
    latest = bowl.first.tolist()
    for first in range(0, experiment.steps, _STEPS_AT_ONCE):
        t = np.arange(first, min(first + _STEPS_AT_ONCE, experiment.steps), dtype=float)
        rates, noise = experiment.rates(t), experiment.amplitudes(t) ** 2
        due = (at > first) & (at <= first + len(t))
        for axis, curvature in enumerate(bowl.curvatures):
            kept = np.square(1 - rates * curvature).tolist()
            added = (rates**2 * (noise + bowl.sampling[axis])).tolist()
            m, history = latest[axis], []
            for keep, add in zip(kept, added, strict=True):
                m = keep * m + add
                history.append(m)
            latest[axis] = m
            moments[due, axis] = np.take(history, at[due] - first - 1)
        yield first / experiment.steps
    return moments


class Law(NamedTuple):
    """Where the exact curve is heading: `scale` / t^`power`."""

    label: str
    scale: float
    power: float
    why: str


def late_law(
    experiment: Experiment, bowl: Bowl, weights: Floats, at: Ints, moments: Floats
) -> Law | None:
    """The law that Σ weights·m follows in the long run, where it has a simple one."""
    rate, curvatures, exact = experiment.rate_tail, bowl.curvatures, moments @ weights
    added = COOLINGS[experiment.noise].tail(experiment.beta, experiment.alpha)
    noise = added.scale**2 + bowl.sampling
    if not rate.sum_is_infinite:
        earlier = exact[np.searchsorted(at, at[-1] // 2)]
        if not (at[-1] > 1 and abs(earlier - exact[-1]) < 0.01 * exact[-1]):
            return None
        total = number(float(experiment.rates().sum()))
        why = f"The rates have added up to only {total} and are spent, so the error stalls."
        return Law("stalled", exact[-1], 0, why)
    if rate.swings or (added.scale and added.power is None):
        return None

    a, p = rate.scale, rate.power or 0
    gain = 2 * a * curvatures
    if p == 1 and (stirred := (noise > 0) | (moments[-1] > 0)).any():
        slowest = int(stirred.argmax())
        if (slow := float(gain[slowest])) < 1 - 1e-9:
            why = (
                f"Late on ε = a/t with 2aλ = {number(slow)}, below 1: the rate fades before the "
                f"start is forgotten, so the error falls only as 1/t^{number(slow)}."
            )
            # The law gives the slope; its height depends on the whole history.
            scale = weights @ (moments[-1] * np.isclose(gain, slow)) * float(at[-1]) ** slow
            return Law(f"slope −{number(slow)}", scale, slow, why)
    if not noise.any():
        return None
    if p == 0 and gain[-1] < 4:
        floor = float(weights @ (a * noise / (curvatures * (2 - a * curvatures))))
        why = f"A steady rate leaves a noise floor of εσ²/(λ(2 − ελ)), here {number(floor)}."
        return Law("noise floor", floor, 0, why)
    if p == 1 and gain[noise > 0].min() > 1 + 1e-9:
        scale = float(weights @ np.where(noise > 0, a * a * noise / (gain - 1), 0))
        why = (
            f"Late on ε = a/t with 2aλ = {number(gain[noise > 0].min())}, above 1, "
            f"so the error falls as {number(scale)}/t."
        )
        return Law(f"{number(scale)}/t", scale, 1, why)
    if 0 < p < 1:
        why = f"The noise floor εσ²/(2λ) sinks with the rate, as 1/t^{number(p)}."
        scale = float(weights @ (a * noise / (2 * curvatures)))
        return Law("εσ²/(2λ)", scale, p, why)
    return None
