"""What must hold on every page: access for all, and a fit on a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from sgdviz.topics.registry import PAGES
from tests.browser.driving import OURS


@pytest.mark.parametrize(("index", "name"), list(enumerate(PAGES)))
@pytest.mark.on_both
def test_a_page_is_accessible_and_fits_a_phone(new_visitor, index, name):
    visitor = new_visitor(color_scheme=("light", "dark")[index % 2])
    page = visitor.open(PAGES[name].path).page
    for menu in page.get_by_role("combobox", name="Preset").all():
        assert menu.input_value() not in ("", "Your own")
    found = Axe().run(page, context=OURS).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in serious] == []
    pictures = page.locator(".sgdviz-picture")
    summaries = pictures.evaluate_all("all => all.map(picture => picture.ariaLabel)")
    assert min(map(len, summaries)) > 30

    page.set_viewport_size({"width": 390, "height": 844})
    assert visitor.settle().sideways_overflow() == 0


def test_explore_can_be_worked_by_keyboard_alone(visitor):
    keyboard = visitor.open().page.keyboard

    def tab_to(control):
        for _ in range(80):
            keyboard.press("Tab")
            if control.evaluate("control => control.matches(':focus')"):
                return
        pytest.fail(f"Tab never reaches {control}.")

    tab_to(visitor.page.get_by_role("slider", name="Noise size β"))
    keyboard.press("Home")
    visitor.wait_to_show(beta=0)
    tab_to(visitor.player())
    keyboard.press("Home")
    keyboard.press("ArrowRight")
    assert visitor.player().get_attribute("data-step") == "1"
    tab_to(visitor.page.get_by_role("button", name="Follow a run"))
    keyboard.press("Enter")
    assert visitor.settle().address()["show.follow"] == "0"


def test_each_button_carries_the_whole_experiment(visitor):
    link = "?cost=a*x^4-x^2&p.a=2&optimizer=adam&beta1=0.5&schedule=step&every=9&steps=40&seed=3"
    whole = visitor.open(link).address()
    buttons = visitor.page.get_by_role("link", name="Open in")
    targets = buttons.evaluate_all("all => all.map(button => button.href)")
    assert len(targets) == 5
    for target in targets:
        assert whole.items() <= visitor.open(target.removeprefix(visitor.url)).address().items()
