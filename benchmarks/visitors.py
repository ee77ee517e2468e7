"""Visitors without browsers: each sends the requests that a page would, to a server on loopback."""

import asyncio
import contextlib
import json
import socket
import time
from collections.abc import AsyncIterator

_TRAIL_LENGTH = 16


@contextlib.asynccontextmanager
async def asking(port: int, request: dict, table: bytes = b"") -> AsyncIterator[socket.socket]:
    """The line on which the answer comes. Leaving the block is leaving the page."""
    loop = asyncio.get_running_loop()
    body = json.dumps(request).encode() + (table and b"\n" + table)
    head = "POST /sgdviz-page HTTP/1.0\r\nHost: 127.0.0.1\r\nContent-Type: application/x-sgdviz"
    with socket.create_connection(("127.0.0.1", port)) as line:
        line.setblocking(False)
        await loop.sock_sendall(line, f"{head}\r\nContent-Length: {len(body)}\r\n\r\n".encode())
        await loop.sock_sendall(line, body)
        yield line


async def answer(port: int, request: dict, table: bytes = b"") -> bytes:
    chunks = []
    async with asking(port, request, table) as line:
        while chunk := await asyncio.get_running_loop().sock_recv(line, 2**20):
            chunks.append(chunk)
    return b"".join(chunks)


class Visitor:
    """Holds a link and the trail that led to it, as a browser does."""

    def __init__(self, port: int, address: str) -> None:
        self._port, self._address, self._opened, self._trail = port, address, address, []

    async def show(self, *edit: str) -> float:
        """Seconds from asking for the page, perhaps with an edit, until it has arrived whole."""
        past = {"opened": self._opened, "trail": self._trail}
        started = time.perf_counter()
        page = await answer(self._port, {"address": self._address, **past, "edit": edit or None})
        seconds = time.perf_counter() - started
        assert b'"kind":"Picture"' in page, page[-500:]
        assert b'"refusal":""' in page, edit
        if edit:
            self._trail = [self._address, *self._trail][:_TRAIL_LENGTH]
        self._address = page.split(b'"address":"', 1)[1].split(b'"', 1)[0].decode()
        return seconds
