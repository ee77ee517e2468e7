"""A student's own rule, schedule and cost, against the built-in ones and Python's own numbers."""

import math
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import sgdviz
from sgdviz import Experiment, InputError, Training, simulate

BASE = Experiment(cost="ravine", beta=0.5, rate=0.02, steps=60, runs=50)


def heavy_ball(w, now):
    velocity = now.state["velocity"] = 0.9 * now.state.get("velocity", 0) + now.gradient
    return w - now.rate * velocity


def newton(w, now):
    return w - np.linalg.solve(now.hessian(w), now.gradient_at(w)[..., None])[..., 0]


def test_an_own_rule_and_schedule_meet_the_same_noise():
    mine = BASE.replace(optimizer=heavy_ball, schedule=lambda t: 1 / (1 + t / 50) if t else 1)
    theirs = BASE.replace(optimizer="momentum", schedule="power", t0=50)
    np.testing.assert_allclose(simulate(mine).final, simulate(theirs).final, rtol=1e-9)
    cells = [sgdviz.sweep(each, rate=[0.01, 0.03], beta=[0, 1]) for each in (mine, theirs)]
    np.testing.assert_allclose(cells[0].excess, cells[1].excess, rtol=1e-9)
    assert sgdviz.plot(simulate(mine)).data


def test_an_own_rule_goes_to_other_processes():
    mine = BASE.replace(optimizer=heavy_ball)
    with ProcessPoolExecutor(1) as pool:
        assert sgdviz.sweep(mine, k=[2, 3], executor=pool).equals(sgdviz.sweep(mine, k=[2, 3]))


@pytest.mark.parametrize("model", ["adaline", "logistic"])
def test_an_own_rule_trains_a_model(model):
    mine, theirs = (
        sgdviz.train(Training(model=model, optimizer=rule, steps=50, runs=4))
        for rule in (heavy_ball, "momentum")
    )
    np.testing.assert_allclose(mine.weights, theirs.weights, rtol=1e-9)


def test_what_a_rule_asks_for_is_counted():
    race = sgdviz.compare({"mine": BASE.replace(optimizer=newton), "<b>": BASE.replace(beta=0)})
    assert race.table.loc[0, ["name", "steps", "evaluations"]].tolist() == ["mine", 1, 4]
    assert race.report.sentence.startswith("Fastest is mine")
    assert race.curves.groupby("name").size().tolist() == [61, 61]


def test_a_tuned_race_has_the_optimal_rate():
    ravine = Experiment(cost="ravine", steps=400, runs=1)
    race = sgdviz.compare({"SGD": ravine, "mine": ravine.replace(optimizer=heavy_ball)}).tuned()
    assert race.results["SGD"].experiment.rate == pytest.approx(2 / 26, rel=0.03)


def test_a_rule_may_keep_the_gradient_and_the_position():
    def two_step(w, now):
        old_w, old_h = now.state.get("w", w.copy()), now.state.get("h", now.gradient)
        now.state["w"], now.state["h"] = w, now.gradient
        return w - 0.1 * old_h + 0.5 * (w - old_w)

    final = simulate(Experiment(cost="x^2/2", start=1, optimizer=two_step, steps=3, runs=2)).final
    assert final[0, 0] == pytest.approx(0.75 - 0.09 - 0.075)


def test_two_functions_of_one_name_are_never_the_same_setting():
    first, second = (BASE.replace(optimizer=lambda w, now, k=k: k * w) for k in (0, 1))
    assert first != second
    assert first == first.replace(seed=0)
    with pytest.raises(InputError, match="has no link"):
        first.link()


@pytest.mark.parametrize(
    ("settings", "mend"),
    [
        ({"optimizer": lambda w, now: None}, "end it with `return`"),
        ({"optimizer": lambda w, now: (w, 0)}, "keep the rest in now.state"),
        ({"optimizer": lambda w, now: w.T}, r"must be like w, which is \(50, 2\)"),
        ({"optimizer": lambda w, now: w if w > 0 else -w}, "np.where"),
        ({"optimizer": lambda w, now: w / math.sqrt(w)}, "np.sqrt"),
        ({"optimizer": lambda w, now: w / now.cost(w)}, "column"),
        ({"optimizer": lambda w, now: now.state["v"]}, r"now.state.get\('v', 0\)"),
        ({"optimizer": lambda w: w}, r"function of \(w, now\)"),
        ({"schedule": lambda t: None}, "must return one number"),
        ({"schedule": lambda t: 1 - t}, "negative or undefined at t = 2"),
        ({"cost": lambda x, y: x if x > y else y}, "np.where"),
        ({"cost": lambda x, y: math.sin(x)}, "np.sin"),
        ({"cost": lambda x, y: np.sinc(x)}, "no function sinc"),
        ({"cost": lambda w: w[0] ** 2}, "one argument for each"),
        ({"cost": lambda x, y, z: x}, "3 arguments"),
        ({"cost": lambda x, y: None}, "returns nothing"),
    ],
)
def test_a_mistake_gets_its_mend(settings, mend):
    with pytest.raises(InputError, match=mend):
        simulate(BASE.replace(**settings))


def test_the_users_traceback_is_kept():
    with pytest.raises(InputError) as refusal:
        simulate(BASE.replace(optimizer=lambda w, now: max(w, 0)))
    assert refusal.value.__cause__.__traceback__.tb_next.tb_frame.f_code.co_filename == __file__


def in_place(x, y):
    total = x * y
    total += 1
    total *= x
    return total


@pytest.mark.parametrize(
    "cost",
    [
        lambda x, y: np.sin(x) + y**2,
        lambda x, y: -(x**2) - (y - (1 - x)) / (2 * y) + (-x) ** 2 + 2**-y + (x**2) ** 1.5,
        lambda x, y: np.where(x > y, abs(x), np.maximum(y, 0.5)) * np.pi + (x < 0) * 1e-20,
        lambda x, y, a=-3: a * np.exp(-x) / a / -2 + np.clip(y, 0, 1) * np.e,
        lambda x, y: x**2,
        lambda x, y: np.sum(np.exp(np.array([1.0, 2.0]) * x) - y),
        in_place,
    ],
)
def test_a_traced_cost_is_the_function_and_has_a_link(cost):
    experiment = Experiment.from_link(Experiment(cost=cost).link())
    for point in np.random.default_rng(0).normal(size=(5, 2)):
        assert experiment.function.value(point[:, None])[0] == pytest.approx(
            cost(*point), rel=1e-12
        )


def test_a_list_of_losses_is_a_cost_of_examples():
    assert Experiment(cost=lambda x: [(x - k) ** 2 for k in range(3)]).function.examples == 3


@pytest.mark.parametrize(
    ("page", "options"), [("tune", {"size": 3, "runs": 10}), ("annealing", {}), ("search", {})]
)
def test_a_page_reports_on_an_own_schedule_as_on_the_same_formula(page, options):
    well = Experiment(cost="double-well", runs=50, steps=200)
    own = sgdviz.report(page, well.replace(schedule=lambda t: 1 / (1 + t / 64)), **options)
    typed = sgdviz.report(page, well.replace(factor="1 / (1 + t/64)"), **options)
    assert own.facts == pytest.approx(typed.facts, nan_ok=True)


def test_nothing_is_claimed_of_how_an_own_schedule_goes_on():
    dying = Experiment(cost="(x^2-1)^2", start=0.1, runs=5, schedule=lambda t: 0.5**t)
    assert "died away" in sgdviz.report("explore", dying).reason
    with pytest.raises(InputError, match="factor="):
        sgdviz.report("convergence", dying)
