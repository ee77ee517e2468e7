import re

import numpy as np
import pandas as pd
import pytest

from sgdviz import Experiment, InputError, simulate
from sgdviz.common.jobs import finish
from sgdviz.simulation.advice import work_of
from sgdviz.simulation.sweeps import SCORE
from sgdviz.simulation.tuning import STAGES, Tuning, frontier, grid_of, mappable, mapping
from sgdviz.topics.tune.presets import PRESETS
from sgdviz.topics.tune.report import map_script, map_table, tuning
from sgdviz.web.packing import pack_scene

WELL = Experiment(cost="double-well", alpha=0.03, steps=600)
SMALL = Tuning(size=5, runs=40)


def report(link):
    options = Tuning.from_link(link).replace(size=3, runs=10)
    return finish(tuning(Experiment.from_link(link), options))


@pytest.mark.parametrize(
    ("link", "has_one"),
    [("cost=double-well", True), (PRESETS["Rate against momentum"].link, False)],
)
def test_the_trade_off_is_drawn_only_where_there_is_one(link, has_one):
    assert ("frontier" in [panel.name for panel in report(link).scene.columns[1]]) == has_one


def test_the_map_fills_in_and_no_cell_changes():
    stages = [finish(mapping(grid_of(WELL, SMALL), n))["success"] for n in range(1, STAGES + 1)]
    known = [int(np.isfinite(stage).sum()) for stage in stages]
    assert known == sorted(set(known))
    assert (known[0], known[-1]) == (2, 25)
    assert all(((stage == stages[-1]) | np.isnan(stage)).all() for stage in stages)
    assert finish(tuning(WELL, SMALL, STAGES)).best is None


def test_the_frontier_is_every_cell_that_none_beats():
    generator, scores = np.random.default_rng(0), np.zeros(200, SCORE)
    steps = scores["settling_steps"] = generator.uniform(1, 100, 200)
    success = scores["success"] = generator.uniform(0, steps / 100)
    scores["settling_steps"][::7] = steps[::7] = np.nan
    beaten = ((steps[:, None] < steps) & (success[:, None] > success)).any(axis=0)
    assert set(frontier(scores)) == set(np.flatnonzero(~beaten & ~np.isnan(steps)))


def test_the_recommendation_quotes_a_seed_that_had_no_part_in_choosing_it():
    seen = finish(tuning(WELL, SMALL))
    best = seen.best
    assert (best.seed, best.runs) == (WELL.seed + 2, 400)
    assert (best.alpha, best.beta) == (seen.facts["best_x"], seen.facts["best_y"])
    assert seen.facts["best_success"] == simulate(best).success
    assert seen.facts["own_success"] == simulate(WELL.replace(runs=400, seed=best.seed)).success


@pytest.mark.parametrize("seed", range(4))
def test_no_cell_is_recommended_below_your_own_settings(seed):
    ripples = Experiment(cost="sin(3*x) + x^2/10", seed=seed)
    seen = finish(tuning(ripples, SMALL.replace(y_range="auto")))
    if seen.best is None:
        assert "Nothing was found that beats your own" in seen.sentence
    else:
        best = seen.best
        own = ripples.replace(seed=best.seed, runs=best.runs)
        assert simulate(best).success >= simulate(own).success


def test_settings_better_than_the_whole_map_are_kept():
    seen = finish(tuning(WELL.replace(alpha=0.01, beta=30), SMALL.replace(y_range="0,15")))
    assert seen.best is None
    assert seen.sentence.startswith("Nothing was found that beats your own settings.")
    *_, diamond, star = seen.scene.columns[1][1].layers
    assert star.y[0] < diamond.y[0]


def test_both_marks_are_drawn_where_they_were_measured():
    seen = finish(tuning(WELL, SMALL))
    *_, diamond, star = seen.scene.columns[1][1].layers
    for mark, name in ((diamond, "own"), (star, "best")):
        assert (*mark.x, *mark.y) == (seen.facts[f"{name}_steps"], seen.facts[f"{name}_success"])


@pytest.mark.parametrize("height", [0.01, 1, 100])
def test_the_fitted_noise_spans_the_barrier_whatever_its_height(height):
    well = Experiment(cost=f"{height}*((x^2 - 1)^2 + 0.3*x)", start=1, rate=0.01 / height)
    betas = grid_of(well, Tuning(size=5)).y.values
    quiet, loud = (simulate(well.replace(beta=beta, runs=200)).success for beta in betas[::4])
    assert quiet == 0
    assert loud > 0.3
    assert well.rate * betas[1] ** 2 / 2 < 2 * 0.72 * height


@pytest.mark.parametrize("link", ["cost=bowl", "cost=double-well&optimizer=adam", "cost=x"])
def test_fit_is_auto_where_barriers_say_nothing(link):
    experiment = Experiment.from_link(link)
    auto = Tuning(x_range="auto", y_range="auto")
    assert grid_of(experiment, Tuning()) == grid_of(experiment, auto)


@pytest.mark.parametrize("ends", ["-1,1", "0,1", "-1,0"])
def test_an_invalid_cell_is_left_blank_and_the_script_still_runs(ends):
    experiment = Experiment(cost="hassoun", steps=50)
    options = Tuning(size=3, runs=10, x="start", x_range=ends)
    seen, namespace = finish(tuning(experiment, options)), {}
    assert "3 cells are blank" in seen.reason
    assert "undefined at 0" in seen.reason
    assert pack_scene(seen.scene)
    assert work_of(experiment, options) > 0
    table = pd.DataFrame(finish(map_table(seen.grid)))
    assert (table.success.isna() == (table.start == 0)).all()
    exec(map_script(experiment, options), namespace)
    assert namespace["cells"].success.tolist() == table.success.dropna().tolist()


