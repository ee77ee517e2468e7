"""What every page sits in: Streamlit's navigation, and the component that draws the rest."""

import contextlib
import functools
import json
import queue
import time
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode, urljoin

import streamlit as st
from streamlit.runtime import Runtime

from sgdviz.hosts.streamlit.hosting import pool
from sgdviz.hosts.streamlit.routes import scripts_version
from sgdviz.hosts.streamlit.server import APP_FOLDER
from sgdviz.hosts.streamlit.worker import Tab
from sgdviz.web import assets

#: A page that takes longer is finished by the browser's own request, which shows its progress.
_OPENING_SECONDS = 1.5
#: Less than a message. Streamlit would pass empty bytes on as no data at all.
_NO_ANSWER = b"\0"


@functools.cache
def _read(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


@functools.lru_cache(maxsize=1)
def _registered(runtime: object) -> Any:
    script = _read("mount.js").replace("__VERSION__", scripts_version())
    # Plotly puts its styles in the page's head, where a shadow root would not see them.
    return st.components.v2.component("sgdviz", js=script, isolate_styles=False)


def _mount(key: str, data: str | bytes) -> None:
    # A component belongs to a runtime, and tests start many.
    _registered(Runtime.instance() if Runtime.exists() else None)(key=key, data=data)


def _tabs() -> dict[str, Tab]:
    """Only the workers import the pages."""
    return {tab.name: tab for tab in pool().greeting.result().facts}


def _opening(request: dict[str, str]) -> bytes:
    """As much of the answer as comes in time."""
    chunks: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
    opening, deadline = b"", time.monotonic() + _OPENING_SECONDS
    with pool().asking(json.dumps(request).encode(), chunks.put):
        while time.monotonic() < deadline:
            with contextlib.suppress(queue.Empty):
                if (chunk := chunks.get(timeout=0.05)) is None:
                    break
                opening += chunk
            st.session_state.get("opening")  # Streamlit stops a script only inside its own calls.
    return opening


def open_page(name: str) -> None:
    """Computes the page at its address while the browser is still loading its scripts."""
    query = [(key, text) for key in st.query_params for text in st.query_params.get_all(key)]
    # After its first page the browser asks for itself, as it must when embedded: Streamlit hides
    # its embedding keys.
    if st.session_state.get("has_opened") or st.context.is_embedded:
        return _mount("opening", _NO_ANSWER)
    st.session_state["has_opened"] = True
    address, root = f"{_tabs()[name].path}?{urlencode(query)}", urljoin(st.context.url or "", ".")
    _mount("opening", _opening({"address": address, "root": root}) or _NO_ANSWER)


def main() -> None:
    scripts = [
        st.Page(
            APP_FOLDER / "pages" / f"{name}.py",
            title=tab.title,
            url_path=name,
            default=not tab.path,
        )
        for name, tab in _tabs().items()
    ]
    current = st.navigation(scripts, position="top")
    st.set_page_config(f"{current.title} · sgdviz", assets.read("icon.svg"), "wide")
    st.logo(assets.read("logo.svg"), size="large")
    st.html(f"<style>{_read('layout.css')}{assets.read('app/app.css')}</style>")
    with st.sidebar:
        _mount("sidebar", "sidebar")
    _mount("main", "main")
    current.run()
