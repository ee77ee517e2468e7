"""The front of the room: the first minute, and the manual's lecture on a small projector."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

PROJECTOR = (1280, 720)
MANUAL = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
LECTURE = re.findall(r"(?m)^\| \d+ \| \[.*?\]\(http://localhost:8501/(.*?)\)", MANUAL)
#: Whatever is off screen, lies on something else, or is a menu that cuts its choice short.
FLAWS = """() => {
  const flaws = [], screen = document.querySelector(".sgdviz-screen");
  const inSight = (query, root = screen) => [...root.querySelectorAll(query)]
    .filter((part) => part.checkVisibility({ visibilityProperty: true }))
    .map((part) => [part.textContent || part.ariaLabel, part.getBoundingClientRect()])
    .filter(([, box]) => box.width);
  const words = "svg text, h1, .katex-html, .sgdviz-verdict, .sgdviz-heading > *, th, td";
  const parts = inSight(`${words}, button, a, input, select, .sgdviz-counter`);
  for (const [name, box] of [...parts, ...inSight(".sgdviz-picture")]) {
    if (box.bottom > innerHeight || box.right > innerWidth) flaws.push(`${name} is off screen`);
  }
  for (const [name, box] of inSight(".sgdviz-picture")) {
    if (box.height < 100) flaws.push(`${name} is squashed`);
  }
  parts.forEach(([name, a], at) => parts.slice(0, at).forEach(([other, b]) => {
    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
    // A line of text has some empty room above and below its letters.
    if (across > 2 && down > 5) flaws.push(`${name} lies on ${other}`);
  }));
  const ruler = document.createElement("canvas").getContext("2d");
  for (const menu of document.querySelectorAll(".sgdviz-row select")) {
    ruler.font = getComputedStyle(menu).font;
    const { text } = menu.selectedOptions[0], room = menu.clientWidth - 30;
    if (menu.checkVisibility() && ruler.measureText(text).width > room) flaws.push(`${text} cut`);
  }
  return flaws;
}"""


@pytest.mark.on_both
def test_the_manuals_lecture_fits_a_small_projector(new_visitor):
    visitor, flaws = new_visitor(size=PROJECTOR, reduced_motion="reduce"), {}
    assert len(LECTURE) > 10
    for link in [*LECTURE, "networks?show.projector=1"]:
        visitor.open(link)
        expect(visitor.page.get_by_role("button", name="Share", exact=True)).to_be_in_viewport(
            ratio=1
        )
        flaws[link] = visitor.page.evaluate(FLAWS)
    assert {link: found for link, found in flaws.items() if found} == {}


@pytest.mark.on_both
@pytest.mark.parametrize(("motion", "plays"), [("no-preference", True), ("reduce", False)])
def test_the_opening_page_plays_once_and_leads_to_the_first_lesson(new_visitor, motion, plays):
    visitor = new_visitor(reduced_motion=motion)
    visitor.page.add_init_script(
        """window.steps = new Set();
        new MutationObserver((changes) => changes.forEach((c) => steps.add(c.target.dataset.step)))
          .observe(document, { subtree: true, attributeFilter: ["data-step"] });"""
    )
    visitor.page.goto(visitor.url)
    visitor.settle()
    expect(visitor.player()).to_have_attribute("data-step", "1000")
    assert ("0" in visitor.page.evaluate("[...steps]")) == plays
    assert "Each dot is one run" in visitor.text()
    assert re.fullmatch(
        r"\d+% of 2,000 runs ended in a global minimum\.", visitor.verdict().strip()
    )
    visitor.page.get_by_role("link", name="Start the first lesson").click()
    expect(visitor.page.get_by_role("heading", name="1. Local minima")).to_be_visible()


@pytest.mark.on_both
def test_a_hidden_result_waits_for_the_room_and_then_plays(visitor):
    visitor.open("?cost=double-well&show.hide=1")
    assert visitor.verdict().startswith("Step 0")
    assert "%" not in visitor.page.locator(".sgdviz-main").inner_text()
    visitor.press("Run it")
    assert "runs ended" in visitor.verdict()
    assert visitor.address()["show.play"] == "1"
    assert visitor.back().verdict().startswith("Step 0")


def test_share_stays_open_while_the_result_is_hidden_and_shown(visitor):
    visitor.open("?cost=double-well").press("Share")
    for is_hidden in (True, False):
        visitor.page.get_by_role("switch", name="Hide the result").click()
        assert visitor.settle().verdict().startswith("Step 0") == is_hidden
        expect(visitor.box("Link")).to_be_visible()


def test_any_panel_fills_the_screen_and_gives_it_back(new_visitor):
    visitor = new_visitor(size=PROJECTOR).open("?cost=himmelblau&show.projector=1")
    before = visitor.panel("histogram").bounding_box()
    visitor.page.get_by_role("button", name="Fill the screen with “Where the runs are”").click()
    plot = visitor.panel("histogram").locator(".main-svg").first
    visitor.page.wait_for_function("svg => svg.clientWidth > 1100", arg=plot.element_handle())
    expect(visitor.panel("contours")).to_be_hidden()
    expect(visitor.page.get_by_role("button", name="Play", exact=True)).to_be_in_viewport()
    visitor.page.keyboard.press("Escape")
    expect(visitor.panel("contours")).to_be_visible()
    expect(plot).to_have_attribute("width", str(round(before["width"])))
