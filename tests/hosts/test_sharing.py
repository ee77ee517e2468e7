"""What the requests in one worker share: a job under way, and the cache."""

import contextlib
import gc
import weakref

import numpy as np
import pytest

from sgdviz.common.jobs import Memory, finish, remembering, shared


@pytest.fixture(autouse=True)
def memory():
    with remembering(Memory(2**20)):
        yield


def counting(log, result="done"):
    try:
        for step in range(4):
            log.append(step)
            yield step / 4
        return result.upper()
    finally:
        log.append("ended")


def test_callers_share_one_computation_then_and_later():
    log = []
    first, second, later = (shared("key", lambda: counting(log)) for _ in range(3))
    assert [next(first), next(second), next(first)] == [0, 0.25, 0.5]
    assert [finish(second), finish(first), finish(later)] == ["DONE"] * 3
    assert log == [0, 1, 2, 3, "ended"]


def test_a_job_stops_when_its_last_caller_does():
    log = []
    first, second = (shared("key", lambda: counting(log)) for _ in range(2))
    next(first), next(second)
    first.close()
    next(second)
    second.close()
    assert log == [0, 1, 2, "ended"]


def test_an_error_reaches_every_caller_and_is_not_remembered():
    first, second = (shared("key", lambda: counting([], None)) for _ in range(2))
    next(first), next(second)
    with pytest.raises(AttributeError):
        finish(first)
    assert finish(shared("key", lambda: counting([]))) == "DONE"
    with pytest.raises(AttributeError):
        finish(second)


def test_a_failed_job_frees_its_arrays_without_the_collector():
    arrays = []

    def failing():
        large = np.zeros(10)
        arrays.append(weakref.ref(large))
        yield large[10]

    gc.disable()
    try:
        with contextlib.suppress(IndexError):
            next(shared("key", failing))
        assert arrays[0]() is None
    finally:
        gc.enable()


def test_memory_is_bounded_in_bytes_and_forgets_the_least_used():
    memory = Memory(2**20)
    for key in range(10):
        memory.put(key, {"nested": [np.zeros(2**15)]})
        memory.get(0)
    memory.put("too large", np.zeros(2**18))
    assert [key for key in (*range(10), "too large") if memory.get(key)] == [0, 8, 9]
