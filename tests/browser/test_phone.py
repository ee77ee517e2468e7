"""The student's phone."""

import pytest
from playwright.sync_api import expect

PHONE = {"size": (390, 740), "is_mobile": True, "has_touch": True}


def in_sight(part):
    """Whole, and with nothing over its middle."""
    expect(part).to_be_in_viewport(ratio=0.95)
    return part.evaluate(
        """part => {
          const { x, y, width, height } = part.getBoundingClientRect();
          return part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }"""
    )


@pytest.mark.on_both
def test_the_offered_sliders_are_on_screen_with_the_picture(new_visitor):
    visitor = new_visitor(**PHONE).open("?cost=double-well&show.controls=β, α&show.projector=1")
    sliders = [visitor.slider("Noise size β"), visitor.slider("Noise decay α")]
    assert all(map(in_sight, [visitor.panel("curve"), *sliders]))
    assert visitor.slider("Learning rate").count() == 0
    sliders[0].tap(position={"x": 2, "y": 12})
    assert "idle at β = 0" in visitor.wait_to_show(beta=0).text()


@pytest.mark.on_both
def test_a_lesson_is_done_on_a_phone(new_visitor):
    visitor = new_visitor(**PHONE).open("lessons?lesson.name=noise-escapes")
    page = visitor.page
    for name in ("About a third", "On to the challenge"):
        page.get_by_role("button", name=name).tap()
        assert visitor.settle().sideways_overflow() == 0
    assert all(map(in_sight, [visitor.slider("Noise decay α"), visitor.panel("curve")]))
    assert visitor.type("Noise decay α", 0.003).verdict().startswith("Challenge met.")
    assert "try.alpha=0.003" in visitor.shared_link()
    assert in_sight(page.get_by_role("button", name="Copy the link"))
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Next lesson").tap()
    assert in_sight(page.get_by_role("heading", name="5. The α/β trade-off"))


def test_a_long_counter_leaves_room_for_the_time_slider(new_visitor):
    visitor = new_visitor(**PHONE).open("networks")
    assert "example gradient" in visitor.player().inner_text()
    assert visitor.slider("Time").bounding_box()["width"] > 50
