"""The walks, against the reference minima and against dense grids of plain NumPy."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import sgdviz
from sgdviz import Experiment, find_minima
from sgdviz.search.options import METHODS
from sgdviz.topics.search.presets import PRESETS
from tests.random_formulas import by_python, random_formula

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/minima.json").read_text())
HILLS = Experiment.from_link(PRESETS["Caught in a cycle"].link)


def reference(name):
    case = REFERENCE[name]
    places = np.array([minimum["at"] for minimum in case["minima"]])
    costs = np.array([minimum["cost"] for minimum in case["minima"]])
    return Experiment(cost=case["formula"], view=case["view"]), places, costs


def places_of(found, inner=False):
    minima = found.minima[~found.minima.on_edge] if inner else found.minima
    return minima[["x", "y"]].to_numpy()[:, : found.experiment.dimensions]


def distances(a, b):
    return np.abs(a[:, None] - b).max(axis=-1)


@pytest.mark.parametrize(("name", "count"), [("x_sin_1_over_x", 3), ("gramacy_lee", 9)])
def test_descent_ascent_lists_a_line_from_left_to_right(name, count):
    experiment, places, costs = reference(name)
    found, order = find_minima(experiment), places[:, 0].argsort()
    assert found.complete
    assert len(found.minima) == count
    assert found.minima.x.to_numpy() == pytest.approx(places[order, 0], abs=1e-8)
    assert found.minima.cost.to_numpy() == pytest.approx(costs[order], abs=1e-8)
    assert found.minima.y.isna().all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", REFERENCE)
def test_no_minimum_is_invented_or_listed_twice(name, method):
    experiment, places, costs = reference(name)
    found = find_minima(experiment, method, budget=6000 if len(places) > 20 else 2000)
    gaps = distances(places_of(found, inner=True), places)
    assert (gaps.min(axis=1) < 1e-5 * np.ptp(experiment.view)).all()
    assert len(set(gaps.argmin(axis=1))) == len(gaps)
    if method != "descent-ascent":
        assert found.minima.cost.min() == pytest.approx(costs.min(), abs=1e-5)
    if method == "multistart" and len(places) < 20:
        assert len(gaps) == len(places)


@pytest.mark.parametrize("seed", range(40))
def test_every_minimum_of_a_random_line_is_found_with_the_ends(seed):
    generator = np.random.default_rng(seed)
    formula = f"tanh({random_formula(generator, 'x')}) + sin({generator.uniform(1, 9):.2f}*x)/3"
    x = np.linspace(-3, 3, 300_001)
    heights = np.pad(by_python(formula, x[None]), 1, constant_values=np.inf)
    wanted = x[(heights[1:-1] < heights[:-2]) & (heights[1:-1] <= heights[2:])]
    found = find_minima(Experiment(cost=formula, view=(-3, 3)))
    assert found.complete
    assert found.minima.x.to_numpy() == pytest.approx(wanted, abs=3e-5)
    assert found.minima.on_edge.tolist() == (np.abs(wanted) == 3).tolist()


@pytest.mark.parametrize("seed", range(6))
def test_multistart_agrees_with_a_grid_on_a_random_surface(seed):
    a, b, c, d = np.random.default_rng(seed).uniform(0.5, 2, 4).round(2)
    formula = f"sin({a}*x + {b}*y/3) + cos({c}*y - {d}*x/3) + (x**2 + y**2)/9"
    grid = np.array(np.meshgrid(*[np.linspace(-3, 3, 601)] * 2))
    heights = by_python(formula, grid)
    wanted = grid[:, heights == ndimage.minimum_filter(heights, 9, mode="nearest")].T
    found = find_minima(Experiment(cost=formula), "multistart", budget=3000)
    gaps = distances(places_of(found), wanted)
    assert gaps.min(axis=1).max() < 0.02
    # A low corner can have a basin too small for any start to fall in.
    assert gaps.min(axis=0)[np.abs(wanted).min(axis=1) < 3].max() < 0.02


@pytest.mark.parametrize("method", METHODS)
def test_walks_never_consult_the_landscape_and_count_what_they_ask(method, monkeypatch):
    experiment = Experiment(cost="himmelblau")
    program, asked = experiment.function.slope_program, []
    bind = type(program).bind

    def counting(self, shape):
        inputs, compute = bind(self, shape)
        return inputs, lambda: (asked.append(1), compute())[1]

    monkeypatch.setattr(Experiment, "landscape", property(lambda _: pytest.fail("It looked.")))
    monkeypatch.setattr(type(program), "bind", counting)
    found = find_minima(experiment, method, budget=300)
    assert found.evaluations == 300
    assert len(asked) == 301  # One call only fetches the buffer for the answers.
    assert "stopped at the budget" in found.message


@pytest.mark.parametrize("budget", [500, 20_000])
def test_endless_minima_stop_at_the_budget(budget):
    found = find_minima(Experiment(cost="hassoun"), budget=budget)
    assert (found.evaluations, found.complete) == (budget, False)
    assert "the list is incomplete" in found.message
    # The slope is zero where tan(1/x) = 1/x, and the minima are every other such point.
    turns = -1 / found.minima.x.to_numpy()
    assert np.arctan(turns) == pytest.approx(turns % np.pi, abs=1e-3)
    assert np.diff(turns[:10]) == pytest.approx(2 * np.pi, abs=0.2)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("cost", "places", "words"),
    [
        ("3", [], "flat, at 3"),
        ("0*x + 0*y", [], "flat, at 0"),
        ("log(-1 - x^2)", [], "undefined or too large wherever it looked"),
        ("x", [[-3]], "still slopes"),
        ("x^3", [[-3]], "on the edge"),
        ("-exp(x)", [[3]], "on the edge"),
        ("x + y^2", [[-3, 0]], "on the edge"),
        ("x - log(x)", [[1]], "undefined"),
        ("x - log(x) + y^2", [[1, 0]], "undefined"),
        ("sqrt(x)", [[0]], "undefined"),
        ("log(x)", [], "falls without limit"),
        ("log(x^2 + y^2)", [], "falls without limit"),
        ("abs(x)", [[0]], ": 0 at 0"),
        ("abs(x) + abs(y)", [[0, 0]], ": 0 at (0, 0)"),
        ("x^4", [[0]], ": 0 at 0"),
        ("-exp(-1e4*(x - 1)^2)", [[1]], ": −1 at 1"),
    ],
)
def test_awkward_costs_end_with_a_true_message(cost, places, words, method):
    found = find_minima(Experiment(cost=cost), method, budget=2000)
    assert places_of(found).ravel() == pytest.approx(np.ravel(places), abs=1e-3)
    assert words in found.message


def test_a_ring_of_minima_is_listed_once():
    found = find_minima(Experiment(cost="(x^2 + y^2 - 1)^2"), "multistart", budget=2000)
    assert np.hypot(found.minima.x, found.minima.y).tolist() == pytest.approx([1])
    assert "level floor" in found.message


@pytest.mark.parametrize("scaled", ["1e-12*sin(5x)", "1e12*sin(5x)", "1e6 + sin(5x)"])
def test_steps_suit_any_scale(scaled):
    found = find_minima(Experiment(cost=scaled, view=(-0.8, 2.5)))
    assert found.minima.x.to_numpy() == pytest.approx(np.pi * np.array([-1, 3, 7]) / 10, abs=1e-6)


def test_a_fixed_direction_is_caught_in_a_cycle_that_random_ones_escape():
    caught = find_minima(HILLS, angle=160)
    assert caught.cycle == [0]
    assert "minimum 1 → hilltop → minimum 1" in caught.message
    lap = caught.path[caught.path.evaluations > caught.minima.evaluations[0]]
    assert list(dict.fromkeys(lap.phase)) == ["nudge", "ascent", "descent"]
    assert lap.x.abs().max() < 3.5  # The view's edge has no part in it.
    assert lap.y.abs().max() < 2.5
    assert lap[["x", "y"]].iloc[-1].tolist() == pytest.approx(places_of(caught)[0], abs=0.02)

    free = find_minima(HILLS, budget=3000)
    assert free.path[["x", "y"]].iloc[0].tolist() == [-4, -3]
    assert free.cycle == []
    assert free.minima.cost.min() == pytest.approx(HILLS.landscape.depths[0])


def test_descents_fall_and_ascents_rise():
    path = find_minima(Experiment(cost="six-hump-camel"), budget=1000).path
    change = path.cost.diff()[path.phase == path.phase.shift()]
    assert (change[path.phase == "descent"] < 1e-12).all()
    assert (change[path.phase == "ascent"] > -1e-12).all()


def test_tunneling_only_goes_deeper():
    found = find_minima(Experiment(cost="gramacy-lee", start=2.3), "tunneling")
    assert len(found.minima) > 3
    assert found.minima.cost.is_monotonic_decreasing
    assert set(found.path.phase) == {"jump", "descent", "tunnel"}


def test_the_seed_decides_the_walk():
    a, b, c = (
        find_minima(Experiment(cost="rastrigin", seed=seed), budget=500).path for seed in (1, 1, 2)
    )
    assert a.equals(b)
    assert not a.equals(c)


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"method": "guess"}, "method"),
        ({"budget": 0}, "budget"),
        ({"budget": 1e9}, "budget"),
        ({"angle": 30}, "angle"),
        ({"angle": float("nan")}, "angle"),
    ],
)
def test_bad_input_is_named(options, field):
    with pytest.raises(sgdviz.InputError, match=f"^{field} "):
        find_minima(Experiment(cost="x^2"), **options)
