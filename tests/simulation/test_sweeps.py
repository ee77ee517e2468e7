import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

from sgdviz import Experiment, InputError, simulate, sweep
from sgdviz.simulation.sweeps import batches, cell_at

WELL = Experiment(cost="double-well", alpha=0.02, steps=400, runs=60, seed=3)


@pytest.mark.parametrize(
    ("experiment", "settings"),
    [
        (WELL, dict(alpha=[0, 0.01, 0.5], beta=[0, 30, 300])),
        (WELL, {"p.a": [-0.3, 0.3], "start": [-1.5, 0.1]}),
        (WELL, dict(steps=[1, 300], runs=[1, 70], seed=[0, 1])),
        (WELL.replace(optimizer="momentum"), dict(momentum=[0, 0.8], rate=[0.003, 0.2])),
        (WELL.replace(optimizer="adam", schedule="cosine"), dict(period=[9, 300], warmup=[0, 50])),
        (WELL.replace(noise="logarithmic", start="random"), dict(alpha=[1, 9], rate=[0.01, 0.03])),
        (WELL.replace(runs=17_000, steps=20), dict(beta=[50, 90])),
        (Experiment(cost="hassoun", precision="single", runs=50), dict(beta=[50, 200, 900])),
        (Experiment(cost="quiet-well", steps=200, runs=50), dict(batch=[1, 3], t0=[5, 500])),
        (Experiment(cost="six-hump-camel", steps=500, runs=40), dict(alpha=[0.005, 0.05])),
    ],
)
def test_each_row_is_what_simulate_gives_for_its_cell(experiment, settings):
    for row in sweep(experiment, **settings).to_dict("records"):
        result = simulate(cell_at(experiment, {key: row[key] for key in settings}))
        shares = result.outcomes.groupby("kind").share.sum()
        assert row["success"] == result.success
        assert row["settled"] == result.settled.mean()
        assert (row["outside"], row["diverged"]) == (shares["outside"], shares["diverged"])
        assert row["low"] <= row["success"] <= row["high"]


@pytest.mark.parametrize("precision", ["double", "single"])
def test_hassouns_example_gives_the_reference_shares(precision):
    # Both global basins, from the project's reference table: 100,000 runs, computed separately.
    reference = [0.0039, 0.3688, 0.6242]
    experiment = Experiment(cost="hassoun", alpha=0.02, steps=600, runs=5000, precision=precision)
    found = sweep(experiment, beta=[50, 200, 400]).success
    assert found.tolist() == pytest.approx(reference, abs=0.02)


def test_settling_steps_follow_the_closed_form():
    bowl = Experiment(cost="x^2/2", view=(-3, 3), start=2.5, steps=1000, runs=3)
    cells = sweep(bowl, rate=[0.01, 0.1, 0.5, 0.001, 2.5])
    exact = np.ceil(np.log(0.006 / 2.5) / np.log(1 - cells.rate[:3]))
    assert (exact <= cells.settling_steps[:3]).all()
    assert (cells.settling_steps[:3] <= 1.07 * exact).all()
    assert cells.settling_steps[3:].isna().all()
    assert cells.diverged.tolist() == [0, 0, 0, 0, 1]


def test_a_map_of_alpha_and_beta_takes_a_few_loops():
    cells = [WELL.replace(alpha=a, beta=b, runs=200) for a in range(20) for b in range(20)]
    groups = batches(cells)
    assert len(groups) <= 5
    assert sorted(cell for group in groups for cell in group) == list(range(400))


def assert_same_through(executor):
    experiment = WELL.replace(cost="(x^2 - 1)^2 + a*sin(x)")
    settings = dict(a=[0.1, 0.3, -0.2], alpha=[0.01, 0.05], beta=[10, 30])
    alone, shared = (sweep(experiment, executor=way, **settings) for way in (None, executor))
    assert alone.success.nunique() > 4
    pd.testing.assert_frame_equal(alone, shared, check_exact=True)


def test_threads_give_identical_results():
    with ThreadPoolExecutor(3) as pool:
        assert_same_through(pool)


def test_a_process_pool_gives_identical_results():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert_same_through(pool)


def test_a_dask_cluster_gives_identical_results():
    local = dict(host="127.0.0.1", dashboard_address=None, n_workers=2, threads_per_worker=1)
    with (
        LocalCluster(**local, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}) as cluster,
        Client(cluster) as client,
    ):
        assert_same_through(client.get_executor())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "needs a setting"),
        (dict(betta=[1]), "betta.* is not a numeric setting"),
        (dict(momentum=[0.5]), "momentum.* is not a numeric setting"),
        (dict(beta=5), "beta must be a list"),
        (dict(beta="12"), "beta must be a list"),
        (dict(beta=[]), "beta must be a list"),
        (dict(beta=[-1]), "beta must be a number from 0"),
        (dict(beta=[np.nan]), "beta must be a number from 0"),
        (dict(steps=[1.5]), "steps must be a whole number"),
        ({"a": [1], "p.a": [2]}, "one parameter twice"),
        (dict(beta=range(10**12)), "10,000 cells"),
    ],
)
def test_bad_settings_are_refused_by_name(settings, message):
    with pytest.raises(InputError, match=message):
        sweep(WELL, **settings)
