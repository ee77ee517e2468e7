"""The Learning and Networks pages say, draw and export only what happened."""

import re

import numpy as np
import pandas as pd
import pytest

from sgdviz import Training, train
from sgdviz.common.jobs import finish
from sgdviz.drawing.layers import Dots
from sgdviz.learning.replay import watching
from sgdviz.learning.sources import examples_of
from sgdviz.topics.learning import files as exports
from sgdviz.topics.learning.options import LearningOptions
from sgdviz.topics.learning.presets import PRESETS as LEARNING
from sgdviz.topics.learning.report import learning
from sgdviz.web.packing import pack
from tests.learning.test_reports import layers_of, report_of

#: A dash between digits is a range.
NO_NUMBER = re.compile(r"(?<!\d)–|\b(undefined|nan|inf)\b", re.IGNORECASE)
RACES = ("watch", "batches", "order", "overfitting")
#: Views in which a high rate makes some method diverge, and those whose steps are bounded.
UNSTABLE = [
    *(f"model=adaline&page.view={view}" for view in (*RACES, "gain", "redundancy")),
    *(f"model=kmeans&k=1&gain=scalar&page.view={view}" for view in (*RACES, "gain")),
    "model=adaline&data=apart&page.view=family",
    "model=mlp&data=wave",
    "model=rbf&data=wave",
    "model=mlp&decay=1&page.view=saturation",
]
BOUNDED = [
    *(f"model={m}&page.view={view}" for m in ("perceptron", "logistic", "lvq2") for view in RACES),
    "model=perceptron&page.view=gain",
    "model=logistic&page.view=gain",
    "model=mlp&beta=0.1",
    "model=rbf&page.view=saturation",
    "model=mlp&spread=0&page.view=saturation",
]
EXPLANATIONS = (
    "noise largely cancels",
    "whatever the slopes",
    "was noise",
    "never reaches",
    "beats",
)


def all_words(report):
    cells = [cell for t in report.tables.values() for row in (t.header, *t.rows) for cell in row]
    summaries = [panel.summary for column in report.scene.columns for panel in column]
    return " | ".join([report.sentence, report.reason, *cells, *summaries])


def checked_report(link, **changes):
    report = report_of(link, **{"rows": 20, "steps": 24, "runs": 5} | changes)
    assert not NO_NUMBER.search(all_words(report))
    assert pack(report.scene)
    return report


@pytest.mark.parametrize("link", UNSTABLE)
def test_divergence_is_said_first(link):
    report = checked_report(link, rate=50, schedule="constant")
    assert report.cause.kind == "diverged"
    assert "diverged" in report.sentence.split(". ")[0]
    assert "lower the learning rate" in report.reason.lower()


@pytest.mark.parametrize("link", BOUNDED)
def test_a_wild_rate_leaves_no_gap_for_a_number(link):
    checked_report(link, rate=1e6, schedule="constant")


@pytest.mark.parametrize("link", UNSTABLE + BOUNDED)
def test_a_zero_rate_is_said_and_nothing_else_is_blamed(link):
    report = checked_report(link, rate=0)
    assert "the rate is 0" in report.sentence
    assert not any(words in report.reason for words in EXPLANATIONS)


@pytest.mark.parametrize("link", UNSTABLE + BOUNDED)
def test_one_run_of_one_step_has_all_its_numbers(link):
    checked_report(link, runs=1, steps=1)


@pytest.mark.parametrize(
    ("link", "explanation"),
    [
        (LEARNING["Replacement or epochs"].link + "&runs=9", "noise largely cancels"),
        (LEARNING["A matrix gain"].link + "&runs=9", "whatever the slopes"),
        (LEARNING["Overfitting"].link, "was noise"),
        ("model=mlp&k=3&rate=1&steps=2000&runs=5&page.view=saturation", "never reaches"),
    ],
)
def test_a_result_that_bears_its_explanation_out_gets_it(link, explanation):
    assert explanation in report_of(link).reason


@pytest.mark.parametrize(
    "link",
    [
        "rows=5000&steps=200&runs=9&page.view=order",
        "rows=20&runs=1&page.view=order",
        "model=perceptron&runs=9&page.view=order",
        "data=penguins&model=adaline&features=body_mass_g&runs=9&page.view=gain",
        "rate=0.4&schedule=constant&runs=9&page.view=overfitting",
        "model=mlp&steps=5&runs=5&page.view=saturation",
        "model=mlp&data=overlap&steps=200&runs=5&page.view=saturation",
    ],
)
def test_a_result_that_does_not_gets_none(link):
    assert not any(words in report_of(link).reason for words in EXPLANATIONS)


