"""Puts a scene on the page."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from sgdviz.drawing.scene import Scene
from sgdviz.ui.components import component
from sgdviz.web.packing import pack_scene


class Click(NamedTuple):
    """A click on a panel: on the bar with the id `bar`, or else at the point (x, y)."""

    panel: str
    bar: str = ""
    x: float = 0.0
    y: float = 0.0


def player(scene: Scene, key: str, on_click: Callable[[Click], None] | None = None) -> None:
    """Every figure goes through here, moving or not.

    Keep the same elements above it from run to run (`st.empty()` holds a place): Streamlit mounts
    it afresh when its position changes, which loses the zoom and the playback.
    """

    def clicked() -> None:
        event = st.session_state[key]["click"]
        if on_click and event:
            place = (float(event.get("x", 0)), float(event.get("y", 0)))
            on_click(Click(str(event["panel"]), str(event.get("id", "")), *place))

    component("mount")(data=pack_scene(scene), key=key, on_click_change=clicked)
