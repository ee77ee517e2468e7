"""The page tests run on two hosts: the app, and the static site.

A plain run takes them all to the app, and those marked `on_both` to the site too.
HOSTS=site, or HOSTS=app,site, takes every test to the hosts named.
"""

import os
import shutil
import time
from pathlib import Path

import pytest

from tests.browser.driving import (
    OWN_LESSONS,
    Server,
    SiteVisitor,
    StaticServer,
    Visitor,
    build_site,
    find_browser,
    launched_browser,
)

HOSTS = list(filter(None, os.environ.get("HOSTS", "").split(",")))


def pytest_generate_tests(metafunc):
    if "host" not in metafunc.fixturenames:
        return
    marker = metafunc.definition.get_closest_marker
    if only := marker("only_on"):
        hosts = [host for host in only.args if host in HOSTS or not HOSTS]
    else:
        hosts = HOSTS or (["app", "site"] if marker("on_both") else ["app"])
    metafunc.parametrize("host", hosts)


@pytest.fixture(scope="session")
def need():
    """Skips a test whose program is missing, except in CI, which installs them all."""

    def check(found, name):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This needs {name} on PATH.")

    return check


@pytest.fixture(scope="session")
def browser(need):
    need(find_browser(), "Chromium or Chrome")
    with launched_browser() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with Server("--lessons", OWN_LESSONS) as running:
        yield running
        assert "Traceback" not in running.log()


@pytest.fixture(scope="session")
def site(need, tmp_path_factory):
    """The site, with a lecturer's own lesson. SITE=FOLDER takes one that is built already."""
    need(shutil.which("npm"), "Node.js and npm")
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    folder = Path(os.environ.get("SITE") or _built_once(shared / "building"))
    with StaticServer(folder) as running:
        yield running


def _built_once(place):
    """The first of pytest's processes to get here builds, and the others wait for it."""
    try:
        place.mkdir()
    except FileExistsError:
        while not (place / "finished").exists():
            time.sleep(0.2)
    else:
        try:
            build_site(place / "site", OWN_LESSONS)
        finally:
            (place / "finished").touch()
    assert (place / "site" / "index.html").exists(), "The site was not built."
    return place / "site"


@pytest.fixture
def new_visitor(browser, host, request):
    """Makes visitors. A script error or a request to another host fails the test."""
    kind, fixture = {"app": (Visitor, "server"), "site": (SiteVisitor, "site")}[host]
    visitors = []

    def make(url=None, **options):
        visitors.append(kind(browser, url or request.getfixturevalue(fixture).url, **options))
        return visitors[-1]

    yield make
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
