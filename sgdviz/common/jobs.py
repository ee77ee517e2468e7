"""Long work as generators, so that a caller can show progress, take turns or stop.

A job yields the fraction that it has done, every few milliseconds, and returns its result.
"""

import contextlib
import contextvars
import functools
import inspect
import threading
import time
from collections.abc import Callable, Generator, Hashable, Iterator
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeAlias, TypeVar, cast

import numpy as np
from cachetools import LRUCache

from sgdviz.common.notebook import Progress, notebook_shell

T = TypeVar("T")
P = ParamSpec("P")
Job: TypeAlias = Generator[float, None, T]

MEMORY_BYTES = 320 * 2**20
_SMALLEST_ENTRY_BYTES = 64 * 2**10  # Also bounds the number of entries.


class TimeSlice:
    """A job's turn to work. When it is over the job yields, and then begins a new one."""

    def __init__(self, seconds: float = 0.004) -> None:
        self._end = time.perf_counter() + seconds

    def is_over(self) -> bool:
        return time.perf_counter() > self._end


def finish(job: Job[T]) -> T:
    """Run a job to its end. Overflow is an outcome here (a run diverges), not a warning.

    Outside the app nothing is remembered beyond the job, so its result is the caller's own.
    In a notebook, a long job shows its progress.
    """
    progress = Progress() if notebook_shell() else None
    with np.errstate(all="ignore"), remembering(_MEMORY.get() or Memory(MEMORY_BYTES)):
        try:
            while True:
                done = next(job)
                if progress:
                    progress.show(done)
        except StopIteration as stop:
            return cast(T, stop.value)
        finally:
            if progress:
                progress.close()


def portion(job: Job[T], start: float, end: float) -> Job[T]:
    """`job` as the part of a larger job that lies between two fractions."""
    try:
        while True:
            yield start + (end - start) * next(job)
    except StopIteration as stop:
        return cast(T, stop.value)


def _weigh(value: object, depth: int = 8) -> int:
    """Roughly the bytes that a result keeps alive, as far down as the arrays of its picture."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, (str, bytes)):  # A tuple is several times as quick as a union.
        return len(value)
    parts = getattr(value, "__dict__", value)
    if isinstance(parts, dict):
        parts = list(parts.values())
    if depth and isinstance(parts, (list, tuple)):
        return sum([64 + _weigh(part, depth - 1) for part in parts])
    return 0


@dataclass
class _UnderWay:
    """A job that several callers wait for. Whichever has its turn moves it on."""

    job: Job[Any]
    waiters: int = 0
    is_over: bool = False
    result: Any = None
    error: BaseException | None = None

    def joined(self) -> Job[None]:
        try:
            while not self.is_over:
                yield next(self.job)
        except StopIteration as stop:
            self.is_over, self.result = True, stop.value
        except GeneratorExit:  # This caller has left, and others may carry on.
            raise
        except BaseException as error:
            self.is_over, self.error = True, error
        if self.error:
            raise self.error


class Memory:
    """Finished jobs' results. The least recently used go first when the bytes run out."""

    def __init__(self, size: int) -> None:
        self._lock = threading.Lock()
        self._entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(size, lambda entry: entry[1])
        self.under_way: dict[Hashable, _UnderWay] = {}

    def get(self, key: Hashable) -> Any:
        """The result, or None."""
        with self._lock:
            return self._entries.get(key, (None,))[0]

    def put(self, key: Hashable, result: object) -> None:
        weight = max(_weigh(result), _SMALLEST_ENTRY_BYTES)
        with self._lock:
            if weight <= self._entries.maxsize:
                self._entries[key] = (result, weight)

    def knows(self, work: Callable[..., Job[T]], args: tuple[Hashable, ...], result: T) -> None:
        """Take `result` as what the `remembered` job `work` gives for these arguments."""
        self.put((inspect.unwrap(work), args, ()), result)


_MEMORY: contextvars.ContextVar[Memory | None] = contextvars.ContextVar("memory", default=None)


@contextlib.contextmanager
def remembering(memory: Memory) -> Iterator[None]:
    """Jobs that run inside this block keep their results in `memory`, and look there first."""
    before = _MEMORY.set(memory)
    try:
        yield
    finally:
        _MEMORY.reset(before)


def current_memory() -> Memory:
    """For use inside a job."""
    return _MEMORY.get() or Memory(0)


def shared(key: Hashable, start: Callable[[], Job[T]]) -> Job[T]:
    """The result of the job with this key: remembered, under way for another caller, or new."""
    memory = current_memory()
    if (known := memory.get(key)) is not None:
        return cast(T, known)
    work = memory.under_way.setdefault(key, _UnderWay(start()))
    work.waiters += 1
    try:
        yield from work.joined()
        memory.put(key, work.result)
        return cast(T, work.result)
    finally:
        work.waiters -= 1
        if (work.is_over or not work.waiters) and memory.under_way.get(key) is work:
            del memory.under_way[key]
        if not work.waiters:
            work.error = None  # Its traceback leads back here, and would keep an upload alive.


def remembered(work: Callable[P, Job[T]]) -> Callable[P, Job[T]]:
    """Keep a job's result for equal arguments. Callers share it, so they must not change it."""

    @functools.wraps(work)
    def recall(*args: P.args, **kwargs: P.kwargs) -> Job[T]:
        key = (work, args, tuple(kwargs.items()))
        result = current_memory().get(key)
        if result is None:
            result = yield from work(*args, **kwargs)
            current_memory().put(key, result)
        return cast(T, result)

    return recall
