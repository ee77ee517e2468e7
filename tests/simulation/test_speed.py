"""Speed as an outcome, against closed forms."""

import numpy as np
import pytest

import sgdviz
from sgdviz import Experiment, simulate, sweep
from sgdviz.common.jobs import finish
from sgdviz.drawing.display import Show
from sgdviz.drawing.layers import Bars
from sgdviz.simulation.best_rate import finding_best_rate
from sgdviz.simulation.speed import SpeedOptions, timing
from sgdviz.theory.quadratic import contraction, optimal
from sgdviz.topics.explore.curvature import Lens
from sgdviz.topics.explore.report import exploring

RAVINE = Experiment(cost="(x^2 + 100y^2)/2", start=(1, 1), steps=500, runs=3)


def explored(link):
    return finish(exploring(Experiment.from_link(link), Show.from_link(link)))


def panels(report):
    return [panel.name for column in report.scene.columns for panel in column]


@pytest.mark.parametrize(
    ("optimizer", "factor", "steps"),
    [("sgd", 99 / 101, 346), ("momentum", 9 / 11, 58), ("nesterov", 0.9, 62)],
)
def test_the_optimal_settings_contract_as_the_closed_forms_say(optimizer, factor, steps):
    chosen = RAVINE.replace(optimizer=optimizer)
    best = chosen.edited(optimal(chosen))
    assert contraction(best) == pytest.approx(factor, rel=4e-3)
    assert simulate(best).steps_to(50.5e-6).tolist() == [steps] * 3


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "nesterov"])
def test_the_predicted_rate_is_the_slope_of_the_measured_curve(optimizer):
    tilted = Experiment(cost="tilted-ravine", rate=0.002, optimizer=optimizer, steps=1000, runs=1)
    costs = simulate(tilted).curves["median"]
    assert (costs[1000] / costs[800]) ** (1 / 400) == pytest.approx(contraction(tilted), rel=2e-3)


@pytest.mark.parametrize("cost", ["x^2 + abs(x)", "x^4", "x^2 - y^2", "(x + y)^2", "rosenbrock"])
def test_only_a_quadratic_bowl_has_a_predicted_rate(cost):
    assert contraction(Experiment(cost=cost)) is None
    assert optimal(Experiment(cost=cost)) == {}


def test_the_tuned_rate_is_the_optimal_one():
    rate = finish(finding_best_rate(RAVINE.replace(steps=1000), SpeedOptions()))
    assert rate == pytest.approx(2 / 101, rel=0.02)


def test_the_floor_is_the_stationary_excess_cost():
    hovering = Experiment(cost="bowl", rate=0.1, beta=1, alpha=0, steps=400)
    assert finish(timing(hovering)).floor == pytest.approx(0.1 / (2 - 0.1) / 2, rel=0.03)
    assert "they stay 0.026 above" in explored(hovering.link()).sentence
    for falling in (dict(schedule="power", t0=20), dict(rate=1e-5, beta=0), dict(average=True)):
        assert finish(timing(hovering.replace(**falling))).floor is None


def test_a_sweep_measures_what_simulate_does():
    noisy = Experiment(cost="bowl-examples", steps=200, runs=101, schedule="power", t0=10)
    for cell in sweep(noisy, rate=[0.2, 0.5], batch=[2, 8], tolerance=0.01).itertuples():
        result = simulate(noisy.replace(rate=cell.rate, batch=cell.batch))
        assert cell.excess == pytest.approx(result.curves["mean"].iloc[-1])
        assert cell.steps_to == np.sort(result.steps_to(0.01))[50]
        assert cell.evaluations_to == cell.batch * cell.steps_to


def test_the_histogram_gives_way_only_where_there_is_one_outcome():
    assert panels(explored("cost=ravine")) == ["contours", "cost"]
    assert "histogram" in panels(explored("cost=himmelblau&runs=100"))
    assert "histogram" in panels(explored("cost=ravine&beta=30&runs=100&alpha=0"))


@pytest.mark.parametrize(
    ("link", "has_bars", "has_positions"),
    [("cost=double-well", True, True), ("cost=bowl", False, True), ("cost=kink", False, False)],
)
def test_on_a_line_one_outcome_has_no_bar_and_runs_at_one_place_no_histogram(
    link, has_bars, has_positions
):
    curve = explored(link).scene.columns[0][0]
    assert any(isinstance(layer, Bars) for layer in curve.layers) == has_bars
    assert ("yaxis2" in curve.layout) == has_positions


def test_a_race_is_told_by_its_speed():
    sgd, ball = (RAVINE.replace(optimizer=name) for name in ("sgd", "momentum"))
    variants = [each.edited(optimal(each)) for each in (sgd, ball)]
    report = sgdviz.report("compare", variants, tolerance=50.5e-6)
    assert report.sentence.startswith("Fastest is Momentum")
    assert [row[1] for row in report.tables["Scoreboard"].rows] == ["58", "346"]


def test_the_lens_shows_the_hessian():
    landscape = Experiment(cost="tilted-ravine", parameters={"a": 30, "k": 16}).landscape
    lens = Lens(landscape, np.array([[2.0], [-1.0]]), np.array([0]))
    (_, axes, newton, _), _ = lens.drawn()
    assert lens.captions == ["at (2, −1): curvatures 1 and 16: condition number 16"]
    assert (newton.dx[0, 0], newton.dy[0, 0]) == pytest.approx((-2, 1))
    steep, gentle = (complex(axes.x[0, n] - 2, axes.y[0, n] + 1) for n in (0, 3))
    assert np.degrees(np.angle(gentle)) % 180 == pytest.approx(30)
    assert abs(gentle / steep) == pytest.approx(4)


def test_the_way_out_of_a_saddle_is_across_the_ridge():
    lens = Lens(Experiment(cost="saddle").landscape, np.zeros((2, 1)), np.array([0]))
    way_out = lens.drawn()[0][2]
    assert np.abs(way_out.dx).max() < 1e-12 < np.abs(way_out.dy).min()


@pytest.mark.parametrize(("rate", "end"), [(0.2, 8.90), (0.05, 10.95)])
def test_sharpness_ends_below_the_edge(rate, end):
    facts = explored(f"cost=product&rate={rate}&steps=500&runs=1&show.curvature=1").facts
    assert (facts["sharpness_start"], facts["sharpness_end"]) == pytest.approx((11.05, end), 1e-3)


def test_a_map_on_which_every_run_is_lost_recommends_nothing():
    lost = Experiment(cost="bowl", rate=5)
    report = sgdviz.report("tune", lost, map="speed", size=2, runs=10)
    assert "diverged" in report.sentence
    assert "Best" not in report.sentence + report.reason
