"""A formula from a notebook, MATLAB, Mathematica or LaTeX is read as meant, or refused."""

import math
import pickle
import re

import numpy as np
import pytest

from sgdviz import Experiment, InputError, simulate
from sgdviz.cli import main
from sgdviz.drawing.equations import experiment_latex
from sgdviz.formulas.cost import compile_cost
from sgdviz.simulation.editing import with_cost
from tests.random_formulas import by_python, finite_differences

POINTS = np.array([[0.3, 1.7, -0.45], [0.6, -1.2, 2.1]])
BOWL = "(x-1)**2+(y-2)**2"


@pytest.mark.parametrize(
    ("typed", "variables", "meant"),
    [
        ("(x[0]-1)**2+(x[1]-2)**2", "x0 x1", BOWL),
        ("(x(1)-1)^2+(x(2)-2)^2", "x1 x2", BOWL),
        ("(x[[1]]-1)^2+(x[[2]]-2)^2", "x1 x2", BOWL),
        ("(x1-1)^2+(x2-2)^2", "x1 x2", BOWL),
        ("(x_1-1)^2+(x_{2}-2)^2", "x1 x2", BOWL),
        ("(w2-2)^2+(w1-1)^2", "w1 w2", BOWL),
        ("(𝑥₁−1)²+(𝑥₂−2)²", "x1 x2", BOWL),
        (r"J(\theta_0, \theta_1) = (\theta_0-1)^2+(\theta_1-2)^2", "θ0 θ1", BOWL),
        ("(theta[0]-1)**2+(theta[1]-2)**2", "θ0 θ1", BOWL),
        ("J(w,b) = (w-1)^2+(b-2)^2", "w b", BOWL),
        ("f = lambda params: (params[0]-1)**2 + (params[1]-2)**2", "params0 params1", BOWL),
        ("def my_loss(slope, bias):\n  return (slope-1)**2+(bias-2)**2 # fit", "slope bias", BOWL),
        ("f = @(x) (x(1)-1).^2 + (x(2)-2).^2;", "x1 x2", BOWL),
        ("f[u_, v_] := (u - 1)^2 + (v - 2)^2", "u v", BOWL),
        ("f(x) = (x-1)^2+(y-2)^2", "x y", BOWL),
        ("(x-1).^2+y.^2./2.*x", "x y", "(x-1)**2+y**2/2*x"),
        ("2x1x2", "x1 x2", "2*x*y"),
        ("x(1+x) + x(2)", "x", "x*(1+x)+2*x"),
        ("(θ-2)^2", "θ", "(x-2)**2"),
        ("t^2-2t", "t", "x*x-2*x"),
        ("f(y) = y^2", "y", "x*x"),
        ("lambda x: (x-2)**2", "x", "(x-2)**2"),
        ("J(theta)=(theta-2)**2", "θ", "(x-2)**2"),
        ("-E^(-(x-1)^2)", "x", "-exp(-(x-1)**2)"),
        ("np.power(x-2,2) + np.square(x) + math.pow(x, 3)", "x", "(x-2)**2+x*x+x**3"),
        ("np.maximum(0,1-x)+torch.nn.functional.relu(x)", "x", "maximum(0,1-x)+maximum(x,0)"),
        ("max(x, 1, x^2) + np.clip(x, 0, 1)", "x", "maximum(maximum(x,1),x*x)+clip(x,0,1)"),
        ("np.log1p(x**2) + np.log2(2+x) * np.e", "x", "log1p(x*x)+log2(2+x)*e"),
        ("xe^x", "x", "x*exp(x)"),
        ("te^{-t}", "t", "x*exp(-x)"),
        ("xsinx + cos x", "x", "x*sin(x)+cos(x)"),
        ("(sigmoid(x)-0.5)^2 + softplus(x)", "x", "(1/(1+exp(-x))-0.5)**2+log(1+exp(x))"),
        ("floor(x) + Ceiling[x]", "x", "floor(x)+ceil(x)"),
        ("x**2 if x<1 else 2*x-1", "x", "where(x<1,x*x,2*x-1)"),
        ("np.where(0 < x <= 1, x, x**2) + (x > 0)*x", "x", "where((0<x)&(x<=1),x,x*x)+(x>0)*x"),
        ("If[x >= 1, Sin[Pi x], ArcTan[x]]", "x", "where(x>=1,sin(pi*x),arctan(x))"),
        ("x*log(x) if x > 0 else -x", "x", "where(x>0,x*log(abs(x)),-x)"),
        ("asinh(x) + acosh(2+x^2) + atanh(x/9)", "x", "arcsinh(x)+arccosh(2+x*x)+arctanh(x/9)"),
        ("Sech[x]^2 + coth(9+x) + csch(5+x)", "x", "1/cosh(x)**2+1/tanh(9+x)+1/sinh(5+x)"),
        (r"\sec(x/9) + \csc(1+x/9) + \cot(1+x/9)", "x", "1/cos(x/9)+1/sin(1+x/9)+1/tan(1+x/9)"),
        (r"\frac{(x-2)^2}{2}", "x", "(x-2)**2/2"),
        (r"\frac{1}{2}x^{2} + \tfrac12 x + ½x", "x", "x*x/2+x"),
        (r"1/\frac{2}{x}", "x", "x/2"),
        (r"$f(x) = \sin\left(2\pi x\right) \cdot e^{-x^2}$", "x", "sin(2*pi*x)*exp(-x*x)"),
        (r"\sin^2 x + e^x\cos x", "x", "sin(x)**2+exp(x)*cos(x)"),
        (r"\sqrt[3]{x} + \sqrt[4]{x^2} + \sqrt{2}x", "x", "cbrt(x)+(x*x)**0.25+sqrt(2)*x"),
        (r"\mathcal{L}(w) = \max\{0, 1-w\} + \left|w\right|", "w", "maximum(0,1-x)+abs(x)"),
        (r"\log_{10}(1+x^2)\,\mathrm{e}^{x} + \ln|x|", "x", "log10(1+x*x)*exp(x)+log(abs(x))"),
    ],
)
def test_it_is_read_as_its_author_meant(typed, variables, meant):
    experiment = Experiment(cost=typed)
    assert (experiment.formula.variables, experiment.parameters) == (tuple(variables.split()), {})
    cost, points = experiment.function, POINTS[: experiment.dimensions]
    np.testing.assert_allclose(cost.value(points), by_python(meant, points), 1e-12)
    slopes = finite_differences(lambda at: by_python(meant, at), points)
    np.testing.assert_allclose(cost.gradient(points), slopes, 1e-6, 1e-7)
    bends = finite_differences(cost.gradient, points)
    np.testing.assert_allclose(cost.quadratic(points)[2], bends, 1e-5, 1e-6)
    assert Experiment.from_link(experiment.link()) == experiment
    assert experiment_latex(experiment)


