import json
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import KDTree

from sgdviz import Experiment

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/minima.json").read_text())


def landscape_of(cost, **settings):
    return Experiment(cost=cost, **settings).landscape


@pytest.mark.parametrize("typed", [False, True], ids=["catalogue", "typed"])
@pytest.mark.parametrize("name", REFERENCE)
def test_minima_match_the_reference(name, typed):
    known = REFERENCE[name]
    cost = known["formula"] if typed else name.replace("x_sin_1_over_x", "hassoun")
    landscape = landscape_of(cost, view=known["view"], start="random")
    places = [minimum["at"] for minimum in known["minima"]]
    assert len(landscape.depths) == len(places)
    distances, found = KDTree(landscape.minima.T).query(places)
    assert distances.max() < 1e-6 * landscape.view.width.max()
    depths = [minimum["cost"] for minimum in known["minima"]]
    np.testing.assert_allclose(landscape.depths[found], depths, atol=1e-4 if not typed else 1e-6)
    for sample in known.get("scipy_values", ()):
        value = landscape.cost.value(np.array(sample["at"])[:, None])
        assert value == pytest.approx(sample["cost"], rel=1e-6)


@pytest.mark.parametrize(
    ("cost", "minima", "maxima", "saddles"),
    [
        ("x^4", 1, 0, 0),
        ("x^3", 0, 0, 1),
        ("3", 0, 0, 0),
        ("1/x", 0, 0, 0),
        ("log(abs(x))", 0, 0, 0),
        ("max(abs(x) - 1, 0)", 1, 0, 0),
        ("x + y^2", 0, 0, 0),
        ("x^2 - y^2", 0, 0, 1),
        ("x^4 + y^4", 1, 0, 0),
        ("abs(x) + abs(y)", 1, 0, 0),
        ("(x^2+y^2-1)^2", 1, 1, 0),
        ("-exp(-50(x^2+y^2))", 1, 0, 0),
        ("himmelblau", 4, 1, 4),
        ("six-hump-camel", 6, 2, 7),
    ],
)
def test_critical_points_are_classified(cost, minima, maxima, saddles):
    found = landscape_of(cost).critical_points
    assert [points.shape[1] for points in found] == [minima, maxima, saddles]


@pytest.mark.parametrize(
    ("cost", "floors"),
    [
        ("max(0, 1 - x)", 1),
        ("max(0, x)^8 + 5", 1),
        ("abs(x) - x", 1),
        ("1 - x if x < 1 else 0", 1),
        ("max(0, 1 - x^2)", 2),
        ("max(0, 1 - x - y)^3 + 2", 1),
        ("max(0, 1 - x^2 - y^2)", 1),
        ("max(0, x)*max(0, y)", 1),
        ("max(0, 1 - x*y)", 2),
    ],
)
def test_a_level_floor_that_runs_off_the_view_is_a_minimum(cost, floors):
    landscape = landscape_of(cost)
    assert landscape.is_global.tolist() == [True] * floors
    points = landscape.view.from_unit(np.random.default_rng(0).random((landscape.dimensions, 200)))
    lowest = points[:, landscape.cost.value(points) == np.nanmin(landscape.heights)]
    assert (landscape.basin(lowest) >= 0).all()


@pytest.mark.parametrize(
    "cost",
    [
        "-tanh(9*x^2)",
        "exp(-1000*x^2)",
        "exp(-500*abs(x))",
        "min(0, x)",
        "exp(-100*(x^2 + y^2))",
        "exp(-100*x^2) + y^2",
        "y^2 - tanh(9*x)",
        "y^2 + sigmoid(30*x)",
        "min(0, x + y)",
    ],
)
def test_a_plateau_of_rounding_or_a_shelf_is_no_minimum(cost):
    assert not landscape_of(cost).depths.size


@pytest.mark.parametrize("name", ["minima", "depths", "is_global", "heights"])
def test_a_shared_survey_cannot_be_spoilt(name):
    with pytest.raises(ValueError, match="read-only"):
        getattr(landscape_of("double-well"), name)[...] = 0


def test_ties_are_all_global_and_a_lower_edge_leaves_none():
    assert landscape_of("hassoun").is_global.sum() == 2
    assert landscape_of("x^3 - x").is_global.tolist() == [False]


@pytest.mark.parametrize("name", ["six-hump-camel", "himmelblau", "mueller-brown"])
def test_basins_agree_with_a_plain_descent_in_small_steps(name):
    landscape = landscape_of(name)
    starts = landscape.view.from_unit(np.random.default_rng(0).random((2, 600)))
    points, stride = starts.copy(), 2e-4 * landscape.view.width.min()
    for _ in range(8000):
        slope = landscape.cost.gradient(points)
        points -= stride * slope / (np.hypot(*slope) + 1e-12)
    distances, reached = KDTree(landscape.minima.T).query(points.T)
    expected = np.where(distances < 50 * stride, reached, -1)
    assert (landscape.basin(starts) != expected).mean() < 0.005
