"""What surrounds a pasted formula is never taken for part of it, and old links keep theirs."""

import re
from urllib.parse import quote

import numpy as np
import pytest

from sgdviz import Experiment, InputError
from tests.formulas.test_pasted_formulas import BOWL, POINTS
from tests.random_formulas import by_python


def assert_computes(experiment, meant):
    points = POINTS[: experiment.dimensions]
    np.testing.assert_allclose(experiment.function.value(points), by_python(meant, points))
    assert Experiment.from_link(experiment.link()) == experiment


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("a = 2; (x-a)^2", "gives a a value"),
        ("a = 2\n(x-a)**2", "gives a a value"),
        ("z = x - 1; z^2", "gives z a value"),
        ("rate = 0.1; x^2", "gives rate a value"),
        ("rate = 0.1\nx**2", "new line"),
        (r"x^2+y^2 \qquad (3)", "equation number"),
        ("x^4 - 3x^2 + x    (2.1)", "equation number"),
        ("x^2+y^2; -5 ≤ x ≤ 5", "domain"),
        ("x^2 (x > 0)", "domain"),
        (r"x^2 \quad -1 \le x \le 1", "domain"),
        ("ex+e-x", "superscript"),
        ("1/(1+e-x)", "superscript"),
        ("(3-w(2))^2+(5-w(4))^2", r"w\*\(2\)"),
        ("(x-1).pow(2)", r"pow\(x, 2\)"),
        ("x.^2 % a bowl", "comment"),
        (r"\cos 2\pi x", r"cos\(2x\)"),
    ],
)
def test_it_is_refused_with_its_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        Experiment(cost=typed)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("(x − 1) 2 + (y − 2) 2", BOWL),
        ("(x1-1)2+(x2-2)2", BOWL),
        ("x12 + 4x1", "x*x+4*x"),
        ("x12+x22", "x*x+y*y"),
        ("100(x2-x12)2+(1-x1)2", "100*(y-x*x)**2+(1-x)**2"),
        ("x10+1e1*x2", "x**10+10*x*x"),
    ],
)
def test_the_mend_gives_the_function_meant(typed, meant):
    with pytest.raises(InputError, match="superscript") as refusal:
        Experiment(cost=typed)
    assert_computes(Experiment(cost=re.search(r"write '(.*?)'", str(refusal.value))[1]), meant)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("J(w)=(2*w-y)^2", "(2*x-1)**2"),
        ("C(w, b) = J(w) = (w-1)^2+(b-2)^2", BOWL),
        (r"{\displaystyle f(x,y)=(x-1)^{2}+(y-2)^{2}.}", BOWL),
        ("(x-1)^2 + sym.sin(x),", "(x-1)**2+sin(x)"),
        ("(x[...,0]-1)**2+(x[:, 1]-2)**2", BOWL),
        ("max([(Sin[x])], 0)", "maximum(sin(x),0)"),
        ("np.max([0,1-x])", "maximum(0,1-x)"),
        ("def f(x: float) -> float:\n    return x**2", "x*x"),
        (r"\lfloor x \rfloor + ⌈x⌉", "floor(x)+ceil(x)"),
        (r"Rational(1,2) \[Theta]^2", "x*x/2"),
        ("(x[0]-1)**2", "(x-1)**2"),
        ("y[0]+2y[1]", "x+2*y"),
    ],
)
def test_it_is_read(typed, meant):
    assert_computes(Experiment(cost=typed), meant)


@pytest.mark.parametrize(
    ("stored", "meant"),
    [
        ("(x(2)-1)^2", "(2*x-1)**2"),
        ("(w[2]-1)^2", "(2*x-1)**2"),
        ("(2x(3)-1)^2", "(6*x-1)**2"),
        ("(xy(2)-1)^2", "(2*x*y-1)**2"),
        ("x^2+pi[x]", "x*x+pi*x"),
        ("2^+-x", "2**-x"),
        ("x^2^2+1.^2", "x**4+1"),
        ("ex+e-x+|2x|3", "e*x+e-x+6*abs(x)"),
        ("J(w)=(2*w-y)^2", "(2*x-y)**2"),
        ("f(x,y)=(x-1)2", "(x-1)*2+0*y"),
        ("z = 2; x^2", "(2+x*x)/2"),
        ("x(3)np.exp(x)", "3*x*exp(x)"),
    ],
)
def test_a_whole_link_of_the_first_release_keeps_its_function(stored, meant):
    view = "-3,3,-3,3" if "y" in meant else "-3,3"
    link = f"cost={quote(stored)}&view={view}&precision=double"
    assert_computes(Experiment.from_link(link), meant)
