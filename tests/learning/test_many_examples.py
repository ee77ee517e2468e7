import numpy as np
import pytest
from sklearn.metrics import pairwise_distances_argmin

from sgdviz import Training, train
from sgdviz.learning import prototypes, territories
from sgdviz.learning.datasets import made
from sgdviz.learning.prototypes import KMeans
from sgdviz.learning.territories import Territories


def test_each_of_many_examples_is_won_by_its_nearest_centroid_however_far_off_they_lie():
    examples = made("blobs", 800, 2, 0)
    model, x = KMeans(examples, 3, "apart"), examples.inputs
    w = np.random.default_rng(0).normal(size=(6, 4))
    wins = model.wins(w + 1e8, x[..., None] + 1e8)
    assert (wins.sum(axis=0) == 1).all()
    for run in range(4):
        nearest = pairwise_distances_argmin(x.T, w[:, run].reshape(3, 2))
        assert (wins[..., run].argmax(axis=0) == nearest).all()


@pytest.mark.parametrize("data", ["blobs", "plane"])
def test_the_total_gradient_is_exact_after_long_moves_short_ones_and_none(data):
    training = Training(model="kmeans", data=data, rows=9000, k=4, sampling="total")
    examples = made(data, 9000, training.dimensions, 0)
    x, random = examples.inputs.T, np.random.default_rng(0)
    problem = Territories(training, training.make_model(examples), np.arange(3))
    points = random.normal(size=(4, x.shape[1], 3))
    for length in [0, 0.5, 0.3, *[0.01] * 8, *[1e-4] * 3, 0, 0, 1]:
        points = points + length * random.uniform(size=points.shape)
        found = problem.estimate(points.reshape(-1, 3)).reshape(points.shape)
        for run, own in enumerate(points.transpose(2, 0, 1)):
            nearest = pairwise_distances_argmin(x, own)
            pulls = [(own[k] - x[nearest == k]).sum(axis=0) / len(x) for k in range(4)]
            np.testing.assert_allclose(found[..., run], pulls, atol=1e-12)


def test_centroids_that_settle_are_measured_against_few_examples(monkeypatch):
    measured, measure = [], prototypes.rough_distances

    def counted(points, x):
        measured.append(x.shape[1])
        return measure(points, x)

    for module in (prototypes, territories):
        monkeypatch.setattr(module, "rough_distances", counted)
    rule = dict(sampling="total", gain="scalar", rate=1, schedule="constant", steps=300, runs=4)
    train(Training(model="kmeans", rows=5000, **rule))
    assert 0 < sum(measured) < 300 * 5000 / 2
