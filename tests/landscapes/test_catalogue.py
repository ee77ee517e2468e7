"""Each landscape's defaults show what its description says."""

import numpy as np
import pytest

from sgdviz import Experiment, simulate
from sgdviz.landscapes.catalogue import CATALOGUE
from sgdviz.simulation.explain import facts


def seen(name, **changes):
    return facts(simulate(Experiment(cost=name, **{"runs": 500} | changes)))


def spread(name, **changes):
    return simulate(Experiment(cost=name, runs=500, **changes)).final.std()


def crossings(name):
    path = simulate(Experiment(cost=name, runs=1)).path(0)
    return (np.diff(np.sign(path[:, -1])) != 0).sum()


CLAIMS = {
    "hassoun": lambda n: seen(n, beta=0)["share_E"] == 1 and seen(n)["success"] > 0.3,
    "bowl": lambda n: seen(n)["settled"] == 0 and spread(n, rate=0.4) > 1.8 * spread(n),
    "double-well": lambda n: seen(n, beta=0)["success"] == 0 and seen(n)["success"] > 0.5,
    "narrow-wide": lambda n: seen(n)["share_B"] > 0.55,
    "gramacy-lee": lambda n: 0 < seen(n)["success"] < 0.2 and "share_I" in seen(n),
    "kink": lambda n: seen(n)["settled"] == 0 and crossings(n) > 25,
    "plateau": lambda n: seen(n, beta=0)["settled"] == 0 and 0.1 < seen(n)["settled"] < 0.6,
    "quartic": lambda n: [seen(n, start=at)["diverged"] for at in (4.864, 4.865)] == [0, 1],
    "quiet-well": lambda n: (
        seen(n)["success"] < 0.3 < 0.7 < seen(n, parameters={"b": 0})["success"]
    ),
    "bowl-examples": lambda n: spread(n, batch=16) < 0.3 * spread(n),
    "ravine": lambda n: crossings(n) > 50 and seen(n, rate=0.09)["success"] == 0,
    "saddle": lambda n: seen(n, beta=0)["other"] == 1 and seen(n)["settled_global"] > 0.95,
    "double-well-2d": lambda n: seen(n, beta=0)["success"] == 0 and seen(n)["success"] > 0.5,
    "rosenbrock": lambda n: seen(n)["settled"] == 0 < seen(n, optimizer="momentum")["settled"],
    "himmelblau": lambda n: min(seen(n)[f"share_{k}"] for k in "ABCD") > 0.05,
    "beale": lambda n: seen(n)["diverged"] == 0 and 0.3 < seen(n)["success"] < 0.8,
    "six-hump-camel": lambda n: seen(n, beta=0)["success"] == 0 and seen(n)["success"] > 0.6,
    "rastrigin": lambda n: seen(n)["median_cost"] < 10 and 0 < seen(n)["success"] < 0.2,
    "ackley": lambda n: seen(n, beta=0)["success"] == 0 and seen(n)["success"] > 0.6,
    "griewank": lambda n: seen(n)["success"] < 0.3,
    "styblinski-tang": lambda n: (
        abs(seen(n)["success"] ** 0.5 + seen(n)["share_D"] ** 0.5 - 1) < 0.06
    ),
    "two-slopes": lambda n: (
        seen(n)["median_cost"] > 1.51 > seen(n, optimizer="svrg")["median_cost"]
    ),
    "tilted-ravine": lambda n: (
        seen(n, start=(-4, 1), parameters={"a": 0})["median_cost"]
        == pytest.approx(seen(n, start=(-1, -4), parameters={"a": 90})["median_cost"])
    ),
    "product": lambda n: seen(n)["settled_global"] == 1,
    "schwefel": lambda n: 0 < seen(n)["success"] < 0.08,
    "mueller-brown": lambda n: seen(n, beta=0)["success"] == 0 and seen(n)["success"] > 0.4,
    "peaks": lambda n: seen(n)["success"] > 0.1 and seen(n)["other"] + seen(n)["outside"] > 0.3,
}


@pytest.mark.parametrize("name", CATALOGUE)
def test_defaults_make_their_point(name):
    assert CLAIMS[name](name), seen(name)
