"""The update rule against closed forms."""

import numpy as np
import pytest

from sgdviz import Experiment, simulate
from sgdviz.engine.schedules import SCHEDULES


def final(cost, **settings):
    return simulate(Experiment(cost=cost, **{"runs": 1} | settings)).final[:, 0]


def test_noise_sits_inside_the_rate():
    ends = final("x^2/2", start=0, rate=0.1, beta=1, alpha=0, steps=200, runs=100_000)
    assert ends.var() == pytest.approx(0.0526, rel=0.02)


def test_momentum_heats_by_one_over_one_minus_mu():
    settings = dict(start=0, rate=0.01, beta=2, alpha=0, optimizer="momentum", momentum=0.5)
    temperature = Experiment(cost="x^2/2", **settings).temperatures()[-1]
    assert final("x^2/2", runs=20_000, **settings).var() == pytest.approx(temperature, rel=0.04)


def test_a_cosine_reaches_its_floor_at_its_period_and_stays():
    rates = Experiment(rate=0.1, schedule="cosine", period=10, steps=30).rates()
    np.testing.assert_allclose(rates[[0, 5, 10, 11, 29]], [0.1, 0.05, 0, 0, 0], atol=1e-15)


def test_the_first_step_uses_the_first_rate():
    rates = Experiment(rate=0.1, schedule="power", power=1, t0=1, steps=3).rates()
    np.testing.assert_allclose(rates, [0.1, 0.05, 0.1 / 3])


def test_warm_up_climbs_in_equal_parts():
    np.testing.assert_allclose(Experiment(rate=4, warmup=4, steps=5).rates(), [1, 2, 3, 4, 4])


def test_logarithmic_cooling():
    experiment = Experiment(beta=3, alpha=0.5, noise="logarithmic", steps=11)
    expected = [3, 3 / np.sqrt(np.log(np.e + 5))]
    np.testing.assert_allclose(experiment.amplitudes()[[0, 10]], expected)


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_the_reported_rate_is_the_applied_rate(schedule):
    experiment = Experiment(cost="x", start=0, schedule=schedule, warmup=7, steps=300, runs=1)
    moves = -np.diff(simulate(experiment).path(0)[:, 0])
    np.testing.assert_allclose(moves, experiment.rates(), atol=1e-15)


def test_adam_corrects_its_bias():
    assert final("x^2", start=1, rate=0.1, steps=1, optimizer="adam") == pytest.approx(0.9)


def test_a_kink_has_slope_one_beside_it_and_none_on_it():
    assert final("abs(x)", start=1, rate=0.1, steps=1) == pytest.approx(0.9)
    result = simulate(Experiment(cost="abs(x)", start=0, rate=0.1, runs=1))
    assert result.final[0, 0] == 0
    assert result.outcomes.loc[0, ["kind", "x", "settled"]].tolist() == ["minimum", 0, 1]


def test_large_positions_keep_their_digits():
    end = final("(x-1000000)^2", start=1000001, rate=0.1, steps=200)
    assert end == pytest.approx(1e6, abs=1e-6)


@pytest.mark.parametrize("precision", ["double", "single"])
def test_tiny_steps_add_up(precision):
    end = final("x^2", start=1, rate=1e-9, steps=1000, precision=precision)
    assert end == pytest.approx(0.999998, abs=1e-9)


@pytest.mark.parametrize("batch", [1, 4])
def test_a_batch_divides_the_sampling_noise(batch):
    ends = final("(x-1)^2/2; (x+1)^2/2", start=0, rate=0.1, batch=batch, steps=200, runs=40_000)
    assert ends.var() == pytest.approx(0.1 / 1.9 / batch, rel=0.03)


def test_all_examples_together_are_plain_descent():
    ends = final("(x-1)^2/2; (x+3)^2/2", start=0, rate=0.5, sampling="total", steps=2, runs=3)
    assert ends.tolist() == [-0.75] * 3
