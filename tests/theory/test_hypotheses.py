import numpy as np
import pytest

from sgdviz import Experiment
from sgdviz.common.jobs import finish
from sgdviz.theory.convergence.hypotheses import checking

ON_THE_COST = {
    *("differentiable", "one_minimum", "points_away", "gentle"),
    *("smooth", "gentle_for_cost", "bounded_below"),
}


def checks_of(**settings):
    return {check.name: check for check in finish(checking(Experiment(**settings)))}


@pytest.mark.parametrize(
    ("settings", "far_enough", "quiet_enough"),
    [
        (dict(), True, False),
        (dict(rate=0), False, True),
        (dict(schedule="power", power=0), True, False),
        (dict(schedule="power", power=0.5), True, False),
        (dict(schedule="power", power=0.500001), True, True),
        (dict(schedule="power", power=1, warmup=500), True, True),
        (dict(schedule="power", power=1.000001), False, True),
        (dict(schedule="exponential", gamma=0.999999), False, True),
        (dict(schedule="exponential", gamma=1), True, False),
        (dict(schedule="step"), False, True),
        (dict(schedule="step", drop=1), True, False),
        (dict(schedule="cosine"), False, True),
        (dict(schedule="cosine", floor=1e-9), True, False),
        (dict(schedule="restarts"), True, False),
        (dict(schedule="restarts", growth=2), True, False),
    ],
)
def test_the_conditions_on_the_rate_are_exact(settings, far_enough, quiet_enough):
    checks = checks_of(cost="bowl", **settings)
    verdicts = [checks[name].verdict for name in ("far_enough", "quiet_enough")]
    assert verdicts == ["holds" if met else "fails" for met in (far_enough, quiet_enough)]


@pytest.mark.parametrize(
    "settings",
    [
        dict(schedule="power", power=0.7, t0=30),
        dict(schedule="cosine", floor=0.01),
        dict(schedule="restarts", floor=0.02),
        dict(schedule="step"),
    ],
)
def test_a_schedules_tail_is_how_its_rates_end(settings):
    experiment, t = Experiment(cost="bowl", **settings), 1e9 + np.arange(1000)
    tail = experiment.rate_tail
    late = (experiment.rates(t) * t**tail.power).mean()
    assert late == pytest.approx(tail.scale, rel=0.01)


@pytest.mark.parametrize(
    ("cost", "failing"),
    [
        ("x^2/2", ""),
        ("ravine", ""),
        ("bowl-examples", ""),
        ("1e6*x^2 + 1e9", ""),
        ("sqrt(1 + x^2)", ""),
        ("log(1 + x^2)", ""),
        ("x^2 + 0.1*sin(3*x)", ""),
        ("x^4", "gentle smooth gentle_for_cost"),
        ("x^2 + 1e-6*x^4", "gentle smooth gentle_for_cost"),
        ("exp(x) + exp(-x)", "gentle smooth gentle_for_cost"),
        ("x^2 + x^4; x^2 - x^4", "gentle gentle_for_cost"),
        ("abs(x)", "differentiable smooth"),
        ("abs(x - 0.3) + y^2", "differentiable smooth"),
        ("abs(x)^1.5", "smooth"),
        ("x^2 + x*abs(x)/2", "smooth"),
        ("tanh(x^2)", "points_away"),
        ("x^2/10 + cos(2*x)", "one_minimum points_away"),
        ("rastrigin", "one_minimum points_away"),
        ("rosenbrock", "points_away gentle smooth gentle_for_cost"),
        ("double-well", "one_minimum points_away gentle smooth gentle_for_cost"),
        ("x^2 - x^3/100", "points_away gentle smooth gentle_for_cost bounded_below"),
        ("(x - y)^2", "one_minimum points_away"),
        ("x^2 + 4*x*y + 4.001*y^2", ""),
        # Flaws beyond the view.
        ("x^2 + abs(x - 4)", "differentiable smooth"),
        ("x^2 + abs(x + 40000)", "differentiable smooth"),
        ("x^2 + sqrt((x - 7)^2)", "differentiable smooth"),
        ("x^2 + floor(x/100 + 0.5)", "differentiable smooth"),
        ("x^2 if x < 7 else 7*x", "differentiable smooth"),
        ("x^2 if x < 7 else 14*x - 49", "smooth"),
        ("x^2 + abs(x - 5)^1.5", "smooth"),
        ("x^2 + y^2 + abs(x + y - 20)", "differentiable smooth"),
        ("x^2 + y^2 + max(0, x - 4)*max(0, y - 9)", "differentiable smooth"),
        ("x^2 + y^2 + sqrt((x - 7)^2 + (y - 5)^2)", "differentiable smooth"),
        ("sin(x)", "one_minimum points_away"),
        ("1 - cos(x/50)", "one_minimum points_away"),
        ("x^2 + y^2 - 200*exp(-(x - 9)^2 - (y - 4)^2)", "one_minimum points_away"),
        ("max(0, 1 - x)", "differentiable smooth one_minimum points_away"),
        # Flaws in the formula that are none in the function.
        ("abs(x)^2", ""),
        ("abs(x)^2 + abs(y)^2", ""),
        ("abs(x^2 + 1)", ""),
        ("max(x^2, x^2 - 1)", ""),
        ("-log(exp(-x^2) + exp(-(x - 1)^2))", ""),
    ],
)
def test_the_probes_agree_with_calculus(cost, failing):
    checks = checks_of(cost=cost)
    for name in ON_THE_COST:
        fails = name in failing.split()
        assert checks[name].verdict == ("fails" if fails else "seems"), checks[name].why
        assert (checks[name].point is not None) == fails


