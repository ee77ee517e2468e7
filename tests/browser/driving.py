"""Starts the app and drives it as a visitor would. The benchmarks use this too.

Whatever a test must know about Streamlit's own frame is in this file.
"""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect, sync_playwright

from sgdviz.settings import links

#: Set it lower while mending a test, so that a failure shows sooner.
PATIENCE_MS = int(os.environ.get("PATIENCE_MS", "60000"))
#: What we draw. The host's frame round it is not ours to mend.
OURS = ".sgdviz-app, .sgdviz-sidebar"
COMMAND = Path(sys.executable).with_name("sgdviz")
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_UNFINISHED = ".sgdviz-player:not([data-shows]), [data-drawing], [data-busy]"
expect.set_options(timeout=PATIENCE_MS)


def find_browser():
    return next(filter(None, map(shutil.which, _BROWSERS)), None)


@contextlib.contextmanager
def launched_browser():
    with sync_playwright() as playwright:
        # The flag gives WebGL, and so the 3-D surface, to a machine with no graphics card.
        yield playwright.chromium.launch(
            executable_path=find_browser(), args=["--enable-unsafe-swiftshader"]
        )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """The app in a process of its own, started from an empty folder. Use it in a `with`."""

    def __init__(self, *options, command=None, port=None, path="", **popen):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}/{path}"
        self._command = command or [COMMAND, "--no-browser", "--port", str(self.port), *options]
        self._popen = popen

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name) / "log"
        with self._log.open("w") as log:
            options = {"cwd": self._folder.name, "stdout": log, "stderr": log} | self._popen
            self.process = subprocess.Popen(self._command, **options)
        deadline = time.monotonic() + 60
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError), urllib.request.urlopen(f"{self.url}_stcore/health"):
                return self
            time.sleep(0.05)
        self.process.kill()
        raise RuntimeError(f"The server did not start:\n{self.log()}")

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        self._folder.cleanup()

    def is_computing(self):
        """Whether it uses more than a tenth of a core."""
        return psutil.Process(self.process.pid).cpu_percent(interval=0.5) > 10

    def log(self):
        return self._log.read_text(encoding="utf-8")


