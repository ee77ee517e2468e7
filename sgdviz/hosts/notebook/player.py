"""`sgdviz.player`: a result as a notebook's output."""

import base64
import importlib.util
import json
from dataclasses import dataclass
from html import escape
from typing import Any

from sgdviz.common.notebook import notebook_shell
from sgdviz.hosts.notebook.scripts import carrier_of, player_tag, zipped
from sgdviz.topics.pictures import Picture, Subject, picture_of
from sgdviz.web.packing import pack_scene

_STYLE = "display:block;--height:460px;--st-text-color:var(--jp-content-font-color1,CanvasText)"
_NO_STILL = "The player needs a trusted notebook. With matplotlib installed, a picture stands here."


def _still(picture: Picture) -> str:
    """A PNG in base64, or nothing without matplotlib."""
    if not importlib.util.find_spec("matplotlib"):
        return ""
    from sgdviz.hosts.notebook.poster import poster

    return base64.b64encode(poster(picture.report.scene)).decode()


@dataclass(frozen=True, repr=False)
class Player:
    picture: Picture
    standalone: bool

    def __repr__(self) -> str:
        return str(self.picture.report)

    def _html(self, still: str) -> str:
        report, tag = self.picture.report, player_tag()
        panels = (panel for column in report.scene.columns for panel in column)
        summary = escape(" ".join(f"{panel.title}. {panel.summary}" for panel in panels))
        image = f'<img src="data:image/png;base64,{still}" alt="{summary}" style="max-width:100%">'
        table = self.picture.table
        return (
            # The classes keep MathJax from reading a $ in someone's text.
            '<div class="sgdviz-output tex2jax_ignore mathjax_ignore" style="width:100%">'
            f"<p><strong>{escape(report.sentence)}</strong> {escape(report.reason)}</p>"
            f'<{tag} style="{_STYLE}" data-lm-suppress-shortcuts="true"'
            f' data-zooms="{escape(json.dumps(self.picture.zooms))}"'
            f' data-scene="{zipped(pack_scene(report.scene))}">'
            f"<div>{image if still else _NO_STILL}</div></{tag}>"
            f"{'' if table is None else table.to_html(max_rows=12, border=0)}</div>"
        )

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> Any:
        if (shell := notebook_shell()) is None:
            return None
        still = _still(self.picture)
        page = self._html(still) + carrier_of(shell).scripts(again=self.standalone)
        # The image on its own is for PDF, and for viewers that show no HTML.
        return {"text/html": page} | ({"image/png": still} if still else {})


def player(subject: Subject, *, standalone: bool = False, **show: Any) -> Player:
    """What a notebook shows for a result, a race, a sweep or a trained model.

    Keywords are those of `plot`, such as `basins=True`. A `standalone` output stores its own copy
    of the scripts, whether or not the notebook has one.
    """
    return Player(picture_of(subject, **show), standalone)
