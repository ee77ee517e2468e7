"""Each method against PyTorch's path, or against numbers worked out apart from this code."""

import json
from pathlib import Path

import numpy as np
import pytest

from sgdviz import Experiment, InputError, Training, report, simulate, sweep, train
from sgdviz.engine.optimizers import OPTIMIZERS

TORCH = json.loads((Path(__file__).parents[1] / "reference/torch-more-runs.json").read_text())
SETTINGS = {
    "adamw": dict(weight_decay=0.1),
    "amsgrad": dict(beta2=0.9),
    "sgd-clipped": dict(optimizer="sgd", clip=10),
}
VALLEY = Experiment(cost="rosenbrock", start=(-1.2, 1), rate=1, runs=1)


@pytest.mark.parametrize("name", TORCH["optimizers"])
def test_paths_match_pytorch(name):
    run = TORCH["optimizers"][name]
    settings = dict(optimizer=name, rate=run["arguments"]["lr"]) | SETTINGS.get(name, {})
    experiment = Experiment(cost="himmelblau", start=TORCH["start"], beta=0, steps=50, **settings)
    np.testing.assert_allclose(simulate(experiment).path(0), run["path"], rtol=1e-8)


@pytest.mark.parametrize(("name", "end"), [("lion", 0.9), ("sam", 0.79)])
def test_one_step_by_hand(name, end):
    experiment = Experiment(cost="x^2", start=1, rate=0.1, steps=1, runs=1, optimizer=name)
    assert simulate(experiment).final[0, 0] == pytest.approx(end)


@pytest.mark.parametrize(("name", "arrival"), [("armijo", 7777), ("bfgs", 32)])
def test_line_searches_on_rosenbrock(name, arrival):
    path = simulate(VALLEY.replace(optimizer=name, steps=arrival + 5)).path(0)
    assert path[1] == pytest.approx([-0.98945312, 1.0859375])
    assert (VALLEY.function.value(path.T) < 1e-8).argmax() == arrival


@pytest.mark.parametrize("rate", [0.1, 1, 3, 40, 1000, 1e6])
def test_a_line_search_is_charged_for_its_halvings_and_no_more(rate):
    size, tries = rate, 1
    while (1 - 2 * size) ** 2 > 1 - 1e-4 * size * 4:
        size, tries = size / 2, tries + 1
    result = simulate(Experiment(cost="x^2", start=1, optimizer="armijo", rate=rate, steps=1))
    assert result.final[0, 0] == pytest.approx(1 - 2 * size)
    assert result.curves.evaluations.tolist() == [0, 2 + tries]  # And the start's cost and slope.


def test_newton_on_rosenbrock_and_its_work():
    curves = simulate(VALLEY.replace(optimizer="newton", steps=5)).curves
    costs = [4.7319, 1411.85, 0.055966, 0.31319, 1.85e-11]
    assert curves["median"][1:].tolist() == pytest.approx(costs, rel=2e-3)
    assert curves.evaluations.tolist() == [0, 3, 6, 9, 12, 15]


def test_svrg_has_no_noise_floor_and_pays_for_its_snapshots():
    plain = Experiment(cost="(x-1)^2; 3(x+1)^2", start=2, rate=0.05, steps=200, runs=20_000)
    reduced = simulate(plain.replace(optimizer="svrg"))
    assert np.square(simulate(plain).final + 0.5).mean() == pytest.approx(0.0645, rel=0.04)
    assert np.square(reduced.final + 0.5).mean() < 1e-25
    assert reduced.curves.evaluations.iloc[-1] == 200 * 2 + 20 * 2


def test_averaging_beats_the_noise_floor():
    plain = Experiment(cost="x^2/2", start=0, rate=0.1, beta=1, alpha=0, runs=20_000)
    assert simulate(plain).final.var() == pytest.approx(0.0526, rel=0.04)
    assert simulate(plain.replace(average=True)).final.var() == pytest.approx(0.000986, rel=0.04)


@pytest.mark.parametrize(
    ("settings", "steps"),
    [
        (dict(rate=2 / 101), 346),
        (dict(optimizer="momentum", rate=4 / 121, momentum=(9 / 11) ** 2), 58),
        (dict(optimizer="nesterov", rate=0.01, momentum=9 / 11), 62),
    ],
)
def test_steps_to_a_tolerance_on_a_quadratic(settings, steps):
    result = simulate(Experiment(cost="(x^2+100y^2)/2", start=(1, 1), runs=3, **settings))
    assert result.steps_to(50.5e-6).tolist() == [steps] * 3
    assert np.isnan(simulate(result.experiment.replace(steps=20)).steps_to(50.5e-6)).all()


def test_a_typed_schedule_is_the_rate_times_its_factor():
    typed = Experiment(cost="bowl", factor="1 / (1 + t/50)")
    assert Experiment(cost="bowl", schedule="cosine").replace(factor="1 / (1 + t/50)") == typed
    np.testing.assert_allclose(typed.rates(), typed.replace(schedule="power", t0=50).rates())
    assert Experiment.from_link(typed.link()) == typed
    assert (typed.rate_tail.power, typed.rate_tail.scale) == pytest.approx((1, 5), rel=1e-4)
    for factor, cause in (("1/t", "t = 0"), ("1 - t/9", "t = 10"), ("a*t", "in t alone")):
        with pytest.raises(InputError, match=cause):
            typed.replace(factor=factor)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_a_chosen_method_gets_a_rate_that_works_and_a_sweep_agrees(name):
    experiment = Experiment(cost="himmelblau", beta=5, steps=400, runs=40).edited(
        {"optimizer": name}
    )
    result = simulate(experiment)
    assert result.count("diverged") + result.count("outside") == 0
    assert result.success > 0.9 or name == "newton"
    assert sweep(experiment, beta=[0, 5]).success[1] == result.success
    assert Experiment.from_link(experiment.link()) == experiment


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        (dict(cost="abs(x)", optimizer="newton", start=0.33, rate=0.25), "Hessian is singular"),
        (dict(cost="x^2", optimizer="armijo", start=1, rate=1, beta=1e4, alpha=0), "no step"),
        (dict(cost="saddle", optimizer="newton", start=(1, 0.3), rate=1, beta=0), "saddles"),
    ],
)
def test_a_method_that_cannot_go_on_says_why(settings, says):
    assert says in report("explore", Experiment(**settings, steps=20, runs=50)).reason


@pytest.mark.parametrize("name", [n for n in OPTIMIZERS if "curvature" not in OPTIMIZERS[n].needs])
def test_a_model_learns_with_it(name):
    plain = Training(model="adaline", sampling="total", schedule="constant", steps=1500, runs=1)
    assert train(plain.edited({"optimizer": name})).cost < 1.1 * train(plain).cost


def test_a_model_says_what_it_cannot_do():
    with pytest.raises(InputError, match="curvatures"):
        Training(optimizer="newton")