def test_networks_that_learn_nothing_do_not_succeed():
    report = report_of("model=mlp&rate=50&steps=100&runs=9")
    assert report.facts["goal"] < 0.9**2 / 2  # The cost of always answering 0 to XOR.
    assert report.facts["success_batch"] == 0


def test_part_of_a_pass_is_not_called_a_pass():
    report = report_of("rows=10000&steps=2000&runs=3&page.view=batches")
    assert "after 20% of a pass" in report.reason
    assert "single example 2,000, mini-batch 2,000, full batch 10,000" in report.sentence
    assert "After one pass" in report_of("rows=20&steps=80&runs=3&page.view=batches").reason


def test_a_tables_batches_and_matrix_gain_are_named():
    x = np.arange(60.0)
    table = pd.DataFrame({"a": np.sin(x), "b": np.cos(3 * x), "y": np.sin(x) + np.cos(7 * x)})
    training = Training(model="adaline", label="y", batch=32, gain="matrix", steps=120, runs=3)
    copies, batches = (
        finish(learning(training, LearningOptions(view=view), examples_of(training, table)))
        for view in ("redundancy", "batches")
    )
    assert "in batches of 32 with a matrix gain" in copies.sentence
    assert batches.facts["cost_3"] < 1e-20
    assert "Newton's method" in batches.reason


@pytest.mark.parametrize(
    "link",
    [
        "model=lvq2&data=overlap&rate=1&steps=150&runs=1100",
        "model=mlp&rate=9&beta=0.1&sampling=epochs&steps=150&runs=1100",
    ],
)
@pytest.mark.parametrize("run", [514, 1099])
def test_any_run_replays_to_its_own_end(link, run):
    trained = train(Training.from_link(link))
    assert finish(watching(trained, run)).path[-1].tolist() == trained.final[run].tolist()


def test_the_best_of_many_runs_is_the_one_drawn_tabled_and_exported():
    link = "model=lvq2&data=overlap&runs=1000"
    report, trained = report_of(link), train(Training.from_link(link))
    assert report.run == trained.best == 514
    (dot,) = layers_of(report.scene.columns[1][0], Dots)
    assert {dot.x[-1, 0], dot.y[-1, 0]} <= set(trained.final[514])
    saved = finish(exports.shown_weights(report))
    assert saved.headings[0] == report.tables["Weights"].header[0] == "Run 514"
    assert np.transpose(saved.columns[1:]).tolist() == trained.weights.to_numpy().tolist()


@pytest.mark.parametrize("link", ["rate=0.03", "rate=50", "page.view=order", "model=mlp"])
def test_a_chosen_run_is_named(link):
    assert "run 230" in report_of(f"{link}&page.run=230", runs=240, steps=20).sentence


def test_networks_exports_the_method_on_screen_and_every_methods_runs():
    report = report_of("model=mlp&beta=0.1&steps=300&runs=20&page.method=batch")
    batch = train(Training(model="mlp", beta=0, steps=300, runs=20))
    saved = finish(exports.shown_weights(report))
    assert saved.headings[0] == f"Batch, run {batch.best}"
    np.testing.assert_array_equal(np.transpose(saved.columns[1:]), batch.weights)
    runs = pd.DataFrame(finish(exports.runs_table(report)))
    assert runs[runs.method == "Batch"].cost.tolist() == batch.costs.tolist()
    starts = train(Training(model="mlp", beta=0, steps=100, runs=60)).costs.reshape(20, 3)
    assert runs[runs.method == "Restarts"].cost.tolist() == starts.min(axis=1).tolist()
    for name, share in runs.groupby("method").success.mean().items():
        assert share == report.facts[f"success_{name.lower()}"]


@pytest.mark.parametrize("link", UNSTABLE)
def test_the_reports_trainings_give_the_exported_runs(link):
    report = report_of(link, rows=20, steps=24, runs=3, rate=0.05)
    runs = pd.DataFrame(finish(exports.runs_table(report)))
    assert list(runs.method.unique()) == list(report.trainings)
    assert report.shown in report.trainings
    for name, training in report.trainings.items():
        own = runs[runs.method == name]
        np.testing.assert_array_equal(own.cost, train(training).costs[own.run])
