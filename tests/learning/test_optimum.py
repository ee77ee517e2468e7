"""Default training on a table reaches the optimum to the digits printed, or says it has not."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.cluster import KMeans
from sklearn.linear_model import LinearRegression, LogisticRegression

from sgdviz import Training, train
from sgdviz.cli import main
from sgdviz.learning.sources import examples_of
from sgdviz.topics.learning import words

IRIS = datasets.load_iris(as_frame=True).frame


def trained_on(table, **settings):
    return train(Training(data="file", **settings), table)


def said(trained):
    return " ".join(words.what_happened(trained))


def noisy_classes(rows, classes):
    random = np.random.default_rng(1)
    labels = random.integers(classes, size=rows)
    inputs = random.normal(size=(rows, 3)) + np.eye(3)[labels]
    return pd.DataFrame(inputs * [1, 100, 0.01] + 5, columns=list("abc")).assign(target=labels)


@pytest.mark.parametrize(("bias", "printed"), [(500, "500"), (0, "0")])
def test_the_command_prints_an_exact_line_exactly(bias, printed, tmp_path, capsys):
    file = tmp_path / "pay.csv"
    file.write_text("hours,pay\n" + "".join(f"{n},{1000 * n + bias}\n" for n in range(1, 7)))
    main(["learn", str(file), "--model", "adaline"])
    out = capsys.readouterr().out
    assert out.splitlines()[1].split() == ["pay", "1000", printed]
    assert "The weights are the optimum" in out
    assert "The label is 'pay'. The feature is 'hours'." in out


def test_the_commands_json_says_what_was_left_out(tmp_path, capsys):
    file = tmp_path / "spend.csv"
    spent = [10, 90, 50, 11, 91, 51, 12, 92, 52, 9, 89, 49]
    file.write_text("VisitorID,spend\n" + "".join(f"{n},{x}\n" for n, x in enumerate(spent)))
    main(["learn", str(file), "--model", "kmeans", "--format", "json"])
    result = json.loads(capsys.readouterr().out)
    assert sorted(np.ravel(result["weights"])) == pytest.approx([10.5, 50.5, 90.5], rel=1e-7)
    assert result["left_out"] == {"VisitorID": "is an ID"}


@pytest.mark.parametrize("standardise", [True, False])
def test_adaline_reaches_least_squares(standardise):
    table = datasets.load_diabetes(as_frame=True, scaled=False).frame
    ours = trained_on(table, standardise=standardise)
    theirs = LinearRegression().fit(table.iloc[:, :-1], table["target"])
    assert ours.weights.iloc[0].tolist() == pytest.approx([*theirs.coef_, theirs.intercept_], 1e-7)
    assert "are the optimum" in said(ours)


@pytest.mark.parametrize("table", [IRIS[50:], noisy_classes(300, 2), noisy_classes(300, 3)])
def test_logistic_regression_reaches_the_maximum_likelihood(table):
    ours = trained_on(table, model="logistic")
    theirs = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    theirs.fit(table.iloc[:, :-1], table["target"])
    expected = np.column_stack([theirs.coef_, theirs.intercept_])
    if len(expected) > 1:  # A softmax is the same with any row added to all of them.
        expected -= expected.mean(axis=0)
    np.testing.assert_allclose(ours.weights, expected, rtol=1e-6)
    assert "are the optimum" in said(ours)


@pytest.mark.parametrize(
    "table",
    [IRIS[:100], IRIS, pd.DataFrame({"x": [1, 2, 3, 3, 4, 5], "target": [0, 0, 0, 1, 1, 1]})],
    ids=["all separable", "one class separable", "but for a tie"],
)
def test_separable_classes_have_no_optimum(table):
    assert "no optimum" in said(trained_on(table, model="logistic"))


def test_kmeans_ends_where_lloyds_rule_would_stay():
    table = IRIS.iloc[:, :4]
    ours = trained_on(table, model="kmeans", standardise=False)
    theirs = KMeans(3, init=ours.weights.to_numpy(), n_init=1, tol=0).fit(table.to_numpy())
    np.testing.assert_allclose(ours.weights, theirs.cluster_centers_, rtol=1e-7)
    assert 2 * 150 * ours.cost == pytest.approx(78.851441)  # The least that is known.
    assert "mean of its examples" in said(ours)


@pytest.mark.parametrize("model", ["adaline", "logistic", "kmeans"])
@pytest.mark.parametrize("settings", [{"steps": 3}, {"batch": 8}])
def test_a_training_that_falls_short_says_so(model, settings):
    assert "has not reached" in said(trained_on(noisy_classes(300, 2), model=model, **settings))


@pytest.mark.parametrize("model", ["adaline", "logistic", "kmeans"])
def test_a_large_table_gets_a_cheaper_default_and_a_chosen_rule_stays(model):
    training = Training(model=model, data="file")
    examples = examples_of(training, noisy_classes(50_000, 2))
    assert training.sized_for(examples, 1e6).work_on(examples) < training.work_on(examples) / 2
    assert training.replace(steps=77).sized_for(examples, 1e6).steps == 77


@pytest.mark.parametrize("model", ["adaline", "logistic", "kmeans"])
def test_drawing_examples_brings_a_rule_that_suits_them(model):
    default = Training(model=model, data="file")
    assert default.drawing().edited({"sampling": "total"}) == default
    drawn = default.edited({"sampling": "replacement"})
    assert (drawn.sampling, drawn.batch) == ("replacement", 32)
    assert not train(drawn, noisy_classes(300, 2)).fates.diverged


@pytest.mark.parametrize(
    ("settings", "truth"),
    [
        (dict(rate=5, schedule="constant", runs=3), "All 3 runs diverged"),
        (dict(rate=5, schedule="constant", runs=1), "The one run diverged"),
        (dict(rate=0), "No run moved"),
        (dict(runs=1), "The one run ends"),
        (dict(model="perceptron", data="overlap", runs=1), "The one run ends"),
        (dict(model="mlp", runs=2, steps=5), "The best of 2 runs"),
    ],
)
def test_the_sentence_and_the_weights_are_true_in_every_state(settings, truth):
    trained = train(Training(**settings))
    assert said(trained).startswith(truth)
    assert "of the runs" not in said(trained) or trained.training.runs > 1
    cells = np.ravel(words.weights_table(trained, 0).rows).tolist()
    assert not {"–", "undefined", "nan"} & {*cells, *said(trained).split()}


def test_macqueens_rate_on_the_full_batch_is_told_a_mend_that_works():
    settings = {"model": "kmeans", "sampling": "total", "runs": 5}
    assert "choose the scalar gain" in said(trained_on(IRIS, gain="macqueen", **settings))
    assert "a local optimum" in said(trained_on(IRIS, gain="scalar", **settings))
