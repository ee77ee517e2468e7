"""What both launchers, app.py and the `sgdviz` command, hand to Streamlit."""

import contextlib
import logging
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from typing import Any

import streamlit as st

from sgdviz.ui.components import ROUTES
from sgdviz.ui.hosting import LOOPBACK
from sgdviz.ui.navigation import APP_FOLDER


def run_shell() -> None:
    # Imported late, so that the server listens while the rest still loads.
    from sgdviz.ui.shell import main

    main()


def _apologise(error: Exception) -> bool:
    """A fault of ours goes to the terminal in full, and to the page as a sentence."""
    logging.getLogger("sgdviz").error("A page failed", exc_info=error)
    st.error("Something went wrong on this page. Your settings are safe in its address.")
    return True


@contextlib.asynccontextmanager
async def _lifespan(app: object) -> AsyncIterator[None]:
    address = st.get_option("server.address")
    host = "localhost" if address in (*LOOPBACK, "0.0.0.0") else address
    url = f"http://{host}:{st.get_option('server.port')}/{st.get_option('server.baseUrlPath')}"
    print(f"sgdviz is running at {url} (Ctrl+C stops it)", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    yield


APP_OPTIONS: dict[str, Any] = {
    "routes": ROUTES,
    "lifespan": _lifespan,
    "on_script_error": _apologise,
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
