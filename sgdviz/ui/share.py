"""The Share menu: the page's link as text and as a QR code, and how the room will see it."""

import os
from urllib.parse import urlsplit

import segno
import streamlit as st

from sgdviz.drawing.display import Show
from sgdviz.ui.address import current_address
from sgdviz.ui.controls import widget
from sgdviz.ui.hosting import LOOPBACK, SHARED


def _full_link() -> str:
    url = urlsplit(st.context.url or "")
    # The lecturer's own browser says localhost, which would lead students to their own phones.
    shared = urlsplit(os.environ.get(SHARED, ""))
    if url.hostname in LOOPBACK and shared.hostname not in (None, *LOOPBACK):
        url = url._replace(netloc=shared.netloc)
    address = current_address()
    path = url.path.rstrip("/") + "/" * (address.page == "explore")
    return url._replace(path=path, query=address.link(), fragment="").geturl()


def share_menu() -> None:
    menu = st.popover("Share", key="share-menu", on_change="rerun")
    if not menu.open:
        return
    link = _full_link()
    form = current_address().form(Show)
    with menu, st.container(horizontal=True, width=640):
        try:
            code = segno.make(link, error="l", micro=False)
            st.image(code.png_data_uri(scale=8, border=3), width=320, alt="QR code of this link")
        except segno.DataOverflowError:
            st.write("This link is too long for a QR code.")
        with st.container(width=280, gap="xsmall"):
            st.code(link, language=None, wrap_lines=True, height=110)
            if urlsplit(link).hostname in LOOPBACK:
                st.caption("It opens on this machine only. `sgdviz --share` serves a class.")
            for key in ("projector", "play", "controls"):
                current = form.value.text(key)
                widget(
                    form.address, form.prefix + key, Show.knobs()[key], current, form.editor(key)
                )
