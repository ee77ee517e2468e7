"""How much noise it takes to carry runs from a cost's local minima to a global one."""

import math

import numpy as np

from sgdviz.common.arrays import Ints
from sgdviz.engine.noise import amplitude_for
from sgdviz.simulation.experiment import Experiment

#: Fading noise must start well above the least that would do, or it is gone before runs cross.
_BARRIERS_OF_HEAT = 9
_TRIPS_OF_REACH = 1.5


def _traps(experiment: Experiment) -> Ints:
    """The local minima that runs must leave: the start's own, or else all of them."""
    landscape = experiment.landscape
    local = np.flatnonzero(~landscape.is_global)
    if experiment.start == "random":
        return local
    own = np.intersect1d(local, landscape.basin(np.array(experiment.start)[:, None]))
    return own if own.size else local


@np.errstate(all="ignore")
def ample_noise(experiment: Experiment) -> float | None:
    """A β that is more than enough; None with no barrier to cross, or no known temperature."""
    landscape, rates, traps = experiment.landscape, experiment.rates(), _traps(experiment)
    if experiment.inertia is None or not (traps.size and landscape.is_global.any() and rates.any()):
        return None
    wells, goals = landscape.minima[:, traps], landscape.minima[:, landscape.is_global]
    distances = np.linalg.norm(wells[:, :, None] - goals[:, None, :], axis=0)
    trips = goals[:, distances.argmin(axis=1)] - wells
    # The straight way from each trap to the nearest global minimum, as (dimension, trap, point).
    ways = wells[..., None] + trips[..., None] * np.linspace(0, 1, 200)
    barriers = np.fmax.reduce(landscape.cost.value(ways), axis=1) - landscape.depths[traps]

    # To climb: the temperature must match the barrier.
    heat = _BARRIERS_OF_HEAT * np.median(barriers)
    climbing = float(amplitude_for(heat, rates.max(), experiment.inertia))
    # To travel: all the kicks together, a random walk, must span the trip.
    kicks = rates * experiment.replace(beta=1).amplitudes()
    trip = np.median(distances.min(axis=1))
    travelling = _TRIPS_OF_REACH * trip * (1 - experiment.inertia) / np.linalg.norm(kicks)
    beta = float(max(climbing, travelling))
    return beta if 0 < beta < math.inf else None
