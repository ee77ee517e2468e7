"""Who the server is serving, and the workers that compute for them."""

import functools
import math
import os
from urllib.parse import urlsplit

import psutil
import streamlit as st

from sgdviz.common.jobs import MEMORY_BYTES
from sgdviz.hosts.streamlit import worker
from sgdviz.hosts.streamlit.pool import Limits, Pool
from sgdviz.hosts.streamlit.process import Process
from sgdviz.interface.host import LOOPBACK

#: Set by `sgdviz --share`: the address that it announced.
SHARED = "SGDVIZ_SHARED"
#: Set by `sgdviz --lessons`: a folder of the lecturer's own lessons.
LESSONS = "SGDVIZ_LESSONS"
#: Enough for any class. More workers would only take memory.
_MOST_CORES = 8
#: The workers divide the cache between them, but each must have room for the largest table.
_LEAST_CACHE_BYTES = 100 * 2**20
#: What a worker may hold besides its cache: when idle, and for its requests on a shared server.
_IDLE_BYTES, _REQUEST_BYTES = 220 * 2**20, 600 * 2**20


def is_shared() -> bool:
    return SHARED in os.environ or st.get_option("server.address") not in LOOPBACK


def _cores() -> int:
    """Those that this process may use, where the system says."""
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


@functools.cache
def pool() -> Pool:
    # One more than can be busy, so that a worker is ready when another is stuck.
    workers = 1 + (min(_cores(), _MOST_CORES) if is_shared() else 1)
    announced = urlsplit(os.environ.get(SHARED, ""))
    terms = worker.Terms(
        is_shared=is_shared(),
        public_address="" if announced.hostname in LOOPBACK else announced.netloc,
        lessons_folder=os.environ.get(LESSONS, ""),
        cache_bytes=max(2 * MEMORY_BYTES // workers, _LEAST_CACHE_BYTES),
    )
    idle_bytes = terms.cache_bytes + _IDLE_BYTES
    limits = Limits(workers, idle_bytes, idle_bytes + _REQUEST_BYTES if is_shared() else math.inf)
    return Pool(functools.partial(Process, worker.command(terms)), limits)
