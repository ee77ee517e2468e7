"""What every page sits in: Streamlit's navigation, and the component that draws the rest."""

import contextlib
import functools
import time
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode, urljoin

import streamlit as st
from streamlit.runtime import Runtime

from sgdviz.hosts.streamlit.routes import answers, next_chunk, scripts_version
from sgdviz.hosts.streamlit.server import APP_FOLDER
from sgdviz.interface.host import Request
from sgdviz.interface.page import Page
from sgdviz.topics.registry import PAGES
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


def open_page(page: Page[Any]) -> None:
    """Computes the page at its address while the browser is still loading its scripts."""
    query = [(key, text) for key in st.query_params for text in st.query_params.get_all(key)]
    # After its first page the browser asks for itself, as it must when embedded: Streamlit hides
    # its embedding keys.
    if st.session_state.get("has_opened") or st.context.is_embedded:
        return _mount("opening", _NO_ANSWER)
    st.session_state["has_opened"] = True
    request = Request(
        address=f"{page.path}?{urlencode(query)}", root=urljoin(st.context.url or "", ".")
    )
    opening, deadline = b"", time.monotonic() + _OPENING_SECONDS
    with contextlib.closing(answers(request.model_dump_json().encode())) as chunks:
        while time.monotonic() < deadline and (chunk := next_chunk(chunks)) is not None:
            opening += chunk
            st.session_state.get("opening")  # Streamlit stops a script only inside its own calls.
    _mount("opening", opening or _NO_ANSWER)


def main() -> None:
    scripts = [
        st.Page(
            APP_FOLDER / "pages" / f"{name}.py",
            title=page.title,
            url_path=name,
            default=not page.path,
        )
        for name, page in PAGES.items()
    ]
    current = st.navigation(scripts, position="top")
    st.set_page_config(f"{current.title} · sgdviz", assets.read("icon.svg"), "wide")
    st.logo(assets.read("logo.svg"), size="large")
    st.html(f"<style>{_read('layout.css')}{assets.read('app/app.css')}</style>")
    with st.sidebar:
        _mount("sidebar", "sidebar")
    _mount("main", "main")
    current.run()
