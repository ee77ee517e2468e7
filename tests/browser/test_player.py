"""Playback, clicks and views, in a real browser."""

import pytest
from playwright.sync_api import expect

import sgdviz

#: The mean place of what the canvas has painted, in the window.
INK_CENTRE = """picture => {
  const canvas = picture.querySelector('.sgdviz-canvas');
  const { left, top } = canvas.getBoundingClientRect();
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  let [x, y, sum] = [0, 0, 0];
  for (let i = 0; i < data.length / 4; i++) {
    const ink = data[4 * i + 3];
    [x, y, sum] = [x + ink * (i % canvas.width), y + ink * Math.floor(i / canvas.width), sum + ink];
  }
  return [left + x / sum, top + y / sum];
}"""


def step(visitor):
    return int(visitor.player().get_attribute("data-step"))


def painting(visitor, panel):
    return visitor.panel(panel).locator(".sgdviz-canvas").evaluate("canvas => canvas.toDataURL()")


def test_play_pause_step_and_scrub_need_no_server(visitor):
    sent = visitor.watch_traffic()
    visitor.open("?cost=himmelblau")
    before, at_end = len(sent), painting(visitor, "histogram")
    assert step(visitor) == 1000
    visitor.page.get_by_role("button", name="Play").click()
    visitor.page.wait_for_selector('[data-step]:not([data-step="1000"], [data-step="0"])')
    visitor.page.get_by_role("button", name="Pause").click()
    visitor.page.get_by_role("slider", name="Time").fill("0")
    visitor.press("Step forward")
    assert step(visitor) == 1
    assert painting(visitor, "histogram") != at_end
    visitor.player().press("ArrowRight")
    assert step(visitor) == 2
    visitor.player().press("+")
    expect(visitor.page.get_by_role("combobox", name="Speed")).to_have_value("2")
    visitor.player().press(" ")
    expect(visitor.player()).to_have_attribute("data-step", "1000")
    assert painting(visitor, "histogram") == at_end
    assert len(sent) == before


@pytest.mark.parametrize(("motion", "button"), [("no-preference", "Pause"), ("reduce", "Play")])
def test_a_link_starts_playback_unless_motion_is_unwelcome(new_visitor, motion, button):
    visitor = new_visitor(reduced_motion=motion)
    visitor.page.goto(f"{visitor.url}?show.play=1")
    visitor.page.wait_for_selector("[data-shows]")
    assert visitor.page.locator(".sgdviz-play").first.get_attribute("aria-label") == button


def test_contours_and_paths_centre_on_the_same_point(visitor):
    experiment = sgdviz.Experiment(
        cost="(x-1)^2 + 4*(y+2)^2", view=(-1, 5, -3, 1), start=(1.05, -2), rate=0.1
    )
    visitor.open(f"?{experiment.link()}")
    minimum = visitor.pixel("contours", 1, -2)
    assert visitor.panel("contours").evaluate(INK_CENTRE) == pytest.approx(minimum, abs=10)
    ring = visitor.panel("contours").locator(".contourlevel path").first.bounding_box()
    middle = [ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2]
    assert middle == pytest.approx(minimum, abs=3)
    assert ring["width"] == pytest.approx(2 * ring["height"], rel=0.25)


def test_a_click_on_the_bare_landscape_moves_the_start(visitor):
    visitor.open("?cost=himmelblau").click_at("contours", 1.5, -4)
    start = sgdviz.Experiment.from_link(visitor.player().get_attribute("data-shows")).start
    assert start == pytest.approx((1.5, -4), abs=0.03)
    visitor.open().click_at("curve", -0.35, 0.3)
    assert float(visitor.address()["start"]) == pytest.approx(-0.35, abs=0.003)


def test_a_click_on_a_bar_shows_its_runs_and_one_can_be_followed(visitor):
    visitor.open().click_at("curve", -0.2225, 0.03, ("xaxis", "yaxis2"))
    assert "Position of 12 runs that ended in B" in visitor.text()
    visitor.press("Follow a run")
    run = int(visitor.address()["show.follow"])
    assert sgdviz.simulate(sgdviz.Experiment()).final[run, 0] == pytest.approx(-0.2225, abs=1e-3)
    assert step(visitor) == 0
    assert "at 0.07: gradient part" in visitor.player().locator(".sgdviz-caption").inner_text()
    assert "show.follow" not in visitor.press("Show all runs").address()


def test_a_pinned_histogram_stays_while_settings_move(visitor):
    visitor.open().press("Pin").type("Noise size β", 50).wait_to_show(beta=50)
    assert "pinned" in visitor.player().inner_text()
    assert sgdviz.Experiment.from_link(visitor.address()["show.pin"]).beta == 200
    assert "pinned" not in visitor.press("Unpin").player().inner_text()


def test_each_layer_paints_something(visitor):
    visitor.open("?cost=six-hump-camel")
    paintings = {painting(visitor, "contours")}
    for layer in ("Basins", "Gradient field", "Critical points"):
        paintings.add(painting(visitor.toggle(layer), "contours"))
    assert len(paintings) == 4


def test_zoom_survives_a_change_of_settings_and_playback(visitor):
    start = visitor.open("?cost=himmelblau").address()["start"]
    visitor.drag(visitor.pixel("contours", 1, 4), visitor.pixel("contours", 4, 1))
    visitor.type("Noise size β", 80).wait_to_show(beta=80, start=start).press("Play")
    assert visitor.x_range("contours") == pytest.approx([1, 4], abs=0.1)
    assert visitor.press("Reset zoom").x_range("contours") == pytest.approx([-5, 5])


def test_the_camera_survives_a_change_of_settings_and_playback(visitor):
    visitor.open("?cost=himmelblau&runs=200").toggle("3-D")
    first = visitor.camera()
    turned = visitor.turn_surface().camera()
    assert turned != pytest.approx(first, abs=0.1)
    visitor.type("Noise size β", 80).wait_to_show(beta=80).press("Play")
    assert visitor.camera() == pytest.approx(turned, abs=0.02)


def test_the_picture_follows_a_held_slider_and_the_drag_is_one_step_of_the_history(visitor):
    page = visitor.open().page
    box = page.get_by_role("slider", name="Noise size β").bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] * 0.6, middle)
    page.mouse.down()
    for part in (0.7, 0.8, 1):
        page.mouse.move(box["x"] + box["width"] * part, middle)
        visitor.settle()
    visitor.wait_to_show(beta=500)
    page.mouse.up()
    page.wait_for_url("**beta=500*")
    page.go_back()
    assert visitor.wait_to_show(beta=200).box("Noise size β").input_value() == "200"
