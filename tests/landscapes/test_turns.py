"""However long or rugged a formula is, a survey yields after a bounded amount of work."""

import numpy as np
import pytest

from sgdviz import Experiment
from sgdviz.common.jobs import finish
from sgdviz.formulas.program import Program
from sgdviz.landscapes import flow, landscape
from sgdviz.landscapes.catalogue import CATALOGUE
from sgdviz.landscapes.line import Line
from sgdviz.landscapes.plane import Plane
from sgdviz.landscapes.survey import survey, surveying
from sgdviz.landscapes.view import View

CREASED = "+".join(f"abs(sin({k}*x*y))" for k in range(1, 16))
SINES = "+".join(f"sin({k}*x)" for k in range(1, 100))


def everything(cost):
    experiment = Experiment(cost=cost)
    found = (Line, Plane)[experiment.dimensions - 1](experiment.function, View(experiment.view))
    yield from found.surveying()
    yield from found.mapping()
    yield from found.finding_critical_points()
    return found


@pytest.mark.parametrize("cost", [CREASED, SINES], ids=["creased", "sines"])
def test_each_turn_evaluates_a_long_formula_at_few_points(cost, monkeypatch):
    points, evaluate = [0], Program.__call__

    def counted(program, at):
        points[-1] += at[0].size
        return evaluate(program, at)

    monkeypatch.setattr(Program, "__call__", counted)
    monkeypatch.setattr(flow, "_MOST_STEPS", 10)  # Later steps are no larger.
    with np.errstate(all="ignore"):
        points.extend(0 for _ in everything(cost))
    assert max(points) * len(cost) < 10**7


@pytest.mark.parametrize("cost", ["himmelblau", "(x^2 + y^2 - 1)^2", "floor(x)^2 + sin(3*x)"])
def test_the_length_of_a_turn_changes_nothing(cost, monkeypatch):
    whole = finish(everything(cost))
    monkeypatch.setattr(landscape, "_TURN", 2**14)
    parted = finish(everything(cost))
    np.testing.assert_equal(parted.critical_points, whole.critical_points)
    np.testing.assert_equal(parted.basin_map, whole.basin_map)


def test_a_survey_that_was_stopped_leaves_nothing_behind():
    cost, bounds = Experiment(cost="(x - 0.3)^2 + y^2").function, (-1.0, 1.0, -1.0, 1.0)
    job = surveying(cost, bounds)
    next(job)
    job.close()
    assert survey(cost, bounds).minima[:, 0] == pytest.approx([0.3, 0])


@pytest.mark.parametrize("name", CATALOGUE)
def test_the_catalogue_gets_fine_grids(name):
    assert Experiment(cost=name).landscape.map_size >= 129


def test_a_long_and_rugged_formula_gets_coarse_grids(monkeypatch):
    monkeypatch.setattr(flow, "_MOST_STEPS", 1)
    experiment = Experiment(cost="+".join(f"abs(sin({k}*x*y))" for k in range(1, 30)))
    found = Plane(experiment.function, View(experiment.view))
    finish(found.surveying())
    assert found.basin_map.shape == (65, 65)
