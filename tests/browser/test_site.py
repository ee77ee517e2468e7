"""What only the static site has: Python in the browser, its start, and its copy for offline use."""

import io
import math
import re
import shutil

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

import sgdviz
from sgdviz.lessons.library import read_library
from sgdviz.topics.registry import LESSONS, PAGES
from tests.browser.driving import (
    IS_KEPT,
    OWN_LESSONS,
    StaticServer,
    build_site,
    find_firefox,
    launched_firefox,
)
from tests.browsing import Browser

pytestmark = pytest.mark.only_on("site")


def counts(visitor):
    outcomes = pd.read_csv(io.BytesIO(visitor.download("Outcomes (CSV)")))
    visitor.page.keyboard.press("Escape")
    return outcomes["count"].tolist()


def test_every_lesson_says_what_native_python_says(visitor):
    def wording(text, is_chaotic):
        text = " ".join(text.split())
        return re.sub(r"\d[\d,.]*\d|\d", "#", text) if is_chaotic else text

    def percents(text):
        return [float(number) for number in re.findall(r"([\d.]+)%", text)]

    visitor.open("lessons/?lesson.name=mine")
    for name, file in read_library(LESSONS.pages).lessons.items():
        native, prediction = Browser(f"lessons?lesson.name={name}"), file.lesson.prediction
        visitor.page.locator(f'[type=radio][value="{name}"]').check()
        visitor.settle()
        # The page refuses to explain an answer that its own run contradicts.
        stages = {
            prediction.choices[prediction.answer - 1]: "You were right",
            "On to the challenge": "Not yet.",
            "Show a solution": "Challenge met.",
        }
        for button, verdict in stages.items():
            if button == "Show a solution":
                visitor.press("Hint")
            assert visitor.press(button).verdict().startswith(verdict), name
            prose = visitor.page.locator(".sgdviz-main .sgdviz-prose").first.inner_text()
            ours = f"{visitor.verdict()} {prose}"
            theirs = f"{native.press(button).sentence} {native.blocks('Words')[0].text}"
            # On these, a difference in the last digit can send a run somewhere else.
            is_chaotic = bool(re.search("cost=hassoun|model=mlp", file.lesson.link))
            assert wording(ours, is_chaotic) == wording(theirs, is_chaotic), name
            assert percents(ours) == pytest.approx(percents(theirs), abs=10), name
        visitor.page.keyboard.press("Escape")


def test_counts_equal_the_librarys_or_on_a_chaotic_cost_agree_within_sampling_error(visitor):
    def both(landscape):
        visitor.choose("Landscape", landscape)
        return counts(visitor), sgdviz.simulate(sgdviz.Experiment.from_link(visitor.page.url))

    visitor.open()
    ours, native = counts(visitor), sgdviz.simulate(sgdviz.Experiment())
    assert sum(ours) == 2000
    for here, there in zip(ours, native.counts, strict=True):
        assert abs(here - there) <= 4 * math.sqrt(here + there)
    for landscape in ("Double well", "Himmelblau", "Six-hump"):
        ours, native = both(landscape)
        assert ours == native.counts.tolist()
        assert sorted(ours)[-2] > 0  # The runs did spread, so that there is something to compare.


def test_a_workbook_trains_and_no_request_carries_it(visitor, site):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("secret", "b", "kind"), *((n, n % 3, str(n > 4)) for n in range(12))]:
        book.active.append(row)
    book.save(file)
    visitor.open("learning/?model=perceptron&data=file&steps=200")
    before = len(site.requests)
    visitor.upload("secret.xlsx", file.getvalue()).wait_to_show(file="secret.xlsx")
    assert "12 rows used" in visitor.text()
    assert "secret" in visitor.table("Weights")[0]
    assert b"secret" in visitor.download("Weights (CSV)")
    since = site.requests[before:]
    assert any(path.endswith("/later.pack") for _, path in since)  # The reader of workbooks.
    for method, path in since:
        assert method == "GET"
        assert (site.folder / path.removeprefix(site.PATH)).is_file()


def test_the_opening_plays_while_python_starts_and_an_edit_meanwhile_is_kept(visitor):
    held, page = [], visitor.page
    visitor.context.route("**/python.pack", lambda route: held.append(route))
    page.goto(visitor.url)
    page.wait_for_selector('[data-step]:not([data-step="1000"], [data-step="0"])')
    assert "of 2,000 runs" in visitor.verdict()
    expect(page.get_by_text(re.compile(r"Fetching Python… \d+%"))).to_be_visible()
    notice = page.locator(".sgdviz-starting").bounding_box()
    assert notice["y"] + notice["height"] < page.get_by_role("main").bounding_box()["y"]
    for label, text in {"Noise size β": "50", "Noise decay α": "0.01"}.items():
        visitor.box(label).fill(text)
        visitor.box(label).press("Enter")
    expect(page.locator("html")).not_to_have_attribute("data-live", "")
    held.pop().continue_()
    assert visitor.wait_to_show(beta=50, alpha=0.01).address()["beta"] == "50"
    expect(page.locator(".sgdviz-starting")).to_be_hidden()


def test_a_python_that_cannot_start_says_so(visitor):
    visitor.context.route("**/python.pack", lambda route: route.fulfill(status=404))
    visitor.page.goto(visitor.url)
    expect(visitor.page.get_by_text("Python could not start; reload")).to_be_visible()
    visitor.faults.clear()  # The worker's own error.


