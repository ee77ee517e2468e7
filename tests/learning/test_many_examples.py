import numpy as np
from sklearn.metrics import pairwise_distances_argmin

from sgdviz.learning.datasets import made
from sgdviz.learning.prototypes import KMeans


def test_each_of_many_examples_is_won_by_its_nearest_centroid_however_far_off_they_lie():
    examples = made("blobs", 800, 2, 0)
    model, x = KMeans(examples, 3, "apart"), examples.inputs
    w = np.random.default_rng(0).normal(size=(6, 4))
    wins = model.wins(w + 1e8, x[..., None] + 1e8)
    assert (wins.sum(axis=0) == 1).all()
    for run in range(4):
        nearest = pairwise_distances_argmin(x.T, w[:, run].reshape(3, 2))
        assert (wins[..., run].argmax(axis=0) == nearest).all()
