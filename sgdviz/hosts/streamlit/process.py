"""The server's side of a worker's pipes. `turns.py` is the other."""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from typing import BinaryIO

import psutil

from sgdviz.hosts.streamlit.turns import Order, Ready, Reply, write

#: glibc would hand each request's arrays back to the system, and fault them in again for the next.
_ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": str(16 * 2**20), "MALLOC_TRIM_THRESHOLD_": str(48 * 2**20)}


class Process:
    """No method waits for the worker. `hear` gets each reply, and None once the worker is dead."""

    def __init__(self, command: Sequence[str], hear: Callable[[Reply | None], None]) -> None:
        self._popen = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_ALLOCATOR | os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            # Ctrl+C is for the server to act on. Windows has its own way to say so.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._watched = psutil.Process(self._popen.pid)
        self._orders: queue.SimpleQueue[Order | None] = queue.SimpleQueue()
        threading.Thread(target=self._write, args=(self._popen.stdin,), daemon=True).start()
        threading.Thread(target=self._read, args=(self._popen.stdout, hear), daemon=True).start()

    def send(self, order: Order) -> None:
        self._orders.put(order)

    def kill(self) -> None:
        self._popen.kill()

    def resident_bytes(self) -> int:
        try:
            return int(self._watched.memory_info().rss)
        except psutil.Error:
            return 0

    def _write(self, pipe: BinaryIO) -> None:
        with contextlib.suppress(OSError), pipe:
            while (order := self._orders.get()) is not None:
                write(pipe, order)
                del order  # It may hold an upload.

    def _read(self, pipe: BinaryIO, hear: Callable[[Reply | None], None]) -> None:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError, psutil.Error), pipe:
            while True:
                reply = pickle.load(pipe)
                if isinstance(reply, Ready):  # On Windows, what we started is only a launcher.
                    self._watched = psutil.Process(reply.pid)
                hear(reply)
        self._orders.put(None)
        self.kill()
        self._popen.wait()
        hear(None)
