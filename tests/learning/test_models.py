"""The models against finite differences, scikit-learn and closed forms."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans, MiniBatchKMeans
from sklearn.linear_model import LinearRegression, LogisticRegression, Perceptron, SGDRegressor

from sgdviz import InputError, Training, train
from sgdviz.engine.randomness import Purpose, Stream
from sgdviz.learning.batches import batches
from sgdviz.learning.catalogue import MODELS
from sgdviz.learning.sources import examples_of, penguins
from sgdviz.learning.train import learning_loop
from sgdviz.tables.frames import frame_of

MEASUREMENTS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]


def model_of(training):
    return training.make_model(examples_of(training))


def walk(training):
    """Run 0's weights at every step, and the examples (step, column, example) that it met."""
    model, run = model_of(training), np.array([0])
    start = model.start(Stream(training.seed, Purpose.START, run))
    weights = [w[:, 0].copy() for w in learning_loop(training, model, run, start)]
    met = itertools.islice(batches(training, model, run), training.steps)
    return np.array(weights), np.array(list(met))[..., 0]


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize(
    ("name", "data"),
    [
        (name, data)
        for name, kind in MODELS.items()
        for data in ("overlap", "blobs", "wave")
        if data != "wave" or kind.learns != ("classes",)
    ],
)
def test_every_gradient_matches_finite_differences(name, data, shared):
    model = model_of(Training(model=name, data=data, spread=1, twist=0.1))
    examples, size = model.examples, len(model.names)
    w = model.start(Stream(0, Purpose.START, np.arange(3)))
    w += np.random.default_rng(0).normal(0, 0.5, w.shape)
    rows = np.arange(36).reshape(-1, 1 if shared else 3)
    x, y = examples.inputs[:, rows], model.targets(examples.labels[rows])
    nudges = 1e-6 * np.eye(size)[..., None]
    slopes = [(model.loss(w + d, x, y) - model.loss(w - d, x, y)).mean(0) / 2e-6 for d in nudges]
    assert np.any(slopes)
    assert model.gradient(w, x, y) == pytest.approx(np.array(slopes), abs=1e-6)


@pytest.mark.parametrize("name", ["adaline", "perceptron"])
def test_linear_models_match_scikit_learn_step_for_step(name):
    data = "plane" if name == "adaline" else "overlap"
    training = Training(model=name, data=data, schedule="constant", rate=0.02, steps=80, spread=1)
    weights, met = walk(training)
    plain = dict(eta0=0.04, shuffle=False, tol=None, penalty=None, max_iter=1)
    theirs = SGDRegressor(learning_rate="constant", **plain)
    if name == "perceptron":
        theirs = Perceptron(**plain)
    x, y = met[:, :-1, 0], met[:, -1, 0]
    for t in range(10, 81):  # From the first step by which both classes have come.
        start = dict(coef_init=weights[0, :-1].copy(), intercept_init=weights[0, -1:].copy())
        theirs.fit(x[:t], y[:t], **start)
        assert weights[t] == pytest.approx(np.append(theirs.coef_, theirs.intercept_), abs=1e-12)
    assert len(np.unique(weights, axis=0)) > 10


@pytest.mark.parametrize("batch", [1, 5])
def test_macqueens_rule_matches_scikit_learn_step_for_step(batch):
    weights, met = walk(Training(model="kmeans", steps=60, batch=batch))
    start = weights[0].reshape(4, 2)
    theirs = MiniBatchKMeans(4, init=start, n_init=1, reassignment_ratio=0)
    # Its first batch must hold k rows; with no weight they only set the centres.
    theirs.partial_fit(start, sample_weight=np.full(4, 1e-300))
    for ours, examples in zip(weights[1:], met, strict=True):
        theirs.partial_fit(examples[:2].T)
        assert ours == pytest.approx(theirs.cluster_centers_.ravel(), abs=1e-12)


def test_a_matrix_gain_makes_one_total_step_newtons():
    trained = train(Training(data="plane", gain="matrix", sampling="total", rate=0.5, steps=1))
    theirs = LinearRegression().fit(trained.examples.inputs.T, trained.examples.labels)
    assert trained.final[0] == pytest.approx(np.append(theirs.coef_, theirs.intercept_))


def test_a_large_total_gradient_is_summed_in_parts():
    training = Training(data="line", sampling="total", steps=3, runs=1, rows=300)
    assert train(training.replace(copies=1000)).final == pytest.approx(train(training).final)


def test_an_epoch_meets_every_example_once_in_a_new_order():
    _, met = walk(Training(rows=50, sampling="epochs", batch=7, steps=100))
    epochs = met[:, 0].reshape(-1, 50)
    assert (np.sort(epochs) == np.sort(examples_of(Training(rows=50)).inputs[0])).all()
    assert len(np.unique(epochs, axis=0)) == len(epochs)


@pytest.mark.parametrize("sampling", ["replacement", "epochs", "fresh"])
def test_a_run_does_not_depend_on_how_many_there_are(sampling):
    training = Training(model="kmeans", sampling=sampling, steps=150, beta=0.1, runs=3)
    many = train(training.replace(runs=1100)).final
    assert many[:3] == pytest.approx(train(training).final)
    assert len(np.unique(many, axis=0)) == 1100


