"""A worker's side of its pipes: it holds several answers, and works on the one that it is told to.

Orders come pickled on standard input, and replies go the same way to standard output.
"""

import os
import pickle
import queue
import threading
import time
from collections.abc import Callable, Generator, Iterator
from typing import Any, BinaryIO, NamedTuple

#: Yields an answer's chunks, or b"" to give way, and returns the address that it leads to.
Answer = Generator[bytes, None, str]

_TURN_SECONDS = 0.02


class Turn(NamedTuple):
    """Work on this answer for a moment. Its request comes with its first turn."""

    number: int
    body: bytes | None


class Drop(NamedTuple):
    number: int


class Ready(NamedTuple):
    pid: int
    #: What ends an answer if its worker dies. The server could not pack that itself.
    last_words: bytes
    #: Whatever else the server must know, and cannot import.
    facts: Any


class Paused(NamedTuple):
    """The turn is over, and there is more to do."""

    #: Of the processor, as a busy machine must not make a quick request seem long.
    seconds: float


class Finished(NamedTuple):
    address: str


Order = Turn | Drop
Reply = Ready | bytes | Paused | Finished


def write(pipe: BinaryIO, message: Order | Reply) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _turn(answer: Answer) -> Iterator[Reply]:
    end, before = time.monotonic() + _TURN_SECONDS, time.process_time()
    try:
        while time.monotonic() < end:
            if chunk := next(answer):
                yield chunk
        yield Paused(time.process_time() - before)
    except StopIteration as stop:
        yield Finished(stop.value)


class Line:
    """The line to the server. Open it first of all, as the process ends when the server does."""

    def __init__(self) -> None:
        incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        # No library may read an order, or print into a reply.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._orders: queue.SimpleQueue[Order] = queue.SimpleQueue()
        self._answers: dict[int, Answer] = {}
        threading.Thread(target=self._listen, args=(incoming,), daemon=True).start()

    def _listen(self, incoming: BinaryIO) -> None:
        try:
            while True:
                self._orders.put(pickle.load(incoming))
        finally:
            os._exit(0)  # The pipe closes however the server ends.

    def _reply(self, reply: Reply) -> None:
        try:
            write(self._outgoing, reply)
        except OSError:
            os._exit(0)

    def _obey(self, order: Order, answering: Callable[[bytes], Answer]) -> None:
        if isinstance(order, Drop):
            return self._answers.pop(order.number).close()
        if order.body is not None:
            self._answers[order.number] = answering(order.body)
        for reply in _turn(self._answers[order.number]):
            if isinstance(reply, Finished):
                del self._answers[order.number]
            self._reply(reply)

    def serve(self, answering: Callable[[bytes], Answer], last_words: bytes, facts: Any) -> None:
        self._reply(Ready(os.getpid(), last_words, facts))
        while True:
            self._obey(self._orders.get(), answering)
