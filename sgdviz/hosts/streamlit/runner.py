"""The one thread that computes. It takes turns between visitors' jobs, a block at a time.

Several threads in NumPy at once fight for the interpreter lock and all finish late. Here quick
jobs go first, in order of arrival, and long ones share what is left.
"""

import contextlib
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sgdviz.common.jobs import Job, Memory, remembering

_QUICK_SECONDS = 0.25
#: Of the time under full load, what long jobs get, so that they are slowed and never starved.
_LONG_SHARE = 0.1


@dataclass(eq=False)
class Ticket:
    job: Job[Any]
    future: Future[Any] = field(default_factory=Future)
    progress: float = 0.0
    seconds: float = 0.0
    waiters: int = 0


class Runner:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._changed = threading.Condition()
        self._tickets: dict[Hashable, Ticket] = {}
        self._owed_to_long = 0.0
        threading.Thread(target=self._serve, name="sgdviz-jobs", daemon=True).start()

    @contextlib.contextmanager
    def waiting_for(self, key: Hashable, start: Callable[[], Job[Any]]) -> Iterator[Ticket]:
        """Join the job with this key, or start it. It stops once nobody is waiting for it."""
        with self._changed:
            ticket = self._tickets.get(key) or Ticket(start())
            if (known := self._memory.get(key)) is not None:
                ticket = Ticket(ticket.job)
                ticket.future.set_result(known)
            else:
                self._tickets[key] = ticket
            ticket.waiters += 1
            self._changed.notify()
        try:
            yield ticket
        finally:
            with self._changed:
                ticket.waiters -= 1
                if not ticket.waiters and self._tickets.get(key) is ticket:
                    del self._tickets[key]

    def _next_turn(self) -> tuple[Hashable, Ticket]:
        with self._changed:
            self._changed.wait_for(lambda: self._tickets)
            quick = [pair for pair in self._tickets.items() if pair[1].seconds < _QUICK_SECONDS]
            long = [pair for pair in self._tickets.items() if pair[1].seconds >= _QUICK_SECONDS]
            if not (quick and long):
                self._owed_to_long = 0.0
            if quick and self._owed_to_long <= 0:
                return quick[0]
            return min(long, key=lambda pair: pair[1].seconds)

    def _take_turn(self) -> None:
        key, ticket = self._next_turn()
        started = time.perf_counter()
        try:
            ticket.progress = next(ticket.job)
        except StopIteration as stop:
            self._memory.put(key, stop.value)
            ticket.future.set_result(stop.value)
        except Exception as error:
            ticket.future.set_exception(error)
        spent = time.perf_counter() - started
        was_quick = ticket.seconds < _QUICK_SECONDS
        self._owed_to_long += spent * (_LONG_SHARE if was_quick else _LONG_SHARE - 1)
        ticket.seconds += spent
        with self._changed:
            if ticket.future.done() and self._tickets.get(key) is ticket:
                del self._tickets[key]

    def _serve(self) -> None:
        with np.errstate(all="ignore"), remembering(self._memory):
            while True:
                self._take_turn()