def test_each_layer_has_its_own_noise():
    quiet = Training(model="mlp", rate=1, steps=1, runs=4000)
    noisy = quiet.replace(beta=0.3, layered=True, output_beta=0.05)
    spread = (train(noisy).final - train(quiet).final).std(axis=0)
    assert spread == pytest.approx([0.3] * 6 + [0.05] * 3, rel=0.05)


@pytest.mark.parametrize(
    ("decay", "beta", "restarts", "expected"),
    [
        (0.003, 0, 1, 0.74),
        (0.003, 0.1, 1, 0.98),
        (0.003, 0, 3, 0.98),
        (0, 0, 1, 0.76),
        (0, 0.1, 1, 0.75),
        (0, 0, 3, 0.98),
    ],
)
def test_the_xor_table(decay, beta, restarts, expected):
    # The shares of 1,000 starts, from a separate program; docs/networks.md has the table.
    training = Training(
        model="mlp", decay=decay, beta=beta, runs=500 * restarts, steps=3000 // restarts
    )
    share = (train(training).costs.reshape(500, -1).min(axis=1) < 0.01).mean()
    assert abs(share - expected) < 3 * np.sqrt(expected * (1 - expected) * (1 / 500 + 1 / 1000))


def test_gentoo_is_separable_and_the_other_two_are_not():
    training = Training(model="perceptron", data="penguins", features=MEASUREMENTS[1:], runs=20)
    assert train(training.replace(positive="Gentoo")).error_rate == 0
    assert train(training.replace(positive="Chinstrap")).error_rate > 0.1


def test_defaults_reach_least_squares_in_the_units_of_the_table():
    table = frame_of(penguins()).dropna(subset=MEASUREMENTS)
    ours = train(Training(features=MEASUREMENTS, label="body_mass_g"), frame_of(penguins()))
    theirs = LinearRegression().fit(table[MEASUREMENTS], table["body_mass_g"])
    assert (ours.examples.rows, ours.examples.dropped) == (342, 2)
    expected = np.append(theirs.coef_, theirs.intercept_)
    assert ours.weights.to_numpy()[0] == pytest.approx(expected, rel=0.01)


def test_defaults_reach_the_maximum_likelihood():
    table = frame_of(penguins()).dropna()
    ours = train(Training(model="logistic", features=MEASUREMENTS, label="sex"), table)
    theirs = LogisticRegression(C=1e9, solver="newton-cg").fit(table[MEASUREMENTS], table["sex"])
    expected = np.append(theirs.coef_, theirs.intercept_)
    assert ours.weights.to_numpy()[0] == pytest.approx(expected, rel=0.01)


def test_defaults_find_the_best_centroids():
    table = frame_of(penguins())[MEASUREMENTS].dropna()
    ours = train(Training(model="kmeans", k=3, features=MEASUREMENTS), table).weights
    theirs = KMeans(3, n_init=10, random_state=0).fit((table - table.mean()) / table.std(ddof=0))
    expected = theirs.cluster_centers_ * table.std(ddof=0).to_numpy() + table.mean().to_numpy()
    assert np.sort(ours, axis=0) == pytest.approx(np.sort(expected, axis=0), rel=0.01)


def test_a_networks_weights_work_in_the_units_of_the_table():
    x = np.linspace(100, 200, 80)
    table = pd.DataFrame({"x": x, "y": 50 + 9 * np.sin(x / 20)})
    weights = train(Training(model="mlp", label="y", steps=800), table).weights
    units = weights.iloc[:-1]
    hidden = np.tanh(np.outer(x, units["x"]) + units["bias"].to_numpy())
    fitted = hidden @ units["to y"] + weights.loc["bias", "to y"]
    assert fitted == pytest.approx(table["y"].to_numpy(), abs=0.5)


def test_runs_that_diverge_are_nan():
    trained = train(Training(rate=5, schedule="constant", runs=3))
    assert np.isnan(trained.costs).all()
    assert np.isnan(trained.final).all()


@pytest.mark.parametrize("name", MODELS)
def test_a_link_holds_the_training(name):
    training = Training(model=name, features=['a, "b"', "c&d"], label="e", k=2, decay=0.5)
    again = Training.from_link(training.link())
    assert again.feature_names == ['a, "b"', "c&d"]
    assert again.model_dump() == training.model_dump()


@pytest.mark.parametrize(
    ("link", "field"),
    [
        ("model=svm", "model"),
        ("model=perceptron&data=line", "data"),
        ("gain=macqueen", "gain"),
        ("data=xor&sampling=fresh", "sampling"),
        ("data=parity&dimensions=40", "dimensions"),
        ("model=kmeans&data=xor&k=5", "k"),
        ("data=penguins&label=colour", "label"),
        ("data=file&file=mine.csv", "file"),
    ],
)
def test_settings_that_do_not_fit_are_refused(link, field):
    with pytest.raises(InputError) as refusal:
        train(Training.from_link(link))
    assert refusal.value.field == field
