"""Who the server is serving, and how it computes for them."""

import concurrent.futures
import os
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

from sgdviz.common.jobs import MEMORY_BYTES, Job, Memory
from sgdviz.hosts.streamlit.runner import Runner
from sgdviz.interface.host import LOOPBACK, Host

#: Set by `sgdviz --share`: the address that it announced.
SHARED = "SGDVIZ_SHARED"
#: Set by `sgdviz --lessons`: a folder of the lecturer's own lessons.
LESSONS = "SGDVIZ_LESSONS"
#: Its memory is the app's one cache: reports, the work behind them, noise, and parsed tables.
_RUNNER = Runner(Memory(MEMORY_BYTES))
_POLL_SECONDS = 0.04


def _computing(key: Hashable, start: Callable[[], Job[Any]]) -> Job[Any]:
    with _RUNNER.waiting_for(key, start) as ticket:
        while concurrent.futures.wait([ticket.future], _POLL_SECONDS).not_done:
            yield min(ticket.progress, 1.0)
    return ticket.future.result()


def current_host() -> Host:
    announced, lessons = urlsplit(os.environ.get(SHARED, "")), os.environ.get(LESSONS)
    return Host(
        compute=_computing,
        is_shared=bool(announced.netloc) or st.get_option("server.address") not in LOOPBACK,
        public_address="" if announced.hostname in LOOPBACK else announced.netloc,
        lessons_folder=Path(lessons) if lessons else None,
    )
