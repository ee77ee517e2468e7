"""Quick hands, other themes, fingers and keys."""

from playwright.sync_api import expect

LIGHTNESS = "part => getComputedStyle(part).color.match(/\\d+/g).reduce((a, b) => +a + +b)"


def test_the_last_of_many_quick_clicks_wins(visitor):
    visitor.open("?cost=double-well&steps=200&runs=100").slow_down(latency_ms=60)
    for option in ("adam", "momentum", "rmsprop"):
        visitor.page.get_by_role("combobox", name="Optimiser").select_option(option)
    for title in ("Tune", "Lessons", "Networks", "Compare"):
        visitor.top_bar_link(title).click()
    visitor.expect_page("Compare").wait_to_show(cost="double-well", optimizer="rmsprop")
    visitor.page.evaluate("for (const ms of [0, 40, 80, 120]) setTimeout(() => history.back(), ms)")
    visitor.expect_page("Explore").wait_to_show(optimizer="rmsprop")
    assert visitor.reload().forward().expect_page("Tune").address()["optimizer"] == "rmsprop"


def test_a_narrow_top_bar_and_the_logo_lead_to_their_pages(new_visitor):
    visitor = new_visitor(size=(900, 700)).open("?cost=bowl&seed=3").go_to("Lessons")
    assert "lesson.name" in visitor.address()
    visitor.click_logo().expect_page("Explore").wait_to_show(cost="bowl", seed=3)


def test_a_page_opened_in_a_new_tab_leaves_this_one_as_it_is(visitor):
    with visitor.open().context.expect_page():
        visitor.top_bar_link("Lessons").click(modifiers=["ControlOrMeta"])
    visitor.settle().expect_page("Explore")


def test_another_page_opens_at_its_top(visitor):
    visitor.open("?runs=100")
    for _ in range(2):  # The second answer is ready at once, so the page is never empty.
        visitor.page.get_by_role("link", name="Open in Global search").click()
        visitor.expect_page("Global search")
        assert visitor.page.get_by_role("heading", level=1).bounding_box()["y"] > 50
        visitor.back().expect_page("Explore")


def test_the_picture_follows_a_change_of_theme(visitor):
    heading = visitor.open().panel("curve").locator("..").locator(".sgdviz-heading")
    assert heading.evaluate(LIGHTNESS) < 384
    assert visitor.switch_theme("Dark").box("Formula").evaluate(LIGHTNESS) > 384
    assert heading.evaluate(LIGHTNESS) > 384


def test_help_opens_by_keyboard_and_by_touch(visitor, new_visitor):
    help = "How hard runs are shaken"
    visitor.open().box("Noise size β").press("Shift+Tab")
    visitor.page.keyboard.press("Enter")
    expect(visitor.page.get_by_role("note")).to_contain_text(help)
    visitor.page.keyboard.press("Escape")
    expect(visitor.page.get_by_role("note")).to_have_count(0)

    phone = new_visitor(size=(390, 844), has_touch=True, is_mobile=True).open()
    phone.page.get_by_role("button", name="About Noise size β").tap()
    expect(phone.page.get_by_role("note")).to_contain_text(help)
    expect(phone.page.get_by_role("note")).to_be_in_viewport(ratio=1)


def test_what_is_being_typed_outlasts_the_answer_to_an_earlier_edit(visitor):
    visitor.open().slow_down(latency_ms=400)
    visitor.box("Noise size β").fill("50")
    visitor.box("Formula").fill("x^4 - ")
    assert visitor.wait_to_show(beta=50).box("Formula").input_value() == "x^4 - "
    expect(visitor.box("Formula")).to_be_focused()


def test_a_fault_in_drawing_is_reported_and_not_taken_for_a_lost_line(visitor):
    visitor.open("?cost=bowl").page.evaluate(
        """() => Object.defineProperty(document, "title", {
          configurable: true, set() { delete document.title; throw new TypeError("planted"); },
        })"""
    )
    visitor.box("Noise size β").fill("5")
    visitor.box("Noise size β").press("Enter")
    expect(visitor.page.locator(".sgdviz-notice")).to_contain_text("TypeError: planted")
    visitor.box("Noise size β").fill("6")
    visitor.box("Noise size β").press("Enter")
    visitor.wait_to_show(beta=6)
    assert "planted" in visitor.faults.pop()
