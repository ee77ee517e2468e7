"""The scripts, for a host to serve and for a page that stands alone."""

import base64
import functools
import html
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files

from sgdviz.drawing.scene import Scene
from sgdviz.web.packing import pack_scene

_PLAYER = ("unpack", "projection", "painters", "panel", "transport", "player", "video")
_APP = ("connection", "history", "controls", "blocks", "app")


def read(path: str) -> str:
    return files("sgdviz.web").joinpath(path).read_text(encoding="utf-8")


def joined(modules: Iterable[str]) -> str:
    """Modules as one, so that one request or one <script> holds them."""
    return "\n".join(re.sub(r"(?m)^import \{.*\n", "", module) for module in modules)


@functools.cache
def player_script() -> str:
    style = f"const STYLE = `{read('player/player.css')}`;"
    return joined([style, *(read(f"player/{name}.js") for name in _PLAYER)])


@functools.cache
def app_script() -> str:
    return joined([player_script(), *(read(f"app/{name}.js") for name in _APP)])


@functools.cache
def plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")


def standalone_page(
    scene: Scene,
    title: str,
    caption: str,
    zooms: Mapping[str, Sequence[float]] | None = None,
    settings: str = "",
    equations: Sequence[str] = (),
) -> str:
    """One HTML file that plays the scene with no server and no network.

    `equations` are LaTeX. The app, which has KaTeX, makes MathML of them as it saves the file.
    """
    parts = {
        "title": html.escape(title),
        "caption": html.escape(caption),
        "settings": html.escape(settings),
        "equations": "".join(f'<span data-latex="{html.escape(e)}"></span>' for e in equations),
        "plotly": plotly_script(),
        "player": player_script(),
        "scene": base64.b64encode(pack_scene(scene)).decode(),
        "zooms": json.dumps(zooms or {}).replace("<", "\\u003c"),
    }
    # One pass, so that nothing a user typed is ever taken for a placeholder.
    page = read("player/standalone.html")
    return re.sub(r"__([A-Z]+)__", lambda match: parts[match[1].lower()], page)
