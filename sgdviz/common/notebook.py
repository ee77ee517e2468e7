"""What the library does differently in a notebook. Elsewhere none of it imports or does a thing."""

import importlib
import os
import sys
import threading
import time
from typing import Any

#: A call shows its progress once it has taken this long, and then updates it this often.
PATIENCE_SECONDS, _UPDATE_SECONDS = 1.0, 0.2
_PROCESS = os.getpid()


def notebook_shell() -> Any:
    """IPython's shell, if it runs in a kernel and this is not a worker; else None."""
    shell = sys.modules["IPython"].get_ipython() if sys.modules.get("IPython") else None
    is_worker = os.getpid() != _PROCESS or threading.current_thread() is not threading.main_thread()
    return shell if hasattr(shell, "kernel") and not is_worker else None


class ShowsItself:
    """A result that a notebook displays as `sgdviz.player` of it."""

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> Any:
        if notebook_shell() is None:
            return None
        # By its public name, as what draws a result lies above what computes it.
        return importlib.import_module("sgdviz").player(self)._repr_mimebundle_()


class Progress:
    """A bar under the running cell, which goes when the work ends."""

    def __init__(self) -> None:
        self._due = time.monotonic() + PATIENCE_SECONDS
        self._output: Any = None

    def show(self, done: float) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _UPDATE_SECONDS
        bar = f'<progress aria-label="Computing" value="{done:.3f}"></progress> {done:.0%}'
        bundle = {"text/html": bar, "text/plain": f"{done:.0%}"}
        if self._output is None:
            self._output = sys.modules["IPython"].display.display(bundle, raw=True, display_id=True)
        else:
            self._output.update(bundle, raw=True)

    def close(self) -> None:
        if self._output is not None:
            self._output.update({"text/html": "", "text/plain": ""}, raw=True)
