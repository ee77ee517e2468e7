"""The custom components, and the routes that serve their scripts."""

import functools
import gzip
import zlib
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit.runtime import Runtime

from sgdviz.web import assets

_SCRIPTS = {"plotly.js": assets.plotly_script, "player.js": assets.script}
_DIAL_HTML = """<div class="dial"><label for="box"></label>
<input id="box" type="text" autocomplete="off" spellcheck="false"><input type="range"></div>"""


def read_asset(name: str) -> str:
    return (files("sgdviz.ui") / name).read_text(encoding="utf-8")


@functools.cache
def _compressed(name: str) -> bytes:
    return gzip.compress(_SCRIPTS[name]().encode(), compresslevel=4)


def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _SCRIPTS:
        return Response(status_code=404)
    # The address changes with the content, so a browser need never ask twice.
    headers = {"Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "gzip"
        return Response(_compressed(name), headers=headers, media_type="text/javascript")
    return Response(_SCRIPTS[name](), headers=headers, media_type="text/javascript")


#: Matches under any base path, as the pages ask for their scripts by a relative address.
ROUTES = [Route("/{base:path}sgdviz-assets/{version}/{name}", _serve)]


@functools.lru_cache(maxsize=1)
def _register(runtime: object) -> dict[str, Any]:
    """Components belong to a runtime, and tests start many."""
    stamp = f"{version('plotly')}-{zlib.crc32(assets.script().encode()):x}"
    shared = read_asset("mount.js").replace("__VERSION__", stamp)
    make = st.components.v2.component
    return {
        "dial": make("dial", html=_DIAL_HTML, css=read_asset("dial.css"), js=read_asset("dial.js")),
        # Plotly puts its styles in the page's head, where a shadow root would not see them.
        **{
            name: make(name, js=f"{shared}\nexport default {name};", isolate_styles=False)
            for name in ("mount", "save", "preload")
        },
    }


def component(name: str) -> Any:
    """The function that puts a component on the page: "dial", "mount", "save" or "preload"."""
    return _register(Runtime.instance() if Runtime.exists() else None)[name]
