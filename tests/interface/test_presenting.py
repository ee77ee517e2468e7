"""What a lecturer shares, and the words that a student meets."""

import re

import pytest

from sgdviz.interface import parts
from sgdviz.topics.registry import LESSONS, PAGES
from tests.browsing import Browser

REPORTING = [page.name for page in LESSONS.pages]
SMALL = "cost=double-well&steps=50&runs=50"


def control(browser, kind, key):
    return next(block for block in browser.blocks(kind) if block.key == key)


def panels(browser):
    scene = browser.blocks("Picture")[0].scene
    return {panel.name: panel for column in scene.columns for panel in column}


@pytest.mark.parametrize("name", REPORTING)
def test_a_hidden_result_leaves_a_still_picture_and_no_outcome(name):
    browser = Browser(f"{name}?show.hide=1")
    assert browser.sentence.startswith("Step 0")
    assert browser.blocks("Picture")[0].scene.clock is None
    assert browser.blocks("Listing") == []


def test_every_lesson_has_a_picture_to_predict_from():
    for name, _ in control(Browser("lessons"), "Menu", "lesson.name").options:
        assert panels(Browser(f"lessons?lesson.name={name}"))


def test_controls_are_ticked_from_a_list():
    browser = Browser(f"?{SMALL}")
    options = dict(control(browser, "Picks", "tick").options)
    assert (options["beta"], options["p.a"]) == ("Noise size β", "Tilt a")
    browser.edit("tick", "+beta").edit("tick", "+p.a")
    assert [slider.key for slider in browser.blocks("Slider")] == ["p.a", "beta"]
    assert dict(control(browser, "Picks", "tick").options) == options
    assert browser.edit("tick", "-beta").edit("tick", "-p.a").pairs["show.controls"] == "none"
    assert "show.controls" not in browser.edit("tick", "+all").pairs


def test_the_qr_code_leaves_projector_view_out(monkeypatch):
    coded = []
    monkeypatch.setattr(parts, "_qr_code", coded.append)
    (address,) = Browser(f"?{SMALL}&show.projector=1&show.controls=beta").blocks("Address")
    address.code.making()
    assert "show.projector=1" in address.url
    assert coded == [address.url.replace("&show.projector=1", "")]


@pytest.mark.parametrize("name", REPORTING)
def test_a_refusal_names_the_control_and_no_link_key(name):
    browser = Browser(f"{PAGES[name].path}?show.hide=1")
    for block in browser.blocks("Box") + browser.blocks("Slider"):
        if block.key != "cost":
            refusal = browser.edit(block.key, "?!").view.refusal
            assert refusal[0].isupper()
            assert not re.search(r"\b(page|show|p|vs\d)\.\w|\w_\w", refusal)


def test_a_default_that_is_no_amount_is_an_empty_box():
    browser = Browser("learning?model=adaline&runs=5&steps=20")
    box = control(browser, "Box", "page.run")
    assert (box.text, box.blank) == ("", "best")
    assert control(browser.edit("page.run", "0"), "Box", "page.run").text == "0"
    assert browser.edit("page.run", "").pairs["page.run"] == "-1"


def test_varying_the_schedule_is_one_choice():
    picks = control(Browser("compare").edit("preset", "Four schedules"), "Picks", "variants")
    assert [label for key, label in picks.options if key in picks.chosen] == ["Schedule"]


def test_identical_runs_get_no_intervals_and_empty_outcomes_no_bar():
    quiet = Browser("?cost=himmelblau&beta=0&steps=5&show.pin=cost%3Dhimmelblau")
    histogram = panels(quiet)["histogram"]
    assert histogram.layers[0].low is None
    assert "95% interval" not in quiet.blocks("Listing")[0].header
    assert histogram.layout["xaxis"]["ticktext"] == ["A ★", "B ★", "C ★", "D ★"]
    wild = panels(Browser("?cost=himmelblau&rate=0.02"))["histogram"]
    assert "diverged" in wild.layout["xaxis"]["ticktext"]


def test_the_colour_scale_gives_the_costs_of_its_shades():
    (ground,) = panels(Browser("?cost=x^2%2By^2&steps=1&runs=1"))["contours"].data
    costs = ground["x"] ** 2 + ground["y"][:, None] ** 2
    scale = ground["colorbar"]
    for shade, text in zip(scale["tickvals"], scale["ticktext"], strict=True):
        nearest = abs(ground["z"] - shade).argmin()
        assert costs.flat[nearest] == pytest.approx(float(text), rel=0.06)


@pytest.mark.parametrize(("cost", "name"), [("bowl", "x"), ("bowl-examples", "w")])
def test_convergence_has_one_name_for_the_position(cost, name):
    browser = Browser(f"convergence?cost={cost}&steps=50&runs=20")
    words = str([browser.sentence, browser.blocks("Listing"), browser.blocks("Words")])
    assert set(re.findall(r"\b(\w)\*", words)) == {name}
    assert f"{name} \\leftarrow {name}" in " ".join(browser.blocks("Equations")[0].parts)
