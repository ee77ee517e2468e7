import numpy as np
import pytest

from sgdviz import InputError, simulate
from sgdviz.common.intervals import difference
from sgdviz.common.jobs import finish
from sgdviz.settings import links
from sgdviz.simulation.comparison import Comparison
from sgdviz.topics.compare.presets import PRESETS
from sgdviz.topics.compare.report import CompareOptions, comparing


def read(link):
    return Comparison.from_pairs(links.read(link))


@pytest.mark.parametrize(
    "link",
    [
        *(link for link, _ in PRESETS.values()),
        "cost=double-well&vs2.p.a=0&vs3.optimizer=adam&vs4.schedule=cosine&vs5.seed=1&vs6.steps=9",
        "cost=double-well&vs2.cost=b*x^2&vs2.p.b=3",
    ],
)
def test_a_link_holds_every_variant(link):
    assert read(read(link).fingerprint).variants == read(link).variants


def test_a_fault_names_its_variant():
    with pytest.raises(InputError, match=r"vs3\.rate"):
        read("vs2.beta=1&vs3.rate=fast")


def test_hassouns_preset_draws_the_run_that_its_title_describes():
    link, _ = PRESETS["Hassoun's Figure 8.1.3"]
    run = CompareOptions.from_link(link).run
    ends = [simulate(variant).final[run, 0] for variant in read(link).variants]
    assert ends == pytest.approx([0.0917, 0.2225], abs=1e-3)


def test_two_seeds_of_one_experiment_are_not_told_apart():
    report = finish(comparing(read("steps=300&vs2.seed=1"), CompareOptions()))
    assert report.reason == "The difference is within sampling error."


@pytest.mark.parametrize("shared", [0, 0.9])
def test_the_margin_covers_the_true_difference_19_times_in_20(shared):
    generator = np.random.default_rng(0)
    covered = 0
    for _ in range(2000):
        luck, other, mix = generator.random((3, 500))
        gap, margin = difference(luck < 0.3, np.where(mix < shared, luck, other) < 0.4)
        covered += abs(gap - 0.1) <= margin
    assert covered / 2000 == pytest.approx(0.95, abs=0.015)


def test_a_short_last_word_of_a_label_is_not_taken_for_a_symbol():
    assert read("cost=bowl&vs2.clip=1").labels[1] == "longest gradient = 1"
    assert read("cost=bowl&schedule=power&vs2.t0=5").labels[1] == "t₀ = 5"
