"""The program that each worker runs. Its one argument is its `Terms`, as JSON."""

import functools
import gc
import json
import sys
from pathlib import Path
from typing import NamedTuple

from sgdviz.hosts.streamlit.turns import Line

_LOST = "The server could not finish this page, perhaps for lack of memory; try a smaller one."


class Terms(NamedTuple):
    is_shared: bool
    public_address: str
    lessons_folder: str
    cache_bytes: int


class Tab(NamedTuple):
    """A page, as the top bar knows it."""

    name: str
    title: str
    path: str


def command(terms: Terms) -> list[str]:
    # -P keeps a stray random.py in the current folder from being imported.
    return [sys.executable, "-P", "-c", f"import {__name__} as w; w.main()", json.dumps(terms)]


def main() -> None:
    line, terms = Line(), Terms(*json.loads(sys.argv[1]))
    # Imported late, as the server reads this file too, and has no use for them.
    import numpy as np

    from sgdviz.common.jobs import Memory, remembering
    from sgdviz.interface.host import Host
    from sgdviz.interface.wire import message, serving
    from sgdviz.topics.registry import PAGES

    host = Host(
        is_shared=terms.is_shared,
        public_address=terms.public_address,
        lessons_folder=Path(terms.lessons_folder) if terms.lessons_folder else None,
    )
    answering = functools.partial(serving, PAGES, host=host)
    tabs = [Tab(name, page.title, page.path) for name, page in PAGES.items()]
    with np.errstate(all="ignore"), remembering(Memory(terms.cache_bytes)):
        list(answering(b'{"address": ""}'))  # Most visits begin with the opening page.
        gc.freeze()  # The collector need never look through the modules again.
        line.serve(answering, message(done=True, failure=_LOST), tabs)
