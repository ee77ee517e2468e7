"""The player's scripts, which one output of a notebook stores for all the others."""

import base64
import functools
import gzip
import zlib
from importlib.resources import files
from typing import Any

from sgdviz.web.assets import joined, player_script, plotly_script

# Plotly is kept from the page's own module loader, and any Plotly that the page has is put back.
_PLOTLY = """
const Plotly_ = ((module, define, theirs) => {{
{source}
;window.Plotly = theirs;
return module.exports;
}})({{ exports: {{}} }}, undefined, window.Plotly);
export {{ Plotly_ as Plotly }};
"""


def zipped(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()


def _read(name: str) -> str:
    return files("sgdviz.hosts.notebook").joinpath(name).read_text(encoding="utf-8")


@functools.cache
def _player() -> str:
    return joined([player_script(), _read("output.js")])


def player_tag() -> str:
    """Named after the script, so that outputs of two releases can share a page."""
    return f"sgdviz-output-{zlib.crc32(_player().encode()):x}"


@functools.cache
def _scripts() -> str:
    source = _PLOTLY.format(source=plotly_script()) + _player()
    page = _read("scripts.html").replace("__TAG__", player_tag())
    return page.replace("__SCRIPTS__", zipped(source.encode()))


class Carrier:
    """Knows which cell's output holds the scripts, and notices when that output is lost."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._is_stored = False
        self._cell: str | None = None
        shell.events.register("pre_run_cell", self._before_cell)

    def _request(self) -> dict[str, Any]:
        """What the editor says of the cell that runs. A batch run says nothing."""
        return dict(self._shell.get_parent().get("metadata") or {})

    def _before_cell(self, info: object) -> None:
        request = self._request()
        if self._cell and self._cell in (request.get("cellId"), *request.get("deletedCells", ())):
            self._is_stored = False

    def scripts(self, again: bool = False) -> str:
        """For the next output: the scripts, or nothing if the notebook has them."""
        if self._is_stored and not again:
            return ""
        self._is_stored, self._cell = True, self._request().get("cellId")
        return _scripts()


carrier_of = functools.cache(Carrier)
