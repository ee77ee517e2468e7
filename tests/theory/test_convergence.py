"""Each theoretical curve against simulation."""

import re

import numpy as np
import pytest

from sgdviz import Experiment, simulate
from sgdviz.common.jobs import finish
from sgdviz.landscapes.catalogue import CATALOGUE
from sgdviz.theory.convergence.decay import Convergence, decaying
from sgdviz.theory.convergence.hypotheses import checking
from sgdviz.topics.convergence import words as convergence_words
from sgdviz.topics.convergence.presets import PRESETS
from sgdviz.topics.convergence.report import converging
from sgdviz.web.packing import pack_scene

BOWL = "cost=1.5*(x-1)^2&start=2.5&beta=2&alpha=0&"
TILTED = "cost=x^2%2Bx*y%2B2*y^2&beta=1&alpha=0&"
POWER = "schedule=power&"


def decay_of(link, measure="distance"):
    experiment = Experiment.from_link(link).replace(runs=4000)
    return finish(decaying(experiment, Convergence(measure=measure)))


def report(link):
    return finish(converging(Experiment.from_link(link), Convergence()))


@pytest.mark.parametrize("measure", ["distance", "gradient"])
@pytest.mark.parametrize(
    "link",
    [
        BOWL + "rate=0.6",
        BOWL + "rate=0.1&schedule=restarts&growth=2&warmup=20",
        BOWL + "rate=0.1&schedule=step",
        "cost=bowl&alpha=0.01&steps=1000",
        "cost=bowl&alpha=1&noise=logarithmic",
        TILTED + "rate=0.1&start=random&view=-1,3,-2,1",
        "cost=bowl-examples&batch=3&beta=0.5",
        "cost=(x-1)^2%2B(y-1)^2;(x%2B1)^2%2B(y%2B2)^2&start=2,2&rate=0.1&steps=200",
    ],
)
def test_the_exact_curve_is_the_simulated_mean(link, measure):
    decay = decay_of(link, measure)
    assert (np.abs(decay.mean - decay.exact) <= 2.2 * decay.margin + 1e-9 * decay.exact).all()
    assert (decay.margin < 0.06 * decay.mean).all()


@pytest.mark.parametrize(
    ("link", "scale", "power"),
    [
        (BOWL + "rate=0.1", 0.1 * 4 / (3 * (2 - 0.3)), 0),
        (BOWL + "rate=0.2&schedule=cosine&period=50&floor=0.1", 0.1 * 4 / (3 * (2 - 0.3)), 0),
        ("cost=bowl-examples&batch=4&steps=300", 0.1 * (1 / 4) / (2 - 0.1), 0),
        (BOWL + POWER + "rate=0.1&t0=5&steps=3000", 0.25 * 4 / (3 - 1), 1),
        (BOWL + POWER + "rate=0.1&t0=1&power=0.6&steps=4000", 0.1 * 4 / 6, 0.6),
        (BOWL + POWER + "rate=0.1&t0=1&steps=3000", None, 0.6),
        (BOWL + POWER + "rate=0.1&t0=2&power=2&steps=3000", None, 0),
        (BOWL + "rate=0.05&schedule=exponential&gamma=0.9", None, 0),
        (TILTED + POWER + "rate=0.2&t0=10&start=1,1&steps=2000", None, 1),
    ],
)
def test_the_late_law_is_where_the_runs_go(link, scale, power):
    decay = decay_of(link)
    law, late = decay.law, decay.steps >= decay.steps[-1] / 4
    assert law.power == pytest.approx(power)
    assert scale is None or law.scale == pytest.approx(scale)
    assert decay.mean[late] == pytest.approx(law.scale / decay.steps[late] ** power, rel=0.1)


@pytest.mark.parametrize(
    "link",
    [
        "cost=bowl&optimizer=momentum",
        "cost=x^2%2B0.001*x^4&steps=10",
        "cost=x^2%2Bexp(-100*(x-1)^2)/50&steps=10",
        "cost=x^2;3*x^2&steps=10",
        "cost=kink",
    ],
)
def test_no_curve_is_drawn_where_the_theory_does_not_hold(link):
    decay = decay_of(link)
    assert (decay.exact, decay.law) == (None, None)


