"""The server computes only for a visitor who is still waiting."""

import pytest

from tests.hosts.processes import cpu_seconds, is_computing, until

#: Twenty seconds of a core, or more.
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
    pid = server.process.pid
    until(lambda: is_computing(pid))
    move_on(visitor)
    before = cpu_seconds(pid)
    until(lambda: not is_computing(pid))
    assert cpu_seconds(pid) - before < 6
