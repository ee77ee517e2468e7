"""`sgdviz.plot` of everything that the library returns."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest

import sgdviz
from sgdviz.topics.pictures import picture_of

BASE = sgdviz.Experiment(cost="double-well", runs=20, steps=60)


class Counted:
    """Plain SGD that counts its steps."""

    def __init__(self):
        self.steps = 0

        def rule(w, now):
            self.steps += 1
            return w - now.rate * now.gradient

        self.rule = rule


def words_in(figure):
    return " ".join(note.text for note in figure.layout.annotations).replace("<br>", " ")


@pytest.mark.parametrize(
    "compute",
    [
        lambda rule: sgdviz.compare({"mine": BASE.replace(optimizer=rule), "theirs": BASE}),
        lambda rule: sgdviz.sweep(BASE.replace(optimizer=rule), beta=[1, 2]),
    ],
    ids=["race", "sweep"],
)
def test_a_picture_runs_nothing_again(compute):
    counted = Counted()
    subject = compute(counted.rule)
    before = counted.steps
    assert sgdviz.plot(subject).data
    assert counted.steps == before > 0


def test_a_results_second_picture_reuses_the_first():
    counted = Counted()
    result = sgdviz.simulate(BASE.replace(optimizer=counted.rule))
    sgdviz.plot(result)
    before = counted.steps
    assert sgdviz.plot(result, panel="cost", basins=True).data
    assert counted.steps == before


def test_a_model_is_not_trained_again(monkeypatch):
    trained = sgdviz.train(sgdviz.Training(model="logistic", runs=3, steps=20))
    monkeypatch.setattr("sgdviz.learning.train.blank_overflows", None)
    assert "Data" in words_in(sgdviz.plot(trained))


def test_a_picture_of_other_runs_says_so():
    random = np.random.default_rng(0)
    result = sgdviz.simulate(BASE.replace(optimizer=lambda w, now: random.normal(size=w.shape)))
    assert "These runs differ" in words_in(sgdviz.plot(result))
    assert "These runs differ" not in words_in(sgdviz.plot(sgdviz.simulate(BASE)))


def test_panel_size_and_caption():
    race = sgdviz.compare({"<i>mine": BASE, "calm": BASE.replace(beta=0)})
    figure = sgdviz.plot(race, panel="cost", size=(700, 600))
    assert (figure.layout.width, figure.layout.height) == (700, 600)
    assert len(list(figure.select_xaxes())) == 1
    assert "&lt;i&gt;mine and calm" in words_in(figure)
    assert "Seed" in words_in(figure)
    assert "calm" in words_in(sgdviz.plot(race, panel="cost", caption=False))
    assert "Seed" not in words_in(sgdviz.plot(race, caption=False))
    assert "Figure 2" in words_in(sgdviz.plot(race, caption="Figure 2"))


def test_a_caption_names_the_users_rule():
    race = sgdviz.compare({"mine": BASE.replace(optimizer=Counted().rule), "theirs": BASE})
    assert re.search(r"Variant 1 – [^.#]*rule\.", words_in(sgdviz.plot(race)))


def test_a_map_puts_each_cell_in_its_place():
    cells = sgdviz.sweep(BASE, beta=[30, 0, 10], a=[0.3, -0.3], seed=[1, 2])
    drawn = sgdviz.plot(cells, panel="success").data[0].z
    best = cells.pivot_table("success", index="a", columns="beta", aggfunc="max")
    assert np.array(drawn) == pytest.approx(best.to_numpy())
    assert picture_of(cells).report.reason == "Each cell shows its best seed."


def test_a_sweep_is_still_a_frame():
    cells = sgdviz.sweep(BASE, beta=[1, 2])
    assert isinstance(cells, pd.DataFrame)
    assert type(cells.head(1)) is pd.DataFrame
    assert sgdviz.plot(pickle.loads(pickle.dumps(cells))).data


def test_what_cannot_be_drawn_is_refused():
    cells = sgdviz.sweep(BASE, beta=[1, 2])
    with pytest.raises(sgdviz.InputError, match="not this Experiment"):
        sgdviz.plot(BASE)
    with pytest.raises(sgdviz.InputError, match="basins does not apply"):
        sgdviz.plot(cells, basins=True)
    del cells["success"]
    with pytest.raises(sgdviz.InputError, match="lost a column"):
        sgdviz.plot(cells)
