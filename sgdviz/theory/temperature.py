"""The temperature of the noise, injected or sampled: what it should be, and what runs show."""

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.errors import InputError
from sgdviz.engine.noise import temperature
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.history import History
from sgdviz.simulation.outcomes import classify_roughly

_FEWEST_RUNS = 20


def sampling_covariance(experiment: Experiment, points: Floats) -> Floats:
    """Of a batch's gradient at (dimension, …) points, as (dimension, dimension, …)."""
    if not experiment.is_sampled:
        return np.zeros((len(points), *points.shape))
    slopes = experiment.function.example_gradients(points)
    slopes -= slopes.mean(axis=0)
    products = np.einsum("ki...,kj...->ij...", slopes, slopes)
    return np.asarray(products / (len(slopes) * experiment.batch))


def sampling_variance(experiment: Experiment, points: Floats) -> Floats:
    """The same for one coordinate, on average."""
    return np.asarray(np.trace(sampling_covariance(experiment, points)) / len(points))


def last_applied(steps: Ints) -> Floats:
    """The t of the update that brought runs to each of these steps."""
    return np.asarray(np.maximum(steps - 1.0, 0))


def temperatures(experiment: Experiment, steps: Ints, sampled: Floats | float = 0.0) -> Floats:
    """T = ε·(c² + s²)/(2(1 − μ)) on reaching `steps`, where s² is the `sampled` variance."""
    if experiment.inertia is None:
        message = f"{experiment.method_name} has no simple temperature"
        raise InputError("optimizer", f"{message}; choose plain SGD or momentum.")
    if not (experiment.beta or experiment.is_sampled):
        raise InputError("beta", "Without noise there is no temperature; raise the noise size β.")
    if not experiment.rates().any():
        raise InputError("rate", "At a rate of 0 there is no temperature; raise the rate.")
    t = last_applied(steps)
    noise = experiment.amplitudes(t) ** 2 + sampled
    return temperature(experiment.rates(t), noise, experiment.inertia)


def thermometer(history: History) -> tuple[Floats, Floats]:
    """For each frame: the temperature that the rule sets where the runs are, and the one they show.

    In a well at equilibrium, whatever its shape, (w − w*)·∇C averages T for each coordinate. That
    reads the runs' positions alone. It is NaN where too few of them are in a well.
    """
    experiment, landscape = history.experiment, history.result.landscape
    wells = classify_roughly(landscape, history.particles)
    homed = wells < len(landscape.depths)
    counts = homed.sum(axis=1)
    points = np.moveaxis(history.particles, 1, 0)
    sampled = np.where(homed, sampling_variance(experiment, points), 0).sum(axis=1)
    expected = temperatures(experiment, history.steps, sampled / np.maximum(counts, 1))
    inside = points[:, homed]
    offsets = inside - landscape.resting_place(inside, wells[homed])
    virials = (offsets * landscape.cost.gradient(inside)).mean(axis=0)
    sums = np.bincount(np.nonzero(homed)[0], virials, len(counts))
    return expected, sums / np.where(counts >= _FEWEST_RUNS, counts, np.nan)