@pytest.mark.parametrize(
    ("typed", "place", "depth"),
    [
        ("np.maximum(0,1-x)+x**2", 0.5, 0.75),
        ("relu(1-x)+x^2", 0.5, 0.75),
        ("xe^x", -1, -1 / math.e),
        ("(sigmoid(x)-0.5)^2", 0, 0),
        ("erf(x)^2", 0, 0),
        ("x**2 if x<1 else 2*x-1", 0, 0),
    ],
)
def test_its_minimum_is_found(typed, place, depth):
    landscape = Experiment(cost=typed).landscape
    assert (*landscape.minima[0], *landscape.depths) == pytest.approx((place, depth), abs=1e-7)


def test_erf_is_the_error_function():
    values = Experiment(cost="erf(x)").function.value(POINTS[:1])
    assert values == pytest.approx([math.erf(x) for x in POINTS[0]])


@pytest.mark.parametrize("typed", ["(x-1)2+(y-2)2", "x2-2x+1+y2-4y+4"])
def test_the_mend_for_lost_superscripts_gives_the_function_meant(typed):
    with pytest.raises(InputError, match="superscript") as refusal:
        Experiment(cost=typed)
    mended = re.search(r"write '(.*?)'", str(refusal.value))[1]
    values = Experiment(cost=mended).function.value(POINTS)
    np.testing.assert_allclose(values, by_python(BOWL, POINTS))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("(u-1)^2+(v-2)^2", r"C\(u, v\) ="),
        ("x[0]**2+x[1]**2+x[2]**2", "one or two"),
        ("x[0]**2+x", "both x and x"),
        ("x[i]**2", "index"),
        ("x[-1]**2", "index"),
        ("x.^2.^3", "MATLAB"),
        ("Log[2, x]", r"log\(x\)/log\(2\)"),
        (r"\sin 2x", "brackets after sin"),
        (r"\sigma(x)", "no known function"),
        ("gamma(x)", "no known function"),
        ("np.sum(x**2)", "unknown name 'sum'"),
        (r"\sum x", "unknown name"),
        ("a = 2; f = @(x) a*x^2", "one formula"),
        ("max(x)", "2 values"),
        ("(1-x)^+ + x^2", r"max\(0, 1-x\)"),
        (r"\left(1-x\right)_{+}", r"max\(0, 1-x\)"),
        ("e⁻ˣ²", "write a power"),
        ("x*sin(30°)", "radians"),
        ("torch.rsqrt(1+x**2)", "unknown name 'rsqrt'"),
        ("acot(x)", "unknown name 'acot'"),
        ("np.amax(x, 0)", "unknown name 'amax'"),
        ("atan2(y, x)", "unknown name 'atan2'"),
        ("np.exp2(x)", "unknown name 'exp2'"),
        ("sin^-1(x)", "an inverse by its name"),
        ("x // 2", r"floor\(a/b\)"),
        (r"\frac" * 190, "30 levels"),
    ],
)
def test_what_has_no_one_meaning_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        Experiment(cost=typed)


