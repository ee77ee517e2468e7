import tracemalloc

import numpy as np
import pytest
from scipy import stats

from sgdviz import Experiment, InputError, Training, predict, simulate, train
from sgdviz.common.intervals import wilson
from sgdviz.common.jobs import finish
from sgdviz.engine.optimizers import OPTIMIZERS
from sgdviz.simulation import explain
from sgdviz.simulation.follow import following
from sgdviz.simulation.history import BAND, keeping_history
from tests.random_formulas import random_formula

# Percent by final basin over 100,000 runs, from a plain NumPy loop written apart from this code:
# +0.223, −0.223, +0.092, −0.092, ±0.058, ±0.043, nearer 0, beyond ±0.5.
HASSOUN = {
    (0.02, 0): [0, 0, 0, 0, 100, 0, 0, 0],
    (0.02, 50): [0.24, 0.15, 46.48, 0.15, 38.87, 10.31, 3.74, 0.06],
    (0.02, 200): [30.67, 6.21, 25.56, 8.31, 14.69, 8.41, 4.58, 1.58],
    (0.02, 400): [42.41, 20.01, 11.80, 8.62, 7.76, 4.65, 2.46, 2.30],
    (0.005, 200): [46.04, 21.64, 10.46, 7.71, 6.60, 3.22, 0.51, 3.84],
}


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize(("alpha", "beta"), HASSOUN)
def test_hassouns_example_has_the_reference_shares(alpha, beta, precision):
    runs = 20_000
    experiment = Experiment(alpha=alpha, beta=beta, runs=runs, steps=2000, precision=precision)
    share = simulate(experiment).outcomes.share.to_numpy()
    found = [*share[:4], share[4:6].sum(), share[6:8].sum(), share[8:-2].sum(), share[-2:].sum()]
    expected = np.array(HASSOUN[alpha, beta]) / 100
    error = np.sqrt(expected * (1 - expected) * (1 / runs + 1 / 100_000))
    # Four standard errors, as 80 shares are compared.
    assert (np.abs(found - expected) <= 4 * error + 1e-4).all(), found


def test_runs_that_hop_for_ever_are_in_the_basin_but_not_settled():
    outcomes = simulate(Experiment(start=0.034, beta=0, runs=3)).outcomes
    (row,) = outcomes[outcomes["count"] > 0].itertuples()
    assert (row.x, row.settled) == (pytest.approx(0.0335439910), 0)


def test_the_table_has_the_documented_shape():
    outcomes = simulate(Experiment(cost="double-well", runs=50)).outcomes
    assert " ".join(outcomes) == "kind x y cost is_global count settled share low high"
    assert " ".join(outcomes.kind) == "minimum minimum other outside diverged"
    assert outcomes.y.isna().all()


@pytest.mark.parametrize(("count", "total"), [(0, 10), (3, 10), (10, 10), (609, 2000)])
def test_intervals_are_scipys(count, total):
    expected = stats.binomtest(count, total).proportion_ci(method="wilson")
    np.testing.assert_allclose(wilson(count, total), expected, atol=1e-12)


def test_divergence_is_an_outcome_with_its_reason():
    result = simulate(Experiment(cost="x^2", start=1, rate=1.1, steps=5000, runs=5))
    assert result.outcomes["count"].tolist() == [0, 0, 0, 5]
    assert np.isnan(result.final).all()
    assert explain.summary(result)[0] == "All 5 runs diverged."
    assert "stability limit of 1 for the minimum at 0" in explain.summary(result)[1]


def test_runs_that_enter_an_undefined_region_diverge_for_good():
    experiment = Experiment(cost="x - log(x)", view=(-1, 4), start=1, rate=0.1, beta=3, alpha=0.01)
    result = simulate(experiment)
    lost = np.flatnonzero(np.isnan(result.final[:, 0]))
    assert 0 < len(lost) < experiment.runs
    assert result.outcomes["count"].iloc[-1] == len(lost)
    assert np.isnan(result.path(lost[0])[-1, 0])
    assert np.nanmin(result.path(lost[0])) > 0
    assert "undefined" in explain.summary(result)[1]


def test_a_start_where_the_cost_is_undefined_is_refused():
    with pytest.raises(InputError, match="undefined at 0"):
        Experiment(cost="x*sin(1/x)", start=0)


