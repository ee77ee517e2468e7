import itertools
import threading
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from sgdviz import Experiment, simulate
from sgdviz.common.jobs import finish
from sgdviz.engine import ahead
from sgdviz.engine.first_order import sgd
from sgdviz.engine.loop import Descent
from sgdviz.engine.noise import injected_noise
from sgdviz.engine.noise import normals as stream
from sgdviz.engine.randomness import Purpose, Stream, _normals_over_root_two
from sgdviz.simulation.results import simulating
from tests.memory import at_most


def normals(runs, steps, weights=2, seed=0):
    noises = injected_noise(np.ones_like, stream(seed, np.asarray(runs), weights))
    return np.array(list(itertools.islice(noises, steps)))


def test_the_noise_is_standard_normal_out_to_its_tails():
    draws = normals(np.arange(5000), 200).ravel()
    assert stats.kstest(draws, "norm").pvalue > 0.01
    assert (np.abs(draws) > 3.5).mean() == pytest.approx(2 * stats.norm.sf(3.5), rel=0.12)


def test_the_far_tails_of_the_table_of_normals_are_right():
    table = _normals_over_root_two().astype(float)
    for sigmas, tolerance in ((1, 1e-4), (3, 1e-3), (4, 0.01), (5, 0.1)):
        beyond = (len(table) - np.searchsorted(table, sigmas - table)).sum() / len(table) ** 2
        assert beyond == pytest.approx(stats.norm.sf(sigmas), rel=tolerance)


@pytest.mark.parametrize("axis", [0, 1, 2], ids=["steps", "weights", "runs"])
@pytest.mark.parametrize("power", [1, 2])
def test_neighbours_are_independent(axis, power):
    draws = np.moveaxis(normals(np.arange(4096), 100), axis, 0) ** power
    assert abs(np.corrcoef(draws[:-1].ravel(), draws[1:].ravel())[0, 1]) < 0.006


def test_a_runs_noise_depends_on_the_seed_and_its_number_alone():
    everyone = normals(np.arange(3000), 70)
    np.testing.assert_array_equal(normals([5, 2500], 9), everyone[:9, :, [5, 2500]])
    assert not np.array_equal(normals([5], 9, seed=1), everyone[:9, :, [5]])


def test_settings_share_their_noise():
    def drawn(**settings):
        experiment = Experiment(cost="0*x", start=0, rate=1, **settings)
        moves = -np.diff(simulate(experiment).path(7)[:, 0])
        return (moves / experiment.amplitudes())[:20]

    first = drawn(beta=1, alpha=0, runs=8, steps=20)
    np.testing.assert_allclose(drawn(beta=30, alpha=0.1, runs=2000, steps=99), first, rtol=1e-6)


def test_kept_noise_is_the_noise_that_was_first_drawn():
    experiment = Experiment(cost="himmelblau", runs=9000, steps=70, seed=4321)
    drawn, stored, recalled = (simulate(experiment).final for _ in range(3))
    assert np.array_equal(drawn, stored)
    assert np.array_equal(drawn, recalled)


def test_the_loop_takes_many_weights_with_a_rate_for_each():
    rates = np.linspace(0.1, 0.9, 50)[:, None]
    bowl = SimpleNamespace(draw=lambda: None, estimate=np.copy)
    *_, w = Descent(np.ones((50, 3)), bowl, sgd, [rates] * 4, itertools.repeat(None))
    np.testing.assert_allclose(w, np.tile((1 - rates) ** 4, 3))


def test_drawing_ahead_on_a_second_core_changes_no_run(monkeypatch):
    experiment = Experiment(cost="himmelblau", runs=3000, steps=300)
    monkeypatch.setattr(ahead, "_cores", lambda: 2)
    assert np.array_equal(simulate(experiment).final, finish(simulating(experiment)).final)


@pytest.mark.parametrize(("cores", "threads"), [(1, 1), (2, 2)])
def test_only_a_spare_core_draws_ahead(monkeypatch, cores, threads):
    def makers():
        return set(itertools.islice(ahead.ahead(iter(threading.current_thread, None)), 3))

    monkeypatch.setattr(ahead, "_cores", lambda: cores)
    with ahead.second_core():
        used = makers()
    assert len(used) == threads
    assert makers() == {thread for thread in used if thread.is_alive()}


def test_many_rows_for_one_run_take_little_memory():
    stream = Stream(0, Purpose.EXAMPLES, np.array([3]))
    with at_most(2):
        drawn = stream.uniform(10_000)
    words = np.random.SFC64([0, Purpose.EXAMPLES, 0]).random_raw(200 * 512).view(np.uint32)
    assert (drawn[:200, 0] == (words[3::1024] + 0.5) / 2**32).all()