def test_long_work_shows_progress_and_stops_on_an_edit(visitor):
    page = visitor.page
    page.goto(f"{visitor.url}?cost=himmelblau&runs=2000&steps=900000")
    page.get_by_text(re.compile(r"Computing… [1-9]")).wait_for()
    visitor.press("Reset").wait_to_show(cost="himmelblau", steps=1000)
    expect(page.get_by_role("progressbar")).to_have_count(0)
    # Work that went on would keep passing turns, and each turn makes a channel.
    turns = """async () => {
      let count = 0;
      self.MessageChannel = class extends MessageChannel { made = count++; };
      await new Promise((done) => setTimeout(done, 500));
      return count;
    }"""
    assert page.workers[0].evaluate(turns) == 0


def test_an_embedded_page_is_its_picture_sentence_and_offered_controls(new_visitor):
    visitor = new_visitor(size=(800, 560)).open("?cost=double-well&embed=1&show.controls=beta")
    for role in ("navigation", "heading", "table"):
        expect(visitor.page.get_by_role(role)).to_have_count(0)
    expect(visitor.page.get_by_role("textbox")).to_have_count(1)
    expect(visitor.panel("curve")).to_be_in_viewport(ratio=1)
    before = visitor.verdict()
    assert visitor.type("Noise size β", 0).wait_to_show(beta=0).verdict() != before
    assert visitor.address()["embed"] == "1"


def test_after_one_visit_every_page_and_export_works_with_the_host_gone(new_visitor, site):
    with StaticServer(site.folder) as host:
        visitor = new_visitor(host.url, service_workers="allow").open().wait_until_kept()
    visitor.context.new_cdp_session(visitor.page).send("Network.clearBrowserCache")
    visitor.open("compare/?cost=double-well&runs=100&vs2.beta=3").wait_to_show(vs2__beta=3)
    for page in PAGES.values():
        visitor.go_to(page.title).expect_page(page.title)
    visitor.open("?cost=bowl&runs=50").type("Noise size β", 2).wait_to_show(beta=2)
    marks = {"Outcomes": b"minimum,", "Python": b"sgdviz", "Offline player": b"plotly.js"}
    for label, mark in (marks | {"Picture (SVG)": b"<svg", "Picture (PNG)": b"PNG"}).items():
        assert mark in visitor.download(label)
    visitor.page.keyboard.press("Escape")
    code = visitor.press("Share").page.get_by_role("img", name="QR code")
    visitor.page.wait_for_function("image => image.naturalWidth", arg=code.element_handle())


def test_a_rebuilt_site_replaces_the_kept_one_and_never_mixes_with_it(new_visitor, site, tmp_path):
    def versions(addresses):
        return set(re.findall(r"v-[0-9a-f]{12}", " ".join(addresses)))

    folder = shutil.copytree(site.folder, tmp_path / "site")
    lessons = shutil.copytree(OWN_LESSONS, tmp_path / "lessons")
    lesson = lessons / "mine.toml"
    lesson.write_text(lesson.read_text("utf-8").replace("Does it get", "Rebuilt: is it"), "utf-8")
    with StaticServer(folder) as host:
        visitor = new_visitor(host.url, service_workers="allow")
        visitor.open("lessons/?lesson.name=mine").wait_until_kept()
        assert visitor.verdict() == "Does it get there?"
        old = versions(path.name for path in folder.iterdir())
        build_site(folder, lessons)
        new = versions(path.name for path in folder.iterdir())
        assert len(new) == 1
        assert new != old

        sent = visitor.watch_traffic()
        assert visitor.reload().verdict() == "Rebuilt: is it there?"
        assert versions(sent) == new
        visitor.page.evaluate("setInterval(async () => { self.kept = await caches.keys(); }, 100)")
        visitor.page.wait_for_function(
            "v => self.kept?.every(name => name.endsWith(v))", arg=min(new)
        )
    assert visitor.reload().verdict() == "Rebuilt: is it there?"
    assert versions(sent) == new


def test_firefox_goes_live_answers_an_edit_and_reloads_offline(host, need, site, tmp_path):
    def wait_to_say(link):
        firefox.wait_for(f"document.querySelector('[data-shows*=\"{link}\"]')")
        said = firefox.evaluate("document.querySelector('.sgdviz-verdict').textContent")
        address = firefox.evaluate("location.search")
        assert said.strip() == Browser(address).sentence

    need(find_firefox(), "Firefox")
    with launched_firefox(tmp_path) as firefox:
        with StaticServer(site.folder) as server:
            firefox.open(f"{server.url}?cost=double-well&beta=5")
            wait_to_say("beta=5&")
            firefox.type("Noise size β", "7")
            wait_to_say("beta=7&")
            firefox.wait_for(IS_KEPT)
        firefox.open(f"{server.url}?cost=himmelblau&beta=30")
        wait_to_say("beta=30&")
        for page in list(PAGES.values())[1:]:
            firefox.evaluate(f"document.querySelector('nav [data-page={page.path}]').click()")
            firefox.wait_for(f"document.title.startsWith('{page.title}')")
            firefox.wait_for("!document.querySelector('[data-busy], [data-drawing]')")
            assert firefox.evaluate("document.querySelectorAll('[data-shows]').length")
