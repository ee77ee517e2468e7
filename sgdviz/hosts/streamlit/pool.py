"""Shares the requests out among worker processes, and replaces a worker that goes wrong.

A worker takes turns between its requests, quick ones first. An answer depends on its request
alone, so one that is held up, or whose worker dies during another's turn, begins again elsewhere.
"""

import contextlib
import itertools
import logging
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import NamedTuple

from cachetools import LRUCache

from sgdviz.hosts.streamlit.process import Process
from sgdviz.hosts.streamlit.turns import Drop, Finished, Ready, Reply, Turn

#: Gets each chunk of an answer and then None, from any thread. It must not wait.
Listener = Callable[[bytes | None], object]
#: Starts a process, given what is to hear its replies.
Launcher = Callable[[Callable[[Reply | None], None]], Process]

#: A request is quick until it has had this many seconds of a core.
QUICK = 0.15
#: A worker is stuck when a turn has taken this long. It is killed, later, if nobody is waiting.
STUCK, KILLED = 0.2, 1.0
#: A worker that stood in for stuck ones goes when it has been idle this long.
SPARED = 30.0
#: Workers start this far apart at least, so one that cannot start is not tried without pause.
STARTS_APART = 1.0
#: Long requests get one turn in so many, so that they are slowed and never starved.
LONG_TURN = 10
#: How a request begins. Nothing more of it is read here.
_ADDRESS = re.compile(rb'\{"address": ?"([^"]{0,10000})"')


class Limits(NamedTuple):
    #: As many again may start while all are stuck.
    workers: int
    #: A worker that is larger when idle is replaced, which gives all its memory back.
    idle_bytes: float
    #: One that grows past this is killed at once.
    busy_bytes: float


@dataclass(eq=False)
class _Ticket:
    number: int
    body: bytes
    listeners: list[Listener] = field(default_factory=list)
    #: The answer so far, for whoever joins late.
    chunks: list[bytes] = field(default_factory=list)
    seconds: float = 0.0
    worker: "_Worker | None" = None


@dataclass(eq=False)
class _Worker:
    process: Process = field(init=False)
    is_ready: bool = False
    #: Whose turn it is, and when a turn last began or ended.
    running: _Ticket | None = None
    since: float = 0.0
    turns: int = 0
    #: The numbers of the answers that its process holds.
    begun: set[int] = field(default_factory=set)