class Visitor:
    """One browser profile. `page` is Playwright's; `faults` gathers what must never happen."""

    def __init__(self, browser, url, size=(1366, 768), **options):
        self.url = url
        self.context = browser.new_context(viewport=dict(width=size[0], height=size[1]), **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        elsewhere = re.compile(rf"^https?://(?!{re.escape(urlsplit(url).netloc)}/)")
        self.context.route(elsewhere, self._refuse)

    def _refuse(self, route):
        self.faults.append(f"request to {route.request.url}")
        route.abort()

    def open(self, path=""):
        """Go to a page, such as "compare" or "?cost=bowl", and wait for its picture or message."""
        self.page.goto(self.url + path)
        return self.settle()

    def reload(self):
        self.page.reload()
        return self.settle()

    def back(self):
        self.page.go_back()
        return self.settle()

    def forward(self):
        self.page.go_forward()
        return self.settle()

    def top_bar_link(self, title):
        """In a narrow window this opens the menu that holds the last pages."""
        link = self.page.locator("a[data-testid*=Nav]:visible").filter(has_text=title)
        link = link.and_(self.page.locator(":not([aria-hidden=true] *)"))
        more = self.page.get_by_role("button", name=re.compile(r"\d+ more"))
        if not link.count() and more.count():
            more.click()
        return link.first

    def click_logo(self):
        self.page.get_by_test_id("stLogoLink").first.click()
        return self.settle()

    def go_to(self, title):
        """Move to a page by the top bar, which a phone has in its sidebar."""
        self.top_bar_link(title).click()
        expect(self.page).to_have_title(f"{title} · sgdviz")
        return self.settle()

    def expect_page(self, title):
        """The tab's title and the mark in the top bar both name this page."""
        expect(self.page).to_have_title(f"{title} · sgdviz")
        expect(self.top_bar_link(title)).to_have_attribute("aria-current", "page")
        return self.settle()

    def open_sidebar(self):
        """On a phone it starts closed."""
        self.page.get_by_test_id("stExpandSidebarButton").click()
        return self.settle()

    def switch_theme(self, name):
        self.page.get_by_test_id("stMainMenuButton").click()
        self.page.get_by_role("menuitemradio", name=name).click()
        self.page.keyboard.press("Escape")
        return self.settle()

    def sideways_overflow(self):
        main = self.page.get_by_test_id("stMain")
        return main.evaluate("main => main.scrollWidth - main.clientWidth")

    def watch_traffic(self):
        """A list that grows with all that the page sends. Call it before `open`."""
        sent = []
        self.page.on("request", lambda request: sent.append(request.url))
        self.page.on("websocket", lambda line: line.on("framesent", lambda f: sent.append(f)))
        return sent

    def slow_down(self, latency_ms):
        """Put the visitor on a slow line."""
        line = self.context.new_cdp_session(self.page)
        speeds = {"downloadThroughput": 2e6, "uploadThroughput": 2e5}
        line.send("Network.enable")
        line.send(
            "Network.emulateNetworkConditions", {"offline": False, "latency": latency_ms, **speeds}
        )

    def settle(self):
        """Wait until every edit has been answered, and every picture painted."""
        self.page.evaluate("window.idleSince = null")
        self.page.wait_for_function(
            """unfinished => {
              const idle = document.querySelector('.sgdviz-title')
                && !document.querySelector(unfinished);
              window.idleSince = idle ? window.idleSince ?? Date.now() : null;
              return idle && Date.now() - window.idleSince > 100;
            }""",
            arg=_UNFINISHED,
        )
        assert "Something went wrong" not in self.text()
        return self

    def text(self):
        return self.page.locator("body").inner_text()

    def address(self):
        """The address bar's keys and values."""
        return links.read(self.page.evaluate("location.href"))

    def shared_link(self):
        return self.press("Share").box("Link").input_value()

    def player(self, index=0):
        return self.page.locator(".sgdviz-player").nth(index)

    def panel(self, name):
        return self.page.locator(f'[data-panel="{name}"] .sgdviz-picture')

    def wait_to_show(self, **values):
        """Wait until a painted picture's link has these values. In a key, __ stands for a dot."""
        wanted = {key.replace("__", "."): links.as_text(value) for key, value in values.items()}
        self.page.wait_for_function(
            """wanted => {
              const shown = document.querySelector('[data-shows]')?.dataset.shows;
              const pairs = new URLSearchParams(shown);
              return Object.entries(wanted).every(([key, text]) => pairs.get(key) === text);
            }""",
            arg=wanted,
        )
        return self.settle()

    def box(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True)

    def slider(self, label):
        return self.page.get_by_role("slider", name=label)

    def type(self, label, text):
        self.box(label).fill(str(text))
        self.box(label).press("Enter")
        return self.settle()

    def choose(self, label, option):
        menu = self.page.get_by_role("combobox", name=label).first
        labels = menu.locator("option").all_inner_texts()
        menu.select_option(label=min((text for text in labels if option in text), key=len))
        return self.settle()

    def press(self, name):
        button = self.page.get_by_role("button", name=name, exact=True)
        button.or_(self.page.locator("summary").get_by_text(name, exact=True)).first.click()
        return self.settle()

    def toggle(self, label):
        self.page.get_by_role("switch", name=label, exact=True).click()
        return self.settle()

    def verdict(self):
        return self.page.locator(".sgdviz-verdict").first.inner_text()

    def table(self, label):
        """The rows of the table with this label, each as a dictionary by column."""
        rows = self.page.get_by_role("region", name=label, exact=True).locator("tr")
        head, *body = rows.evaluate_all("rows => rows.map(r => [...r.cells].map(c => c.innerText))")
        return [dict(zip(head, row, strict=True)) for row in body]

    def pixel(self, panel, x, y, axes=("xaxis", "yaxis")):
        """Where a point of a panel's data lies in the window, by Plotly's own arithmetic."""
        self.panel(panel).scroll_into_view_if_needed()
        return self.panel(panel).evaluate(
            """(picture, [values, names]) => {
              const layout = picture.querySelector('.sgdviz-plot')._fullLayout;
              const { left, top } = picture.getBoundingClientRect();
              return names.map((name, i) =>
                [left, top][i] + layout[name]._offset + layout[name].d2p(values[i]));
            }""",
            [[x, y], axes],
        )

    def click_at(self, panel, x, y, axes=("xaxis", "yaxis")):
        self.page.mouse.click(*self.pixel(panel, x, y, axes))
        return self.settle()

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=6)
        self.page.mouse.up()
        return self.settle()

    def x_range(self, panel):
        plot = self.panel(panel).locator(".sgdviz-plot")
        return plot.evaluate("plot => plot._fullLayout.xaxis.range")

    def camera(self):
        plot = self.panel("surface").locator(".sgdviz-plot")
        return plot.evaluate("plot => plot._fullLayout.scene._scene.getCamera().eye")

    def turn_surface(self):
        box = self.panel("surface").bounding_box()
        return self.drag((box["x"] + 200, box["y"] + 200), (box["x"] + 320, box["y"] + 220))

    def upload(self, name, content):
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        self.page.locator("input[type=file]").set_input_files(file)
        return self.settle()

    def download(self, label):
        """The bytes of an entry in the Export menu."""
        entry = self.page.get_by_role("button", name=label)
        if not entry.is_visible():
            self.page.get_by_role("button", name="Export", exact=True).click()
        with self.page.expect_download() as download:
            entry.click()
        return Path(download.value.path()).read_bytes()