@pytest.mark.parametrize(
    ("cost", "is_bounded"),
    [
        ("(x - 2*y)^2 + x", False),
        ("x^2 + 4*x*y + 3.9*y^2", False),
        ("x^2 + 4*x*y + 3.9999*y^2", False),
        ("(x - 2.37*y)^2 + 1e-5*x", False),
        ("(y - x^2)^2 - x/10", False),
        ("(x - 3*y)^2 - log(1 + x^2)", False),
        ("log(1 + exp(x)) - 2*x", False),
        ("log(abs(x - 1))", False),
        ("x^2 + 1/(x - 5)", False),
        ("x^2 + 4*x*y + 4*y^2", True),
        ("x^4 - 4*x^3*y + 6*x^2*y^2 - 4*x*y^3 + y^4", True),
        ("(x - 3*y)^2 + exp(-x)", True),
        ("(x*y - 1)^2 + x^2", True),
        ("abs(x - 0.3)^0.25", True),
        ("sin(x)*cos(y)", True),
    ],
)
def test_a_cost_is_followed_down_its_valleys(cost, is_bounded):
    assert checks_of(cost=cost)["bounded_below"].passed == is_bounded


def test_overflow_is_not_taken_for_a_gap():
    assert checks_of(cost="cosh(x)")["differentiable"].passed
    assert "undefined" in checks_of(cost="x^2 + sqrt(x + 50)")["differentiable"].why


def test_a_counterexample_is_one():
    checks = checks_of(cost="double-well")
    (w,), lowest = checks["points_away"].point, -1.0356
    assert (w - lowest) * (4 * w * (w * w - 1) + 0.3) < 0
    assert checks["one_minimum"].point == pytest.approx([0.9601], abs=1e-3)
    assert checks_of(cost="abs(x - 0.7) + x^2")["differentiable"].point == pytest.approx([0.7])
    assert checks_of(cost="x - log(x)")["differentiable"].point[0] <= 0
    assert checks_of(cost="x^2 + abs(x - 4)")["differentiable"].point == pytest.approx([4])
    assert np.sin(checks_of(cost="sin(x)")["one_minimum"].point) == pytest.approx([-1])
    x, y = checks_of(cost="(x - 2*y)^2 + x")["bounded_below"].point
    assert (x - 2 * y) ** 2 + x < -3


def test_with_no_minimum_in_view_nothing_is_claimed_of_it():
    checks = checks_of(cost="x^2", view=(1, 2))
    assert checks["one_minimum"].verdict == checks["points_away"].verdict == "unknown"


def test_the_theorems_speak_of_plain_sgd_only():
    assert not checks_of(cost="bowl", optimizer="adam")["plain"].passed
    assert checks_of(cost="bowl", optimizer="momentum", momentum=0)["plain"].passed


def test_a_typed_rate_that_grows_is_not_said_to_fall():
    checks = finish(checking(Experiment(cost="x^2", factor="1+t/1000")))
    (squares,) = (check for check in checks if check.name == "quiet_enough")
    assert squares.verdict == "fails"
    assert "does not fall" in squares.why
