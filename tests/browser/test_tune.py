import io
import re

import pandas as pd

from sgdviz.common.wording import percent

SMALL = "tune?cost=double-well&steps=600&alpha=0.03&page.size=4&page.runs=50"


def test_a_long_map_shows_as_it_fills_and_gives_way_to_the_preset(visitor):
    visitor.page.goto(visitor.url + "tune?cost=hassoun&steps=20000&page.runs=400&page.size=14")
    visitor.page.get_by_text(re.compile(r"Mapped \d+ of 196 cells")).wait_for()
    visitor.page.get_by_text("Filling in the map").wait_for()
    visitor.panel("success").locator(".heatmaplayer image").wait_for()

    visitor.open("tune").wait_to_show(cost="hassoun", page__x="alpha", page__y="beta")
    assert "on a fresh seed" in visitor.verdict()
    assert visitor.page.get_by_role("progressbar").count() == 0
    assert visitor.table("Confirmation")[0]["The winner, on a third"] in visitor.verdict()
    box = visitor.panel("frontier").bounding_box()
    assert box["y"] + box["height"] < 768


def test_a_click_opens_that_cells_very_runs_in_explore(visitor):
    cells = pd.read_csv(io.BytesIO(visitor.open(SMALL).download("Cells (CSV)")))
    cell = cells.iloc[2 * 4 + 1]
    visitor.page.keyboard.press("Escape")
    visitor.settle().click_at("success", 1, 2)
    visitor.wait_to_show(alpha=float(cell.alpha), beta=float(cell.beta), runs=50, steps=600)
    assert "tune" not in visitor.page.url
    assert f"{percent(cell.success)} of 50 runs" in visitor.verdict()


def test_the_link_holds_the_axes_and_a_bad_range_loses_nothing(visitor, new_visitor):
    visitor.open(SMALL).choose("Across", "Tilt a").wait_to_show(page__x="p.a")
    visitor.box("Range").first.fill("3, 1")
    visitor.box("Range").first.press("Enter")
    assert "low end first" in visitor.settle().text()
    other = new_visitor().open(visitor.page.url.removeprefix(visitor.url))
    assert other.verdict() == visitor.verdict()
    assert "Best: a = " in other.verdict()
    other.choose("Landscape", "Kink").wait_to_show(cost="kink", page__x="alpha", page__size=4)


def test_too_large_a_map_is_refused_with_its_controls_still_there(visitor):
    assert "lower the cells" in visitor.open("tune?cost=bowl&steps=900000&page.runs=2000").text()
    visitor.box("Cells each way").wait_for()
