import numpy as np
import pytest

from sgdviz import Experiment, InputError
from sgdviz.drawing.equations import experiment_latex
from sgdviz.formulas.cost import compile_cost
from sgdviz.formulas.functions import FUNCTIONS
from sgdviz.landscapes.catalogue import CATALOGUE
from sgdviz.landscapes.view import View
from tests.random_formulas import by_python, finite_differences, random_formula

X = np.array([[0.3, 0.7, -0.45]])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2x^2", "2*x**2"),
        ("x(1+x)", "x*(1+x)"),
        ("(x+1)(x-1)", "x*x-1"),
        ("-x^2", "-(x**2)"),
        ("e^(-x^2)", "exp(-x*x)"),
        ("X² − 2·X", "x*x-2*x"),
        ("f(x) = ln(1+x^2)", "log(1+x*x)"),
        ("1e-2*x", "x/100"),
        ("np.sin(x)", "sin(x)"),
        ("(w^2-1)^2+0.3w", "(x*x-1)**2+0.3*x"),
        ("2^x^2", "2**(x*x)"),
        ("sin^2(x) + |x - 1|", "sin(x)**2+abs(x-1)"),
        ("x sin(πx)", "x*sin(pi*x)"),
        ("x/2/4 - 1 - x", "x/8-1-x"),
        ("\u00a0x ^ -2 \n", "1/x**2"),
    ],
)
def test_handwritten_notation_is_read_as_meant(typed, meant):
    np.testing.assert_allclose(Experiment(cost=typed).function.value(X), by_python(meant, X))


def test_a_formula_is_shown_back_in_latex():
    latex = experiment_latex(Experiment(cost="f(x) = ln(1+x^2)/2"))[0]
    assert r"\frac{\ln" in latex
    assert "x^{2}" in latex.replace("{x}", "x")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1,5*x", "decimals with a point"),
        ("sin x^2", "brackets after sin"),
        ("1/2x", "two ways"),
        ("e^2x", "unclear"),
        ("x + 9^9^9", "too large"),
        ("x + 9**9**9**9", "too large"),
        ("(" * 400 + "x" + ")" * 400, "30 levels"),
        ("(" * 500 + "x" + ")" * 500, "1,000 characters"),
        ('__import__("os")', "no formula can hold"),
        ("x.real", "no formula can hold"),
        ("", "empty"),
        ("(x", "closing"),
        ("himelblau", "try himmelblau"),
    ],
)
def test_what_is_unclear_or_unsafe_is_refused_with_its_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        Experiment(cost=typed)


@pytest.mark.parametrize("seed", range(60))
def test_random_formulas_have_pythons_values_and_their_finite_differences(seed):
    generator = np.random.default_rng(seed)
    formula = random_formula(generator) + " + 0*y"
    cost, points = compile_cost(formula), generator.uniform(-1.5, 1.5, (2, 20))
    np.testing.assert_allclose(cost.value(points), by_python(formula, points), 1e-10, 1e-12)
    slopes = finite_differences(lambda at: by_python(formula, at), points)
    np.testing.assert_allclose(cost.gradient(points), slopes, 1e-5, 1e-5)
    bends = finite_differences(cost.gradient, points)
    np.testing.assert_allclose(cost.quadratic(points)[2], bends, 1e-4, 1e-4)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_has_its_derivative(name):
    cost = compile_cost(f"{name}(x^2{', 0.25' * (FUNCTIONS[name].arguments - 1)}) + x")
    np.testing.assert_allclose(cost.gradient(X), finite_differences(cost.value, X), 1e-6, 1e-9)


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_catalogue_gradient_matches_finite_differences(name):
    experiment = Experiment(cost=name)
    fractions = np.random.default_rng(1).random((experiment.dimensions, 30))
    cost, points = experiment.function, View(experiment.view).from_unit(fractions)
    slopes = finite_differences(cost.value, points, 1e-7)
    np.testing.assert_allclose(cost.gradient(points), slopes, 1e-4, 1e-4)


def test_beale_is_typed_rightly():
    assert Experiment(cost="beale").function.value(np.ones((2, 1))) == 14.203125


def test_a_constant_derivative_is_still_one_for_each_run():
    assert compile_cost("x + y^2").gradient(np.ones((2, 3))).tolist() == [[1] * 3, [2] * 3]
    assert compile_cost("3").gradient(X).tolist() == [[0] * 3]