def test_a_letter_with_a_value_stays_a_parameter():
    assert Experiment.from_link("cost=(t-2)^2&p.t=5").function.value(POINTS[:1])[0] == 9
    assert Experiment.from_link("cost=E*x&p.E=2").replace(beta=1).parameters == {"E": 2}
    assert Experiment(cost="a*t^2", parameters={"a": 2}).formula.variables == ("t",)
    assert Experiment(cost="(x-x_0)^2").parameters == {"x0": 1}
    assert Experiment(cost="J(w) = (w*x - y)^2").parameters == {"x": 1, "y": 1}


def test_the_command_says_what_is_held_and_how_to_free_it(capsys):
    main(["run", "cost=(w-1)^2%2B(b-2)^2&runs=5"])
    said = capsys.readouterr().out
    assert "b is held at 1" in said
    heading = re.search("“(.*)”", said)[1]
    freed = with_cost(Experiment(cost="(w-1)^2+(b-2)^2"), f"{heading} (w-1)^2+(b-2)^2")
    np.testing.assert_allclose(freed.landscape.minima[:, 0], [1, 2])


@pytest.mark.parametrize(
    ("cost", "view", "start", "end", "depth"),
    [
        ("1/(1+exp(-100x))+(x+8)^2", (-10, 10), -2, -8, 0),
        ("log(1+exp(50x))/50+(x-20)^2", (0, 30), 10, 19.5, 19.75),
    ],
)
def test_a_part_that_overflows_does_not_end_the_run(cost, view, start, end, depth):
    result = simulate(Experiment(cost=cost, view=view, start=start, rate=0.1, runs=3))
    assert result.final[:, 0] == pytest.approx(end)
    assert (result.success, result.outcomes.cost[0]) == pytest.approx((1, depth))


@pytest.mark.parametrize(
    ("cost", "values", "slopes"),
    [
        ("exp(x)/(1+exp(x))", [0, 1, 1], [0, 0, 0]),
        ("log(exp(x)+exp(-2x))", [4000, 400, 2000], [-2, 1, 1]),
        ("log(cosh(x)) + log(2)", [2000, 400, 2000], [-1, 1, 1]),
        ("sinh(x)/cosh(x)", [-1, 1, 1], [0, 0, 0]),
        ("-log(sigmoid(x))", [2000, 0, 0], [-1, 0, 0]),
        ("-log(1 - 1/(1+e^(-x)))", [0, 400, 2000], [0, 1, 1]),
        ("log10(1+10^x)", [0, 400, 2000], [0, 1, 1]),
        ("(1+2exp(x))^-1.5 + tanh(exp(x))", [1, 1, 1], [0, 0, 0]),
        ("exp(-exp(x))", [1, 0, 0], [0, 0, 0]),
    ],
)
def test_exponentials_inside_a_formula_reach_their_limits(cost, values, slopes):
    far, function = np.array([[-2000.0, 400, 2000]]), compile_cost(cost)
    np.testing.assert_allclose(function.value(far), values, atol=1e-9)
    np.testing.assert_allclose(function.gradient(far)[0], slopes, atol=1e-9)
    near = POINTS[:1]
    np.testing.assert_allclose(
        function.gradient(near), finite_differences(function.value, near), 1e-5
    )


def test_parameters_cannot_be_changed_behind_the_link():
    experiment = Experiment(cost="double-well")
    with pytest.raises(TypeError, match="replace"):
        experiment.parameters["a"] = 2
    assert pickle.loads(pickle.dumps(experiment)).parameters == {"a": 0.3}
