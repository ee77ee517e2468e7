"""Starts the app or the static site, and drives it as a visitor would. The benchmarks use this too.

Whatever a test must know about either host's own frame is in this file.
"""

import contextlib
import http.server
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright
from websockets.sync.client import connect

from sgdviz.settings import links

#: Set it lower while mending a test, so that a failure shows sooner.
PATIENCE_MS = int(os.environ.get("PATIENCE_MS", "60000"))
#: What we draw. The host's frame round it is not ours to mend.
OURS = ".sgdviz-app, .sgdviz-sidebar"
#: A lecturer's own, which both hosts are given.
OWN_LESSONS = Path(__file__).with_name("own_lessons")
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

    def log(self):
        return self._log.read_text(encoding="utf-8")


def build_site(folder, lessons):
    subprocess.run([COMMAND, "site", folder, "--lessons", lessons], check=True)


class StaticServer:
    """A folder's files under a sub-path, with no special headers. Use it in a `with`."""

    PATH = "/teaching/sgd/"

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}{self.PATH}"
        #: The method and the address of every request.
        self.requests = []

    def __enter__(self):
        site = self

        class Handler(http.server.SimpleHTTPRequestHandler):
            def translate_path(self, path):
                inside = path.removeprefix(site.PATH) if path.startswith(site.PATH) else "missing"
                return super().translate_path(f"/{inside}")

            def log_request(self, *status):
                site.requests.append((self.command, self.path))

        def handle(*connection):
            with contextlib.suppress(ConnectionError):  # A tab may close in mid-download.
                Handler(*connection, directory=self.folder)

        self._server = http.server.ThreadingHTTPServer(("127.0.0.1", self.port), handle)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()


class Visitor:
    """One browser profile. `page` is Playwright's; `faults` gathers what must never happen."""

    #: Where the host keeps plotly.js.
    PLOTLY = re.compile(r"/plotly\.js")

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
        return self.settle() if path else self.settle().skip_to_the_end()

    def skip_to_the_end(self):
        """For a picture that plays by itself."""
        for player in self.page.locator(".sgdviz-player").all():
            player.dispatch_event("keydown", {"key": "End"})
        return self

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
              const idle = document.querySelector('.sgdviz-title, .sgdviz-embedded .sgdviz-player')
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


#: True once the service worker holds the whole site and answers for this tab.
IS_KEPT = "navigator.serviceWorker.controller?.state === 'activated'"


class SiteVisitor(Visitor):
    """A visitor of the static site. It keeps no copy for offline use, unless a test allows it."""

    PLOTLY = re.compile(r"/plotly\.pack")

    def __init__(self, browser, url, service_workers="block", **options):
        super().__init__(browser, url, service_workers=service_workers, **options)

    def open(self, path=""):
        self.page.goto(self.url + path)
        return self.wait_for_python()

    def reload(self):
        self.page.reload()
        return self.wait_for_python()

    def wait_for_python(self):
        """A packed opening plays meanwhile. It is taken to its end, where the app's stands."""
        self.page.wait_for_selector("html[data-live]")
        self.settle()
        if not self.page.locator("html[data-memory]").count():  # Python has not been asked yet.
            self.skip_to_the_end()
        return self

    def wait_until_kept(self):
        self.page.wait_for_function(IS_KEPT)
        return self

    def top_bar_link(self, title):
        return self.page.get_by_role("navigation").get_by_role("link", name=title)

    def click_logo(self):
        self.page.get_by_role("link", name="sgdviz", exact=True).click()
        return self.settle()

    def switch_theme(self, name):
        """The site follows the device."""
        self.page.emulate_media(color_scheme=name.lower())
        return self.settle()

    def sideways_overflow(self):
        parts = self.page.locator("html, main")
        return max(parts.evaluate_all("all => all.map(p => p.scrollWidth - p.clientWidth)"))


def find_firefox():
    return shutil.which("firefox") or shutil.which("firefox-esr")


class Firefox:
    """One tab, driven by WebDriver BiDi, as Playwright needs a Firefox of its own making."""

    def __init__(self, line):
        self._line = line
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method, **params):
        self._line.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._line.recv(PATIENCE_MS / 1000))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, script):
        tab = {"context": self._tab}
        answer = self._call("script.evaluate", expression=script, target=tab, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"].get("value")

    def wait_for(self, script):
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not self.evaluate(f"Boolean({script})"):
            assert time.monotonic() < deadline, (script, self.evaluate("document.body.innerText"))
            time.sleep(0.1)

    def type(self, label, text):
        self.evaluate(f"""{{
          const box = document.querySelector('[type=text][aria-label="{label}"]');
          box.focus();
          box.select();
        }}""")
        keys = [*text, "\ue007"]  # WebDriver's code for Enter.
        strokes = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self._call("input.performActions", context=self._tab, actions=[keyboard])


@contextlib.contextmanager
def launched_firefox(profile):
    port = free_port()
    options = ["--headless", "--no-remote", "--profile", profile, f"--remote-debugging-port={port}"]
    with subprocess.Popen([find_firefox(), *options], stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("WebDriver BiDi listening" in line for line in process.stderr)
            threading.Thread(target=process.stderr.read, daemon=True).start()
            plug = socket.create_connection(("127.0.0.1", port))  # Ours, so that no proxy is tried.
            with connect(f"ws://127.0.0.1:{port}/session", sock=plug) as line:
                yield Firefox(line)
        finally:
            process.terminate()
