"""`predict` against closed forms, fresh simulations and large recorded ones."""

import numpy as np
import pytest
from scipy.stats import norm

from sgdviz import Experiment, InputError, predict, simulate
from sgdviz.common.jobs import finish
from sgdviz.simulation.history import keeping_history
from sgdviz.theory.prediction import _obstacle

WAVY = dict(cost="x^2/8 + sin(3x)", view=(-6, 6), start=4, rate=0.05, beta=6, steps=150)


def test_the_density_on_a_bowl_is_the_gaussian_that_the_recursion_gives():
    prediction = predict(Experiment(cost="bowl", start=2.5, rate=0.1, beta=3, alpha=0, steps=40))
    edges = np.linspace(-3, 3, prediction.spread.shape[1] + 1)
    for t in (3, 10, 40):
        mean, variance = 2.5 * 0.9**t, 0.09 * (1 - 0.81**t) / (1 - 0.81)
        expected = np.diff(norm.cdf(edges, mean, variance**0.5))
        assert np.abs(prediction.spread[t] - expected).sum() < 0.01
        assert prediction.shares[t, 0] == pytest.approx(expected.sum(), abs=0.002)


def test_a_random_walk_leaves_the_view_as_often_as_a_gaussian_does():
    walk = Experiment(cost="3", start=1, rate=0.5, beta=1, alpha=0, steps=36)
    outside = predict(walk).outcomes.set_index("kind").share["outside"]
    assert outside == pytest.approx(norm.sf(3, 1, 3) + norm.cdf(-3, 1, 3), abs=0.002)


def test_hassouns_example_matches_a_large_simulation():
    # From 100,000 runs of a plain NumPy loop; the standard error is at most 0.16 of a point.
    table = predict(Experiment(cost="hassoun")).outcomes
    recorded = {0.2225: 0.3067, -0.2225: 0.0621, 0.0917: 0.2556, -0.0917: 0.0831}
    for x, share in recorded.items():
        assert table.share[(table.x - x).abs() < 1e-3].item() == pytest.approx(share, abs=0.005)
    for x, share in {0.0581: 0.1469, 0.0425: 0.0841}.items():
        both = table.share[(table.x.abs() - x).abs() < 1e-3]
        assert both.sum() == pytest.approx(share, abs=0.005)
    assert table.share[table.kind == "outside"].item() == pytest.approx(0.0158, abs=0.005)


@pytest.mark.parametrize(
    "settings",
    [
        WAVY | dict(schedule="cosine"),
        WAVY | dict(schedule="restarts", period=40, alpha=0),
        WAVY | dict(schedule="step", warmup=30, noise="logarithmic", start="random"),
        dict(cost="abs(abs(x) - 1) + 0.2x", start=2, rate=0.1, beta=4, steps=100, schedule="power"),
        dict(cost="x - log(x)", view=(0, 4), start=1, rate=0.1, beta=4, steps=60),
        dict(cost="x^3 - x", start=0.6, rate=0.05, beta=5, steps=150),
        dict(cost="(x^2 - 1)^2", start=1e-7, rate=0.05, beta=1e-6, steps=150),
        dict(cost="quartic", steps=30),
        dict(cost="sin(3x)*cos(2y) + (x^2 + y^2)/6", start=(2, 1), rate=0.05, beta=5, steps=150),
    ],
    ids=lambda settings: f"{settings['cost']} {settings.get('schedule', '')}",
)
def test_every_share_matches_a_simulation(settings):
    experiment = Experiment(**{"alpha": 0.02, "runs": 40_000} | settings)
    predicted, simulated = predict(experiment).outcomes, simulate(experiment).outcomes
    errors = np.sqrt(simulated.share * (1 - simulated.share) / experiment.runs)
    assert (np.abs(predicted.share - simulated.share) <= 0.002 + 3 * errors).all()
    assert predicted.share.sum() == pytest.approx(1, abs=1e-3)
    assert predicted.kind.equals(simulated.kind)


def test_chaos_is_not_judged_from_too_few_points():
    # Runs hop chaotically round the cusp, and a near hit throws one out of the view.
    settings = dict(rate=0.15, schedule="exponential", beta=3e-4, alpha=0.024, steps=180)
    cusp = Experiment(cost="0.87*sqrt(abs(x + 0.73))", runs=100_000, **settings)
    assert predict(cusp).success == pytest.approx(simulate(cusp).success, abs=0.004)


def test_it_is_right_at_every_frame_of_playback():
    experiment = Experiment(**WAVY, runs=40_000)
    prediction, history = predict(experiment), finish(keeping_history(experiment))
    assert (prediction.steps == history.steps).all()
    assert np.abs(prediction.shares - history.counts / experiment.runs).max() < 0.01
    assert (
        np.abs((prediction.spread - history.spread / experiment.runs).cumsum(axis=1)).max() < 0.015
    )


@pytest.mark.parametrize("cost", ["kink", "ravine", "rosenbrock"])
def test_without_noise_it_is_the_one_run(cost):
    experiment = Experiment(cost=cost, runs=1, steps=100)
    assert predict(experiment).outcomes.share.tolist() == simulate(experiment).counts.tolist()


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        (dict(optimizer="momentum"), "optimizer"),
        (dict(cost="quiet-well"), "sampling"),
        (dict(steps=200_000), "steps"),
    ],
)
def test_it_says_at_once_where_it_does_not_apply(settings, field):
    experiment = Experiment(**settings)
    with pytest.raises(InputError, match="prediction") as refusal:
        predict(experiment)
    assert (refusal.value.field, str(refusal.value)) == (field, str(_obstacle(experiment)))


def test_it_refuses_when_runs_are_thrown_far_and_come_back():
    pole = Experiment(cost="1/x + x^2", start=1, rate=0.02, beta=12, alpha=0.003, steps=500)
    with pytest.raises(InputError, match="beyond the view"):
        predict(pole)


def test_it_refuses_when_noise_far_below_the_grid_decides():
    # The minimum is on the view's edge, so the last, faintest noise decides who is outside.
    edge = Experiment(cost="x^2", view=(0, 2), start=1, rate=0.1, beta=1, alpha=0.05, steps=150)
    with pytest.raises(InputError, match="finer than the finest grid"):
        predict(edge)


def test_on_many_wells_in_two_dimensions_it_is_the_product_of_two_lines():
    # Rastrigin's x and y move independently, and in one dimension the grid is far finer.
    rule = dict(rate=0.003, beta=70, alpha=0.008, steps=300)
    plane = predict(Experiment(cost="rastrigin", start=(1, 0), **rule)).outcomes.dropna(subset="x")
    expected = 1
    for start, wells in ((1, plane.x), (0, plane.y)):
        line = Experiment(cost="x^2 - 10cos(2pi x)", view=(-5.12, 5.12), start=start, **rule)
        table = predict(line).outcomes.dropna(subset="x")
        expected *= table.share.set_axis(table.x.round())[wells.round()].to_numpy()
    np.testing.assert_allclose(plane.share, expected, atol=0.002)
