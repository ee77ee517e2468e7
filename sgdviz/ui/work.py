"""How a page gets something computed: through the job runner, with progress and within limits."""

import concurrent.futures
import time
from collections.abc import Callable, Hashable
from typing import TypeVar, cast

import streamlit as st

from sgdviz.common.errors import InputError
from sgdviz.common.jobs import MEMORY_BYTES, Job, Memory
from sgdviz.ui.hosting import is_shared
from sgdviz.ui.runner import Runner

T = TypeVar("T")
#: The app's one cache: reports, the work behind them, and noise that a slider asks for again.
MEMORY = Memory(MEMORY_BYTES)
RUNNER = Runner(MEMORY)
_POLL_SECONDS = 0.05
_QUIET_SECONDS = 0.4  # Quicker work shows no progress bar, which would only flicker.


def check_work(work: float, field: str = "runs", mend: str = "lower the runs or the steps") -> None:
    """Refuse a request of more than the allowed runs × steps (× batch, cells or weights)."""
    limit = 2e8 if is_shared() else 2e9
    if work > limit:
        raise InputError(
            field,
            f"That needs {work:,.0f} updates, and the limit here is {limit:,.0f}; {mend}.",
        )


def compute(work: Callable[..., Job[T]], *args: Hashable) -> T:
    """The result of the job `work(*args)`, shared with everyone who asks for the same.

    The job stops if the visitor changes a control or leaves. Do not change what it returns.
    """
    # Before the wait, so that the address is whole even while a long job runs.
    st.session_state["address"].publish()
    slot = None
    patience = time.monotonic() + _QUIET_SECONDS
    with RUNNER.waiting_for((compute, work, args), lambda: work(*args)) as ticket:
        while concurrent.futures.wait([ticket.future], _POLL_SECONDS).not_done:
            # Streamlit interrupts a script only inside its own calls, such as this look-up.
            slot = st.session_state.get("progress_slot")
            if slot and time.monotonic() > patience:
                slot.progress(min(ticket.progress, 1.0), f"Computing… {ticket.progress:.0%}")
    if slot:
        slot.empty()
    return cast(T, ticket.future.result())


def is_computed(work: Callable[..., Job[object]], *args: Hashable) -> bool:
    """Whether `compute` would answer at once."""
    return MEMORY.get((compute, work, args)) is not None


def compute_later(work: Callable[..., Job[T]], *args: Hashable) -> Callable[[], T]:
    """For a download button: a function that computes only when it is called."""

    def result() -> T:
        with RUNNER.waiting_for((compute, work, args), lambda: work(*args)) as ticket:
            return cast(T, ticket.future.result())

    return result


def reserve_progress_bar() -> None:
    """The bar floats in a place of its own, so that the page does not jump when it appears."""
    st.session_state["progress_slot"] = st.container(key="progress").empty()
