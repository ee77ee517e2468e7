"""Visitors without browsers: each speaks Streamlit's protocol to a server on this machine."""

import contextlib
import time
from collections.abc import AsyncIterator

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect


class Session:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        #: The text of each error that a page showed.
        self.errors: list[str] = []

    async def ask(self, link: str, page: str = "") -> None:
        request = BackMsg()
        request.rerun_script.query_string = link
        request.rerun_script.page_name = page
        await self._socket.send(request.SerializeToString())

    async def show(self, link: str, page: str = "") -> float:
        """Seconds from asking for a link until its page has arrived whole."""
        started = time.perf_counter()
        await self.ask(link, page)
        while True:
            message = ForwardMsg.FromString(await self._socket.recv())
            element = message.delta.new_element
            if element.WhichOneof("type") in ("alert", "exception"):
                self.errors.append(element.alert.body or element.exception.message)
            is_over = message.WhichOneof("type") == "script_finished"
            if is_over and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return time.perf_counter() - started


@contextlib.asynccontextmanager
async def session(port: int) -> AsyncIterator[Session]:
    url = f"ws://127.0.0.1:{port}/_stcore/stream"
    options = dict(max_size=None, max_queue=None, open_timeout=60, ping_interval=None, proxy=None)
    async with connect(url, subprotocols=["streamlit"], **options) as socket:
        yield Session(socket)