class Pool:
    """Call `tend` every few hundredths of a second, as `tended` does."""

    def __init__(
        self, launch: Launcher, limits: Limits, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._launch, self._limits, self._clock = launch, limits, clock
        self._lock = threading.Lock()
        self._numbers = itertools.count()
        #: By their requests, in order of arrival.
        self._tickets: dict[bytes, _Ticket] = {}
        self._workers: list[_Worker] = []
        #: By the hash of an address, the worker whose cache has that page.
        self._homes: LRUCache[int, _Worker] = LRUCache(2000)
        self._next_start = clock()
        #: What the first worker said when it was ready.
        self.greeting: Future[Ready] = Future()

    @contextlib.contextmanager
    def asking(self, body: bytes, listener: Listener) -> Iterator[None]:
        """Join the answer to this request, or begin it. It stops once nobody is listening."""
        with self._lock:
            ticket = self._tickets.setdefault(body, _Ticket(next(self._numbers), body))
            for chunk in ticket.chunks:
                listener(chunk)
            ticket.listeners.append(listener)
            self._deal()
        try:
            yield
        finally:
            with self._lock:
                ticket.listeners.remove(listener)
                if not ticket.listeners:
                    self._forget(ticket)
                    self._deal()

    @contextlib.contextmanager
    def tended(self) -> Iterator[None]:
        """The workers run for the length of this block."""
        is_over = threading.Event()

        def keep_tending() -> None:
            while not is_over.wait(0.04):
                self.tend()

        self.tend()
        tending = threading.Thread(target=keep_tending, daemon=True)
        tending.start()
        try:
            yield
        finally:
            is_over.set()
            tending.join()
            with self._lock:
                for worker in list(self._workers):
                    self._dismiss(worker)

    def tend(self) -> None:
        with self._lock:
            for worker in list(self._workers):
                if self._must_go(worker):
                    self._dismiss(worker)
            if self._needs_another():
                self._start()
            self._deal()

    # The workers' coming and going.

    def _busy_for(self, worker: _Worker) -> float:
        return self._clock() - worker.since if worker.running else 0

    def _responsive(self) -> list[_Worker]:
        return [each for each in self._workers if each.is_ready and self._busy_for(each) < STUCK]

    def _must_go(self, worker: _Worker) -> bool:
        seconds = self._clock() - worker.since
        if worker.running:
            is_unwanted = not worker.running.listeners and seconds > KILLED
            return is_unwanted or worker.process.resident_bytes() > self._limits.busy_bytes
        if worker in self._responsive()[self._limits.workers :] and seconds > SPARED:
            return True
        return worker.is_ready and worker.process.resident_bytes() > self._limits.idle_bytes

    def _needs_another(self) -> bool:
        if self._clock() < self._next_start or not all(each.is_ready for each in self._workers):
            return False
        return len(self._workers) < self._limits.workers * (1 if self._responsive() else 2)

    def _start(self) -> None:
        self._next_start, worker = self._clock() + STARTS_APART, _Worker()
        try:
            worker.process = self._launch(lambda reply: self._hear(worker, reply))
        except OSError as error:
            logging.getLogger("sgdviz").error("A worker cannot start: %s.", error.strerror)
        else:
            self._workers.append(worker)

    def _dismiss(self, worker: _Worker) -> None:
        """Only the request whose turn it is, and so the likely cause, is lost."""
        self._workers.remove(worker)
        worker.process.kill()
        if worker.running:
            self._tell(worker.running, self.greeting.result().last_words)
            self._end(worker.running)
            worker.running = None

    # Whose turn it is, and where.

    def _deal(self) -> None:
        responsive = self._responsive()
        loads = Counter(ticket.worker for ticket in self._tickets.values())
        for ticket in self._tickets.values():
            if responsive and self._must_move(ticket):
                ticket.worker = self._place_for(ticket, responsive, loads)
                loads[ticket.worker] += 1
        for worker in responsive:
            if not worker.running:
                self._give_turn(worker)

    def _must_move(self, ticket: _Ticket) -> bool:
        if ticket.worker is None or ticket.worker not in self._workers:
            return True
        # To begin again wastes what it has done, so it first waits as long as that took.
        is_held_up = self._busy_for(ticket.worker) > STUCK + ticket.seconds
        return is_held_up and ticket is not ticket.worker.running

    def _place_for(
        self, ticket: _Ticket, workers: list[_Worker], loads: Counter[_Worker | None]
    ) -> _Worker:
        """The least busy, unless the one that has the visitor's page is hardly busier."""
        address = hash(found[1] if (found := _ADDRESS.match(ticket.body)) else b"")
        freest = min(workers, key=loads.__getitem__)
        if self._homes.get(address) not in workers:
            self._homes[address] = freest
        home = self._homes[address]
        return home if loads[home] <= loads[freest] + 1 else freest

    def _give_turn(self, worker: _Worker) -> None:
        tickets = [ticket for ticket in self._tickets.values() if ticket.worker is worker]
        for number in worker.begun - {ticket.number for ticket in tickets}:
            worker.begun.remove(number)
            worker.process.send(Drop(number))
        if not tickets:
            return
        worker.turns += 1
        long = [ticket for ticket in tickets if ticket.seconds >= QUICK]
        choice = long if long and worker.turns % LONG_TURN == 0 else tickets
        # Quick ones tie, and so go in order of arrival.
        ticket = min(choice, key=lambda each: each.seconds if each.seconds >= QUICK else 0)
        is_new = ticket.number not in worker.begun
        worker.begun.add(ticket.number)
        worker.running, worker.since = ticket, self._clock()
        worker.process.send(Turn(ticket.number, ticket.body if is_new else None))

    # What the workers say.

    def _hear(self, worker: _Worker, reply: Reply | None) -> None:
        with self._lock:
            if worker not in self._workers:
                return
            if reply is None:
                logging.getLogger("sgdviz").warning("A worker died, and another takes its place.")
                self._dismiss(worker)
            elif isinstance(reply, Ready):
                worker.is_ready, worker.since = True, self._clock()
                if not self.greeting.done():
                    self.greeting.set_result(reply)
            elif ticket := worker.running:
                if isinstance(reply, bytes):
                    return self._tell(ticket, reply)
                worker.running, worker.since = None, self._clock()
                if isinstance(reply, Finished):
                    worker.begun.remove(ticket.number)
                    self._homes[hash(reply.address.encode())] = worker
                    self._end(ticket)
                else:
                    ticket.seconds += reply.seconds
            self._deal()

    def _tell(self, ticket: _Ticket, chunk: bytes) -> None:
        ticket.chunks.append(chunk)
        for listener in ticket.listeners:
            listener(chunk)

    def _end(self, ticket: _Ticket) -> None:
        self._forget(ticket)
        for listener in ticket.listeners:
            listener(None)

    def _forget(self, ticket: _Ticket) -> None:
        if self._tickets.get(ticket.body) is ticket:
            del self._tickets[ticket.body]