def test_the_mean_is_over_every_run():
    experiment = Experiment(cost="double-well", steps=30, runs=20_000)
    decay, w = finish(decaying(experiment, Convergence())), simulate(experiment).final
    assert not decay.is_distance
    assert decay.mean[-1] == pytest.approx(np.mean((4 * w * (w * w - 1) + 0.3) ** 2))


def test_figure_1_diverges_on_the_quartic_and_never_on_the_bowl():
    steep, gentle = (report(PRESETS[f"Figure 1: {x}"].link) for x in ("too steep", "gentle enough"))
    edge = steep.facts["no_return"]
    assert edge == pytest.approx(4.86417, abs=1e-5)
    for w, returns in ((edge - 1e-4, True), (edge + 1e-4, False)):
        for t in range(100):
            w -= 0.1 / (t + 1) * w * w * w
        assert (abs(w) < 5) == returns
    assert steep.facts["diverged"] > 0.9
    assert (gentle.facts["diverged"], gentle.facts["theorem_1"]) == (0, 1)


POINTS = ["1.33/t", "floor", "t^0.4", "stall", "4.864", "Theorem 1", "floor", "Theorem 2", "saddle"]


@pytest.mark.parametrize(("title", "says"), list(zip(PRESETS, POINTS, strict=True)))
def test_each_preset_makes_its_point(title, says):
    link = PRESETS[title].link
    seen = report(link)
    assert says in f"{seen.sentence} {seen.reason}"


def everything_said(seen):
    cells = [cell for table in seen.tables.values() for row in table.rows for cell in row]
    summaries = [panel.summary for column in seen.scene.columns for panel in column]
    return " ".join([seen.sentence, seen.reason, *cells, *summaries])


@pytest.mark.parametrize("cost", ["bowl", "double-well", "ravine", "bowl-examples"])
@pytest.mark.parametrize(
    ("settings", "opens"),
    [
        ("rate=50&runs=20", "All 20 runs diverged."),
        ("rate=50&runs=1", "The one run diverged."),
        ("rate=1000&schedule=power&runs=20", "All 20 runs diverged."),
        ("rate=0&runs=20", "No run moved"),
        ("runs=1", "Neither theorem"),
    ],
)
def test_common_causes_come_first_and_no_number_is_missing(cost, settings, opens):
    seen = report(f"cost={cost}&steps=300&{settings}")
    assert seen.sentence.startswith(opens)
    assert not re.search(r"–|undefined|\bnan|\binf|seems to apply", everything_said(seen))


def test_nothing_is_promised_over_a_flat_curve_even_if_the_probes_miss_the_flaw():
    schedule = "schedule=power&rate=0.05&t0=100&runs=50&steps=2000"
    sliding = Experiment.from_link(f"cost=(x-2*y)^2%2Bx&{schedule}")
    decay = finish(decaying(sliding, Convergence()))
    # Along the valley's direction (2, 1)/√5 the slope is 2/√5.
    assert decay.mean[-1] == pytest.approx(0.8)
    assert "“C is bounded below”" in report(sliding.link()).sentence
    all_met = finish(checking(Experiment.from_link(f"cost=bowl&{schedule}")))
    assert "do not bear it out" in convergence_words.sentence(decay, all_met)


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ("schedule=cosine&beta=1&alpha=0", "more steps would not help"),
        ("schedule=cosine&rate=0.001", "more steps would not help"),
        ("schedule=cosine&rate=0.001&period=5000", "finite total"),
        ("schedule=cosine&floor=0.0001&beta=1&alpha=0", "no number of steps"),
        ("schedule=restarts&beta=0.02&alpha=0", "no number of steps"),
    ],
)
def test_a_schedule_that_cannot_converge_is_not_told_to_wait(settings, says):
    assert says in report(f"cost=x^4&start=1&runs=50&{settings}").reason


ODD = ["3", "x", "x^3", "sqrt(x)", "1/x", "exp(x^2)", "(x^2%2By^2-1)^2", "x^2&start=0&rate=0"]


@pytest.mark.parametrize("cost", [*CATALOGUE, *ODD])
def test_any_experiment_gets_a_picture_and_a_reason(cost):
    seen = report(f"cost={cost}&steps=30&runs=20")
    assert pack_scene(seen.scene)
    assert seen.reason
    assert len(seen.tables["Checklist"].rows) == 11