@pytest.mark.parametrize(
    ("link", "opens"),
    [
        ("cost=bowl&rate=5", "All 90 runs diverged."),
        ("cost=bowl&rate=0", "No run moved"),
        ("cost=bowl&rate=5&page.x=rate", "With your own settings, all 100 runs diverged. Best:"),
        (
            "cost=bowl&page.x=rate&page.x_range=3,5",
            "With the map's settings, all 90 runs diverged.",
        ),
        ("cost=x", "All 90 runs left the view."),
    ],
)
def test_common_causes_come_first(link, opens):
    seen = report(link)
    assert seen.sentence.startswith(opens)
    assert not re.search(r"\s–|undefined|\bnan|\binf", f"{seen.sentence} {seen.reason}")


def test_confirmation_removes_the_winners_luck():
    rows = []
    for seed in range(0, 60, 10):
        rugged = Experiment(cost="hassoun", alpha=0.1, beta=0, steps=300, seed=seed)
        seen = finish(tuning(rugged, Tuning(size=6, runs=20, y_range="400,600")))
        again = simulate(seen.best.replace(seed=999, runs=2000))
        rows.append((seen.facts["map_highest"], seen.facts["best_success"], again.success))
    on_map, confirmed, truth = np.mean(rows, axis=0)
    assert on_map > truth + 0.05
    assert confirmed == pytest.approx(truth, abs=0.04)


def test_momentum_is_tuned_to_polyaks_optimum():
    link = PRESETS["Rate against momentum"].link
    facts = finish(tuning(Experiment.from_link(link), Tuning.from_link(link))).facts
    # For curvatures 1 and 25: a rate of 4/(5 + 1)² and a momentum of ((5 − 1)/(5 + 1))².
    assert facts["best_x"] == pytest.approx(1 / 9, abs=0.03)
    assert facts["best_y"] == pytest.approx(4 / 9, abs=0.11)


def test_moving_a_mapped_slider_keeps_a_fixed_map():
    fixed = SMALL.replace(x_range="0.01,0.1", y_range="0,40")
    assert grid_of(WELL, fixed) == grid_of(WELL.replace(alpha=0.5, beta=3), fixed)
    assert grid_of(WELL, fixed) != grid_of(WELL.replace(rate=0.02), fixed)


def test_axes_are_logarithmic_over_a_decade_and_places_follow():
    grid = grid_of(WELL, Tuning(size=3, x_range="0.001,0.1", y_range="0,40"))
    assert (grid.x.values, grid.y.values) == ((0.001, 0.01, 0.1), (0, 20, 40))
    assert grid.x.place([10**-1.5, 0]) == pytest.approx([1.5, np.nan], nan_ok=True)
    assert grid.values(grid.nearest(1.4, 7)) == (0.01, 40)


def test_the_exported_script_gives_the_exported_table():
    options, namespace = SMALL.replace(x="p.a", size=2), {}
    grid = grid_of(WELL, options)
    exec(map_script(WELL, options), namespace)
    ours = pd.DataFrame(finish(map_table(grid))).sort_values(["p.a", "beta"], ignore_index=True)
    pd.testing.assert_frame_equal(namespace["cells"], ours, check_dtype=False)


def test_any_numeric_setting_can_be_an_axis():
    rich = Experiment(cost="quiet-well", optimizer="adam", schedule="restarts", steps=20)
    for key in mappable(rich).keys() - {"beta"}:
        assert pack_scene(report(f"{rich.link()}&page.x={key}").scene), key


@pytest.mark.parametrize(
    ("link", "says"),
    [
        ("cost=x^3-x&start=1", "no global minimum"),
        ("cost=double-well&page.y_range=0,1&beta=0", "no run succeeded"),
        ("cost=kink&page.y_range=0,0.01", "No cell settles"),
        ("cost=bowl", "the quickest wins"),
        ("cost=quartic&page.x=rate", "under half came to rest"),
        ("cost=himmelblau&steps=300", "half were at rest"),
    ],
)
def test_a_carried_experiment_is_explained(link, says):
    seen = report(link)
    assert says in f"{seen.sentence} {seen.reason}"


def test_each_preset_fits_a_shared_server():
    for link, _ in PRESETS.values():
        settings = Experiment.from_link(link), Tuning.from_link(link)
        assert work_of(*settings) <= 2e9


def test_choosing_the_other_axis_swaps_the_two():
    swapped = Tuning(x_range="0.1,1").edited({"x": "beta"})
    assert swapped == Tuning(x="beta", y="alpha", y_range="0.1,1")


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("page.x=beta", "another setting"),
        ("page.x=momentum", "no setting .*momentum"),
        ("page.x_range=2,1", "low end first"),
        ("page.x_range=1", "page.x_range must be two numbers"),
        ("page.y_range=-1,1", "range for “Noise size β” must be a number from 0"),
        ("page.size=31", "page.size must be a whole number from 2 to 30"),
    ],
)
def test_bad_options_are_refused_by_name(link, message):
    with pytest.raises(InputError, match=message):
        grid_of(WELL, Tuning.from_link(link))
