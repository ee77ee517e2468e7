"""Each theoretical curve of the Annealing page, against simulation or a closed form."""

import numpy as np
import pytest

from sgdviz import Experiment, InputError
from sgdviz.common.jobs import finish
from sgdviz.drawing.still import still
from sgdviz.simulation.history import keeping_history
from sgdviz.theory.equilibrium import critical_depth, equilibrating
from sgdviz.theory.escape import timing_escapes, well_of
from sgdviz.theory.probability_flow import HILL, drained, flowing
from sgdviz.theory.temperature import thermometer
from sgdviz.topics.annealing.presets import PRESETS
from sgdviz.topics.annealing.report import TOPICS, Annealing, annealing
from sgdviz.web.packing import pack_scene


def equilibrium_of(experiment):
    return finish(equilibrating(experiment, np.array([experiment.steps])))


def preset(title):
    link = PRESETS[title].link
    return finish(annealing(Experiment.from_link(link), Annealing.from_link(link)))


@pytest.mark.parametrize(
    "settings",
    [
        dict(cost="double-well", rate=0.01, beta=11),
        dict(cost="double-well", rate=0.002, beta=8, optimizer="momentum"),
        dict(cost="quiet-well", rate=0.01, schedule="constant", beta=5),
        dict(cost="double-well", rate=0.01, beta=11, view=(-1.2, 1.1)),
        dict(cost="double-well-2d", rate=0.01, beta=11),
    ],
    ids=["plain", "momentum", "sampled", "narrow view", "plane"],
)
def test_runs_under_steady_noise_reach_the_equilibrium(settings):
    experiment = Experiment(**settings, alpha=0, steps=1500, runs=6000)
    history, theory = finish(keeping_history(experiment)), equilibrium_of(experiment)
    assert history.counts[-1] / 6000 == pytest.approx(theory.shares[0], abs=0.025)
    for axis, (low, high) in enumerate(np.reshape(experiment.view, (-1, 2))):
        spread = np.histogram(history.result.final[:, axis], 160, (low, high))[0] / 6000
        assert np.abs(np.cumsum(spread - theory.spread[0, axis])).max() < 0.03


@pytest.mark.parametrize("beta", [1, 1e-3, 1e-30])
def test_equally_deep_wells_share_by_width_however_cold(beta):
    experiment = Experiment(cost="himmelblau", beta=beta, alpha=0)
    widths = experiment.landscape.eigenvalues(experiment.landscape.minima).prod(axis=1) ** -0.5
    shares = equilibrium_of(experiment).shares[0, :4]
    assert shares == pytest.approx(widths / widths.sum(), abs=0.003)


@pytest.mark.parametrize("cost", ["hassoun", "plateau", "ackley", "x^3 - x", "(x - 2y)^2", "3"])
def test_a_cost_that_does_not_confine_has_no_gibbs_density(cost):
    with pytest.raises(InputError, match="no Gibbs density"):
        equilibrium_of(Experiment(cost=cost, beta=1))


def test_a_logarithm_confines_only_a_cool_density():
    cool = Experiment(cost="log(1 + x^2)", rate=0.01, beta=50**0.5, alpha=0)
    # At T = 1/4 the density is ∝ (1 + x²)⁻⁴, whose variance is 1/5.
    x = np.linspace(-3, 3, 321)[1::2]
    assert equilibrium_of(cool).spread[0, 0] @ x**2 == pytest.approx(0.2, rel=0.04)
    with pytest.raises(InputError, match="too slowly"):
        equilibrium_of(cool.replace(beta=21))


def test_the_critical_depth_is_the_climb_out_of_the_trap():
    _, top, trap = np.sort(np.roots([4, 0, -4, 0.3]))
    climb = np.subtract(*np.polyval([1, 0, -2, 0.3, 1], [top, trap]))
    assert critical_depth(Experiment(cost="double-well").landscape) == pytest.approx(climb, 1e-4)


@pytest.mark.parametrize("cost", ["double-well", "double-well-2d", "x^3 - x", "cos(2x) + x^2/50"])
def test_escape_times_follow_kramers_law(cost):
    start = {"x^3 - x": dict(start=0.6), "cos(2x) + x^2/50": dict(start=1.5, view=(-7, 7))}
    settings = dict(cost=cost, rate=0.02, steps=2500, runs=3000) | start.get(cost, {})
    escapes = finish(timing_escapes(Experiment(**settings)))
    ratios = escapes.well.kramers(escapes.well.temperatures, 0.02) / escapes.means
    assert ((ratios > 0.6) & (ratios < 1.2)).all()
    assert ratios[3:].mean() == pytest.approx(0.9, abs=0.15)


