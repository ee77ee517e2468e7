"""The Share and Export menus. Nothing in them is made until it is asked for."""

import time

import streamlit as st

from sgdviz.drawing import still
from sgdviz.drawing.scene import Scene
from sgdviz.interface.exports import Files, text_file
from sgdviz.ui.components import component
from sgdviz.ui.share import share_menu
from sgdviz.ui.work import compute_later
from sgdviz.web.assets import standalone_page
from sgdviz.web.packing import pack


def _save_image(scene: Scene, kind: str) -> None:
    figure = still.still(scene)
    size = {"width": still.WIDTH, "height": figure["layout"]["height"]}
    options = {"format": kind, "filename": "sgdviz", "scale": 2 if kind == "png" else 1, **size}
    component("save")(data=pack({"figure": figure, "options": options}), key=f"save-{time.time()}")


def export_menus(scene: Scene, title: str, caption: str, files: Files) -> None:
    """Share, and Export: the scene as an image or a page that plays, and `files` by label."""
    share_menu()
    menu = st.popover("Export", key="export-menu", on_change="rerun")
    if not menu.open:
        return
    page = text_file("sgdviz.html", standalone_page, scene, title, caption)
    with menu, st.container(gap="xsmall"):
        for label, file in {**files, "Offline player (HTML)": page}.items():
            make = compute_later(file.making)
            st.download_button(label, make, file.name, on_click="ignore", width="stretch")
        clicked = [
            k for k in ("svg", "png") if st.button(f"Picture ({k.upper()})", width="stretch")
        ]
        for kind in clicked:
            _save_image(scene, kind)
