import os

import pytest

from tests.browser.driving import Server, Visitor, find_browser, launched_browser


@pytest.fixture(scope="session")
def browser():
    if not find_browser():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Browser tests need Chromium or Chrome on PATH.")
    with launched_browser() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running
        assert "Traceback" not in running.log()


@pytest.fixture
def new_visitor(browser, server):
    """Makes visitors. A script error or a request to another host fails the test."""
    visitors = []

    def make(url=server.url, **options):
        visitors.append(Visitor(browser, url, **options))
        return visitors[-1]

    yield make
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
