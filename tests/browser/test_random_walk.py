"""A seeded walk over every page's controls. WALK_MOVES=100 makes it a long one."""

import os
import random

import pytest
from sgdviz.hosts.streamlit.navigation import PAGES

from tests.browser.driving import Server
from tests.restless import EXTREMES, damaged, odd_formula

MOVES = int(os.environ.get("WALK_MOVES", "6"))
CONTROLS = (
    ":is([data-testid=stMain], [data-testid=stSidebarUserContent]) "
    ":is(input[type=text], input[type=range], [role=combobox], [data-testid=stButton] button, "
    "[data-testid=stCheckbox] label, [data-testid=stRadio] label, .sgdviz-picture):visible"
)


@pytest.fixture(scope="module")
def server(browser):
    # A shared server's lower limit keeps the largest jobs short.
    with Server("--share", "--address=127.0.0.1") as running:
        yield running
        assert "Traceback" not in running.log(), running.log()


def use(page, control, chance):
    if control.get_attribute("role") == "combobox":
        for key in ["ArrowDown"] * chance.randrange(2, 9) + ["Enter", "Escape"]:
            control.press(key)
    elif control.get_attribute("type") == "range":
        control.press(chance.choice(["Home", "End", "PageUp", "PageDown"]))
    elif control.get_attribute("type") == "text":
        formula = chance.choice([text := odd_formula(chance), text, damaged(chance, text)])
        is_formula = control.get_attribute("aria-label") == "Formula"
        control.fill(formula if is_formula else chance.choice(EXTREMES))
        control.press("Enter")
    elif control.is_enabled():
        control.click()


@pytest.mark.parametrize("name", PAGES)
def test_no_walk_gives_a_traceback_or_a_hang(visitor, name):
    chance = random.Random(f"{name} {MOVES}")
    page = visitor.open("" if name == "explore" else name).page
    for _ in range(MOVES):
        for folded in page.locator("details:not([open]) > summary").all()[::-1]:
            folded.click()
            visitor.settle()
        control = chance.choice(page.locator(CONTROLS).all())
        control.focus()
        page.wait_for_timeout(100)  # Focus may scroll, and scrolling closes a menu.
        use(page, control, chance)
        print(visitor.settle().page.url)
        assert page.locator("[data-shows], [data-testid=stAlert], .sgdviz-prose").count()
