"""Nothing that a user set is lost: not to quick hands, a slow line, Back or a restart."""

import re

import pytest
from playwright.sync_api import expect

import sgdviz
from tests.browser.driving import Server

EDITED = "?cost=double-well&steps=200&runs=100&seed=5"
LEARNING = "learning?model=perceptron&data=file&steps=200"


def table_of(rows):
    return ("a,b,kind\n" + "".join(f"{n},{n % 3},{n > 4}\n" for n in range(rows))).encode()


def test_the_picture_follows_quick_hands_on_a_slider(visitor):
    visitor.open().slider("Noise size β").focus()
    visitor.page.keyboard.press("ArrowRight")
    notch = float(visitor.settle().address()["beta"]) - 200
    for key in (["ArrowRight"] * 5 + ["ArrowLeft"] * 4) * 6:
        visitor.page.keyboard.press(key, delay=15)
    visitor.wait_to_show(beta=200 + 7 * notch)
    assert float(visitor.box("Noise size β").input_value()) == 200 + 7 * notch
    assert visitor.page.get_by_role("dialog").count() == 0


@pytest.mark.on_both
def test_one_back_from_any_page_restores_the_experiment(visitor):
    edited = visitor.open(EDITED).type("Noise size β", 7).address()
    others = ("Compare", "Tune", "Annealing", "Convergence", "Global search")
    for title in (*others, "Learning", "Networks", "Lessons"):
        visitor.top_bar_link(title).click()
        expect(visitor.page).not_to_have_url(re.compile(re.escape(f"{visitor.url}?")))
        visitor.back().expect_page("Explore").wait_to_show(cost="double-well", beta=7)
        assert visitor.address() == edited
    visitor.forward().expect_page("Lessons")


def test_one_back_from_a_cell_restores_the_map(visitor):
    mapped = (
        visitor.open(f"tune{EDITED}&page.size=3&page.runs=20")
        .type("Learning rate ε", 0.02)
        .address()
    )
    visitor.click_at("success", 1, 2).expect_page("Explore")
    assert visitor.back().expect_page("Tune").address() == mapped
    assert visitor.panel("success").is_visible()


def test_a_slider_moved_early_on_a_slow_line_changes_only_its_setting(visitor):
    visitor.slow_down(latency_ms=150)
    visitor.page.goto(f"{visitor.url}?cost=double-well&optimizer=adam", wait_until="commit")
    for _ in range(2):
        visitor.slider("Noise size β").press("ArrowRight")
    beta = float(visitor.box("Noise size β").input_value())
    opened = sgdviz.Experiment(cost="double-well", optimizer="adam")
    assert beta > opened.beta
    assert visitor.wait_to_show(beta=beta).address() == opened.replace(beta=beta).spoken_pairs()


@pytest.mark.only_on("app")
def test_edits_and_an_upload_outlive_a_restart(new_visitor):
    server = Server()
    with server:
        learner = new_visitor(server.url).open(LEARNING).upload("mine.csv", table_of(12))
        learner.wait_to_show(file="mine.csv")
        phone = new_visitor(server.url, size=(390, 844), has_touch=True, is_mobile=True)
        phone.open(EDITED)
    phone.slider("Noise size β").press("Home")
    phone.page.get_by_text("Reconnecting…").wait_for()
    learner.page.wait_for_timeout(6000)  # Long enough for a host to put up a dialog of its own.
    learner.box("Learning rate ε").click(timeout=1000)
    with server:
        assert (
            phone.wait_to_show(cost="double-well", beta=0).box("Noise size β").input_value() == "0"
        )
        learner.type("Learning rate ε", 0.03).wait_to_show(file="mine.csv", rate=0.03)
        assert "12 rows used" in learner.text()
        assert learner.page.get_by_role("dialog").count() == 0
        learner.go_to("Compare").expect_page("Compare")


def test_a_second_file_takes_the_place_of_the_first(visitor):
    visitor.open(LEARNING)
    for rows in range(10, 16):
        visitor.upload(f"{rows}.csv", table_of(rows)).wait_to_show(file=f"{rows}.csv")
        assert f"{rows} rows used" in visitor.text()
    visitor.upload("15.csv", table_of(30)).page.get_by_text("30 rows used").wait_for()


@pytest.mark.on_both
def test_a_refused_file_and_a_reload_leave_the_table_in_use(visitor):
    visitor.open(LEARNING).upload("good.csv", table_of(12)).wait_to_show(file="good.csv")
    visitor.upload("bad.csv", b"1,2\n3,4\n")
    visitor.page.get_by_text("No row names all the columns").wait_for()
    assert "12 rows used" in visitor.settle().text()
    assert "12 rows used" in visitor.reload().text()


def test_the_map_has_its_height_after_a_lesson(visitor):
    visitor.open("lessons").page.get_by_role("radio", name=re.compile(r"^5\.")).check()
    name = visitor.settle().address()["lesson.name"]
    visitor.open(f"lessons?lesson.name={name}&lesson.stage=see")
    assert visitor.open("tune?show.projector=1").panel("success").bounding_box()["height"] > 200


