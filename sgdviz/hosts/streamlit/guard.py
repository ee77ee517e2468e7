"""Turns away the requests that a page on another site can make a visitor's browser send."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from sgdviz.hosts.streamlit.hosting import is_shared
from sgdviz.interface.host import LOOPBACK


def _is_local(host: str) -> bool:
    try:
        return urlsplit(f"//{host}").hostname in LOOPBACK
    except ValueError:
        return False


def _refusal(scope: Scope) -> str:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    # Another site can point its own name at 127.0.0.1, and so reach a private app.
    if not is_shared() and not _is_local(host):
        return "This app is private. Open it as localhost, or start it with --share."
    # Streamlit would ask an outside service for this machine's address, to judge such an origin.
    if scope["type"] == "websocket" and headers.get("origin", f"//{host}").split("//")[-1] != host:
        return "Only the app's own pages may connect."
    return ""


def guarded(app: ASGIApp) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or not (why := _refusal(scope)):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008, "reason": why})
        else:
            await PlainTextResponse(why, status_code=403)(scope, receive, send)

    return guard
