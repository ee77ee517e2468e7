"""The server's own routes: the scripts, and the one that answers a page's requests."""

import asyncio
import functools
import gzip
import zlib
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import streamlit as st
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from sgdviz.hosts.streamlit.hosting import pool
from sgdviz.web import assets

_MOST_BYTES = 51 * 2**20
#: A form on another site cannot send this type, so only the app's own pages can ask for work.
_REQUEST_TYPE = "application/x-sgdviz"
#: Compressing an answer, or holding it in a proxy, would keep its first messages back.
_ANSWER_HEADERS = {
    "Content-Type": _REQUEST_TYPE,
    "Content-Encoding": "identity",
    "X-Accel-Buffering": "no",
}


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


class _Answer(Response):
    """Passes a worker's chunks on until they end or the visitor leaves, which stops their job."""

    def __init__(self, request: bytes) -> None:
        self._request = request
        self.init_headers(_ANSWER_HEADERS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        chunks: asyncio.Queue[bytes | None] = asyncio.Queue()
        put, loop = chunks.put_nowait, asyncio.get_running_loop()
        leaving = asyncio.ensure_future(receive())  # Nothing else can follow a request's body.
        leaving.add_done_callback(lambda _: put(None))
        with pool().asking(self._request, lambda chunk: loop.call_soon_threadsafe(put, chunk)):
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            while (chunk := await chunks.get()) is not None:
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await send({"type": "http.response.body"})


async def _page(request: Request) -> Response:
    if request.headers.get("content-type") != _REQUEST_TYPE:
        return Response(status_code=415)
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > _MOST_BYTES:
                return Response(status_code=413)
    except ClientDisconnect:  # In the middle of an upload.
        return Response(status_code=400)
    return _Answer(bytes(body))


#: They match under any base path, as the pages ask by a relative address.
ROUTES = [
    Route("/{base:path}sgdviz-assets/{version}/{name}", _script),
    Route("/{base:path}sgdviz-page", _page, methods=["POST"]),
]