def test_plotly_is_asked_for_again_if_it_fails_to_load(visitor):
    refused = []

    def refuse(route):
        refused.append(route.request.url)
        route.abort()

    visitor.page.route(visitor.PLOTLY, refuse, times=1)
    visitor.open().wait_to_show(cost="hassoun")
    assert refused


def test_a_zoom_is_reloaded_shared_and_exported(visitor, new_visitor, tmp_path):
    whole = visitor.open("?cost=himmelblau&runs=100").download("Picture (SVG)").decode()
    visitor.page.keyboard.press("Escape")
    visitor.drag(visitor.pixel("contours", 1, 4), visitor.pixel("contours", 4, 1))
    zoomed = pytest.approx([1, 4], abs=0.1)
    assert visitor.reload().x_range("contours") == zoomed
    link = visitor.shared_link().removeprefix(visitor.url)
    assert new_visitor().open(link).x_range("contours") == zoomed
    assert ">−4<" in whole
    assert ">−4<" not in visitor.download("Picture (SVG)").decode()
    assert played_offline(visitor, new_visitor, tmp_path).x_range("contours") == zoomed


def test_a_turned_surface_is_reloaded_shared_and_exported(visitor, new_visitor, tmp_path):
    first = visitor.open("?cost=himmelblau&runs=50&show.surface=1").camera()
    turned = pytest.approx(visitor.turn_surface().camera(), abs=0.02)
    assert first != turned
    assert visitor.reload().camera() == turned
    assert visitor.shared_link() == visitor.page.url
    assert played_offline(visitor, new_visitor, tmp_path).camera() == turned


#: A drag that is let go in full swing, with no frame drawn before the release or just after it.
FLICK = """async (canvas) => {
  const { left, top } = canvas.getBoundingClientRect();
  const fire = (type, at, buttons) => canvas.dispatchEvent(
    new MouseEvent(type, { clientX: left + 200 + 20 * at, clientY: top + 200, buttons }));
  const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
  fire("mousemove", 0, 0);
  fire("mousedown", 0, 1);
  for (let at = 1; at <= 5; at++) await pause(30).then(() => fire("mousemove", at, 1));
  fire("mouseup", 5, 0);
  for (const until = performance.now() + 100; performance.now() < until; );
  await pause(400);
}"""


def test_after_a_flick_the_camera_stays_where_the_link_has_it(visitor):
    visitor.open("?cost=himmelblau&runs=50&show.surface=1")
    visitor.panel("surface").locator(".gl-container canvas").evaluate(FLICK)
    linked = visitor.settle().address()["show.zoom"].split(",")[1:4]
    assert list(visitor.camera().values()) == pytest.approx([*map(float, linked)], abs=0.01)


def played_offline(visitor, new_visitor, folder):
    file = folder / "slide.html"
    file.write_bytes(visitor.download("Offline player"))
    reader = new_visitor(file.as_uri(), offline=True)
    reader.page.goto(reader.url)
    reader.page.wait_for_selector("[data-shows]")
    return reader


def test_a_value_typed_without_enter_goes_along_to_compare(visitor):
    visitor.open(EDITED).box("Noise size β").fill("13")
    # A hand holds the button down for long enough that the typed value is answered meanwhile.
    visitor.page.get_by_role("link", name="Open in Compare").click(delay=300)
    visitor.expect_page("Compare").wait_to_show(cost="double-well", beta=13)


@pytest.mark.on_both
def test_an_edited_experiment_comes_along_by_the_top_bar(visitor):
    visitor.open(EDITED).press("Pin").toggle("Basins").type("Noise size β", 7)
    edited = visitor.address()
    for title in ("Compare", "Tune", "Annealing", "Convergence", "Global search", "Explore"):
        visitor.go_to(title).expect_page(title).wait_to_show(cost="double-well", beta=7, seed=5)
    assert visitor.address() == edited
    assert "pinned" in visitor.player().inner_text()


def test_an_untouched_preset_gives_way_to_the_pages_own(visitor):
    visitor.open().go_to("Annealing").wait_to_show(cost="double-well", page__topic="gibbs")
    visitor.go_to("Compare").wait_to_show(cost="hassoun", beta=50, vs2__beta=200)


def test_reset_with_chosen_controls_gives_the_links_own_values(visitor):
    opened = visitor.open(f"{EDITED}&beta=5&optimizer=adam&show.controls=beta,alpha").address()
    visitor.type("Noise size β", 9).type("Noise decay α", 0.05).reload()
    assert visitor.press("Reset").address() == opened


def test_what_follows_from_an_edit_is_named_and_can_be_undone(visitor):
    before = visitor.open(EDITED).address()
    notice = visitor.choose("Landscape", "Rosenbrock").page.locator(".sgdviz-notice")
    expect(notice).to_contain_text(re.compile("Changed with it: .*Learning rate ε"))
    assert visitor.press("Undo").address() == before
    expect(notice).to_be_hidden()
    visitor.choose("Landscape", "Kink").press("Dismiss")
    expect(notice).to_be_hidden()
    assert visitor.address()["cost"] == "kink"
