"""The two pages' jobs: what they measure, and that they draw whatever they are given."""

import numpy as np
import pandas as pd
import pytest

from sgdviz import Training, train
from sgdviz.common.jobs import finish
from sgdviz.drawing.layers import Arrows, Curve, Marks
from sgdviz.drawing.still import still
from sgdviz.interface.exports import writing_csv
from sgdviz.learning.sources import examples_of
from sgdviz.topics.learning import files as exports
from sgdviz.topics.learning.options import LearningOptions, NetworkOptions
from sgdviz.topics.learning.presets import PRESETS as LEARNING
from sgdviz.topics.learning.report import learning
from sgdviz.topics.networks.presets import PRESETS as NETWORKS
from sgdviz.topics.networks.report import networks, variants_of
from sgdviz.web.packing import pack


def report_of(link, **changes):
    training = Training.from_link(link).replace(**changes)
    if training.model in ("mlp", "rbf"):
        return finish(networks(training, NetworkOptions.from_link(link)))
    return finish(learning(training, LearningOptions.from_link(link)))


def layers_of(panel, kind):
    return [layer for layer in panel.layers if isinstance(layer, kind)]


def test_only_the_total_gradients_work_grows_with_the_copies():
    link = LEARNING["Copies of the data"].link
    found = {count: report_of(link, copies=count, steps=400).facts for count in (1, 10, 100)}
    assert [facts["total_rough"] for facts in found.values()] == [200, 2000, 20_000]
    assert len({facts["stochastic_rough"] for facts in found.values()}) == 1
    facts = report_of(link).facts
    assert 70 < facts["stochastic_rough"] < 200
    assert facts["once_fine"] < facts["stochastic_fine"] < facts["total_fine"]


def test_a_finite_set_overfits_and_fresh_examples_reach_the_noise():
    facts = report_of(LEARNING["Overfitting"].link, runs=9).facts
    assert facts["training_cost"] < 0.25 < facts["fresh_cost"] < 0.33 < facts["expected_cost"]


@pytest.mark.parametrize("title", ["Replacement or epochs", "A matrix gain"])
def test_epochs_and_a_matrix_gain_end_lower(title):
    facts = report_of(LEARNING[title].link).facts
    assert facts["cost_2"] < facts["cost_1"] / 3


def test_weights_grow_until_they_are_cured():
    facts = report_of(NETWORKS["Weights that grow for ever"].link, steps=2000).facts
    assert facts["growth_none"] > 0.03
    assert all(abs(facts[f"growth_{cure}"]) < 0.005 for cure in ("decay", "twist", "target"))


def test_the_marked_example_and_its_arrow_are_the_next_step():
    training = Training(steps=30, schedule="constant", rows=40)
    (data,), (weights,), _ = finish(learning(training, LearningOptions(run=5))).scene.columns
    path, (ring,) = train(training).frames[..., 5], layers_of(data, Marks)
    x, y = ring.x[:-1, 0], ring.y[:-1, 0]
    errors = y - path[:-1, 0] * x - path[:-1, 1]
    steps = np.diff(path, axis=0)
    assert steps == pytest.approx(2 * training.rate * np.column_stack([errors * x, errors]))
    fan, ahead, mean = layers_of(weights, Arrows)
    assert np.arctan2(ahead.dy, ahead.dx)[:-1, 0] == pytest.approx(np.arctan2(*steps.T[::-1]))
    assert fan.dx.mean(axis=1) == pytest.approx(mean.dx[:, 0])


def test_the_boundary_is_where_the_tables_weights_give_zero():
    training = Training(data="penguins", positive="Gentoo", runs=1)
    (line,) = layers_of(report_of(training.link()).scene.columns[0][0], Curve)
    a, b, bias = train(training).weights.to_numpy()[0]
    scores = a * line.x[-1] + b * line.y[-1] + bias
    assert np.isfinite(scores).sum() > 50
    assert np.nanmax(np.abs(scores)) < 1e-9


@pytest.mark.parametrize(
    "link",
    [
        *[preset.link for preset in LEARNING.values()],
        *[preset.link for preset in NETWORKS.values()],
        "bias=0",
        "model=kmeans&data=line&k=1&page.across=9",
        "model=kmeans&data=plane&page.view=gain",
        "model=kmeans&page.view=batches",
        "model=lvq2&data=blobs&rows=2&sampling=fresh",
        "model=lvq2&data=penguins&features=body_mass_g",
        "model=logistic&data=penguins&features=&sampling=total",
        "rate=1e6",
        "rate=1e6&page.view=batches",
        "rate=1e6&page.view=redundancy",
        "rate=1e6&page.view=overfitting",
        "rate=1e6&data=moons&page.view=family",
        "model=rbf&data=wave&rate=1e6&page.method=incremental",
        "model=mlp&data=blobs&output_beta=0.1&page.method=restarts&page.run=199",
    ],
)
def test_every_picture_can_be_drawn(link):
    report = report_of(link, steps=12, runs=3)
    assert "nan" not in f"{report.sentence} {report.reason}".split()
    assert pack(report.scene)
    assert still(report.scene)["data"]


@pytest.mark.parametrize("link", [preset.link for preset in NETWORKS.values()])
def test_presets_fit_a_shared_servers_limit(link):
    training = Training.from_link(link)
    examples = examples_of(training)
    variants = variants_of(training, NetworkOptions.from_link(link), examples)
    assert sum(variant.work_on(examples) for variant in variants.values()) < 2e8


def test_names_stay_text_in_figures_and_exports(tmp_path, monkeypatch, capsys):
    table = pd.DataFrame({"<b>$a$": range(8), "=1+1": [3, 1] * 4, "c": ["@x", "<i>"] * 4})
    training = Training(model="lvq2", data="file", k=1, steps=5, file="it's.csv")
    examples = examples_of(training, table)
    report = finish(learning(training, LearningOptions(), examples))
    figure = str(still(report.scene)["layout"])
    assert "&lt;b&gt;&#36;a" in figure
    assert "<i>" not in figure
    saved = finish(writing_csv(finish(exports.shown_weights(report))))
    assert "'=1+1" in saved
    assert "'@x" in saved
    monkeypatch.chdir(tmp_path)
    table.to_csv("it's.csv", index=False)
    script = exports.files("learning", training, LearningOptions(), report)["Python script"]
    exec(finish(script.making()), {})
    assert str(train(training, table).cost) in capsys.readouterr().out
