"""What every page sits in: navigation, styles, the address bar and the last word on errors."""

import streamlit as st

from sgdviz.common.errors import InputError
from sgdviz.drawing.display import Show
from sgdviz.ui import text
from sgdviz.ui.address import DamagedLink, current_address, read_address
from sgdviz.ui.components import component, read_asset
from sgdviz.ui.navigation import PAGES, page
from sgdviz.ui.work import reserve_progress_bar

_ICON = read_asset("icon.svg")
_LOGO = read_asset("logo.svg")
_STYLE = read_asset("page.css")
_PROJECTOR_STYLE = read_asset("projector.css")


def _style(show: Show) -> None:
    autoplay = "body { --sgdviz-autoplay: 1; }" * show.play
    st.html(f"<style>{_STYLE}{_PROJECTOR_STYLE * show.projector}{autoplay}</style>")


def main() -> None:
    current = st.navigation([page(name) for name in PAGES], position="top")
    st.set_page_config(f"{current.title} · sgdviz", _ICON, "wide")
    st.logo(_LOGO, size="large")
    with st.container(key="floating"):
        reserve_progress_bar()
        component("preload")(key="preload")
    show = Show()
    try:
        try:
            show = read_address(current.url_path or "explore").form(Show).value
        finally:
            _style(show)
        current.run()
    except DamagedLink as error:
        text.heading("This link cannot be opened")
        text.problem(str(error))
        st.button("Open this page without the link", on_click=current_address().go, type="primary")
        return
    except InputError as error:
        text.problem(str(error))
    current_address().publish()
