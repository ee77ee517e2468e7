import pytest

from tests.browsing import Browser

LINK = "?cost=double-well&start=1&steps=20&runs=10"


def panel_menu(browser):
    return next(menu for menu in browser.blocks("Menu") if menu.key == "show.panel")


@pytest.mark.parametrize("size", ["big", "800", "0x0", "800x99999", "199x500", "²x²"])
def test_a_bad_size_is_refused_with_an_example(size):
    browser = Browser(LINK).edit("show.size", size)
    assert "800x500" in browser.view.refusal
    assert "show.size" not in browser.pairs


def test_a_panel_that_the_picture_lacks_leaves_the_whole():
    browser = Browser(f"{LINK}&show.panel=nothing")
    assert panel_menu(browser).text == ""
    assert browser.download("Picture (SVG)") == Browser(LINK).download("Picture (SVG)")


def test_the_choices_are_not_computed_for():
    browser = Browser(LINK)
    scene = browser.blocks("Picture")[0].scene
    browser.edit("show.panel", "cost").edit("show.size", "800 × 500").edit("show.caption", 0)
    assert panel_menu(browser).text == "cost"
    assert browser.blocks("Picture")[0].scene is scene
