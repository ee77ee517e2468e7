"""Draws the next block of noise on a second core while the loop uses the last.

Only a library call asks for it: the server's cores are busy with other visitors. The blocks are
the same with or without it.
"""

import contextlib
import contextvars
import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor

from sgdviz.common.arrays import Floats

_HELPER: contextvars.ContextVar[Executor | None] = contextvars.ContextVar("helper", default=None)


def _cores() -> int:
    """A browser counts one, and has no threads."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def second_core() -> Iterator[None]:
    """Jobs that run inside this block may work ahead. No thread outlives it."""
    with ThreadPoolExecutor(1) as helper:
        before = _HELPER.set(helper if _cores() > 1 else None)
        try:
            yield
        finally:
            _HELPER.reset(before)


def ahead(blocks: Iterator[Floats]) -> Iterator[Floats]:
    """The same endless blocks. Each must stay as it is while the next is made."""
    helper, block = _HELPER.get(), next(blocks)
    while True:
        coming = helper.submit(next, blocks) if helper else None
        yield block
        block = coming.result() if coming else next(blocks)
