"""Moving between pages, and what every page does with its own link."""

import json

import pytest

from sgdviz.interface.host import Host
from sgdviz.interface.wire import serving
from sgdviz.topics.registry import PAGES
from tests.browsing import Browser

LANDSCAPE_PAGES = ["compare", "tune", "annealing", "convergence", "search", ""]
EDITED = "cost=bowl&beta=3&steps=20&runs=30"


@pytest.mark.parametrize("name", PAGES)
def test_a_page_opens_again_from_the_link_that_it_wrote(name):
    browser = Browser(name)
    assert browser.sentence
    assert browser.edit().address == Browser(browser.address).address


def test_an_edited_experiment_comes_along_with_its_pin_and_layers():
    browser = Browser(f"?{EDITED}&show.basins=1").press("Pin")
    before = browser.pairs
    for name in LANDSCAPE_PAGES:
        assert browser.edit("page", name).page == name
        assert browser.pairs.items() >= before.items()
    assert browser.pairs == before


def test_an_untouched_preset_gives_way_to_the_pages_own():
    browser = Browser("").edit("page", "convergence")
    assert browser.pairs == Browser("convergence").pairs
    assert browser.edit("page", "").texts("cost") == ("hassoun",)


def test_a_chosen_landscape_that_is_another_pages_preset_still_comes_along():
    browser = Browser("?cost=gramacy-lee").edit("page", "search").edit("page", "convergence")
    assert browser.texts("cost") == ("gramacy-lee",)


def test_a_page_is_found_as_it_was_left():
    browser = Browser(f"compare?{EDITED}&vs2.optimizer=adam")
    left = browser.address
    learning = browser.edit("page", "learning").edit("runs", 3).address
    assert browser.edit("page", "").texts("cost") == ("bowl",)
    assert browser.edit("page", "compare").address == left
    assert browser.edit("page", "learning").address == learning


def test_a_choice_of_controls_does_not_hide_the_lessons():
    browser = Browser(f"?{EDITED}&show.controls=beta&show.projector=1").edit("page", "lessons")
    assert browser.texts("show.controls", "show.projector") == (None, "1")


def test_a_tune_cell_opens_in_explore_and_tune_has_a_way_back():
    link = f"tune?{EDITED}&page.size=2&page.runs=10&page.y_range=1,5"
    assert Browser(link).edit("click", "0,1").texts("beta") == ("5",)
    assert Browser(link).press("Open in Explore").pairs == Browser(f"?{EDITED}").pairs


def test_a_damaged_link_says_why_and_has_a_way_on():
    browser = Browser("annealing?rate=fast")
    assert "rate must be" in browser.blocks("Words")[0].text
    assert browser.press("Open this page without the link").page == "annealing"


def test_a_lesson_goes_from_guess_to_solution():
    browser = Browser("lessons?lesson.name=noise-floor").press("Still about 0.05")
    assert browser.sentence.startswith("You were right")
    assert browser.press("On to the challenge").sentence.startswith("Not yet")
    assert "must be" in browser.edit("try.rate", "slow").view.refusal
    assert browser.press("Show a solution").sentence.startswith("Challenge met")


def test_a_host_that_has_lost_the_table_asks_for_it():
    request = dict(address="learning?data=file", table=dict(name="a.csv", digest="0"))
    assert b'"needs_table":true' in b"".join(serving(PAGES, json.dumps(request).encode(), Host()))
