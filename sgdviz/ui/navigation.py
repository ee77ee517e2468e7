"""The pages, and where the app's files lie."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from sgdviz.settings import links
from sgdviz.ui.address import current_address

_PACKAGE = Path(__file__).resolve().parents[1]
#: Holds pages/ and .streamlit/: a folder inside an installed package, or else the checkout.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent

#: Each page's address, which is also its script's name, and its title.
PAGES = {
    "explore": "Explore",
    "compare": "Compare",
    "tune": "Tune",
    "annealing": "Annealing",
    "convergence": "Convergence",
    "search": "Global search",
    "learning": "Learning",
    "networks": "Networks",
    "lessons": "Lessons",
}


def page(name: str) -> StreamlitPage:
    script = APP_FOLDER / "pages" / f"{name}.py"
    return st.Page(script, title=PAGES[name], url_path=name, default=name == "explore")


def carry(name: str, link: str, label: str = "") -> None:
    """A button that opens a link on another page."""
    pairs = {"v": links.VERSION} | links.read(link) | current_address().room()
    st.page_link(page(name), label=label or f"Open in {PAGES[name]}", query_params=pairs)


def open_page(name: str, link: str) -> None:
    """Go to another page with a link now. Call it in a page's body, not in a callback."""
    st.switch_page(page(name), query_params={"v": links.VERSION} | links.read(link))
