"""The job runner, with jobs that say when they run."""

import threading
import time

import numpy as np
import pytest

from sgdviz.common.jobs import Memory
from sgdviz.hosts.streamlit.runner import Runner

PATIENCE = 30


@pytest.fixture
def runner():
    return Runner(Memory(2**20))


def until(event, log):
    log.append("started")
    try:
        while not event.wait(0.002):
            yield 0.5
        return "done"
    finally:
        log.append("ended")


def at_once(value):
    yield 0.0
    return value


def test_equal_requests_share_one_computation_then_and_later(runner):
    release, log = threading.Event(), []
    with (
        runner.waiting_for("key", lambda: until(release, log)) as first,
        runner.waiting_for("key", lambda: until(release, log)) as second,
    ):
        release.set()
        assert first.future.result(PATIENCE) == second.future.result(PATIENCE) == "done"
    with runner.waiting_for("key", lambda: until(release, log)) as later:
        assert later.future.result(0) == "done"
    assert log == ["started", "ended"]


def test_an_endless_job_lets_others_through_and_stops_when_its_last_waiter_leaves(runner):
    never, log = threading.Event(), []
    with runner.waiting_for("endless", lambda: until(never, log)):
        with runner.waiting_for("endless", lambda: until(never, log)):
            pass
        with runner.waiting_for("quick", lambda: at_once(7)) as quick:
            assert quick.future.result(PATIENCE) == 7
        assert log == ["started"]
    deadline = time.monotonic() + PATIENCE
    while "ended" not in log and time.monotonic() < deadline:
        time.sleep(0.005)
    assert log == ["started", "ended"]


def test_a_failing_job_reaches_its_waiter_and_the_runner_goes_on(runner):
    def failing():
        yield 1 / 0

    with runner.waiting_for("bad", failing) as bad, pytest.raises(ZeroDivisionError):
        bad.future.result(PATIENCE)
    with runner.waiting_for("good", lambda: at_once(1)) as good:
        assert good.future.result(PATIENCE) == 1


def test_memory_is_bounded_in_bytes_and_forgets_the_least_used():
    memory = Memory(2**20)
    for key in range(10):
        memory.put(key, {"nested": [np.zeros(2**15)]})
        memory.get(0)
    memory.put("too large", np.zeros(2**18))
    assert [key for key in (*range(10), "too large") if memory.get(key)] == [0, 8, 9]