def test_escape_times_match_the_exact_first_passage_even_when_most_runs_still_wait():
    experiment = Experiment(cost="double-well", rate=0.01, steps=2000, runs=12_000)
    escapes, x = finish(timing_escapes(experiment)), np.linspace(2.5, -0.7, 3000)
    cost, dx = (x**2 - 1) ** 2 + 0.3 * x, x[0] - x[1]
    for heat, mean in zip(escapes.well.temperatures[:5], escapes.means, strict=False):
        inner = np.cumsum(np.exp(-cost / heat)) * dx
        exact = (np.exp(cost / heat) * inner)[x < 0.96].sum() * dx / heat / 0.01
        assert mean == pytest.approx(exact, rel=0.12)


@pytest.mark.parametrize("cost", ["bowl", "3", "abs(abs(x) - 1)"])
def test_kramers_law_is_refused_without_a_rounded_pass(cost):
    with pytest.raises(InputError):
        well_of(Experiment(cost=cost))


@pytest.mark.parametrize("cost", ["double-well", "himmelblau"])
def test_a_maximum_drains_as_the_flow_equation_says(cost):
    experiment = Experiment(cost=cost, start="random", beta=0, runs=60_000, steps=30)
    experiment = experiment.replace(rate=experiment.rate / 2)
    flow = finish(flowing(experiment))
    law = drained(experiment, flow.balls, flow.steps)
    assert flow.shares[:, HILL] == pytest.approx(law, rel=0.15)
    assert law[-1] < 0.6 * law[0]
    assert flow.shares[-1, 0] > 2 * flow.shares[0, 0]


@pytest.mark.parametrize(
    ("settings", "temperature"),
    [
        (dict(cost="abs(x)", start=0, rate=0.01, beta=4), 0.08),
        (dict(cost="x^4", start=0, rate=0.01, beta=4), 0.08),
        (dict(cost="bowl-examples", rate=0.04), 0.01),
        (dict(cost="bowl-examples", rate=0.04, batch=4), 0.0025),
    ],
)
def test_the_thermometer_reads_the_rate_times_half_the_noise(settings, temperature):
    expected, measured = thermometer(
        finish(keeping_history(Experiment(**settings, alpha=0, runs=1000)))
    )
    assert expected[-1] == pytest.approx(temperature)
    assert measured[-10:].mean() == pytest.approx(temperature, rel=0.1)


POINTS = {
    "Steady heat: Gibbs": lambda f: f["overlap"] > 0.95,
    "Cooling: runs fall behind": lambda f: f["success"] < f["gibbs_success"] - 0.15,
    "Figure 2: the flow": lambda f: f["at_minimum"] > 0.2 > 0.001 > f["on_hill"],
    "Stuck on a maximum": lambda f: 300 < f["half_freed"] < 500,
    "Escape times: Kramers' law": lambda f: 0.7 < f["cold_kramers"] / f["cold_steps"] < 1.2,
    "Two ways to cool": lambda f: f["logarithmic_success"] > f["exponential_success"] + 0.3,
    "Steady noise, falling rate": lambda f: 0.009 < f["measured_temperature"] < 0.011,
    "Sampling noise, falling rate": lambda f: 0.0028 < f["measured_temperature"] < 0.0035,
    "Deeper wins: slow cooling": lambda f: f["share_A"] > f["share_B"] > f["share_C"] > f["upset"],
    "Deeper loses: a wide well": lambda f: f["because_wide"],
    "Deeper loses: fast cooling": lambda f: f["because_frozen"],
    "Deeper loses: a quiet well": lambda f: f["because_quiet"],
}


@pytest.mark.parametrize("title", PRESETS)
def test_each_preset_makes_its_point(title):
    assert POINTS[title](preset(title).facts)


@pytest.mark.parametrize(
    "settings",
    [
        dict(cost="hassoun"),
        dict(cost="six-hump-camel"),
        dict(cost="quiet-well", beta=3),
        dict(cost="double-well", optimizer="adam"),
        dict(cost="double-well", rate=0),
        dict(cost="double-well", rate=5),
        dict(cost="double-well", runs=1, steps=1),
        dict(cost="x^2 + y; x^2 - y + 2y^2"),
        dict(cost="3", beta=1),
        dict(cost="sqrt(-1 - x^2)", beta=1),
    ],
    ids=str,
)
def test_every_question_has_an_answer_for_any_experiment(settings):
    experiment = Experiment(**{"runs": 100, "steps": 60} | settings)
    for topic in TOPICS:
        report = finish(annealing(experiment, Annealing(topic=topic)))
        assert pack_scene(report.scene)
        assert still(report.scene)["data"]
        assert report.sentence.endswith(".")
        assert "nan" not in " ".join([report.sentence, report.reason, *report.scene.captions])