def test_the_view_is_no_wall():
    wide, narrow = (simulate(Experiment(view=v, runs=200)) for v in ((-1, 1), (0.05, 0.1)))
    np.testing.assert_array_equal(wide.final, narrow.final)
    assert narrow.outcomes["count"].iloc[-2] > 100


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize("cost", ["hassoun", "quiet-well", "peaks", "rastrigin"])
def test_any_run_replays_exactly(cost, precision):
    result = simulate(Experiment(cost=cost, steps=300, runs=18_000, precision=precision))
    for run in (0, 1025, 17_999):
        np.testing.assert_array_equal(result.path(run)[-1], result.final[run])


@pytest.mark.parametrize("seed", range(20))
def test_counts_sum_to_runs_in_every_frame(seed):
    generator = np.random.default_rng(seed)
    experiment = Experiment(
        cost=random_formula(generator, "xy"[: 1 + seed % 2], depth=2),
        optimizer=generator.choice(list(OPTIMIZERS)),
        rate=10 ** generator.uniform(-3, 0.5),
        beta=generator.uniform(0, 10),
        steps=int(generator.integers(1, 150)),
        runs=int(generator.integers(1, 300)),
    )
    history = finish(keeping_history(experiment))
    outcomes = simulate(experiment).outcomes
    assert (history.counts.sum(axis=1) == experiment.runs).all()
    assert history.counts[-1].tolist() == outcomes["count"].tolist()
    assert (outcomes.settled <= outcomes["count"]).all()
    assert ((outcomes.low <= outcomes.share) & (outcomes.share <= outcomes.high)).all()


def test_a_followed_step_is_its_gradient_part_plus_its_noise_part():
    experiment = Experiment(cost="x^2 + y^2", start=(1, 2), rate=0.1, beta=2, steps=30)
    followed = finish(following(experiment, 5))
    path = simulate(experiment).path(5)
    np.testing.assert_allclose(followed.gradient_part[:-1], -0.2 * path[:-1])
    np.testing.assert_allclose(followed.noise_part[:-1], path[1:] - 0.8 * path[:-1], atol=1e-12)


def test_each_step_is_split_into_gradient_noise_and_momentum():
    settings = dict(cost="x^2", start=1, rate=0.1, steps=3, optimizer="momentum", momentum=0.5)
    followed = finish(following(Experiment(**settings), 0))
    # By hand: the velocities are 2, 2.6 and 2.38, and the positions 1, 0.8 and 0.54.
    np.testing.assert_allclose(followed.gradient_part[:3, 0], [-0.2, -0.16, -0.108])
    np.testing.assert_allclose(followed.optimizer_part[:3, 0], [0, -0.1, -0.13], atol=1e-15)
    assert not followed.noise_part.any()


def test_memory_does_not_grow_with_runs_times_steps_and_none_is_kept():
    experiment = Experiment(cost="bowl", runs=4000, steps=5000)
    tracemalloc.start()
    for beta in (1, 1, 2):
        finish(keeping_history(experiment.replace(beta=beta)))
        simulate(experiment)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * experiment.work / 5
    assert kept < 3 * 2**20


def test_a_result_that_is_changed_does_not_spoil_the_next():
    experiment, training = Experiment(cost="double-well", steps=50), Training(runs=2, steps=9)
    chance, cost = predict(experiment).shares.copy(), train(training).cost
    predict(experiment).shares[:] = 0
    train(training).costs[:] = 0
    assert (predict(experiment).shares == chance).all()
    assert train(training).cost == cost > 0


def test_another_cost_does_not_inherit_single_precision():
    far = dict(cost="(x-1000000)^2", view=(999_990, 1_000_010), start=999_995, rate=0.01, beta=0)
    assert simulate(Experiment().replace(**far)).final[0, 0] == pytest.approx(1e6, abs=1e-6)


@pytest.mark.parametrize("runs", [1, 2, 7, 300])
def test_the_band_of_costs_is_the_particles_quantiles(runs):
    history = finish(keeping_history(Experiment(cost="bowl", steps=20, runs=runs)))
    expected = np.quantile(history.particles[:, 0] ** 2 / 2, BAND, axis=1, method="nearest")
    np.testing.assert_allclose(history.costs, expected)
