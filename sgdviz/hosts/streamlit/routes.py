"""The server's own routes: the scripts, and the one that answers a page's requests."""

import asyncio
import functools
import gzip
import zlib
from collections.abc import AsyncIterator, Callable
from importlib.metadata import version
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from sgdviz.hosts.streamlit.hosting import pool
from sgdviz.web import assets

_MOST_BYTES = 51 * 2**20
#: A form on another site cannot send this type, so only the app's own pages can ask for work.
_REQUEST_TYPE = "application/x-sgdviz"


def _katex_script() -> str:
    """Streamlit's copy. Its page has the styles and fonts already."""
    return next(Path(st.__file__).parent.glob("static/static/js/katex.*.js")).read_text("utf-8")


_SCRIPTS: dict[str, Callable[[], str]] = {
    "plotly.js": assets.plotly_script,
    "katex.js": _katex_script,
    "app.js": assets.app_script,
}


@functools.cache
def scripts_version() -> str:
    return f"{version('plotly')}-{st.__version__}-{zlib.crc32(assets.app_script().encode()):x}"


@functools.cache
def _compressed(name: str) -> bytes:
    return gzip.compress(_SCRIPTS[name]().encode(), compresslevel=4)


def _script(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _SCRIPTS:
        return Response(status_code=404)
    # The address changes with the content, so a browser need never ask twice.
    headers = {"Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "gzip"
        return Response(_compressed(name), headers=headers, media_type="text/javascript")
    return Response(_SCRIPTS[name](), headers=headers, media_type="text/javascript")


async def _streamed(body: bytes) -> AsyncIterator[bytes]:
    """Starlette cancels this when the visitor leaves, which is what stops their job."""
    chunks: asyncio.Queue[bytes | None] = asyncio.Queue()
    loop = asyncio.get_running_loop()
    with pool().asking(body, lambda chunk: loop.call_soon_threadsafe(chunks.put_nowait, chunk)):
        while (chunk := await chunks.get()) is not None:
            yield chunk


async def _page(request: Request) -> Response:
    if request.headers.get("content-type") != _REQUEST_TYPE:
        return Response(status_code=415)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BYTES:
            return Response(status_code=413)
    # Compressing an answer, or holding it in a proxy, would keep its first messages back.
    headers = {"Content-Encoding": "identity", "X-Accel-Buffering": "no"}
    return StreamingResponse(_streamed(bytes(body)), headers=headers, media_type=_REQUEST_TYPE)


#: They match under any base path, as the pages ask by a relative address.
ROUTES = [
    Route("/{base:path}sgdviz-assets/{version}/{name}", _script),
    Route("/{base:path}sgdviz-page", _page, methods=["POST"]),
]
