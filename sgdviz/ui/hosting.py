"""Who the server is serving."""

import os
from pathlib import Path

import streamlit as st

#: Set by `sgdviz --share`: the address that it announced.
SHARED = "SGDVIZ_SHARED"
#: Set by `sgdviz --lessons`: a folder of the lecturer's own lessons.
LESSONS = "SGDVIZ_LESSONS"
LOOPBACK = ("127.0.0.1", "localhost", "::1")


def lessons_folder() -> Path | None:
    return Path(folder) if (folder := os.environ.get(LESSONS)) else None


def is_shared() -> bool:
    """Whether others may be using this server too."""
    return bool(os.environ.get(SHARED)) or st.get_option("server.address") not in LOOPBACK
