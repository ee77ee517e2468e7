"""What runs in the visitor's browser. worker.js calls `answers` for each request."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sgdviz.common.jobs import Memory, remembering
from sgdviz.interface.host import Host
from sgdviz.interface.wire import serving
from sgdviz.topics.registry import PAGES

#: The lecturer's own lessons lie here, beside the package.
LESSONS_FOLDER = Path(__file__).parents[3] / "lessons"
HOST = Host(lessons_folder=LESSONS_FOLDER, page_ending="/")
_MEMORY = Memory(80 * 2**20)  # A phone must cope.
#: Packages that few requests need. They are fetched later, and are not part of the start.
LATER = ("chardet", "openpyxl", "et_xmlfile", "segno", "plotly")


class NotYetFetched(BaseException):
    """Passes through every page to worker.js, which fetches the rest and asks again."""


class _LastFinder:
    """Is asked for a module only when Python has found it nowhere else."""

    def find_spec(self, name: str, *where: object) -> None:
        if name in LATER:
            raise NotYetFetched(name)


sys.meta_path.append(_LastFinder())


def answers(body: bytes) -> Iterator[bytes]:
    chunks = serving(PAGES, body, HOST)
    while True:
        # Several requests take turns, so none may hold these settings across a yield.
        with remembering(_MEMORY), np.errstate(all="ignore"):
            chunk = next(chunks, None)
        if chunk is None:
            return
        yield chunk
