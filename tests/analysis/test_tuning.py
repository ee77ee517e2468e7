import numpy as np
import pandas as pd
import pytest

from sgdviz import Experiment, InputError, simulate
from sgdviz.analysis.sweeps import SCORE
from sgdviz.analysis.tuning import STAGES, Tuning, frontier, grid_of, mappable, mapping, work_of
from sgdviz.figures.tune import PRESETS, map_script, map_table, tuning
from sgdviz.jobs import finish
from sgdviz.player.packing import pack_scene

WELL = Experiment(cost="double-well", alpha=0.03, steps=600)
SMALL = Tuning(size=5, runs=40)


def report(link):
    options = Tuning.from_link(link).replace(size=3, runs=10)
    return finish(tuning(Experiment.from_link(link), options))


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
    best = seen.best.experiment
    assert (best.seed, best.runs) == (WELL.seed + 2, 400)
    assert (best.alpha, best.beta) == (seen.facts["best_x"], seen.facts["best_y"])
    assert seen.facts["best_success"] == simulate(best).success
    assert seen.facts["own_success"] == simulate(WELL.replace(runs=400)).success


def test_confirmation_removes_the_winners_luck():
    rows = []
    for seed in range(0, 60, 10):
        rugged = Experiment(cost="hassoun", alpha=0.1, steps=300, seed=seed, precision="single")
        seen = finish(tuning(rugged, Tuning(size=6, runs=20, y_range="400,600")))
        again = simulate(seen.best.experiment.replace(seed=999, runs=2000))
        rows.append((seen.facts["map_highest"], seen.facts["best_success"], again.success))
    on_map, confirmed, truth = np.mean(rows, axis=0)
    assert on_map > truth + 0.05
    assert confirmed == pytest.approx(truth, abs=0.04)


def test_momentum_is_tuned_to_polyaks_optimum():
    link = PRESETS["Rate against momentum"][1]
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
    grid, namespace = grid_of(WELL, SMALL.replace(x="p.a", size=2)), {}
    exec(map_script(grid), namespace)
    ours = finish(map_table(grid)).sort_values(["p.a", "beta"], ignore_index=True)
    pd.testing.assert_frame_equal(ours, namespace["cells"], check_dtype=False)


def test_any_numeric_setting_can_be_an_axis():
    rich = Experiment(cost="quiet-well", optimizer="adam", schedule="restarts", steps=20)
    for key in mappable(rich).keys() - {"beta"}:
        assert pack_scene(report(f"{rich.link()}&page.x={key}").scene), key


@pytest.mark.parametrize(
    ("link", "says"),
    [
        ("cost=x", "no global minimum"),
        ("cost=x^2&start=1&rate=1.1", "no run succeeded"),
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
    for _, link in PRESETS.values():
        settings = Experiment.from_link(link), Tuning.from_link(link)
        assert work_of(*settings) <= 2e8


def test_choosing_the_other_axis_swaps_the_two():
    swapped = Tuning(x_range="0.1,1").edited({"x": "beta"})
    assert swapped == Tuning(x="beta", y="alpha", y_range="0.1,1")


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("page.x=beta", "two different settings"),
        ("page.x=momentum", "no setting .*momentum"),
        ("page.x_range=2,1", "low end first"),
        ("page.x_range=1", "page.x_range must be two numbers"),
        ("page.y_range=-1,1", "page.y_range must lie within"),
        ("page.size=31", "page.size must be a whole number from 2 to 30"),
    ],
)
def test_bad_options_are_refused_by_name(link, message):
    with pytest.raises(InputError, match=message):
        grid_of(WELL, Tuning.from_link(link))
