import numpy as np
import pytest

from sgdviz.formulas.expression import apply, variable
from sgdviz.formulas.program import Program
from sgdviz.formulas.waves import _in_pairs, _one_by_one, with_quick_waves


def test_quick_waves_are_numpys_to_within_the_angles_rounding():
    outputs = [apply(name, variable(0)) for name in ("sin", "cos")]
    program = Program(with_quick_waves(outputs), 1)
    generator = np.random.default_rng(0)
    angles = generator.normal(size=50_000) * 10 ** generator.uniform(-12, 14, 50_000)
    errors = np.abs(program(angles[None]) - [np.sin(angles), np.cos(angles)])
    assert (errors <= 2e-15 + 4e-16 * np.abs(angles)).all()
    sines, cosines = program(np.array([[0, 1e-200, 1e300, np.inf, np.nan]]))
    assert sines[:2] == pytest.approx([0, 1e-200], rel=1e-15, abs=0)
    assert sines[2] ** 2 + cosines[2] ** 2 == pytest.approx(1)
    assert np.isnan([sines[3:], cosines[3:]]).all()


def test_a_browser_looks_up_the_same_numbers():
    nearest = np.rint(np.random.default_rng(0).normal(size=(2, 500)) * np.logspace(0, 17, 500))
    here, there = np.empty((2, 2, *nearest.shape))
    _one_by_one(nearest, *here)
    _in_pairs(nearest, *there)
    assert np.array_equal(here, there)
