"""The player's files, for the app's own routes and for a page that stands alone."""

import base64
import functools
import html
import re
from importlib.resources import files

from sgdviz.drawing.scene import Scene
from sgdviz.web.packing import pack_scene

_MODULES = ("unpack", "projection", "painters", "panel", "transport", "player")


def _read(name: str) -> str:
    return (files("sgdviz.web") / "player" / name).read_text(encoding="utf-8")


@functools.cache
def script() -> str:
    """The modules as one, so that one request or one <script> holds the player."""
    sources = (re.sub(r"(?m)^import .*\n", "", _read(f"{name}.js")) for name in _MODULES)
    return f"const STYLE = `{_read('player.css')}`;\n" + "\n".join(sources)


@functools.cache
def plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")


def standalone_page(scene: Scene, title: str, caption: str) -> str:
    """One HTML file that plays the scene with no server and no network."""
    parts = {
        "title": html.escape(title),
        "caption": html.escape(caption),
        "plotly": plotly_script(),
        "player": script(),
        "scene": base64.b64encode(pack_scene(scene)).decode(),
    }
    # One pass, so that nothing a user typed is ever taken for a placeholder.
    return re.sub(r"__([A-Z]+)__", lambda match: parts[match[1].lower()], _read("standalone.html"))
