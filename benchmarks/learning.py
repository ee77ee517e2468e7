"""`train` against a loop over scikit-learn, for the same updates on the same data."""

import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.cluster import MiniBatchKMeans
from sklearn.linear_model import SGDRegressor
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

import sgdviz
from benchmarks.timing import Row, medians, ratio_row
from sgdviz.learning.sources import examples_of

SEEDS, ROWS, EPOCHS = 200, 100, 10
_RULE = dict(rows=ROWS, sampling="epochs", schedule="constant", runs=SEEDS)


def _adaline(x, y, seed: int) -> object:
    plain = dict(learning_rate="constant", tol=None, penalty=None)
    return SGDRegressor(eta0=0.02, max_iter=EPOCHS, random_state=seed, **plain).fit(x, y)


def _kmeans(x, y, seed: int) -> object:
    plain = dict(init="random", n_init=1, reassignment_ratio=0, max_no_improvement=None)
    return MiniBatchKMeans(4, batch_size=10, max_iter=EPOCHS, random_state=seed, **plain).fit(x)


def _network(x, y, seed: int) -> object:
    plain = dict(solver="sgd", momentum=0, alpha=0, n_iter_no_change=EPOCHS, batch_size=10)
    return MLPClassifier([5], "tanh", max_iter=EPOCHS, random_state=seed, **plain).fit(x, y)


#: Our settings, the batch size, the rival and its name, and the target.
CASES = [
    (dict(model="adaline", data="plane", rate=0.01), 1, _adaline, "SGDRegressor", 2),
    (dict(model="kmeans", data="blobs"), 10, _kmeans, "MiniBatchKMeans", 10),
    (dict(model="mlp", data="moons", rate=0.1), 10, _network, "MLPClassifier", 10),
]


def _against_scikit_learn() -> Iterator[Row]:
    for settings, batch, rival, name, target in CASES:
        training = sgdviz.Training(**settings, **_RULE, batch=batch, steps=EPOCHS * ROWS // batch)
        examples = examples_of(training)
        data = (np.ascontiguousarray(examples.inputs.T), examples.labels)
        with warnings.catch_warnings(action="ignore"):  # That so few epochs have not converged.
            ours, theirs = medians(
                lambda seed, training=training: sgdviz.train(training.replace(seed=seed)),
                lambda seed, rival=rival, data=data: [rival(*data, n) for n in range(SEEDS)],
                repeats=3,
            )
        print(f"{training.model:8} train {ours:.3f} s, {name} {theirs:.3f} s")
        work = f"{training.kind.label}, {SEEDS} seeds of {EPOCHS} epochs in batches of {batch}"
        yield ratio_row(work, f"a loop over {name}", theirs / ours, target)


def _table(rows: int) -> bytes:
    values = np.random.default_rng(0).normal(size=(rows, 3))
    return (
        "a,b,y\n" + "".join(f"{a:.4f},{b:.4f},{a + b + c:.4f}\n" for a, b, c in values)
    ).encode()


def _growth() -> Iterator[Row]:
    """What `sgdviz learn` does: read a file, train at the defaults, and judge on every row."""
    files = {rows: _table(rows) for rows in (10_000, 100_000)}
    for model in ("adaline", "kmeans", "mlp"):

        def learn(rows: int, seed: int, model: str = model) -> object:
            training = sgdviz.Training(model=model, data="file", seed=seed)
            return sgdviz.train(training, sgdviz.read_table(files[rows]))

        small, large = medians(
            *(lambda seed, rows=rows: learn(rows, seed) for rows in files), repeats=3
        )
        print(f"{model:8} 10,000 rows {small:.2f} s, 100,000 rows {large:.2f} s")
        work, growth = f"{model}, reading and learning a file of 100,000 rows", large / small
        yield Row(work, "10,000 rows", "at most 10× the time", f"{growth:.1f}×", growth <= 10)


def measure() -> Iterator[Row]:
    with threadpool_limits(1):  # On data this small, threads only slow scikit-learn down.
        yield from _against_scikit_learn()
    yield from _growth()
