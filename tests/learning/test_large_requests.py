"""A large model, set or crowd of runs is worked through in parts, with the same results."""

import dataclasses

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from sgdviz import Training
from sgdviz.common.jobs import finish
from sgdviz.learning import parts
from sgdviz.learning.examples import Examples
from sgdviz.learning.optimum import ending_of
from sgdviz.learning.prototypes import LVQ2
from sgdviz.learning.replay import watching
from sgdviz.learning.train import learned
from sgdviz.topics.learning import weight_space
from sgdviz.topics.learning.data_space import DataSpace
from tests.memory import at_most


def examples(rows, features, classes):
    return Examples(
        inputs=np.random.default_rng(0).normal(size=(features, rows)),
        labels=np.arange(rows) % float(classes),
        features=tuple(f"x{n}" for n in range(features)),
        classes=tuple(f"c{n}" for n in range(classes)),
        centre=np.zeros(features + 1),
        scale=np.ones(features + 1),
    )


def trained_on(shape, **settings):
    return finish(learned(Training(data="file", **{"runs": 1} | settings), examples(*shape)))


@pytest.mark.parametrize("features", [2, 6])
def test_thousands_of_prototypes_are_drawn_in_little_memory_and_short_turns(features, monkeypatch):
    trained = trained_on((300, features, 30), model="lvq2", k=100, steps=3, batch=1)
    watched, work = finish(watching(trained, 0)), [0]

    def counted(measure):
        def count(model, w, x, *y):
            work[-1] += w.size * x.shape[1]
            return measure(model, w, x, *y)

        return count

    for name in ("scores", "loss", "gradient"):
        monkeypatch.setattr(LVQ2, name, counted(getattr(LVQ2, name)))
    monkeypatch.setattr(weight_space, "_SLICE_WORK", 10**7)
    space = weight_space.WeightSpace([watched], ())
    with at_most(70):
        for job in (DataSpace(watched, None).drawing(), space.fan(None), space.drawing([], [])):
            work.extend(0 for _ in job)
    assert 0 < max(work) < 10**7
    assert sum(work) < 2 * 10**8


@pytest.mark.parametrize(
    ("shape", "settings"),
    [
        ((100_000, 1, 30), dict(model="adaline", sampling="epochs")),
        ((1000, 1, 30), dict(model="logistic", sampling="total", copies=400)),
        ((100_000, 1, 2), dict(model="kmeans", k=100, sampling="total", gain="macqueen")),
        ((2, 39, 2), dict(model="adaline", sampling="ordered", batch=1, runs=100_000)),
        ((50, 200, 2), dict(model="adaline", sampling="replacement", batch=1, runs=1000)),
    ],
)
def test_training_and_judging_hold_only_a_part_at_a_time(shape, settings):
    with at_most(70):
        trained = trained_on(shape, steps=1, **settings)
        ending_of(trained.model, trained.final[0])


def test_a_set_too_large_to_keep_gives_the_same_steps(monkeypatch):
    settings = dict(model="logistic", sampling="total", copies=3, steps=4)
    kept = trained_on((5000, 3, 30), **settings)
    monkeypatch.setattr(parts, "_MOST_KEPT", 0)
    assert (trained_on((5000, 3, 30), **settings).final == kept.final).all()


def test_least_squares_in_parts_agrees_with_scikit_learn():
    some = examples(80_000, 2, 30)
    # A repeated feature leaves many solutions, of which both take the shortest.
    twice = dataclasses.replace(examples(80_000, 3, 30), inputs=some.inputs[[0, 1, 1]])
    model = Training(model="adaline").make_model(twice)
    assert len(model.row_parts()) > 1
    theirs = LinearRegression().fit(twice.inputs.T, model.targets(twice.labels).T)
    expected = np.column_stack([theirs.coef_, theirs.intercept_])
    np.testing.assert_allclose(model.solution().reshape(30, 4), expected, atol=1e-10)
