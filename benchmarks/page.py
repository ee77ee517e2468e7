"""In a real browser: from a slider to the picture, playback, and each page's first picture."""

import itertools
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Row, ratio_row
from sgdviz.topics.registry import PAGES
from tests.browser.driving import Server, Visitor, free_port, launched_browser

# From the key's press until the frame after the picture's text has changed.
_WATCH = """() => {
  const text = () => document.querySelector('[data-shows]')?.dataset.shows
    ?? document.querySelector('.gtitle')?.textContent;
  const before = text();
  window.took = new Promise(done => addEventListener('keydown', ({ timeStamp }) => {
    const look = () => text() && text() !== before
      ? setTimeout(() => done(performance.now() - timeStamp)) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""
_FRAMES = """async () => {
  document.querySelector('.sgdviz-play').click();
  const first = await new Promise(requestAnimationFrame);
  let now = first, frames = 0;
  for (; now - first < 5000; frames++) now = await new Promise(requestAnimationFrame);
  return (1000 * frames) / (now - first);
}"""


def _slider_to_picture(visitor: Visitor) -> float:
    visitor.page.get_by_role("slider", name="Noise size β").focus()
    visitor.page.evaluate(_WATCH)
    visitor.page.keyboard.press("ArrowRight")
    took = visitor.page.evaluate("window.took")
    visitor.page.wait_for_timeout(1000)  # Until the page has done all that follows the picture.
    return took


def slider_row(work: str, ours: Visitor, rival: Visitor, link: str, target: float) -> Row:
    """`ours` is open at the link already. The rival, a visitor of the plain page, is closed."""
    rival.page.goto(rival.url + link)
    rival.page.wait_for_selector(".gtitle")
    rival.page.wait_for_timeout(1000)
    turns = [(_slider_to_picture(ours), _slider_to_picture(rival)) for _ in range(10)]
    rival.context.close()
    mine, theirs = map(statistics.median, zip(*turns[1:], strict=True))
    against = f"a plain Streamlit page ({mine:.0f} against {theirs:.0f} ms)"
    return ratio_row(work, against, theirs / mine, target)


def plain_server() -> Server:
    port, script = free_port(), Path(__file__).with_name("plain_page.py")
    options = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
    options += ["--browser.gatherUsageStats=false"]
    return Server(command=[sys.executable, "-m", "streamlit", "run", script, *options], port=port)


def first_picture(browser: object, url: str) -> float:
    visitor = Visitor(browser, url)
    started = time.perf_counter()
    visitor.page.goto(url)
    visitor.page.wait_for_selector("[data-shows]")
    took = time.perf_counter() - started
    visitor.context.close()
    return took


def _first_pictures(browser: object) -> Iterator[Row]:
    """Each page is the first to be opened on a new server, so nothing is imported or cached."""
    seconds: dict[str, list[float]] = {name: [] for name in ("start", *PAGES)}
    for _, name in itertools.product(range(3), PAGES):
        started = time.perf_counter()
        with Server() as server:
            seconds["start"].append(time.perf_counter() - started)
            seconds[name].append(first_picture(browser, server.url + PAGES[name].path))
    typical = {name: statistics.median(times) for name, times in seconds.items()}
    print(", ".join(f"{name} {took:.2f} s" for name, took in typical.items()))
    slowest = max(PAGES, key=typical.__getitem__)
    ratio = typical[slowest] / typical["explore"]
    against = f"Explore's, {typical['explore']:.1f} s"
    measured = f"{ratio:.1f}× ({PAGES[slowest].title})"
    yield Row("The slowest page's first picture", against, "≤ 3×", measured, ratio <= 3)


def measure() -> Iterator[Row]:
    with launched_browser() as browser:
        with Server() as server, plain_server() as plain:
            for kind, link in (("1-D", "?cost=hassoun"), ("2-D", "?cost=himmelblau")):
                ours = Visitor(browser, server.url).open(link)
                work = f"Slider to painted picture, {kind}"
                yield slider_row(work, ours, Visitor(browser, plain.url), link, 3.5)
                rate = ours.page.evaluate(_FRAMES)
                work = f"Playback of 1,000 particles, {kind}"
                yield Row(work, "the display's 60", "50 frames/s", f"{rate:.0f}", rate >= 50)
                ours.context.close()
        yield from _first_pictures(browser)
