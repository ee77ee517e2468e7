"""A seeded walk over every page's controls. WALK_MOVES=100 makes it a long one."""

import os
import random

import pytest

from sgdviz.topics.registry import PAGES
from tests.browser.driving import OURS, Server
from tests.restless import EXTREMES, damaged, odd_formula

MOVES = int(os.environ.get("WALK_MOVES", "6"))
CONTROLS = (
    f":is({OURS}) "
    ":is(input:not([type=file]), select, button.sgdviz-button, .sgdviz-picture):visible"
)


@pytest.fixture(scope="module")
def server(browser):
    # A shared server's lower limit keeps the largest jobs short.
    with Server("--share", "--address=127.0.0.1") as running:
        yield running
        assert "Traceback" not in running.log(), running.log()


def use(control, chance):
    if options := control.locator("option").count():
        control.select_option(index=chance.randrange(options))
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
    page = visitor.open(PAGES[name].path).page
    for _ in range(MOVES):
        page.keyboard.press("Escape")  # An open menu may cover the next control.
        for folded in page.locator("details:not([open]) > summary:visible").all()[::-1]:
            folded.click()
        use(chance.choice(page.locator(CONTROLS).all()), chance)
        print(visitor.settle().page.url)
        assert page.locator("[data-shows], .sgdviz-main [role=alert], .sgdviz-prose").count()
