"""The static site in a real browser, beside the app and the plain Streamlit page."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.page import first_picture, plain_server, slider_row
from benchmarks.timing import Row
from tests.browser.driving import (
    OWN_LESSONS,
    Server,
    SiteVisitor,
    StaticServer,
    Visitor,
    build_site,
    launched_browser,
)


def _cold_start(browser: object, site: StaticServer) -> tuple[float, float, float]:
    """Seconds to the first picture and to a live page, and the megabytes fetched until then."""
    site.requests.clear()
    visitor, started = SiteVisitor(browser, site.url), time.perf_counter()
    visitor.page.goto(site.url)
    visitor.page.wait_for_selector("[data-shows]")
    pictured = time.perf_counter() - started
    visitor.page.wait_for_selector("html[data-live]")
    live = time.perf_counter() - started
    files = {
        site.folder / (path.removeprefix(site.PATH) or "index.html") for _, path in site.requests
    }
    visitor.context.close()
    return pictured, live, sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def _starts(browser: object, site: StaticServer) -> Iterator[Row]:
    turns = []
    for _ in range(3):
        with Server() as server:
            turns.append((first_picture(browser, server.url), *_cold_start(browser, site)))
    app, pictured, live, size = map(statistics.median, zip(*turns, strict=True))
    yield Row("Download to a live Explore page", "", "≤ 15 MB", f"{size:.1f} MB", size <= 15)
    for work, took, most in (("First picture", pictured, 1), ("Cold start", live, 2.5)):
        measured = f"{took / app:.1f}× ({took:.1f} s)"
        yield Row(
            work,
            f"the app's first picture, {app:.1f} s",
            f"≤ {most}×",
            measured,
            took <= most * app,
        )


def _sliders(browser: object, site: StaticServer) -> Iterator[Row]:
    with plain_server() as plain:
        for kind, link in (("1-D", "?cost=hassoun"), ("2-D", "?cost=himmelblau")):
            ours = SiteVisitor(browser, site.url).open(link)
            work = f"Site: slider to painted picture, {kind}"
            yield slider_row(work, ours, Visitor(browser, plain.url), link, 3)
            ours.context.close()


def _memory(browser: object, site: StaticServer) -> Row:
    """Python's heap, which never shrinks. Each edit is new, so nothing is recalled."""
    visitor, sizes = SiteVisitor(browser, site.url).open("?cost=himmelblau"), []
    for edit in range(1, 201):
        visitor.box("Noise size β").fill(str(50 + edit / 10))
        visitor.box("Noise size β").press("Enter")
        visitor.page.wait_for_selector(f'[data-shows*="beta={50 + edit / 10:g}&"]')
        if edit % 50 == 0:
            sizes.append(float(visitor.page.locator("html").get_attribute("data-memory")) / 1e6)
    measured = ", ".join(f"{size:.0f}" for size in sizes) + " MB"
    is_met = sizes[-1] < 500 and sizes[-1] <= 1.05 * sizes[-2]
    return Row("Memory after 50, 100, 150, 200 edits", "", "level, < 500 MB", measured, is_met)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch, launched_browser() as browser:
        build_site(Path(scratch, "site"), OWN_LESSONS)
        with StaticServer(Path(scratch, "site")) as site:
            yield from _starts(browser, site)
            yield from _sliders(browser, site)
            yield _memory(browser, site)
