"""The server computes only for a visitor who is still waiting."""

import time

import pytest

#: Many seconds of work.
LONG = "?cost=himmelblau&runs=2000&steps=900000"


@pytest.mark.parametrize(
    "move_on",
    [
        pytest.param(lambda visitor: visitor.press("Reset"), id="edits"),
        pytest.param(lambda visitor: visitor.go_to("Lessons"), id="changes page"),
        pytest.param(lambda visitor: visitor.page.close(), id="leaves"),
    ],
)
@pytest.mark.only_on("app")
def test_a_job_stops_when_its_visitor(visitor, server, move_on):
    visitor.page.goto(visitor.url + LONG)
    visitor.page.get_by_text("Computing…").wait_for()
    assert server.is_computing()
    deadline = time.monotonic() + 5
    move_on(visitor)
    while server.is_computing() and time.monotonic() < deadline:
        pass
    assert time.monotonic() < deadline
