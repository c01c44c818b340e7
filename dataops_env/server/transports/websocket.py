"""/ws: OpenEnv's protocol, as a bare ASGI app, since every layer above it costs CPU per step."""

import asyncio
import time
from urllib.parse import parse_qs

import orjson
from starlette.types import Message, Receive, Scope, Send

from dataops_core.catalog import Catalog
from dataops_core.errors import listed, shown
from dataops_core.schemas import Json
from dataops_env.server import descriptions, wire
from dataops_env.server.errors import Refusal
from dataops_env.server.service import Service
from dataops_env.server.sessions.manager import Session

MESSAGE_TYPES = ("reset", "step", "state", "close", "tasks", "grader", "baseline")

# Keys of the scope, shared with the protocol class that `dataops serve` runs on.
ANSWERING = "dataops.answering"
SHUTTING_DOWN = "dataops.shutting_down"
# A function that ends the session, and cancels the job that it waits for.
END_SESSION = "dataops.end_session"
# Present if a message may have its text as bytes under this key, which saves decoding each answer.
UTF8 = "dataops.utf8"

_NORMAL, _GOING_AWAY, _RESTARTING, _TRY_LATER = 1000, 1001, 1012, 1013


class EpisodeSocket:
    def __init__(self, service: Service, catalog: Catalog) -> None:
        self._service = service
        self._catalog = catalog
        self._narrowed = {name: catalog.only(name) for name in catalog.specs}
        self._max_frame = int(service.settings.max_frame_bytes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await receive()
        try:
            await send({"type": "websocket.accept"})
            scope["headers"] = []  # they have been checked, and a session may last for hours
            closing = await self._hold_session(scope, receive, send)
            if closing is not None:
                await send({"type": "websocket.close", "code": closing[0], "reason": closing[1]})
        except OSError:
            pass  # the client left while it was being answered

    async def _hold_session(
        self, scope: Scope, receive: Receive, send: Send
    ) -> tuple[int, str] | None:
        """Gives the code and reason to close with, or None if the client has gone."""
        sessions = self._service.sessions
        try:
            async with asyncio.timeout(None) as idle:
                catalog = self._catalog_for(scope)
                session = sessions.open(
                    expire=lambda: None if idle.expired() else idle.reschedule(0)
                )
                scope[END_SESSION] = session.expire
                try:
                    return await self._converse(session, catalog, scope, receive, send)
                finally:
                    del scope[END_SESSION]
                    sessions.close(session)
        except TimeoutError:
            return _GOING_AWAY, "The session was idle for too long."
        except Refusal as refusal:
            await send(_message(orjson.dumps(self._error(refusal)), scope))
            return _TRY_LATER if refusal.status == 429 else _NORMAL, refusal.code

    def _catalog_for(self, scope: Scope) -> Catalog:
        """Typed clients name their environment in the query, which any OpenEnv server ignores."""
        names = parse_qs(scope["query_string"].decode("latin-1")).get("environment")
        if not names:
            return self._catalog
        if names[0] not in self._narrowed:
            valid = listed(self._narrowed)
            raise Refusal.invalid(f"This address serves {valid}, not {shown(names[0])}.")
        return self._narrowed[names[0]]

    async def _converse(
        self, session: Session, catalog: Catalog, scope: Scope, receive: Receive, send: Send
    ) -> tuple[int, str] | None:
        while SHUTTING_DOWN not in scope:
            scope[ANSWERING] = False
            event = await receive()
            if event["type"] != "websocket.receive":
                return None
            scope[ANSWERING] = True
            session.used_at = float("inf")  # not idle while it waits for a worker
            try:
                frame = await self._answer(session, catalog, event.get("text"))
            except Exception as error:
                frame = orjson.dumps(self._error(error))
            session.used_at = time.monotonic()
            if frame is None:
                return _NORMAL, ""
            await send(_message(frame, scope))
            del event, frame  # an idle session should not hold its last messages
        return _RESTARTING, "The server is shutting down."

    async def _answer(self, session: Session, catalog: Catalog, text: str | None) -> bytes | None:
        if text is None:
            raise Refusal(400, "INVALID_JSON", "Send JSON in a text frame, not a binary one.")
        if len(text) > self._max_frame:
            raise Refusal.too_large("The message", self._max_frame, "bytes")
        message = wire.load_object(text, "The message")
        kind, data = message.get("type"), message.get("data")
        service = self._service
        if kind == "step":
            action = wire.as_object(data, 'The action in "data"')
            started, game = time.perf_counter(), session.game
            was_done = game is not None and game.done
            answer = await service.sessions.step(session, action, len(text))
            service.metrics.step(started)
            if answer.outcome is not None and game is not None and not was_done:
                service.metrics.ended(game.setup.task_id, answer.outcome)
            return _observation(answer)
        if kind == "close":
            return None
        if kind == "reset":
            _refuse_stray_keys(message)
            setup = catalog.prepare({} if data is None else wire.as_object(data, '"data"'))
            opening = await service.sessions.reset(session, catalog, setup)
            service.metrics.reset(setup.task_id)
            return _observation(opening)
        return orjson.dumps({"type": kind, "data": await self._describe(kind, session, catalog)})

    async def _describe(self, kind: object, session: Session, catalog: Catalog) -> Json:
        match kind:
            case "state" if session.game is not None:
                return session.game.state()
            case "state":
                return next(iter(catalog.specs.values())).state_model().model_dump()
            case "tasks":
                return descriptions.tasks(catalog)
            case "grader":
                return descriptions.grader(catalog)
            case "baseline":
                return await self._service.baseline(catalog)
        message = f"Unknown message type {shown(kind)}. Valid: {listed(MESSAGE_TYPES)}."
        raise Refusal(400, "UNKNOWN_TYPE", message)

    def _error(self, error: Exception) -> Json:
        refusal = self._service.refusal(error)
        return {"type": "error", "data": {"message": refusal.message, "code": refusal.code}}


def _refuse_stray_keys(reset: Json) -> None:
    """Ignoring a misplaced task_id or seed would start the wrong episode without a word."""
    for key in reset:
        if key not in ("type", "data"):
            raise Refusal.invalid(f'A reset\'s arguments, such as {shown(key)}, go in "data".')


def _observation(answer: wire.Answer) -> bytes:
    return b'{"type":"observation","data":%b}' % answer.json


def _message(frame: bytes, scope: Scope) -> Message:
    if UTF8 in scope:
        return {"type": "websocket.send", UTF8: frame}
    return {"type": "websocket.send", "text": frame.decode()}
