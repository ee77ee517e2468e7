"""What both launchers, app.py and the `sgdviz` command, hand to Streamlit."""

import contextlib
import logging
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware

from sgdviz.hosts.streamlit.guard import guarded
from sgdviz.hosts.streamlit.hosting import pool
from sgdviz.hosts.streamlit.routes import ROUTES

_PACKAGE = Path(__file__).resolve().parents[2]
#: Holds pages/ and .streamlit/: a folder inside an installed package, or else the checkout.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
#: To listen on one of these is to listen on all that the machine has.
EVERY_ADDRESS = ("0.0.0.0", "::")


def run_shell() -> None:
    # Imported late, so that the server listens while the rest still loads.
    from sgdviz.hosts.streamlit.shell import main

    main()


def url_at(host: str, port: int, path: str) -> str:
    return f"http://[{host}]:{port}/{path}" if ":" in host else f"http://{host}:{port}/{path}"


@contextlib.asynccontextmanager
async def _lifespan(app: object) -> AsyncIterator[None]:
    address = st.get_option("server.address")
    host = "localhost" if address in ("127.0.0.1", *EVERY_ADDRESS) else address
    url = url_at(host, st.get_option("server.port"), st.get_option("server.baseUrlPath"))
    running = f"sgdviz is running at {url} (Ctrl+C stops it)"
    try:
        print(running, flush=True)
    except OSError as error:  # A log on a full disk. The app itself writes nothing.
        logging.getLogger("sgdviz").warning("%s, with no output: %s.", running, error.strerror)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    with pool().tended():
        yield


APP_OPTIONS: dict[str, Any] = {
    "routes": ROUTES,
    "lifespan": _lifespan,
    "middleware": [Middleware(guarded)],
}


def packaged_config() -> dict[str, Any]:
    """.streamlit/config.toml as dotted names. Streamlit would look for it only in the checkout."""

    def flatten(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
        for name, value in table.items():
            if isinstance(value, dict):
                yield from flatten(value, f"{prefix}{name}.")
            else:
                yield prefix + name, value

    with (APP_FOLDER / ".streamlit" / "config.toml").open("rb") as file:
        return dict(flatten(tomllib.load(file), ""))
