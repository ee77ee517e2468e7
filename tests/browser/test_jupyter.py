"""The player in real JupyterLab, from a wheel installed outside the checkout."""

import contextlib
import json
import secrets
import subprocess
import sys
import time
import urllib.request
from urllib.parse import urlsplit

import nbformat
import psutil
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from tests.browser.driving import PATIENCE_MS, free_port
from tests.browser.test_installed import OFFLINE, PIP, ROOT, install

NAME = "<img src=x onerror=alert(1)> $a$"
CELLS = [
    "import sgdviz\nprint(sgdviz.__file__)\nbase = sgdviz.Experiment(runs=200)\n"
    "sgdviz.simulate(base)",
    f"sgdviz.compare({{{NAME!r}: base, 'quiet': base.replace(beta=0)}})",
    "sgdviz.sweep(base, beta=[100, 200], alpha=[0.01, 0.02])",
    "sgdviz.train(sgdviz.Training(model='perceptron', runs=3))",
]


@contextlib.contextmanager
def jupyter_lab(folder, environment):
    """Gives the address of a notebook in `folder`, by its name."""
    port, token = free_port(), secrets.token_hex(8)
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    options = [
        *(
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            f"--port={port}",
            "--expose-app-in-browser",
        ),
        f"--IdentityProvider.token={token}",
        # These three would each ask the internet for news.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    own = environment | {name: str(folder.parent / name) for name in homes}
    process = psutil.Popen([sys.executable, "-m", "jupyterlab", *options], cwd=folder, env=own)
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while process.poll() is None and time.monotonic() < deadline:
            with (
                contextlib.suppress(OSError),
                urllib.request.urlopen(f"http://127.0.0.1:{port}/api"),
            ):
                break
            time.sleep(0.1)
        yield lambda name: f"http://127.0.0.1:{port}/doc/tree/{name}?token={token}"
    finally:
        for each in [*process.children(recursive=True), process]:
            each.kill()
        process.wait()


@pytest.fixture
def page(browser):
    """Tall, so that every output is in sight. Nothing beyond this machine can be reached."""
    context = browser.new_context(viewport={"width": 1300, "height": 3400})
    context.set_default_timeout(PATIENCE_MS)
    context.route(
        lambda url: url.startswith("http") and urlsplit(url).hostname != "127.0.0.1",
        lambda route: route.abort(),
    )
    page = context.new_page()
    page.on("dialog", lambda dialog: dialog.accept())  # "Leave this page?"
    yield page
    context.close()


def command(page, name):
    page.evaluate("async name => { await jupyterapp.commands.execute(name); }", name)


def all_play(page):
    players = page.locator(".sgdviz-player[data-shows]")
    expect(players).to_have_count(len(CELLS))
    expect(page.locator(".sgdviz-output img:visible")).to_have_count(0)
    expect(page.locator(".sgdviz-output").nth(1).locator("td").first).to_have_text(NAME)
    first = players.first
    expect(first).to_have_attribute("data-step", "1000")
    canvas, pixels = first.locator("canvas").first, "canvas => canvas.toDataURL()"
    at_the_end = canvas.evaluate(pixels)
    first.get_by_role("button", name="Play").click()
    page.wait_for_function(
        "player => player.dataset.step > 0 && player.dataset.step < 1000",
        arg=first.element_handle(),
    )
    assert canvas.evaluate(pixels) != at_the_end


def test_results_play_in_jupyterlab_and_after_it(page, tmp_path):
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, ROOT], check=True)
    _, environment = install(next(tmp_path.glob("*.whl")), tmp_path / "site")
    file = tmp_path / "homework" / "mine.ipynb"
    file.parent.mkdir()
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(cell) for cell in CELLS]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), file)

    with jupyter_lab(file.parent, environment) as address:
        page.goto(address(file.name))
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        command(page, "notebook:run-all-cells")
        expect(page.locator(".jp-OutputArea").first).to_contain_text(str(tmp_path / "site"))
        all_play(page)

        # Running them again wipes the output that held the scripts.
        command(page, "notebook:run-all-cells")
        expect(page.locator(".jp-InputPrompt").nth(len(CELLS) - 1)).to_have_text("[8]:")
        command(page, "docmanager:save")
        saved = file.read_text(encoding="utf-8")
        assert saved.count("<script") == 1
        page.reload()
        all_play(page)

        # Any change from outside makes a notebook untrusted, as someone else's is.
        theirs = json.loads(saved)
        theirs["cells"][0]["source"] = "# Handed in"
        file.with_name("theirs.ipynb").write_text(json.dumps(theirs), encoding="utf-8")
        page.goto(address("theirs.ipynb"))
        stills = page.locator(".sgdviz-output img:visible")
        expect(stills).to_have_count(len(CELLS))
        expect(stills.first).to_have_js_property("naturalWidth", 900)

    exported = tmp_path / "mine.html"
    exported.write_text(HTMLExporter().from_filename(str(file))[0], encoding="utf-8")
    page.goto(exported.as_uri())
    all_play(page)
