"""Requests and answers as bytes, for a host to pass on. web/app/connection.js is the other end.

A request is a line of JSON, then the bytes of the visitor's table if they are being sent. An answer
is a row of packed messages, each led by its length.
"""

import logging
import struct
import time
from collections.abc import Generator

from sgdviz.common.errors import InputError
from sgdviz.interface.answering import Saved, TableNeeded, View, answering
from sgdviz.interface.editing import Pages
from sgdviz.interface.host import Host, Request
from sgdviz.web.packing import pack

#: Quicker work sends its controls along with its picture, and shows no progress bar.
_CONTROLS_AFTER, _PROGRESS_AFTER, _PROGRESS_EVERY = 0.12, 0.4, 0.1
_APOLOGY = "Something went wrong on this page. Your settings are safe in its address."


def message(**content: object) -> bytes:
    packed = pack(content)
    return struct.pack("<I", len(packed)) + packed


def _messages(pages: Pages, body: bytes, host: Host) -> Generator[bytes, None, str]:
    line, has_table, content = body.partition(b"\n")
    request = Request.model_validate_json(line)
    started, view, address = time.monotonic(), None, request.address
    report_at = started + _PROGRESS_AFTER
    for step in answering(pages, request, host, content if has_table else None):
        now = time.monotonic()
        if isinstance(step, View):
            # Held back until there is a wait, as a fuller one may follow at once.
            view, address = step, step.address
        elif isinstance(step, Saved):
            yield message(file=step.content)
        elif view and (view.main or now > started + _CONTROLS_AFTER):
            yield message(view=view)
            view = None
        elif now > report_at:
            yield message(progress=step)
            report_at = now + _PROGRESS_EVERY
        else:
            yield b""
    if view:
        yield message(view=view)
    return address


def serving(pages: Pages, body: bytes, host: Host) -> Generator[bytes, None, str]:
    """Yields often, if only b"", so that a host can stop work that nobody waits for.

    Returns the address that the visitor's next request will come from, or "" after a failure.
    """
    address = ""
    try:
        address = yield from _messages(pages, body, host)
        yield message(done=True)
    except TableNeeded:
        yield message(done=True, needs_table=True)
    except InputError as error:
        yield message(done=True, failure=str(error))
    except Exception:
        # A fault of ours goes to the log in full, and to the page as a sentence.
        logging.getLogger("sgdviz").exception("A page failed")
        yield message(done=True, failure=_APOLOGY)
    return address
