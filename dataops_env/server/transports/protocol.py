"""uvicorn's WebSocket protocol, with two changes for long runs of many sessions."""

from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.extensions.permessage_deflate import ServerPerMessageDeflateFactory

from dataops_env.server.transports.websocket import ANSWERING, SHUTTING_DOWN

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

    def shutdown(self) -> None:
        """uvicorn would close the socket at once. A step in flight is answered first."""
        scope: Any = getattr(self, "scope", {})
        if scope.get(ANSWERING):
            scope[SHUTTING_DOWN] = True
        else:
            super().shutdown()
