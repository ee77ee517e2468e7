"""Which runs count as diverged or stalled."""

import numpy as np
import pytest

from sgdviz import Training, train
from sgdviz.learning.sources import examples_of


@pytest.mark.parametrize(("part", "diverged"), [(0.99, 0), (1.02, 1)])
def test_the_total_gradient_diverges_beyond_one_over_the_largest_eigenvalue(part, diverged):
    training = Training(sampling="total", schedule="constant", steps=100, runs=1)
    design = np.vstack([examples_of(training).inputs, np.ones(100)])
    limit = 1 / np.linalg.eigvalsh(design @ design.T / 100)[-1]
    assert train(training.replace(rate=part * limit)).fates.diverged == diverged


@pytest.mark.parametrize(
    "link",
    [
        "model=adaline&steps=7",
        "model=kmeans&k=1&steps=12",
        "model=mlp&data=wave&steps=4",
        "model=mlp&decay=1&steps=6",
    ],
)
def test_runs_that_blow_up_have_diverged_before_they_overflow(link):
    trained = train(Training.from_link(f"{link}&rate=5&schedule=constant&runs=5"))
    assert np.isfinite(trained.frames[-2]).all()
    assert trained.fates.diverged == 5
    assert np.isnan(trained.final).all()


def test_a_perceptron_is_the_same_at_any_rate():
    slow, fast = (
        train(Training(model="perceptron", data="overlap", rate=rate, runs=9, steps=99))
        for rate in (1, 2**19)
    )
    assert fast.fates.diverged == 0
    assert fast.error_rates.tolist() == slow.error_rates.tolist()


def test_a_zero_rate_stalls_only_a_rule_that_has_a_rate():
    assert train(Training(rate=0, spread=100, steps=5)).fates.stalled
    assert not train(Training(rate=0, spread=100, steps=5)).fates.diverged
    assert not train(Training(model="kmeans", gain="macqueen", rate=0, steps=5)).fates.stalled


def test_standardising_is_advised_only_where_it_is_off():
    raw = Training(model="adaline", data="penguins", standardise=False, steps=9, runs=2)
    assert "standardise" in train(raw).fates.why_lost
    assert "standardise" not in train(Training(rate=5, steps=9)).fates.why_lost
