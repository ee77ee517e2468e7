"""The race, against closed forms and against SciPy's own count of evaluations."""

import threading

import numpy as np
import pytest
from scipy.optimize import basinhopping

from sgdviz import Experiment, find_minima, simulate
from sgdviz.common.jobs import finish
from sgdviz.search.options import Search
from sgdviz.search.race import RACERS, Race, finish_line, racing
from sgdviz.search.scipy_racers import scipy_times
from sgdviz.topics.search.race import race_report, race_times

WELLS = Experiment(cost="double-well")
QUICK = Search(seeds=6, budget=200)


def test_plain_descent_arrives_when_the_closed_form_says():
    bowl = Experiment(cost="x^2/2", start=2, rate=0.1)
    race = finish(racing(bowl, QUICK.replace(starts="given")))
    steps = np.ceil(np.log(np.sqrt(2 * race.target) / 2) / np.log(0.9))
    assert race.times["plain"].tolist() == [steps + 1] * 6


def test_plain_descent_wins_the_share_of_starts_in_the_global_basin():
    race = finish(racing(WELLS, Search(seeds=100, budget=200)))
    ridge = np.sort(np.roots([4, 0, -4, 0.3]))[1]
    assert race.arrivals("plain") / 100 == pytest.approx((ridge + 2) / 4, abs=0.15)
    assert race.arrivals("multistart") == 100
    assert set(race.times) == set(RACERS)


def test_langevin_search_is_the_engines_own_run():
    race = finish(racing(WELLS, Search(seeds=6, budget=1500, starts="given")))
    result = simulate(WELLS.replace(runs=6, steps=1499))
    for run, time in enumerate(race.times["langevin"]):
        x = result.path(run)[:, 0]
        low = np.flatnonzero((x**2 - 1) ** 2 + 0.3 * x <= race.target)
        assert time == (low[0] + 1 if low.size else np.inf)
    assert race.arrivals("langevin")


@pytest.mark.parametrize("method", ["descent-ascent", "tunneling", "multistart"])
def test_the_first_seed_is_the_walk_that_the_page_shows(method):
    race = finish(racing(WELLS, QUICK.replace(starts="given")))
    path = find_minima(WELLS, method, budget=200).path
    assert race.times[method][0] == path.evaluations[path.cost <= race.target].iloc[0]


def test_scipy_is_charged_what_it_asks_for():
    target, asked = finish_line(WELLS.landscape), []

    def cost(w):
        asked.append((w[0] ** 2 - 1) ** 2 + 0.3 * w[0])
        return asked[-1], 4 * w * (w**2 - 1) + 0.3

    local = {"method": "L-BFGS-B", "jac": True, "bounds": [(-2, 2)]}
    rng = np.random.default_rng([0, 0])
    basinhopping(cost, [1.0], niter=60, stepsize=1, minimizer_kwargs=local, rng=rng)
    (time,) = finish(scipy_times("basinhopping", WELLS, 1, 2000, target))
    assert time == np.flatnonzero(np.array(asked) <= target)[0] + 1


def test_an_abandoned_race_leaves_no_thread():
    job = scipy_times("basinhopping", WELLS, 1000, 200_000, -np.inf)
    next(job)
    helpers = [thread for thread in threading.enumerate() if thread.name == "sgdviz-scipy"]
    job.close()
    for helper in helpers:
        helper.join(30)
    assert helpers
    assert not any(helper.is_alive() for helper in helpers)


def test_the_finish_line_lies_below_the_next_best_minimum():
    landscape = Experiment(cost="(x^2 - 1)^2 + 1e-5*x").landscape
    assert -1e-5 < finish_line(landscape) < 1e-5


def test_failures_are_charged_the_whole_budget():
    times = {"sure": np.array([60.0, 70, 80]), "lucky": np.array([1, np.inf, np.inf])}
    race = Race(100, WELLS, 0, times, {})
    assert [race.price(name) for name in race.ranking] == [70, 201]
    assert [race.median(name) for name in race.ranking] == [70, np.inf]


def test_an_experiment_without_noise_is_lent_some_and_told_so():
    report = finish(race_report(Experiment(cost="(x^2 - 1)^2 + 0.3x"), QUICK))
    assert "as the experiment has no noise" in report.reason
    assert "no noise" not in finish(race_report(WELLS, QUICK)).reason


def test_a_win_from_a_lucky_end_is_called_luck():
    report = finish(race_report(Experiment(cost="gramacy-lee"), QUICK))
    assert report.sentence.startswith("Descent/ascent leads")
    assert "luck" in report.reason


@pytest.mark.parametrize("cost", ["3", "x", "log(x)", "x + y^2", "tan(x)"])
def test_there_is_no_race_without_a_global_minimum(cost):
    assert "no race" in finish(race_report(Experiment(cost=cost), QUICK)).sentence


@pytest.mark.parametrize(
    "link",
    [
        "cost=x-log(x)",
        "cost=x-log(x)%2By^2&optimizer=adam&schedule=cosine",
        "cost=quiet-well&batch=2",
        "cost=x^2&rate=0",
        "cost=x^2&rate=1000&start=50&view=-1,1",
    ],
)
@pytest.mark.parametrize("starts", ["random", "given"])
def test_any_experiment_can_race(link, starts):
    settings = Experiment.from_link(link), QUICK.replace(starts=starts)
    assert len(finish(race_report(*settings)).tables["Race"].rows) == 7
    assert list(map(len, finish(race_times(*settings)).values())) == [6] * 8
