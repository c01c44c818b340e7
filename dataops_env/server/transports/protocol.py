"""uvicorn's protocols, changed for long runs of many sessions, and for clients that stall or go."""

import asyncio
from collections.abc import Callable
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.extensions.permessage_deflate import ServerPerMessageDeflateFactory
from websockets.protocol import State

from dataops_env.server.transports.websocket import ANSWERING, END_SESSION, SHUTTING_DOWN, UTF8

# At shutdown, a client that has moved no byte for this long is dropped.
_STALL_SECONDS = 2.0
# What may wait behind the message that is being answered, before the socket is no longer read.
_MESSAGES_AHEAD, _BYTES_AHEAD = 16, 4096

# Each message is compressed by itself. zlib's state between messages would double what a session
# holds, and gain little, since an observation is as long as its window.
_COMPRESSION = ServerPerMessageDeflateFactory(
    server_no_context_takeover=True,
    client_no_context_takeover=True,
    server_max_window_bits=12,
    compress_settings={"level": 1, "memLevel": 5},
)


class EpisodeProtocol(WebSocketsSansIOProtocol):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.config.ws_per_message_deflate:
            self.conn.available_extensions = [_COMPRESSION]

    async def run_asgi(self) -> None:
        scope: Any = self.scope
        scope[UTF8] = True
        await super().run_asgi()

    def send_receive_event_to_app(self) -> None:
        """uvicorn would stop reading here, and so miss that a client said "close" and left."""
        is_short = len(self.frames) == 1 and len(self.frames[0]) <= _BYTES_AHEAD
        read_on = is_short and not self.read_paused and self.queue.qsize() < _MESSAGES_AHEAD
        if read_on:
            self.read_paused = True  # uvicorn pauses only what it takes for unpaused
        super().send_receive_event_to_app()
        if read_on:
            self.read_paused = False

    async def send(self, message: Any) -> None:
        """Writes an answer only after the others that are ready have been made.

        A write may hand the core to a client on this machine, and all that follows it runs cold.
        """
        is_open = self.conn.state is State.OPEN and not self.disconnected
        if UTF8 not in message:
            await super().send(message)
            if message["type"] == "websocket.accept":
                # The handshake is a tenth of a session's memory. The parser keeps the request.
                self.request.headers.clear()
                del self.response
        elif is_open and self.writable.is_set() and self.queue.empty():
            self.conn.send_text(message[UTF8])
            self.loop.call_soon(self._flush)
        else:
            await super().send({"type": "websocket.send", "text": message[UTF8].decode()})

    def _flush(self) -> None:
        """Whatever uvicorn has written meanwhile, such as a close, took the answer with it."""
        if (data := self.conn.data_to_send()) and not self.transport.is_closing():
            self.transport.writelines(data)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        scope: Any = getattr(self, "scope", {})
        if END_SESSION in scope and (scope.get(ANSWERING) or self.queue.qsize() > 1):
            scope[END_SESSION]()

    def shutdown(self) -> None:
        """uvicorn would close the socket at once. A step in flight is answered first."""
        self.close_timeout = _STALL_SECONDS
        _drop_once_stalled(self, self.transport.get_write_buffer_size)
        scope: Any = getattr(self, "scope", {})
        if scope.get(ANSWERING) and not self.close_sent:
            scope[SHUTTING_DOWN] = True
        else:
            super().shutdown()


class HttpProtocol(HttpToolsProtocol):
    def shutdown(self) -> None:
        _drop_once_stalled(self, self._owed)
        super().shutdown()

    def _owed(self) -> int:
        """The bytes that it has not read, and one more if its request's body is still to come."""
        sending = self.cycle is not None and self.cycle.more_body
        return self.transport.get_write_buffer_size() + sending


def _drop_once_stalled(
    protocol: EpisodeProtocol | HttpProtocol, owed: Callable[[], int], before: int = 0
) -> None:
    """Otherwise a client that never reads keeps the server from ending."""
    if protocol not in protocol.connections:
        return
    if (now := owed()) and now == before:
        protocol.transport.abort()
    else:
        loop = asyncio.get_running_loop()
        loop.call_later(_STALL_SECONDS, _drop_once_stalled, protocol, owed, now)
