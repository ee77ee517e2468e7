"""Memory as Python and NumPy count it, which is the same on every machine."""

import contextlib
import tracemalloc


@contextlib.contextmanager
def at_most(megabytes):
    tracemalloc.start()
    try:
        yield
        peak = tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()
    assert peak <= megabytes, f"{peak:.1f} MB"
