"""Visitors without browsers: each sends the requests that a page would, to a server on loopback."""

import asyncio
import contextlib
import json
import time
from collections.abc import AsyncIterator


@contextlib.asynccontextmanager
async def asking(port: int, address: str) -> AsyncIterator[asyncio.StreamReader]:
    """The answer to a request. Leaving the block is leaving the page."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    body = json.dumps({"address": address}).encode()
    head = "POST /sgdviz-page HTTP/1.0\r\nHost: 127.0.0.1\r\nContent-Type: application/x-sgdviz"
    writer.write(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
    try:
        yield reader
    finally:
        writer.close()


async def show(port: int, address: str) -> float:
    """Seconds from asking for a page until it has arrived whole."""
    started = time.perf_counter()
    async with asking(port, address) as reader:
        answer = await reader.read()
    assert b'"kind":"Picture"' in answer, answer[-500:]
    return time.perf_counter() - started
