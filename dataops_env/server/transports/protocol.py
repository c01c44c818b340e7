"""uvicorn's protocols, changed for long runs of many sessions, and for clients that stall or go."""

import asyncio
from collections.abc import Callable
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.extensions.permessage_deflate import ServerPerMessageDeflateFactory

from dataops_env.server.transports.websocket import ANSWERING, END_SESSION, SHUTTING_DOWN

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

    def send_receive_event_to_app(self) -> None:
        """uvicorn would stop reading here, and so miss that a client said "close" and left."""
        is_short = len(self.frames) == 1 and len(self.frames[0]) <= _BYTES_AHEAD
        read_on = is_short and not self.read_paused and self.queue.qsize() < _MESSAGES_AHEAD
        if read_on:
            self.read_paused = True  # uvicorn pauses only what it takes for unpaused
        super().send_receive_event_to_app()
        if read_on:
            self.read_paused = False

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
