"""An edit changes what it names. Where more must follow, the page says what, and offers Undo."""

import pytest

from sgdviz import Experiment
from sgdviz.drawing.still import still
from tests.browsing import Browser

SMALL = "runs=50&steps=100"
OWN_RULE = f"cost=double-well&optimizer=adam&schedule=cosine&beta=7&{SMALL}"


def test_a_plain_edit_changes_one_key_and_says_nothing():
    browser = Browser(f"?{OWN_RULE}")
    before = browser.pairs
    assert browser.edit("alpha", 0.5).pairs == {**before, "alpha": "0.5"}
    assert not browser.notice


def test_a_refused_entry_changes_nothing():
    browser = Browser(f"?{SMALL}")
    before = browser.address
    assert "Learning rate ε must be" in browser.edit("rate", "fast").view.refusal
    assert browser.address == before
    assert (
        "limit here" in Browser("?runs=2&steps=100000&show.hide=1").edit("runs", 10**6).view.refusal
    )


@pytest.mark.parametrize("page", ["", "convergence"])
def test_a_typed_formula_keeps_the_users_rule(page):
    browser = Browser(f"{page}?{OWN_RULE}")
    before = browser.address
    browser.edit("cost", "cosh(x) + sin(4x)")
    assert browser.texts("optimizer", "schedule", "beta") == ("adam", "cosine", "7")
    assert browser.texts("view", "start") == ("-3,3", "random")
    assert "View (-3, 3)" in browser.notice
    assert browser.press("Undo").address == before


def test_choosing_your_own_formula_first_makes_no_difference():
    direct = Browser(f"?{SMALL}").edit("cost", "(x-2)^2")
    by_menu = Browser(f"?{SMALL}").edit("landscape", "own").edit("cost", "(x-2)^2")
    assert by_menu.pairs == direct.pairs
    assert direct.texts("view", "rate", "beta", "runs") == ("-3,3", "0.01", "0", "50")
    assert "β (0)" in direct.notice


def test_a_new_landscape_brings_its_scale_and_keeps_the_optimiser():
    browser = Browser(f"?{OWN_RULE}").edit("landscape", "himmelblau")
    assert browser.texts("optimizer", "beta", "steps", "period") == ("adam", "50", "1000", "1000")
    assert "β (50)" in browser.notice


def test_one_variants_formula_keeps_its_rule_and_every_difference_is_named():
    browser = Browser(f"compare?{OWN_RULE}&vs2.cost=double-well&vs2.seed=1").edit(
        "vs2.cost", "cosh(x)"
    )
    assert "vs2.optimizer" not in browser.pairs
    assert "also differ in" in browser.sentence
    assert browser.notice


def test_a_mended_slip_has_lost_nothing():
    browser = Browser(f"?cost=x^2%2Ba*y^2&p.a=4&view=-9,9,-1,1&start=8,0.5&rate=0.03&{SMALL}")
    before = browser.pairs
    assert browser.edit("cost", "x^2+s*t^2").texts("view", "start") == ("-9,9", "8")
    assert browser.edit("cost", "x^2+a*y^2").pairs == before


def test_restarts_restart_and_a_cosine_lasts_the_run():
    browser = Browser("?cost=bowl&runs=5").edit("schedule", "cosine")
    assert browser.edit("steps", 600).texts("period") == ("600",)
    assert "Period (600)" in browser.notice
    assert browser.edit("period", 50).edit("steps", 80).texts("period") == ("50",)
    rates = Experiment.from_link(browser.edit("schedule", "restarts").address).rates()
    assert (rates == rates[0]).sum() == 4


def test_a_click_moves_only_the_nearest_variants_own_start():
    browser = Browser(f"compare?cost=double-well&{SMALL}&start=1&vs2.start=-1")
    assert browser.edit("click", "-1.5,0").texts("start", "vs2.start") == ("1", "-1.5")


def test_the_pin_stays_when_a_parameter_moves():
    browser = Browser(f"?cost=double-well&beta=0&{SMALL}").press("Pin").edit("p.a", -0.3)
    layers = browser.blocks("Picture")[0].scene.columns[0][0].layers
    (ghost,) = (
        each for each in layers if getattr(each, "style", "") == "ghost" and "A" in each.ids
    )
    # Every pinned run was in the right-hand well, which has now become the deeper.
    assert (ghost.x[0] > 0, ghost.share.tolist()) == (True, [1, 0])
    assert "pinned runs are not drawn" in browser.edit("landscape", "bowl").sentence
    assert "show.pin" not in browser.press("Unpin").pairs


def test_a_visit_to_k_means_keeps_the_label():
    browser = Browser("learning?model=logistic&data=penguins&runs=2").edit("label", "island")
    assert browser.edit("model", "kmeans").edit("model", "lvq2").texts("label") == ("island",)


def test_a_large_value_leaves_its_slider_room():
    browser = Browser(f"?cost=x^2&{SMALL}").edit("beta", 35)
    assert next(each for each in browser.blocks("Slider") if each.key == "beta").high > 35


def test_reset_with_chosen_controls_brings_back_the_links_own_values():
    browser = Browser(f"?{OWN_RULE}&show.controls=beta,alpha")
    before = browser.pairs
    assert browser.edit("beta", 1).edit("alpha", 1).press("Reset").pairs == before


def test_a_zoom_is_in_the_link_and_in_the_picture_until_the_view_changes():
    browser = Browser(f"?cost=himmelblau&{SMALL}").edit("zoom", "contours,0,4,1,3").edit("beta", 1)
    picture = Browser(browser.address).blocks("Picture")[0]
    assert still(picture.scene, picture.zooms)["layout"]["yaxis"]["range"] == [1, 3]
    assert b'{"contours": [0.0, 4.0, 1.0, 3.0]}' in browser.download("Offline player (HTML)")
    assert "show.zoom" not in browser.edit("view", "-1,1,-1,1").pairs


def test_a_second_table_takes_the_firsts_place():
    browser = Browser("learning?model=adaline&data=file").upload("a.csv", "x,y\n1,3\n2,5\n4,9\n")
    browser.edit("label", "x").upload("b.csv", "hours,pay\n1,20\n2,30\n4,50\n")
    assert browser.texts("file", "label") == ("b.csv", "")
    assert browser.blocks("Listing")[0].rows == [["pay", "10", "10"]]
