"""Watches a server together with its workers. The benchmarks use this too."""

import contextlib
import time

import psutil

PATIENCE = 120


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)


def of_each(pid, measure):
    """By the ids of the server and its workers."""
    server, found = psutil.Process(pid), {}
    for process in (server, *server.children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            found[process.pid] = measure(process)
    return found


def cpu_seconds(pid):
    """Those of workers that have ended are included."""
    return sum(of_each(pid, lambda process: sum(process.cpu_times()[:4])).values())


def is_computing(pid):
    """Whether they use more than a tenth of a core."""
    before = cpu_seconds(pid)
    time.sleep(0.5)
    return cpu_seconds(pid) - before > 0.05


def has_ended(process):
    """An orphan stays a zombie in a container that has nobody to reap it."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
