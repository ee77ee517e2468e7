import numpy as np
import pytest

from sgdviz import Experiment, InputError
from sgdviz.drawing.display import Show
from sgdviz.engine.optimizers import OPTIMIZERS
from sgdviz.engine.schedules import SCHEDULES
from sgdviz.landscapes.catalogue import CATALOGUE
from sgdviz.settings import links
from sgdviz.simulation.editing import with_cost
from tests.random_formulas import random_formula


@pytest.mark.parametrize("seed", range(40))
def test_a_link_gives_its_experiment_back(seed):
    generator = np.random.default_rng(seed)
    typed = f"{random_formula(generator)} + a x; x^2"
    experiment = Experiment(
        **dict(cost=typed, parameters={"a": generator.normal()})
        if seed % 2
        else dict(cost=generator.choice(list(CATALOGUE))),
        optimizer=generator.choice(list(OPTIMIZERS)),
        schedule=generator.choice(list(SCHEDULES)),
        rate=10 ** generator.uniform(-30, 5),
        beta=10 ** generator.uniform(-5, 11),
        seed=generator.integers(2**32),
    )
    for link in (experiment.link(), f"http://localhost:8501/?{experiment.link()}&show.play=1#top"):
        assert Experiment.from_link(link).values() == experiment.values()


def test_a_written_link_holds_every_field_that_applies():
    experiment = Experiment(cost="quiet-well", optimizer="adam")
    assert experiment.link().startswith("v=1&")
    assert set(links.read(experiment.link())) == {
        *("cost", "p.b", "view", "start", "optimizer", "beta1", "beta2", "rate", "warmup"),
        *("schedule", "power", "t0", "beta", "alpha", "noise", "steps", "runs", "seed"),
        *("sampling", "batch", "precision"),
    }


def test_a_short_link_takes_defaults_and_a_typed_formula_has_no_noise():
    assert Experiment.from_link("beta=50") == Experiment(cost="hassoun", beta=50)
    assert Experiment.from_link("cost=x^2").beta == 0
    assert Show.from_link("cost=x^2&show.basins=1").basins


@pytest.mark.parametrize(
    ("link", "named"),
    [
        ("rate=abc", "rate must be"),
        ("rate=nan", "rate must be"),
        ("rate=0,1", "rate must be"),
        ("runs=1e99", "runs must be a whole number from 1 to 1,000,000"),
        ("steps=2.5", "steps must be"),
        ("colour=red", "'colour' is not a setting"),
        ("v=99", "v='99'"),
        ("beta=1&beta=2", "'beta' two values"),
        ("optimizer=tiger", "optimizer must be one of"),
        ("view=1,0", "view must"),
        ("cost=himmelblau&start=1", "start must be two numbers"),
        ("p.z=1", "'p.z' is not a parameter"),
        ("cost=x^2+y^2", "%2B"),
        ("cost=x^2+1", "%2B"),
    ],
)
def test_a_damaged_link_names_its_key(link, named):
    with pytest.raises(InputError, match=named):
        Experiment.from_link(link)


def test_an_experiment_is_frozen():
    with pytest.raises(ValueError, match="frozen"):
        Experiment().beta = 1


def test_a_mended_catalogue_formula_keeps_its_settings():
    mended = with_cost(Experiment(cost="hassoun", beta=70), "x*sin(2/x)")
    assert (mended.beta, mended.start, mended.precision) == (70, (0.07,), "double")


def test_numbers_may_be_typed_as_pages_show_them():
    typed = Experiment(cost="bowl").edited({"steps": "10,000", "rate": "1e−3", "start": "−1.5"})
    assert (typed.steps, typed.rate, typed.start) == (10_000, 0.001, (-1.5,))
    for unclear in ({"rate": "0,001"}, {"steps": "1,5"}):
        with pytest.raises(InputError):
            typed.edited(unclear)
